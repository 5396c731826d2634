"""How many evaluations an optimizer needs, beside its peers, on the same problems.

    efficiency.py run krigd --seeds 20      record traces under traces/
    efficiency.py compare krigd             print its speed-up over the recorded peers
    efficiency.py plot krigd                draw how each of them converges

scoring.py states the metric.
"""

from __future__ import annotations

import argparse
import importlib
import random
import statistics
import sys
from pathlib import Path

import scoring
from optimizers import OPTIMIZERS, PEERS
from problem import Problem
from recording import append, load, record
from scoring import Runs

Table = dict[str, dict[str, Runs]]  # By problem, then by optimizer.


def run(name: str, problems: list[Problem], seeds: range, folder: Path, pending: int = 1) -> None:
    path = folder / f"{name}.jsonl"
    done = load(path)
    for seed in seeds:
        for problem in problems:
            if seed in done.get(problem.name, {}):
                continue
            try:
                append(path, problem, seed, record(name, problem, seed, pending))
            except NotImplementedError:
                continue


def gather(name: str, peers: list[str], problems: list[Problem], folder: Path) -> Table:
    """The runs on each problem that both this optimizer and a peer have recorded."""
    table: Table = {problem.name: {} for problem in problems}
    for optimizer in dict.fromkeys([name, *peers]):
        recorded = load(folder / f"{optimizer}.jsonl")
        for problem in table.keys() & recorded.keys():
            table[problem][optimizer] = [run.gaps for run in recorded[problem].values()]
    table = {problem: row for problem, row in table.items() if name in row and len(row) > 1}
    if not table:
        sys.exit(f"{folder} holds no problem with traces of both {name} and a peer")
    return table


def columns(table: Table) -> list[str]:
    return list(dict.fromkeys(optimizer for row in table.values() for optimizer in row))


def print_row(label: str, names: list[str], cells: dict[str, str], last: str = "") -> None:
    print(
        f"{label:18}{''.join(cells.get(name, '').rjust(11) for name in names)}{last:>11}".rstrip()
    )


def print_speedups(name: str, table: Table) -> float:
    names = columns(table)
    print_row("median final gap", names, {n: n for n in names}, "speed-up")
    scored = []
    for problem, row in table.items():
        scored.append((row[name], scoring.bars([runs for n, runs in row.items() if n != name])))
        gaps = {n: f"{scoring.final_gap(runs):.1e}" for n, runs in row.items()}
        print_row(problem, names, gaps, f"{scoring.speedup(*scored[-1]):.2f}x")
    each = [scoring.speedup(*pair) for pair in scored]
    rng = random.Random(0)
    resampled = [
        statistics.geometric_mean(scoring.speedup(rng.choices(r, k=len(r)), b) for r, b in scored)
        for _ in range(100)
    ]
    overall = statistics.geometric_mean(each)
    print(
        f"over the best peer: {overall:.2f}x +- {2 * statistics.stdev(resampled):.2f} "
        f"(worst {min(each):.2f}x, 2x on {sum(r >= 2 for r in each)} of {len(each)})"
    )
    return overall


def print_basins(problems: list[Problem], table: Table) -> None:
    names = columns(table)
    several = [p for p in problems if p.runner_up is not None and p.name in table]
    if several:
        print_row("global basin found", names, {n: n for n in names})
    for problem in several:
        found = {
            name: f"{sum(problem.in_global_basin(trace[-1]) for trace in runs)}/{len(runs)}"
            for name, runs in table[problem.name].items()
        }
        print_row(problem.name, names, found)


def print_run_counts(table: Table, folder: Path) -> None:
    names = columns(table)
    counts = {}
    for name in names:
        recorded = load(folder / f"{name}.jsonl")
        runs = [run for problem in table for run in recorded.get(problem, {}).values()]
        counts[name] = f"{sum(run.crash is not None for run in runs)}/{len(runs)}"
    print_row("runs that crashed", names, counts)


def compare(name: str, peers: list[str], problems: list[Problem], folder: Path) -> float:
    """The speed-up comes last, so that `tail -1` shows it."""
    table = gather(name, peers, problems, folder)
    print_basins(problems, table)
    print_run_counts(table, folder)
    print()
    return print_speedups(name, table)


def choose_problems(suite: str, only: list[str] | None, pending: int) -> list[Problem]:
    module = importlib.import_module(suite)
    problems = {problem.name: problem for problem in module.PROBLEMS}
    names = only or (getattr(module, "FOR_PENDING", problems) if pending > 1 else problems)
    if unknown := [name for name in names if name not in problems]:
        sys.exit(f"{suite} has no problem {unknown[0]}; it has {', '.join(problems)}")
    return [problems[name] for name in names]


def trace_folder(root: Path, suite: str, pending: int) -> Path:
    folder = root if suite == "suite" else root / suite
    return folder / f"pending{pending}" if pending > 1 else folder


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["run", "compare", "plot"])
    parser.add_argument("optimizer")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--suite", default="suite", help="suite (the open one), holdout or noisy")
    parser.add_argument("--pending", type=int, default=1, help="trials pending at all times")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS, help="to compare with")
    parser.add_argument("--only", nargs="+", help="problem names")
    parser.add_argument("--traces", type=Path, default=Path(__file__).parent / "traces")
    parser.add_argument("--output", type=Path, default="convergence.png", help="PNG or SVG")
    args = parser.parse_args()
    if args.pending < 1:
        parser.error("--pending must be at least 1")
    problems = choose_problems(args.suite, args.only, args.pending)
    folder = trace_folder(args.traces, args.suite, args.pending)
    if args.action == "compare":
        compare(args.optimizer, args.peers, problems, folder)
    elif args.action == "plot":
        import convergence

        convergence.plot(
            gather(args.optimizer, args.peers, problems, folder), args.optimizer, args.output
        )
    elif args.optimizer in [*OPTIMIZERS, *PEERS]:
        run(args.optimizer, problems, range(args.seeds), folder, args.pending)
    else:
        parser.error(f"cannot run {args.optimizer}; choose from {sorted({*OPTIMIZERS, *PEERS})}")


if __name__ == "__main__":
    main()
