"""Accuracy, coverage and fitting time of krigd's surrogate, beside other libraries'.

surrogates.py peers      fits each peer once, and records it; resumes
surrogates.py compare    starts build/krigd, and prints the table
surrogates.py gains      what gradients, experts and coupling each buy
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import resource
import signal
import statistics
import time
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import suite
from daemon import Daemon
from surrogates_daemon import Surrogates
from surrogates_data import DATA_SETS, UNIT, Array, Data, Sampled, jump, load
from surrogates_peers import PEERS, peers_for

RECORDS = Path(__file__).parent / "traces" / "surrogates" / "peers.jsonl"
CAP_SECONDS = 60
LIBRARIES = ["smt", "gpx", "scikit-learn"]
Score = dict[str, Any]


def score(data: Data, mean: Array, lower: Array, upper: Array) -> Score:
    """The error is the root of the mean square, over the test results' deviation."""
    covered = (data.test_y >= lower) & (data.test_y <= upper)
    return {
        "error": float(np.sqrt(np.mean((mean - data.test_y) ** 2)) / np.std(data.test_y)),
        "coverage": float(covered.mean()) if data.exact_test else None,
    }


def run_peer(peer: str, name: str, pipe: Any) -> None:
    warnings.simplefilter("ignore")
    data = load(name)
    fit = PEERS[peer](data)
    start = time.process_time()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (int(start) + CAP_SECONDS + 1, resource.RLIM_INFINITY))
    predict = fit()
    seconds = time.process_time() - start
    resource.setrlimit(resource.RLIMIT_CPU, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    mean, std = predict(data.test_x)
    pipe.send(score(data, mean, mean - 1.96 * std, mean + 1.96 * std) | {"seconds": seconds})


def measure_peer(peer: str, name: str) -> Score:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=run_peer, args=(peer, name, sender))
    process.start()
    process.join()
    if receiver.poll():
        return dict(receiver.recv())
    if process.exitcode != -signal.SIGXCPU:
        raise RuntimeError(f"{peer} failed on {name}")
    return {"capped": True, "seconds": CAP_SECONDS}


def recorded() -> dict[tuple[str, str], Score]:
    lines = RECORDS.read_text().splitlines() if RECORDS.exists() else []
    return {(record["data"], record["peer"]): record for record in map(json.loads, lines)}


def record_peers(names: list[str]) -> None:
    RECORDS.parent.mkdir(parents=True, exist_ok=True)
    done = recorded()
    for name in names:
        for peer in peers_for(name, load(name)):
            if (name, peer) not in done:
                record = {"data": name, "peer": peer, **measure_peer(peer, name)}
                with RECORDS.open("a") as file:
                    print(json.dumps(record), file=file)


def measure_krigd(daemon: Surrogates, data: Data, model: dict[str, Any] | None = None) -> Score:
    study = daemon.create(data, model)
    seconds = daemon.fit_seconds(study, data)
    return score(data, *daemon.predict(study, data, data.test_x)) | {"seconds": seconds}


def best_of(library: str, name: str, records: dict[tuple[str, str], Score]) -> Score:
    """A library is represented by whichever of its models turned out the most accurate."""
    own = [r for (data, peer), r in records.items() if data == name and peer.startswith(library)]
    return min(own, key=lambda record: record.get("error", np.inf))


def cell(result: Score) -> str:
    if "error" not in result:
        return f"capped at {CAP_SECONDS} s"
    coverage = "" if result["coverage"] is None else f", {result['coverage']:.0%}"
    return f"{result['error']:.2g}{coverage}, {result['seconds']:.2g} s"


def mean_coverage(results: list[Score]) -> str:
    shares = [r["coverage"] for r in results if r.get("coverage") is not None]
    inside = sum(0.9 <= share <= 0.99 for share in shares)
    return f"mean coverage {statistics.mean(shares):.1%}, 90-99% on {inside} of {len(shares)}"


def compare(daemon: Surrogates, names: list[str]) -> None:
    records = recorded()
    ours = {name: measure_krigd(daemon, load(name)) for name in names}
    print("| Data set | Points | Variables | krigd | SMT | Gpx | scikit-learn |")
    print("|---|---|---|---|---|---|---|")
    for name in names:
        results = [ours[name], *(best_of(library, name, records) for library in LIBRARIES)]
        print("|", " | ".join([name, *map(str, load(name).x.shape), *map(cell, results)]), "|")
    print("\nAll data sets:")
    summarize(ours, records)
    print("\nThose without gradients, where every library has the same data:")
    summarize({name: ours[name] for name in names if load(name).gradients is None}, records)


def summarize(ours: dict[str, Score], records: dict[tuple[str, str], Score]) -> None:
    print(f"krigd: {mean_coverage(list(ours.values()))}")
    for library in LIBRARIES:
        pairs = [(own, best_of(library, name, records)) for name, own in ours.items()]
        errors = [peer["error"] / own["error"] for own, peer in pairs if "error" in peer]
        times = [peer["seconds"] / own["seconds"] for own, peer in pairs]
        print(
            f"{library}: error {statistics.geometric_mean(errors):.2f}x krigd's "
            f"(median {statistics.median(errors):.2f}x), and lower on "
            f"{sum(ratio < 1 for ratio in errors)} of {len(errors)}; "
            f"time {statistics.geometric_mean(times):.1f}x, and shorter on "
            f"{sum(ratio < 1 for ratio in times)} of {len(times)}; "
            f"{mean_coverage([peer for _, peer in pairs])}"
        )


def wing_evaluations(daemon: Surrogates, seed: int, with_gradients: bool) -> int:
    """Until the drag is within 0.01 counts of the least at the required lift, or 100."""
    wing = next(problem for problem in suite.PROBLEMS if problem.name == "wing-twist")
    study = next(daemon.names)
    daemon.call("PUT", study, wing.spec(seed))
    for count in range(1, 100):
        (trial,) = daemon.call("POST", f"{study}/ask", {})["trials"]
        params = trial["params"]
        record = {"id": trial["id"], "results": wing.evaluate(params)}
        if wing.gap(record["results"]) * wing.scale <= 0.01:
            return count
        if with_gradients:  # Central differences are exact for a quadratic drag and a linear lift.
            ahead = {v: wing.evaluate(params | {v: x + 0.5}) for v, x in params.items()}
            behind = {v: wing.evaluate(params | {v: x - 0.5}) for v, x in params.items()}
            record["gradients"] = {
                o: {v: ahead[v][o] - behind[v][o] for v in params} for o in wing.outputs
            }
        daemon.call("POST", f"{study}/tell", record)
    return 100


def sensor_errors(daemon: Surrogates, seed: int) -> tuple[float, float]:
    """Made up: two sensors follow one signal, and one of them is dead for a third of the day."""
    rng = np.random.default_rng(seed)
    hours = np.linspace(0, 24, 49)
    wave = np.sin(hours / 2 + rng.uniform(0, 6)) + 0.6 * np.sin(1.3 * hours + rng.uniform(0, 6))
    truth = {"healthy": 20 + 3 * wave, "faulty": 50 - 8 * wave}
    told = {name: y + rng.normal(0, 0.05 * y.std(), y.shape) for name, y in truth.items()}
    gap = (hours > 8) & (hours < 16)
    told["faulty"][gap] = np.nan
    data = Data(
        np.array([[0, 24]]),
        {},
        hours[:, None],
        told["faulty"],
        hours[gap, None],
        truth["faulty"][gap],
    )
    errors = []
    for model in ({}, {"coupled": [["y", "healthy"]]}):
        study = daemon.create(data, model, {"healthy": told["healthy"]})
        errors.append(score(data, *daemon.predict(study, data, data.test_x))["error"])
    return errors[0], errors[1]


def show_gain(what: str, errors: list[tuple[float, float]]) -> None:
    """Each pair is one design's error without the feature, and with it."""
    without, using = np.array(errors).T
    cut = np.mean(without**2) / np.mean(using**2)
    print(
        f"| {what} | {cut:,.1f}x | {np.sqrt(cut):,.1f}x | {sum(using < without)} of {len(using)} |"
    )


def gains(daemon: Surrogates, seeds: range) -> None:
    def error(data: Data, model: dict[str, Any] | None = None) -> float:
        return float(measure_krigd(daemon, data, model)["error"])

    print("| Feature | Mean square cut | RMS cut | Designs that gain |\n|---|---|---|---|")
    for name in (name for name in DATA_SETS if name.endswith("-gradients")):
        sets = [load(name, seed) for seed in seeds]
        show_gain(name, [(error(replace(data, gradients=None)), error(data)) for data in sets])
    for count in (150, 500):
        sets = [Sampled(jump, UNIT * 2, count)(np.random.default_rng(seed)) for seed in seeds]
        errors = [(error(data, {"experts": 1}), error(data)) for data in sets]
        show_gain(f"experts on the jump, {count} points", errors)
    show_gain("coupling on the sensors", [sensor_errors(daemon, seed) for seed in seeds])
    plain, told = (
        statistics.median(wing_evaluations(daemon, seed, gradients) for seed in seeds)
        for gradients in (False, True)
    )
    print(f"\nMedian evaluations on the wing: {plain}, and {told} with gradients")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", choices=["peers", "compare", "gains"])
    parser.add_argument("--only", nargs="+", choices=list(DATA_SETS), default=list(DATA_SETS))
    parser.add_argument("--seeds", type=int, default=30, help="designs for each gain")
    arguments = parser.parse_args()
    if arguments.command == "peers":
        record_peers(arguments.only)
        return
    with Daemon() as private:
        daemon = Surrogates(private)
        if arguments.command == "compare":
            compare(daemon, arguments.only)
        else:
            gains(daemon, range(arguments.seeds))


if __name__ == "__main__":
    main()
