"""Problems beyond one objective in a small box, and how a run on each is scored."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import suite
from latency import Case, ridges
from problem import Params, Point, Problem, Results, box, categorical

Function = Callable[[Point], Sequence[float]]
EXACT_COST = 10


@dataclass(frozen=True)
class Space(Problem):
    """The budget is in units of cost, and a run is scored by its lowest loss so far."""

    enough: float = -math.inf  # A run ends at this loss, since no lower one is scored.

    def history(self, seed: int) -> list[Params]:
        return []

    def cost(self, params: Params) -> int:
        return 1

    def loss(self, tried: list[Params], results: list[Results]) -> float:
        return self.gap(results[-1])

    def evaluate(self, params: Params) -> Results:
        """An inactive variable may be absent."""
        return super().evaluate({v["name"]: params.get(v["name"]) for v in self.variables})


@dataclass(frozen=True)
class Large(Space):
    """Scored by the objective itself: no run comes near the optimum."""

    def loss(self, tried: list[Params], results: list[Results]) -> float:
        return results[-1]["f"] if self.feasible(results[-1]) else math.inf


@dataclass(frozen=True)
class Continued(Large):
    """The search starts from random results, which do not count toward its score."""

    def history(self, seed: int) -> list[Params]:
        rng = random.Random(seed)
        return [self.random_params(rng) for _ in range(2000)]


@dataclass(frozen=True)
class TradeOff(Space):
    """Scored by minus the hypervolume between the feasible results and a reference point."""

    reference: tuple[float, ...] = ()

    @cached_property
    def objectives(self) -> list[str]:
        return ["f", *(f"f{i}" for i in range(1, len(self.reference)))]

    @cached_property
    def outputs(self) -> list[str]:
        return [*self.objectives, *(c["name"] for c in self.constraints)]

    def spec(self, seed: int) -> dict[str, Any]:
        goals = [{"name": name, "goal": "minimize"} for name in self.objectives]
        return super().spec(seed) | {"objectives": goals}

    def loss(self, tried: list[Params], results: list[Results]) -> float:
        points = [[r[name] for name in self.objectives] for r in results if self.feasible(r)]
        return -hypervolume(points, self.reference)


@dataclass(frozen=True)
class Levels(Space):
    """Only results at the exact level count. Without a variable `level`, all are exact."""

    def random_params(self, rng: random.Random) -> Params:
        """Exact points, drawn as if there were no levels, so that gaps share one scale."""
        free = [v for v in self.variables if v["name"] != "level"]
        return Problem.random_params(replace(self, variables=free), rng)

    def cost(self, params: Params) -> int:
        return 1 if params.get("level") == "cheap" else EXACT_COST

    def loss(self, tried: list[Params], results: list[Results]) -> float:
        return self.gap(results[-1]) if self.cost(tried[-1]) == EXACT_COST else math.inf


@dataclass(frozen=True)
class Mixture(Space):
    """The variables are parts that sum to 1."""

    def spec(self, seed: int) -> dict[str, Any]:
        whole = {"weights": {v["name"]: 1 for v in self.variables}, "equals": 1}
        return super().spec(seed) | {"linear_constraints": [whole]}

    def random_params(self, rng: random.Random) -> Params:
        draws = {v["name"]: rng.expovariate(1) for v in self.variables}
        return {name: draw / sum(draws.values()) for name, draw in draws.items()}


def hypervolume(points: list[list[float]], reference: Sequence[float]) -> float:
    """Exact, by slices along the first objective."""
    inside = sorted(p for p in points if all(a < b for a, b in zip(p, reference, strict=True)))
    if not inside:
        return 0.0
    if len(reference) == 1:
        return reference[0] - inside[0][0]
    edges = [*(p[0] for p in inside), reference[0]]
    return sum(
        (edges[i] - edges[i - 1]) * hypervolume([p[1:] for p in inside[:i]], reference[1:])
        for i in range(1, len(edges))
    )


def cube(size: int, low: float = 0, high: float = 1) -> list[dict[str, Any]]:
    return box(*[(low, high)] * size)


def rippled_bowl(seed: int) -> Problem:
    return ridges(Case.parse("0x10x0"), seed)


def zdt1(x: Point) -> list[float]:
    g = 1 + 9 * sum(x[1:]) / (len(x) - 1)
    return [x[0], g - math.sqrt(x[0] * g)]


def dtlz2(x: Point) -> list[float]:
    radius = 1 + sum((v - 0.5) ** 2 for v in x[2:])
    a, b = x[0] * math.pi / 2, x[1] * math.pi / 2
    ring = radius * math.cos(a)
    return [ring * math.cos(b), ring * math.sin(b), radius * math.sin(a)]


def branin_currin(x: Point) -> list[float]:
    a, b = x
    damping = 1 - math.exp(-0.5 / b) if b else 1.0
    ratio = (2300 * a**3 + 1900 * a**2 + 2092 * a + 60) / (100 * a**3 + 500 * a**2 + 4 * a + 20)
    return [*suite.branin([15 * a - 5, 15 * b]), damping * ratio]


def disc_brake(x: Point) -> list[float]:
    """Mass and stopping time, under limits on width, pressure, temperature and torque."""
    inner, outer, force, surfaces = x
    area, moment = outer**2 - inner**2, outer**3 - inner**3
    return [
        4.9e-5 * area * (surfaces - 1),
        9.82e6 * area / (force * surfaces * moment),
        20 - (outer - inner),
        force / (3.14 * area) - 0.4,
        2.22e-3 * force * moment / area**2 - 1,
        900 - 2.66e-2 * force * surfaces * moment / area,
    ]


def cheap_forrester(x: Point) -> list[float]:
    return [0.5 * suite.forrester(x)[0] + 10 * (x[0] - 0.5) - 5]


def cheap_branin(x: Point) -> list[float]:
    """The augmented Branin function at fidelity 0: its valley bends less."""
    return suite.branin([x[0], x[1] + 0.1 * x[0] ** 2])


def cheap_hartmann6(x: Point) -> list[float]:
    """The augmented Hartmann function at fidelity 0: its first well is a tenth shallower."""
    offsets = np.array(x) - 1e-4 * np.array([1312, 1696, 5569, 124, 8283, 5886])
    return [suite.hartmann6(x)[0] + 0.1 * math.exp(-(offsets**2) @ [10, 3, 17, 3.5, 1.7, 8])]


def ladder(name: str, cheap: Function) -> list[Space]:
    """A problem alone, with its cheap form, and with its mirror image as a misleading one."""
    base = next(problem for problem in suite.PROBLEMS if problem.name == name)
    budget = EXACT_COST * base.budget
    alone = Levels(name, base.variables, base.function, base.optimum, budget, enough=1e-4)
    level = categorical("level", "cheap", "exact") | {"target": "exact", "costs": [1, EXACT_COST]}

    def mirrored(x: Point) -> Sequence[float]:
        ends = [v["min"] + v["max"] for v in base.variables]
        return base.function([end - value for end, value in zip(ends, x, strict=True)])

    def with_level(label: str, low: Function) -> Levels:
        return replace(
            alone,
            name=f"{name}+{label}",
            variables=[*base.variables, level],
            function=lambda x: (low if x[-1] == "cheap" else base.function)(x[:-1]),
        )

    return [alone, with_level("cheap", cheap), with_level("misleading", mirrored)]


def hidden_hartmann6(x: Point) -> list[float]:
    return suite.hartmann6(x[7::17])


def keane(x: Point) -> list[float]:
    """The bump, with the limit on the product taken in logarithms."""
    point = np.array(x)
    squares = np.cos(point) ** 2
    bump = abs((squares**2).sum() - 2 * squares.prod())
    spread = math.sqrt(np.arange(1, len(x) + 1) @ point**2)
    return [-bump / spread, math.log(0.75) - np.log(point).sum(), point.sum() - 7.5 * len(x)]


def fenced_ackley(x: Point) -> list[float]:
    return [*suite.ackley(x), sum(x), math.hypot(*x) - 5 * math.sqrt(len(x) / 10)]


def cantilever(x: Point) -> list[float]:
    """Volume of a stepped beam in cm, under limits on its peak stress and its tip's deflection."""
    widths, heights = np.reshape(x, (2, -1))
    load, modulus, length = 5e4, 2e7, 500.0
    arms = np.linspace(length, 0, len(widths) + 1)
    stress = 6 * load * arms[:-1] / (widths * heights**2)
    deflection = 4 * load / modulus * (-np.diff(arms**3) / (widths * heights**3)).sum()
    return [length * (widths * heights).mean(), stress.max() / 14000 - 1, deflection / 2.7 - 1]


_RECIPE = np.array([0.3, 0, 0.05, 0.2, 0, 0.1, 0, 0.15, 0.08, 0, 0.12, 0])
_INTERACTIONS = np.random.default_rng(0).normal(size=(12, 12))


def blend(x: Point) -> list[float]:
    """Interacting parts, four of them harmful. A peer that cannot keep the sum gives ratios."""
    parts = np.array(x) / sum(x) if any(x) else np.full(len(x), 1 / len(x))
    mismatch = ((_INTERACTIONS @ (parts - _RECIPE)) ** 2).sum()
    return [math.log1p(mismatch) + parts[_RECIPE == 0].sum()]


def tree(x: Point) -> list[float]:
    """Jenatton's tree: two choices lead to one of four leaves, whose minima are off centre."""
    side = "ab".index(x[0])
    leaf = 2 * side + "ab".index(x[1 + side])
    return [(x[5 + leaf] - 0.3) ** 2 + 0.1 * (leaf + 1) + x[3 + side]]


def tree_variables() -> list[dict[str, Any]]:
    def under(parent: str, value: str, name: str, low: float) -> dict[str, Any]:
        return {"name": name, "type": "float", "min": low, "max": 1, "when": {parent: [value]}}

    return [
        categorical("root", "a", "b"),
        *(categorical(side, "a", "b") | {"when": {"root": [side]}} for side in "ab"),
        *(under("root", side, f"shared_{side}", 0) for side in "ab"),
        *(under(side, leaf, f"leaf_{side}{leaf}", -1) for side in "ab" for leaf in "ab"),
    ]


_BRAKE = box((55, 80), (75, 110), (1000, 3000), (11, 20))

FAMILIES: dict[str, list[Space]] = {
    "pareto": [
        TradeOff("branin-currin", cube(2), branin_currin, 0, 40, reference=(18, 6)),
        TradeOff("zdt1", cube(5), zdt1, 0, 40, reference=(1.1, 1.1)),
        TradeOff("disc-brake", _BRAKE, disc_brake, 0, 40, 4, reference=(5.7771, 3.9651)),
        TradeOff("dtlz2", cube(6), dtlz2, 0, 40, reference=(1.1, 1.1, 1.1)),
    ],
    "fidelity": [
        *ladder("forrester", cheap_forrester),
        *ladder("branin", cheap_branin),
        *ladder("hartmann6", cheap_hartmann6),
    ],
    "large": [
        Large("ackley30", cube(30, -5, 10), suite.ackley, 0, 300),
        Large("keane30", cube(30, 1e-3, 10), keane, 0, 300, 2),
        Large("rosenbrock60", cube(60, -5, 10), suite.rosenbrock, 0, 300),
        Large("fenced-ackley60", cube(60, -5, 10), fenced_ackley, 0, 300, 2),
        Large("hartmann6-in-100", cube(100), hidden_hartmann6, 0, 300),
        Large("cantilever100", box(*[(1, 5)] * 50, *[(30, 65)] * 50), cantilever, 0, 300, 2),
    ],
    "structured": [
        Mixture("mixture12", cube(12), blend, 0, 60, enough=1e-4),
        Space("tree", tree_variables(), tree, 0.1, 40, enough=1e-4),
    ],
    "history": [
        Continued("ridges10", cube(10), rippled_bowl(0).function, 0, 10),
        Continued("hartmann6-in-10", cube(10), lambda x: suite.hartmann6(x[:6]), 0, 10),
    ],
}
