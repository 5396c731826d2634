"""Times each route on a study, and on one ten times its size: routes.py [--folder DIR].

Each line gives the wall time of a request, the daemon's CPU time for it, and the daemon's peak
memory so far.
"""

from __future__ import annotations

import argparse
import json
import math
import random
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from daemon import TMPFS, Client, Daemon

NAMES = [f"x{i}" for i in range(10)]
SPEC: dict[str, Any] = {
    "variables": [{"name": name, "type": "float", "min": 0, "max": 1} for name in NAMES],
    "objectives": [{"name": "y", "goal": "minimize"}],
    "seed": 1,
}
TWO_OBJECTIVES = {"objectives": [{"name": name, "goal": "minimize"} for name in "yz"]}
COUPLED = {"outputs": [{"name": "z"}], "model": {"coupled": [["y", "z"]]}}
rng = random.Random(0)


def loss(point: list[float], centre: float = 0.3) -> float:
    return sum((value - centre) ** 2 + math.sin(5 * value) / 10 for value in point)


def points(count: int) -> list[dict[str, float]]:
    return [{name: rng.random() for name in NAMES} for _ in range(count)]


def sheet(rows: int) -> str:
    values = ([*point.values()] for point in points(rows))
    lines = (",".join(map(repr, [*point, loss(point)])) for point in values)
    return "\n".join([",".join([*NAMES, "y"]), *lines])


def tell(study: Client) -> None:
    study.send("POST", "/tell", "&".join(f"{name}={rng.random()}" for name in [*NAMES, "y"]))


def ask_and_tell(study: Client) -> None:
    (trial,) = study.call("POST", "/ask")["trials"]
    study.send("POST", "/tell", f"id={trial['id']}&y={loss(list(trial['params'].values()))}")


def measure(
    daemon: Daemon, size: int, label: str, action: Callable[[], object], repeats: int = 1
) -> None:
    wall, cpu = time.perf_counter(), daemon.cpu_seconds()
    for _ in range(repeats):
        action()
    wall, cpu = time.perf_counter() - wall, daemon.cpu_seconds() - cpu
    figures = f"{1e3 * wall / repeats:11.2f}{1e3 * cpu / repeats:11.2f}"
    print(f"{size:>7} {label:36}{figures}{daemon.megabytes('VmHWM'):9.0f}", flush=True)


def time_storage(daemon: Daemon, size: int) -> None:
    study, run = daemon.study("s"), partial(measure, daemon, size)
    study.call("PUT", "", SPEC)
    run("import", partial(study.send, "POST", "/tell", sheet(size)))
    run("export", lambda: study.send("GET", "/trials?format=csv"))
    run("status", lambda: study.send("GET"), 1000)
    run("list", partial(Client(daemon.address).send, "GET", "/v1/studies"), 1000)
    run("first ask", lambda: ask_and_tell(study))
    run("ask and tell", lambda: ask_and_tell(study), 40)
    run("tell", lambda: tell(study), 200)
    stalled = daemon.study("s")
    stalled.connection.request("GET", f"{stalled.prefix}/trials?format=csv")
    run("tell, beside a stalled export", lambda: tell(study), 200)
    stalled.connection.close()


def modelled_study(daemon: Daemon, name: str, size: int, spec: dict[str, Any]) -> Client:
    study, records = daemon.study(name), []
    study.call("PUT", "", SPEC | spec)
    for params in points(size):
        x = list(params.values())
        record: dict[str, Any] = {"params": params, "results": {"y": loss(x)}}
        if "outputs" in spec or "objectives" in spec:
            record["results"]["z"] = loss(x, 0.6)
        if name == "gradients":
            slopes = {v: 2 * (at - 0.3) + math.cos(5 * at) / 2 for v, at in params.items()}
            record["gradients"] = {"y": slopes}
        records.append(record)
    study.call("POST", "/tell", {"trials": records})
    return study


def time_models(daemon: Daemon, size: int) -> None:
    study, run = modelled_study(daemon, "plain", size, {}), partial(measure, daemon, size)

    def predict(on: Client, count: int, **options: Any) -> Callable[[], object]:
        return partial(on.send, "POST", "/predict", json.dumps({"points": points(count)} | options))

    run("fit, and predict one point", predict(study, 1))
    run("predict one point", predict(study, 1), 20)
    run(f"predict {10 * size:,} points", predict(study, 10 * size))
    run("10 samples at 500 points", predict(study, 500, samples=10))
    run("model", lambda: study.send("GET", "/model"))
    run("compare four kernels", lambda: study.send("POST", "/model/compare", "{}"))
    run("fit three experts", predict(study, 1, model={"experts": 3}))
    run(
        "fit a tenth as many, with gradients",
        predict(modelled_study(daemon, "gradients", size // 10, {}), 1),
    )
    run("fit two coupled outputs", predict(modelled_study(daemon, "coupled", size, COUPLED), 1))
    pareto = modelled_study(daemon, "pareto", size, TWO_OBJECTIVES)
    run("best, with a Pareto set", lambda: pareto.send("GET", "/best"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", default=TMPFS, help="where to keep the database")
    folder = parser.parse_args().folder
    print(f"{'trials':>7} {'':36}{'wall, ms':>11}{'CPU, ms':>11}{'peak MB':>9}")
    for part, sizes in (time_storage, [100, 10_000, 100_000]), (time_models, [70, 700]):
        for size in sizes:
            with Daemon(folder=folder) as daemon:
                part(daemon, size)


if __name__ == "__main__":
    main()
