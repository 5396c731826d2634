"""krigd beside its peers on trade-offs, fidelities, many variables, mixtures and conditions.

    spaces.py pareto                    record krigd's missing runs, and print the comparison
    spaces.py pareto botorch optuna-gp  the same for peers
    spaces.py pareto --seeds 0          only print

Runs are kept under traces/spaces/: delete krigd's after a change.
"""

from __future__ import annotations

import argparse
import time

import spaces_peers
from optimizers import Krigd
from spaces_problems import FAMILIES, Space
from spaces_recording import append, load, path_of, private_daemon, record
from spaces_report import REPORTS


def run(family: str, name: str, problem: Space, seed: int) -> None:
    path = path_of(family, name)
    if seed in load(path, problem):
        return
    if name == "krigd":
        with private_daemon() as daemon:
            result = record(Krigd(problem, seed), problem, daemon.cpu_seconds)
    else:
        peer = spaces_peers.create(name, problem, seed)
        result = record(peer, problem, time.process_time)
    append(path, problem, seed, result)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("optimizers", nargs="*", help=f"krigd, {', '.join(spaces_peers.PEERS)}")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--problems", nargs="+", help="run only these")
    args = parser.parse_args()
    problems = {problem.name: problem for problem in FAMILIES[args.family]}
    unknown = {*args.optimizers} - {"krigd", *spaces_peers.PEERS}
    unknown |= {*(args.problems or [])} - problems.keys()
    if unknown:
        parser.error(f"unknown: {', '.join(sorted(unknown))}")
    if "botorch-lazy" in args.optimizers and args.family != "large":
        parser.error("botorch-lazy runs only on the family large")
    for seed in range(args.seeds):
        for name in args.optimizers or ["krigd"]:
            for problem in args.problems or problems:
                run(args.family, name, problems[problem], seed)
    REPORTS[args.family](args.family)


if __name__ == "__main__":
    main()
