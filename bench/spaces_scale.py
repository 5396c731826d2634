"""The time of an ask and the daemon's peak memory, on long histories in 10 variables.

Wall times need a quiet machine. CPU times are those of all the daemon's threads.
"""

from __future__ import annotations

import argparse
import random
import statistics
import time
from pathlib import Path

from latency import ridges
from optimizers import Krigd
from spaces import BINARY
from spaces_recording import private_daemon
from spaces_report import header, row

UPLOAD = 5000


def peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def measure(binary: str, size: int, seed: int, cycles: int) -> list[float]:
    """CPU seconds of the first ask, the mean and the slowest; mean wall seconds; peak memory."""
    problem, rng = ridges(10, 0, seed), random.Random(seed)
    cpu, wall = [], []
    with private_daemon(binary) as daemon:
        study = Krigd(problem, seed)
        for told in range(0, size, UPLOAD):
            points = [problem.random_params(rng) for _ in range(min(UPLOAD, size - told))]
            records = [{"params": p, "results": problem.evaluate(p)} for p in points]
            study.call("POST", "/tell", {"trials": records})
        for _ in range(1 + cycles):
            start, cpu_start = time.perf_counter(), time.clock_gettime(daemon.clock.value)
            params = study.ask()
            study.tell(params, problem.evaluate(params))
            cpu.append(time.clock_gettime(daemon.clock.value) - cpu_start)
            wall.append(time.perf_counter() - start)
        peak = peak_megabytes(daemon.process.pid)
    return [cpu[0], statistics.fmean(cpu[1:]), max(cpu[1:]), statistics.fmean(wall[1:]), peak]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--cycles", type=int, default=10)
    parser.add_argument("--binary", default=BINARY)
    args = parser.parse_args()
    titles = "First ask, CPU s", "Later asks, CPU s", "Slowest, CPU s", "Later asks, wall s"
    header("Trials", "Seeds", *titles, "Peak MB")
    for size in args.sizes:
        runs = [measure(args.binary, size, seed, args.cycles) for seed in range(args.seeds)]
        first, later, slowest, wall, peak = zip(*runs, strict=True)
        times = [*map(statistics.median, (first, later)), max(slowest), statistics.median(wall)]
        row(f"{size:,}", str(args.seeds), *(f"{t:.3f}" for t in times), f"{max(peak):.0f}")


if __name__ == "__main__":
    main()
