"""The efficiency metric.

The targets of a problem are the gaps 1e-1 to 1e-4 that some peer reaches in a quarter of its
runs. The cost of a target is the mean number of evaluations to reach it and stay there, a miss
counting as twice the budget. Speed-up is the cheapest peer's cost over ours, averaged
geometrically.
"""

from __future__ import annotations

import statistics

TARGETS = [1e-1, 1e-2, 1e-3, 1e-4]
Trace = list[float]
Runs = list[Trace]


def evaluations(trace: Trace, target: float) -> int:
    """A recommendation can get worse again, and a lucky moment is of no use to anyone."""
    if trace[-1] > target:
        return 2 * len(trace)
    return 1 + max((i for i, gap in enumerate(trace, 1) if gap > target), default=0)


def cost(runs: Runs, target: float) -> float:
    return statistics.fmean(evaluations(trace, target) for trace in runs)


def final_gap(runs: Runs) -> float:
    return statistics.median(trace[-1] for trace in runs)


def bars(peers: list[Runs]) -> dict[float, float]:
    """The cheapest peer's cost for each target. Where none reaches any: for its final gap."""
    targets = [
        target
        for target in TARGETS
        if any(4 * sum(trace[-1] <= target for trace in runs) >= len(runs) for runs in peers)
    ] or [min(1e300, *map(final_gap, peers))]
    return {target: min(cost(runs, target) for runs in peers) for target in targets}


def speedup(runs: Runs, to_beat: dict[float, float]) -> float:
    return statistics.geometric_mean(bar / cost(runs, target) for target, bar in to_beat.items())
