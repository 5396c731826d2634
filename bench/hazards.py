"""Made-up problems, each with one trouble that real studies have and the other suites lack.

They are for `ablation.py --suite hazards`. No peer is recorded on them, and the mechanisms that
they test were developed on problems of the same kinds.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from problem import Point, Problem, Variable, box, categorical


def valley(x: Point) -> float:
    """Least, and 0, at (0.3, 0.3, 0.65)."""
    a, b, c = x[:3]
    return math.log1p(9 * (a - 0.3) ** 2 + 20 * (b - a) ** 2 + 5 * (c + b - 0.95) ** 2)


def scramble(x: Point) -> float:
    """In 0..1, and unrelated between any two points that a search would try."""
    return math.fmod(1e9 * sum(x), 1)


def crashes(x: Point) -> bool:
    return bool(x[0] + x[1] > 0.85)


def excess(x: Point) -> float:
    """Where this is at most 0, the sum of the variables is at most 1.2."""
    return float(sum(value * value for value in x) - 0.48)


def fenced(name: str, constraint: Callable[[float], float]) -> Problem:
    return Problem(name, cube(3), lambda x: [-sum(x), constraint(excess(x))], -1.2, 60, 1)


def unfenced(name: str, objective: Callable[[Point], float], size: int = 3) -> Problem:
    return Problem(name, cube(size), lambda x: [objective(x)], 0, 60)


def cube(size: int) -> list[Variable]:
    return box(*[(0, 1)] * size)


def two_wells(x: Point) -> float:
    """A broad well at the centre, and a deeper one, which ends at 0, towards a corner."""
    broad, deep = math.dist(x, (0.45, 0.55)), math.dist(x, (0.88, 0.14))
    return min(0.1 + broad**2, 14 * deep**2)


def ripples(x: Point) -> float:
    """Three valleys along each variable, the deepest of which ends at 0."""
    offsets = [value - 0.15 - 0.23 * i for i, value in enumerate(x)]
    return sum(offset**2 + 1 - math.cos(17 * offset) for offset in offsets)


def families(x: Point) -> list[float]:
    """Twelve categories in three families, each of which has its own best setting."""
    rank = "abcdefghijkl".index(x[2])
    angle = 2.1 * (rank % 3)
    away = math.dist(x[:2], (0.5 + 0.3 * math.cos(angle), 0.5 + 0.3 * math.sin(angle)))
    return [math.log1p(8 * away**2) + 0.02 * (5 * rank % 12)]


PROBLEMS = [
    unfenced("penalty", lambda x: 1e3 if crashes(x) else valley(x)),
    unfenced("garbage", lambda x: 10 ** (10 + 20 * scramble(x)) if crashes(x) else valley(x)),
    unfenced("accidents", lambda x: math.nan if scramble(x) < 0.2 else valley(x)),
    unfenced("magnitude", lambda x: valley([1 + math.log10(x[0] + 1e-4) / 4, *x[1:]])),
    unfenced("few-idle-variables", valley, size=7),
    unfenced("many-idle-variables", valley, size=20),
    unfenced("ripples", ripples, size=4),
    unfenced("two-wells", two_wells, size=2),
    fenced("blow-up", lambda excess: math.expm1(60 * excess)),
    fenced("clipped", lambda excess: max(excess, 0)),
    fenced("pass-or-fail", lambda excess: math.copysign(1, excess)),
    Problem("families", [*cube(2), categorical("kind", *"abcdefghijkl")], families, 0, 60),
]
