"""Check a suite's stated optima against differential evolution: check_optima.py holdout

The search must come within a gap of 1e-5 of each optimum, and must not go that far below it.
"""

from __future__ import annotations

import argparse
import importlib
import math
import sys
from typing import Any

from adapter import UnitCube
from problem import Problem
from scipy.optimize import differential_evolution

TOLERANCE = 1e-5
ATTEMPTS = 8


def searched_gap(problem: Problem, seed: int) -> float:
    """Signed, so that an optimum stated too high shows."""
    cube = UnitCube(problem)

    def merit(point: Any) -> float:
        results = problem.evaluate(cube.decode(point))
        broken = sum(
            max(results[c["name"]], 0) if "max" in c else abs(results[c["name"]])
            for c in problem.constraints
        )
        if problem.feasible(results):
            reachable = problem.optimum + problem.price * results.get("h0", 0.0)
            return min((results["f"] - reachable) / problem.scale, 1e6)
        return 1e6 + (1e12 if math.isnan(results["f"]) else broken)

    found = differential_evolution(
        merit, [(0, 1)] * cube.size, tol=0, atol=1e-8, polish=False, rng=seed
    )
    return float(found.fun)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite")
    wrong = []
    for problem in importlib.import_module(parser.parse_args().suite).PROBLEMS:
        gap = math.inf
        for seed in range(ATTEMPTS):
            gap = min(gap, searched_gap(problem, seed))
            if gap <= TOLERANCE:
                break
        print(f"{problem.name:18}{gap:10.1e}", flush=True)
        if abs(gap) > TOLERANCE:
            wrong.append(problem.name)
    if wrong:
        sys.exit(f"not confirmed: {', '.join(wrong)}")


if __name__ == "__main__":
    main()
