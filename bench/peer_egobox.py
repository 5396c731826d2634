"""EGObox's Egor with native mixed variables and constraints: its own loop, and `suggest`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from adapter import Optimizer, designs, initial_size
from problem import Params, Problem, Results, Variable, failed

Evaluate = Callable[[Params], Results]

RELATIVE_MARGIN = 1e-7
SMALLEST_MARGIN = 1e-6


def xspec(variable: Variable) -> Any:
    from egobox import XSpec, XType

    if "values" in variable:
        return XSpec(XType.ENUM, tags=variable["values"])
    kind = XType.INT if variable["type"] == "int" else XType.FLOAT
    return XSpec(kind, [variable["min"], variable["max"]])


def margins(problem: Problem) -> list[float]:
    """How far to move each inequality inwards.

    Egor accepts a small violation, and the benchmark accepts none. With a bound moved by its
    tolerance, both call the same points feasible.
    """
    rows = [list(results.values()) for results in problem.sample]
    sizes = np.nanmedian(np.abs(rows), axis=0)[1 : 1 + problem.inequalities]
    return [max(RELATIVE_MARGIN * float(size), SMALLEST_MARGIN) for size in sizes]


def egor(problem: Problem, **options: Any) -> Any:
    from egobox import CstrSpec, Egor

    limits = [CstrSpec.leq(-margin, tol=margin) for margin in margins(problem)]
    limits += [CstrSpec.eq(0.0, tol=problem.tolerance)] * problem.equalities
    return Egor([xspec(v) for v in problem.variables], cstr_specs=limits or None, **options)


def encode(problem: Problem, params: Params) -> list[float]:
    return [
        float(v["values"].index(params[v["name"]]) if "values" in v else params[v["name"]])
        for v in problem.variables
    ]


def decode(problem: Problem, point: Any) -> Params:
    params: Params = {}
    for v, value in zip(problem.variables, point.tolist(), strict=True):
        if "values" in v:
            params[v["name"]] = v["values"][round(value)]
        else:
            params[v["name"]] = round(value) if v["type"] == "int" else value
    return params


class EgoboxAskTell(Optimizer):
    handles_pending = False

    def __init__(self, problem: Problem, seed: int) -> None:
        from egobox import lhs

        super().__init__(problem, seed)
        self.egor = egor(problem)
        size = initial_size(len(problem.variables))
        self.start = designs(
            lambda s: lhs([xspec(v) for v in problem.variables], size, seed=s), seed
        )

    def ask(self) -> Params:
        if self.starting(len(self.problem.variables)):
            return decode(self.problem, next(self.start))
        points = np.array([encode(self.problem, params) for params in self.tried])
        seed = 1000 * self.seed + len(self.tried)
        return decode(self.problem, self.egor.suggest(points, self.outcomes(), seed=seed)[0])


def successful_design(problem: Problem, seed: int, evaluate: Evaluate) -> dict[str, Any]:
    """Egor aborts when most of its own design fails, so this one goes on until enough succeeds."""
    start = EgoboxAskTell(problem, seed)
    while start.starting(len(problem.variables)) and len(start.tried) < problem.budget:
        params = start.ask()
        start.tell(params, evaluate(params))
    return {
        "x_doe": np.array([encode(problem, params) for params in start.tried]),
        "y_doe": np.array([list(results.values()) for results in start.results]),
    }


def minimize(problem: Problem, seed: int, evaluate: Evaluate) -> None:
    """Egor's own loop, which may stop short of the budget or go a little beyond it."""
    from egobox import FailsafeStrategy

    def function(points: Any) -> Any:
        return np.array([list(evaluate(decode(problem, point)).values()) for point in points])

    if any(map(failed, problem.sample)):
        design = successful_design(problem, seed, evaluate)
        optimizer = egor(problem, failsafe_strategy=FailsafeStrategy.IMPUTATION, **design)
        spent = len(design["x_doe"])
    else:
        optimizer, spent = egor(problem), initial_size(len(problem.variables))
    optimizer.minimize(function, max_iters=problem.budget - spent, seed=seed, stop_on_error=True)
