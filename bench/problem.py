"""A benchmark problem: a study specification plus the function behind it."""

from __future__ import annotations

import math
import random
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

Point = list[Any]
Variable = dict[str, Any]
Params = dict[str, Any]
Results = dict[str, float]


@dataclass(frozen=True)
class Problem:
    """Minimise `function(x)[0]`; the next values must be <= 0, the last ones == 0.

    A function that returns NaN has failed: no result can be had at that point.
    """

    name: str
    variables: list[Variable]
    function: Callable[[Point], Sequence[float]]
    optimum: float
    budget: int
    inequalities: int = 0
    equalities: int = 0
    tolerance: float = 1e-3
    noise: float = 0.0
    price: float = 0.0  # d(optimum)/d(h0), so leaning on an equality's tolerance gains nothing.
    runner_up: float | None = None  # The second best local minimum, where there are several.
    scored_on_recommendation: bool = False

    @cached_property
    def constraints(self) -> list[dict[str, Any]]:
        below = [{"name": f"g{i}", "max": 0} for i in range(self.inequalities)]
        equal = [
            {"name": f"h{i}", "equals": 0, "tolerance": self.tolerance}
            for i in range(self.equalities)
        ]
        return below + equal

    @cached_property
    def outputs(self) -> list[str]:
        return ["f", *(c["name"] for c in self.constraints)]

    @cached_property
    def sample(self) -> list[Results]:
        rng = random.Random(0)
        return [self.evaluate(self.random_params(rng)) for _ in range(4000)]

    @cached_property
    def scale(self) -> float:
        """Distance from the optimum to the best of 10 random points, typically."""
        distances = [abs(results["f"] - self.optimum) for results in self.sample]
        return statistics.quantiles(filter(math.isfinite, distances), n=10)[0]

    def spec(self, seed: int) -> dict[str, Any]:
        return {
            "variables": self.variables,
            "objectives": [{"name": "f", "goal": "minimize"}],
            "constraints": self.constraints,
            "seed": seed,
        }

    def evaluate(self, params: Params) -> Results:
        values = self.function([params[v["name"]] for v in self.variables])
        return dict(zip(self.outputs, map(float, values), strict=True))

    def feasible(self, results: Results) -> bool:
        return not failed(results) and all(
            results[c["name"]] <= 0 if "max" in c else abs(results[c["name"]]) <= self.tolerance
            for c in self.constraints
        )

    def gap(self, results: Results) -> float:
        """Relative distance from the optimum; infinite where a constraint is broken."""
        if not self.feasible(results):
            return math.inf
        reachable = self.optimum + self.price * results.get("h0", 0.0)
        return max(results["f"] - reachable, 0.0) / self.scale

    def in_global_basin(self, gap: float) -> bool:
        """Whether a gap is below every other basin, by more than a trace's rounding."""
        return self.runner_up is None or gap * self.scale < 0.99 * (self.runner_up - self.optimum)

    def random_params(self, rng: random.Random) -> Params:
        return {v["name"]: _draw(v, rng) for v in self.variables}


def failed(results: Results) -> bool:
    return math.isnan(results["f"])


def _draw(variable: Variable, rng: random.Random) -> Any:
    if variable["type"] == "float":
        return rng.uniform(variable["min"], variable["max"])
    if variable["type"] == "int":
        return rng.randint(variable["min"], variable["max"])
    return rng.choice(variable["values"])


def box(*bounds: tuple[float, float]) -> list[Variable]:
    return [
        {"name": f"x{i}", "type": "float", "min": low, "max": high}
        for i, (low, high) in enumerate(bounds)
    ]


def integer(name: str, low: int, high: int) -> Variable:
    return {"name": name, "type": "int", "min": low, "max": high}


def categorical(name: str, *values: str) -> Variable:
    return {"name": name, "type": "categorical", "values": list(values)}
