"""The held-out suite. Whoever tunes the search should not read this file.

Problems are numbered, so that a table of results gives nothing away. The COCO ones come from
`coco-experiment`, with its optima. `check_optima.py holdout` verifies all of them.
"""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Callable
from dataclasses import replace
from math import atan2, cos, nan, pi, sin, sqrt
from typing import Any

import cocoex
import numpy as np
from problem import Point, Problem, box, categorical, integer

GALLAGHER_SECOND_PEAK = 0.6918  # The oscillation transform of 10 - 9.1, squared.


def coco_instance(suite: str, function: int, dimension: int) -> tuple[Any, Any]:
    """The function and its minimizer, which COCO gives out only by writing a file."""
    options = f"dimensions:{dimension} function_indices:{function}"
    instance = cocoex.Suite(suite, "instances:3", options).get_problem(0)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        instance._best_parameter("print")
        return instance, np.loadtxt("._bbob_problem_best_parameter.txt")


def coco(suite: str, function: int, dimension: int, budget: int) -> Problem:
    instance, minimizer = coco_instance(suite, function, dimension)
    bounds = list(zip(instance.lower_bounds.tolist(), instance.upper_bounds.tolist(), strict=True))
    variables = box(*bounds)
    for i, (low, high) in enumerate(bounds[: instance.number_of_integer_variables]):
        variables[i] = integer(f"x{i}", round(low), round(high))
    constraints = instance.number_of_constraints

    def outputs(x: Point) -> list[float]:
        return [instance(x), *(instance.constraint(x) if constraints else [])]

    return Problem("", variables, outputs, float(instance(minimizer)), budget, constraints)


def gallagher(function: int, dimension: int, budget: int) -> Problem:
    problem = coco("bbob", function, dimension, budget)
    return replace(problem, runner_up=problem.optimum + GALLAGHER_SECOND_PEAK)


def altered(function: int, dimension: int, budget: int, extra: Callable[[Any], float]) -> Problem:
    """A bbob function plus a term of the offset from its minimizer, zero there and never less."""
    problem = coco("bbob", function, dimension, budget)
    _, minimizer = coco_instance("bbob", function, dimension)
    return replace(problem, function=lambda x: [problem.function(x)[0] + extra(x - minimizer)])


def fixed_charges(offset: Any) -> float:
    return 8.0 * bool(offset[0] + offset[1] > 0.4) + 15.0 * bool(offset[2] - offset[3] < -0.8)


def divergence(offset: Any) -> float:
    return nan if offset[0] + 0.6 * sin(offset[1]) - 0.3 * offset[2] < -0.6 else 0.0


def among_irrelevant(problem: Problem, places: list[int], dimension: int) -> Problem:
    return replace(
        problem,
        variables=box(*[(-5, 5)] * dimension),
        function=lambda x: problem.function([x[i] for i in places]),
    )


def with_unordered_levels(problem: Problem) -> Problem:
    """The second variable of a bbob-mixint problem has four levels; hide their order."""
    variables = list(problem.variables)
    variables[1] = categorical("x1", "a", "b", "c", "d")
    return replace(
        problem,
        variables=variables,
        function=lambda x: problem.function([x[0], "cadb".index(x[1]), *x[2:]]),
    )


def three_bar_truss(x: Point) -> list[float]:
    """Nowacki, 1974. The areas start at 0.01, since zero has no stress."""
    outer, middle = x
    stiffness = sqrt(2) * outer**2 + 2 * outer * middle
    return [
        100 * (2 * sqrt(2) * outer + middle),
        2 * (sqrt(2) * outer + middle) / stiffness - 2,
        2 * middle / stiffness - 2,
        2 / (sqrt(2) * middle + outer) - 2,
    ]


def welded_beam(x: Point) -> list[float]:
    """Coello, 2000, without two constraints that are far from active."""
    weld, length, height, width = x
    load, span, young, rigidity = 6000, 14, 30e6, 12e6
    radius = sqrt(length**2 / 4 + (weld + height) ** 2 / 4)
    inertia = 2 * sqrt(2) * weld * length * (length**2 / 12 + (weld + height) ** 2 / 4)
    direct = load / (sqrt(2) * weld * length)
    torsion = load * (span + length / 2) * radius / inertia
    taper = 1 - height / (2 * span) * sqrt(young / (4 * rigidity))
    return [
        1.10471 * weld**2 * length + 0.04811 * height * width * (span + length),
        sqrt(direct**2 + direct * torsion * length / radius + torsion**2) - 13600,
        6 * load * span / (width * height**2) - 30000,
        weld - width,
        4 * load * span**3 / (young * height**3 * width) - 0.25,
        load - 4.013 * young * height * width**3 / (6 * span**2) * taper,
    ]


def stepped_cantilever(x: Point) -> list[float]:
    """Svanberg, 1987, with sections between 1 and 10."""
    deflection = sum(weight / side**3 for weight, side in zip((61, 37, 19, 7, 1), x, strict=True))
    return [0.0624 * sum(x), deflection - 1]


def i_beam(x: Point) -> list[float]:
    """Gold and Krishnamurty, 1997."""
    height, width, web, flange = x
    inner = height - 2 * flange
    strong = web * inner**3 + 2 * width * flange * (4 * flange**2 + 3 * height * inner)
    weak = inner * web**3 + 2 * flange * width**3
    stress = 180000 * height / strong + 15000 * width / weak
    return [60000 / strong, 2 * width * flange + web * inner - 300, stress - 6]


def tubular_column(x: Point) -> list[float]:
    """Rao, 1996. Here a column that buckles gives no result at all."""
    diameter, wall = x
    if pi**3 * 0.85e6 * diameter * wall * (diameter**2 + wall**2) < 8 * 2500 * 250**2:
        return [nan, nan]
    return [9.82 * diameter * wall + 2 * diameter, 2500 / (pi * diameter * wall * 500) - 1]


def townsend(x: Point) -> list[float]:
    """Townsend, 2014."""
    a, b = x
    t = atan2(a, b)
    rim = 2 * cos(t) - cos(2 * t) / 2 - cos(3 * t) / 4 - cos(4 * t) / 8
    return [
        -(cos((a - 0.1) * b) ** 2) - a * sin(3 * a + b),
        a * a + b * b - rim**2 - 4 * sin(t) ** 2,
    ]


_UNNAMED = [
    coco("bbob", 7, 3, 50),
    Problem("", box((0.01, 1), (0.01, 1)), three_bar_truss, 263.8958434, 30, 3),
    coco("bbob-mixint", 1, 5, 40),
    gallagher(22, 2, 50),
    coco("bbob-constrained", 1, 5, 40),
    altered(14, 3, 50, divergence),
    Problem("", box((0.1, 2), (0.1, 10), (0.1, 10), (0.1, 2)), welded_beam, 1.72485231, 50, 5),
    coco("bbob", 6, 2, 40),
    among_irrelevant(coco("bbob", 9, 2, 60), [1, 4], 7),
    Problem("", box(*[(1, 10)] * 5), stepped_cantilever, 1.33995636, 50, 1),
    coco("bbob", 13, 3, 50),
    coco("bbob-constrained", 20, 3, 40),
    Problem("", box((-2.25, 2.25), (-2.5, 1.75)), townsend, -2.02398836, 40, 1, runner_up=-1.6595),
    altered(1, 5, 50, fixed_charges),
    with_unordered_levels(coco("bbob-mixint", 14, 5, 60)),
    Problem("", box((10, 80), (10, 50), (0.9, 5), (0.9, 5)), i_beam, 0.01307412, 40, 2),
    coco("bbob", 17, 2, 50),
    coco("bbob-constrained", 37, 2, 30),
    Problem("", box((2, 14), (0.2, 0.8)), tubular_column, 26.53132788, 40, 1),
]
PROBLEMS = [replace(problem, name=f"holdout-{i:02}") for i, problem in enumerate(_UNNAMED, 1)]
