"""The time of an ask and the daemon's peak memory, on long histories in 10 variables.

Wall times need a quiet machine. CPU times are those of all the daemon's threads.
"""

from __future__ import annotations

import argparse
import random
import statistics
import time

from optimizers import Krigd
from spaces_problems import rippled_bowl
from spaces_recording import private_daemon
from spaces_report import header, row

UPLOAD = 5000


def measure(size: int, seed: int, cycles: int) -> list[float]:
    """CPU seconds of the first ask, the mean and the slowest; mean wall seconds; peak memory."""
    problem, rng = rippled_bowl(seed), random.Random(seed)
    cpu, wall = [], []
    with private_daemon() as daemon:
        study = Krigd(problem, seed)
        for told in range(0, size, UPLOAD):
            points = [problem.random_params(rng) for _ in range(min(UPLOAD, size - told))]
            study.tell_many(points, list(map(problem.evaluate, points)))
        for _ in range(1 + cycles):
            start, cpu_start = time.perf_counter(), daemon.cpu_seconds()
            params = study.ask()
            study.tell(params, problem.evaluate(params))
            cpu.append(daemon.cpu_seconds() - cpu_start)
            wall.append(time.perf_counter() - start)
        peak = daemon.megabytes("VmHWM")
    return [cpu[0], statistics.fmean(cpu[1:]), max(cpu[1:]), statistics.fmean(wall[1:]), peak]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--cycles", type=int, default=10)
    args = parser.parse_args()
    titles = "First ask, CPU s", "Later asks, CPU s", "Slowest, CPU s", "Later asks, wall s"
    header("Trials", "Seeds", *titles, "Peak MiB")
    for size in args.sizes:
        runs = [measure(size, seed, args.cycles) for seed in range(args.seeds)]
        first, later, slowest, wall, peak = zip(*runs, strict=True)
        times = [*map(statistics.median, (first, later)), max(slowest), statistics.median(wall)]
        row(f"{size:,}", str(args.seeds), *(f"{t:.3f}" for t in times), f"{max(peak):.0f}")


if __name__ == "__main__":
    main()
