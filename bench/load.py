"""The daemon under load, on loopback: load.py [--disk FOLDER] [PART...]. Polls need wrk."""

from __future__ import annotations

import argparse
import multiprocessing
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from adapter import library
from daemon import Client, Daemon
from latency import Case, first_points, ridges
from peer_optuna import distribution
from problem import Problem

WORKERS = 64
SECONDS = 5
SMALL = Case.parse("0x6x0")


def filled_study(daemon: Daemon, name: str, case: Case) -> tuple[Client, Problem]:
    study, problem = daemon.study(name), ridges(case, 0)
    study.call("PUT", "", problem.spec(0))
    records = [{"params": p, "results": problem.evaluate(p)} for p in first_points(case, 0)]
    if records:
        study.call("POST", "/tell", {"trials": records})
    return study, problem


def cycle(study: Client, problem: Problem) -> Any:
    (trial,) = study.call("POST", "/ask")["trials"]
    study.call("POST", "/tell", {"id": trial["id"], "results": problem.evaluate(trial["params"])})
    return trial["params"]


def wrk(url: str, connections: int, *options: str) -> tuple[float, str]:
    """Requests a second, and the 99th percentile of their latency."""
    command = ["wrk", "-t1", f"-c{connections}", f"-d{SECONDS}s", "--latency", *options, url]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rate, slowest = re.search(r"Requests/sec:\s+(\S+)", report), re.search(r"99%\s+(\S+)", report)
    if not rate or not slowest or "Non-2xx" in report:
        raise RuntimeError(report)
    return float(rate[1]), slowest[1]


def cores(_: str) -> None:
    seconds, points = [], []
    for threads in 1, 2:
        with Daemon("--threads", str(threads)) as daemon:
            study, problem = filled_study(daemon, "s", Case.parse("100x8x5"))
            start = time.perf_counter()
            points.append([cycle(study, problem) for _ in range(40)])
            seconds.append(time.perf_counter() - start)
    same = "the same" if points[0] == points[1] else "DIFFERENT"
    print(f"5 constraints, two threads over one: {seconds[0] / seconds[1]:.2f}x, {same} points")


def polls(_: str) -> None:
    done = threading.Event()

    def keep_computing(study: Client) -> None:
        while not done.is_set():
            study.call("POST", "/model/compare", {})

    with Daemon() as daemon, ThreadPoolExecutor() as pool:
        filled_study(daemon, "s", Case.parse("100x6x0"))
        url = f"http://{daemon.address}/v1/studies/s"
        print("status polls: {:,.0f} a second, p99 {}".format(*wrk(url, 8)))
        for number in range(2 * multiprocessing.cpu_count()):
            pool.submit(
                keep_computing, filled_study(daemon, f"b{number}", Case.parse("400x8x0"))[0]
            )
        try:
            print("with every compute slot busy: {:,.0f} a second, p99 {}".format(*wrk(url, 8)))
        finally:
            done.set()


def start(_: str) -> None:
    with Daemon() as daemon:
        client, spec = Client(daemon.address, "/v1/studies/"), ridges(SMALL, 0).spec(0)
        for number in range(10_000):
            client.call("PUT", f"s{number}", spec)
        daemon.stop()
        began = time.perf_counter()
        daemon.start()
        daemon.study("s9999").call("GET")
        ready, resident = 1e3 * (time.perf_counter() - began), daemon.megabytes("VmRSS")
        print(f"with 10,000 studies: first reply after {ready:.0f} ms, {resident:.0f} MB resident")


def commits(disk: str) -> None:
    script = """wrk.method = "POST"
        local count = 0
        request = function()
            count = count + 1
            return wrk.format(nil, nil, nil, "x0=" .. math.random() .. "&f=" .. count)
        end"""
    with Daemon(folder=disk) as daemon, tempfile.NamedTemporaryFile("w") as lua:
        print(script, file=lua, flush=True)
        rates = []
        for connections in 1, WORKERS:
            filled_study(daemon, f"c{connections}", Case.parse("0x1x0"))
            url = f"http://{daemon.address}/v1/studies/c{connections}/tell"
            rates.append(wrk(url, connections, "-s", lua.name)[0])
    alone, together = rates
    print(f"tells a second on disk: {alone:,.0f} alone, {together:,.0f} over {WORKERS} connections")


def trials_a_second(work: Callable[[], object], trials_each: int) -> float:
    began = time.perf_counter()
    with ThreadPoolExecutor(WORKERS) as pool:
        for worker in [
            pool.submit(lambda: [work() for _ in range(trials_each)]) for _ in range(WORKERS)
        ]:
            worker.result()
    return WORKERS * trials_each / (time.perf_counter() - began)


def workers(disk: str, trials_each: int = 4) -> None:
    problem, own = ridges(SMALL, 0), threading.local()
    with Daemon(folder=disk) as daemon:
        filled_study(daemon, "s", SMALL)

        def work() -> None:
            own.study = getattr(own, "study", None) or daemon.study("s")
            cycle(own.study, problem)

        ours = trials_a_second(work, trials_each)

    optuna = library("optuna")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    space = {v["name"]: distribution(v) for v in problem.variables}
    with tempfile.TemporaryDirectory(dir=disk) as folder:
        journal = optuna.storages.journal.JournalFileBackend(f"{folder}/journal")
        study = optuna.create_study(
            storage=optuna.storages.JournalStorage(journal), sampler=optuna.samplers.GPSampler()
        )

        def rival() -> None:
            trial = study.ask(space)
            study.tell(trial, problem.evaluate(trial.params)["f"])

        theirs = trials_a_second(rival, trials_each)
    print(f"{WORKERS} workers on disk: {ours:.0f} trials a second; Optuna's journal {theirs:.1f}")


def main() -> None:
    parts = {part.__name__: part for part in (cores, polls, start, commits, workers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--disk", default=".", help="a folder on a real disk")
    args = parser.parse_args()
    for name in args.parts or parts:
        parts[name](args.disk)


if __name__ == "__main__":
    main()
