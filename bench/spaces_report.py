"""A Markdown table for each family of spaces.py, with the seed count of every figure."""

from __future__ import annotations

import statistics
from collections.abc import Callable

import scoring
from scoring import Runs
from spaces_peers import PEERS
from spaces_problems import EXACT_COST, FAMILIES, Space
from spaces_recording import load, path_of


def header(*titles: str) -> None:
    row(*titles)
    print("|---" * len(titles) + "|")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def traces(family: str, name: str, problem: Space) -> Runs:
    return [run.trace(problem.budget) for run in load(path_of(family, name), problem).values()]


def peers(family: str, problem: Space) -> dict[str, Runs]:
    return {name: runs for name in PEERS if (runs := traces(family, name, problem))}


def ask_ms(family: str, name: str, problem: Space) -> float:
    return statistics.median(run.ask_ms for run in load(path_of(family, name), problem).values())


def final(runs: Runs, sign: int = 1) -> str:
    return f"{sign * scoring.final_gap(runs):.5g} ({len(runs)})" if runs else "not run"


def verdict(ratio: float, met: bool) -> str:
    return f"{ratio:.2f}, {'met' if met else 'missed'}"


def pareto(family: str) -> None:
    titles = "Problem", "Peer", "Its hypervolume", "krigd's", "Share of evaluations"
    header(*titles, "Its ask, ms", "krigd's", "Times faster")
    for problem in FAMILIES[family]:
        ours = traces(family, "krigd", problem)
        for name, runs in peers(family, problem).items() if ours else []:
            medians = [statistics.median(losses) for losses in zip(*ours, strict=True)]
            share = scoring.evaluations(medians, scoring.final_gap(runs)) / problem.budget
            reach = verdict(share, share <= 2 / 3) if share <= 1 else "not reached, missed"
            slow, fast = ask_ms(family, name, problem), ask_ms(family, "krigd", problem)
            times = f"{slow:.0f}", f"{fast:.1f}", verdict(slow / fast, slow >= 10 * fast)
            row(problem.name, name, final(runs, -1), final(ours, -1), reach, *times)


def fidelity(family: str) -> None:
    header("Problem", "Seeds", *(f"Cost to {gap:g}" for gap in scoring.TARGETS), "Cost ratio")
    bars: dict[str, dict[float, float]] = {}
    for problem in FAMILIES[family]:
        base, _, level = problem.name.partition("+")
        if not (runs := traces(family, "krigd", problem)):
            continue
        ratio = ""
        if not level:
            bars[base] = scoring.bars([runs])
        elif base in bars:
            share = 1 / scoring.speedup(runs, bars[base])
            ratio = verdict(share, share <= (0.5 if level == "cheap" else 1.3))
        costs = (f"{scoring.cost(runs, gap) / EXACT_COST:.1f}" for gap in scoring.TARGETS)
        row(problem.name, str(len(runs)), *costs, ratio)


def large(family: str) -> None:
    names = ["krigd", "cma-es", "botorch-lazy", "botorch"]
    header("Problem", *names, "krigd's ask, ms")
    for problem in FAMILIES[family]:
        runs = [traces(family, name, problem) for name in names]
        time = f"{ask_ms(family, 'krigd', problem):.0f}" if runs[0] else ""
        row(problem.name, *map(final, runs), time)


def structured(family: str) -> None:
    titles = (f"Evaluations to {gap:g}" for gap in scoring.TARGETS)
    header("Problem", "Optimizer", "Final gap", *titles, "Speed-up")
    for problem in FAMILIES[family]:
        ours, others = traces(family, "krigd", problem), peers(family, problem)
        for name, runs in {"krigd": ours, **others}.items() if ours and others else []:
            gain = scoring.speedup(runs, scoring.bars(list(others.values())))
            costs = (f"{scoring.cost(runs, gap):.0f}" for gap in scoring.TARGETS)
            judged = verdict(gain, gain >= 1.5) if name == "krigd" else ""
            row(problem.name, name, final(runs), *costs, judged)


def history(family: str) -> None:
    header("Problem", "Best of the history", "krigd", "Exact model", "Seeds where krigd is lower")
    for problem in FAMILIES[family]:
        ours, exact = (traces(family, name, problem) for name in ("krigd", "botorch"))
        known = [
            [min(problem.evaluate(params)["f"] for params in problem.history(seed))]
            for seed in range(len(ours))
        ]
        wins = [a[-1] < b[-1] for a, b in zip(ours, exact, strict=False)]
        row(problem.name, *map(final, (known, ours, exact)), f"{sum(wins)} of {len(wins)}")


REPORTS: dict[str, Callable[[str], None]] = {
    report.__name__: report for report in (pareto, fidelity, large, structured, history)
}
