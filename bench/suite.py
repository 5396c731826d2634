"""The open benchmark suite: published test problems and two built from closed forms."""

from __future__ import annotations

from itertools import pairwise
from math import cos, exp, pi, sin, sqrt

import numpy as np
from problem import Point, Problem, box, categorical, integer


def forrester(x: Point) -> list[float]:
    return [(6 * x[0] - 2) ** 2 * sin(12 * x[0] - 4)]


def branin(x: Point) -> list[float]:
    a, b = x[:2]
    valley = b - 5.1 * a**2 / (4 * pi**2) + 5 * a / pi - 6
    return [valley**2 + 10 * (1 - 1 / (8 * pi)) * cos(a) + 10]


def goldstein_price(x: Point) -> list[float]:
    a, b = x
    p = 19 - 14 * a + 3 * a**2 - 14 * b + 6 * a * b + 3 * b**2
    q = 18 - 32 * a + 12 * a**2 + 48 * b - 36 * a * b + 27 * b**2
    return [(1 + (a + b + 1) ** 2 * p) * (30 + (2 * a - 3 * b) ** 2 * q)]


_HARTMANN_WEIGHTS = np.array([1.0, 1.2, 3.0, 3.2])


def hartmann3(x: Point) -> list[float]:
    widths = np.array([[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]])
    centres = 1e-4 * np.array(
        [[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381, 5743, 8828]]
    )
    return [-_HARTMANN_WEIGHTS @ np.exp(-(widths * (np.array(x) - centres) ** 2).sum(1))]


def hartmann6(x: Point) -> list[float]:
    widths = np.array(
        [
            [10, 3, 17, 3.5, 1.7, 8],
            [0.05, 10, 17, 0.1, 8, 14],
            [3, 3.5, 1.7, 10, 17, 8],
            [17, 8, 0.05, 10, 0.1, 14],
        ]
    )
    centres = 1e-4 * np.array(
        [
            [1312, 1696, 5569, 124, 8283, 5886],
            [2329, 4135, 8307, 3736, 1004, 9991],
            [2348, 1451, 3522, 2883, 3047, 6650],
            [4047, 8828, 8732, 5743, 1091, 381],
        ]
    )
    return [-_HARTMANN_WEIGHTS @ np.exp(-(widths * (np.array(x) - centres) ** 2).sum(1))]


def rosenbrock(x: Point) -> list[float]:
    return [sum(100 * (b - a * a) ** 2 + (1 - a) ** 2 for a, b in pairwise(x))]


def ackley(x: Point) -> list[float]:
    radius = sqrt(sum(v * v for v in x) / len(x))
    ripple = sum(cos(2 * pi * v) for v in x) / len(x)
    return [20 - 20 * exp(-0.2 * radius) + exp(1) - exp(ripple)]


def g24(x: Point) -> list[float]:
    a, b = x
    return [
        -a - b,
        -2 * a**4 + 8 * a**3 - 8 * a**2 + b - 2,
        -4 * a**4 + 32 * a**3 - 88 * a**2 + 96 * a + b - 36,
    ]


def gramacy(x: Point) -> list[float]:
    a, b = x
    return [a + b, 1.5 - a - 2 * b - 0.5 * sin(2 * pi * (a * a - 2 * b)), a * a + b * b - 1.5]


def g06(x: Point) -> list[float]:
    a, b = x
    return [
        (a - 10) ** 3 + (b - 20) ** 3,
        100 - (a - 5) ** 2 - (b - 5) ** 2,
        (a - 6) ** 2 + (b - 5) ** 2 - 82.81,
    ]


def spring(x: Point) -> list[float]:
    wire, coil, turns = x
    shear = (4 * coil**2 - wire * coil) / (12566 * (coil * wire**3 - wire**4))
    return [
        (turns + 2) * coil * wire**2,
        1 - coil**3 * turns / (71785 * wire**4),
        shear + 1 / (5108 * wire**2) - 1,
        1 - 140.45 * wire / (coil**2 * turns),
        (wire + coil) / 1.5 - 1,
    ]


def pressure_vessel(x: Point) -> list[float]:
    radius, length, shell, head = x[0], x[1], 0.0625 * x[2], 0.0625 * x[3]
    cost = (
        0.6224 * shell * radius * length
        + 1.7781 * head * radius**2
        + 3.1661 * shell**2 * length
        + 19.84 * shell**2 * radius
    )
    volume = pi * radius**2 * length + 4 / 3 * pi * radius**3
    return [cost, 0.0193 * radius - shell, 0.00954 * radius - head, 1296000 - volume]


def wing_twist(x: Point) -> list[float]:
    """Induced drag (counts) of a rectangular wing at lift coefficient 0.5, by lifting line.

    Eight twist stations, in degrees. The elliptic loading is the exact optimum.
    """
    aspect_ratio = 9.0
    stations = np.arange(1, 9) * pi / 16
    modes = np.arange(1, 16, 2)
    influence = np.sin(np.outer(stations, modes)) * (
        2 * aspect_ratio / pi + modes / np.sin(stations)[:, None]
    )
    loading = np.linalg.solve(influence, np.radians(x))
    return [
        1e4 * pi * aspect_ratio * float(modes @ loading**2),
        pi * aspect_ratio * loading[0] - 0.5,
    ]


def mixed_branin(x: Point) -> list[float]:
    gain, offset = {"steel": (2.0, 6.0), "alloy": (1.0, 0.0), "carbon": (0.5, 3.0)}[x[2]]
    shift = {"round": 0.0, "square": 1.5, "oval": -1.0}[x[3]]
    return [gain * branin([x[0], x[1] + shift])[0] + offset + 2 * abs(shift) + (x[4] - 7) ** 2]


PROBLEMS = [
    Problem("forrester", box((0, 1)), forrester, -6.020740055767, 20, runner_up=-0.986325),
    Problem("branin", box((-5, 10), (0, 15)), branin, 0.397887357730, 40),
    Problem("goldstein-price", box((-2, 2), (-2, 2)), goldstein_price, 3.0, 60, runner_up=30.0),
    Problem("hartmann3", box(*[(0, 1)] * 3), hartmann3, -3.862779787333, 40, runner_up=-3.089764),
    Problem("hartmann6", box(*[(0, 1)] * 6), hartmann6, -3.322368011416, 80, runner_up=-3.203162),
    Problem("rosenbrock4", box(*[(-2, 2)] * 4), rosenbrock, 0.0, 80, runner_up=3.701429),
    Problem("ackley5", box(*[(-5, 10)] * 5), ackley, 0.0, 80, runner_up=1.646224),
    Problem(
        "g24", box((0, 3), (0, 4)), g24, -5.508013271595, 30, inequalities=2, runner_up=-4.419985
    ),
    Problem(
        "gramacy", box((0, 1), (0, 1)), gramacy, 0.599788052, 40, inequalities=2, runner_up=0.75
    ),
    Problem("g06", box((13, 100), (0, 100)), g06, -6961.81387558, 30, inequalities=2),
    Problem("spring", box((0.05, 0.2), (0.25, 1.3), (2, 15)), spring, 0.012665233, 50, 4),
    Problem(
        "pressure-vessel",
        [*box((10, 200), (10, 200)), integer("shell", 1, 99), integer("head", 1, 99)],
        pressure_vessel,
        6059.714335,
        50,
        inequalities=3,
    ),
    Problem(
        "wing-twist",
        box(*[(-2, 10)] * 8),
        wing_twist,
        1e4 * 0.25 / (9 * pi),
        60,
        equalities=1,
        price=1e4 / (9 * pi),
    ),
    Problem(
        "mixed-branin",
        [
            *box((-5, 10), (0, 15)),
            categorical("material", "steel", "alloy", "carbon"),
            categorical("section", "square", "round", "oval"),
            integer("ribs", 1, 10),
        ],
        mixed_branin,
        0.397887357730,
        70,
    ),
    Problem("noisy-hartmann3", box(*[(0, 1)] * 3), hartmann3, -3.862779787333, 60, noise=0.1),
]

# Runs with pending trials are dear for the peers, so they use these unless told otherwise.
FOR_PENDING = ["branin", "hartmann3", "hartmann6", "rosenbrock4", "gramacy", "mixed-branin"]
