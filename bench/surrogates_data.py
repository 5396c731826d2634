"""Data sets for comparing surrogates: standard test functions, and one set of measurements."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from adapter import library

Array = Any
Function = Callable[[Array], Array]
TEST_POINTS = 1000


@dataclass(frozen=True)
class Data:
    """Points are rows. A categorical variable holds the index of its level."""

    bounds: Array
    levels: dict[int, int]
    x: Array
    y: Array
    test_x: Array
    test_y: Array
    gradients: Array | None = None
    noisy: bool = False
    exact_test: bool = True  # False if the test results have noise, which no band allows for.


def branin(x: Array) -> Array:
    a, b = x.T
    ridge = b - 5.1 / (4 * np.pi**2) * a**2 + 5 / np.pi * a - 6
    return ridge**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(a) + 10


def hartmann(rates: list[list[float]], centres: list[list[int]]) -> Function:
    def function(x: Array) -> Array:
        gaps = x[:, None, :] - np.array(centres) / 1e4
        return -np.exp(-(np.array(rates) * gaps**2).sum(axis=2)) @ np.array([1, 1.2, 3, 3.2])

    return function


hartmann3 = hartmann(
    [[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]],
    [[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381, 5743, 8828]],
)
hartmann6 = hartmann(
    [
        [10, 3, 17, 3.5, 1.7, 8],
        [0.05, 10, 17, 0.1, 8, 14],
        [3, 3.5, 1.7, 10, 17, 8],
        [17, 8, 0.05, 10, 0.1, 14],
    ],
    [
        [1312, 1696, 5569, 124, 8283, 5886],
        [2329, 4135, 8307, 3736, 1004, 9991],
        [2348, 1451, 3522, 2883, 3047, 6650],
        [4047, 8828, 8732, 5743, 1091, 381],
    ],
)


def ishigami(x: Array) -> Array:
    a, b, c = x.T
    return np.sin(a) + 7 * np.sin(b) ** 2 + 0.1 * c**4 * np.sin(a)


def borehole(x: Array) -> Array:
    well, reach, t_upper, h_upper, t_lower, h_lower, length, conductivity = x.T
    ratio = np.log(reach / well)
    drag = 1 + 2 * length * t_upper / (ratio * well**2 * conductivity) + t_upper / t_lower
    return 2 * np.pi * t_upper * (h_upper - h_lower) / (ratio * drag)


def wing_weight(x: Array) -> Array:
    area, fuel, aspect, sweep, pressure, taper, thickness, load, gross, paint = x.T
    cosine = np.cos(sweep * np.pi / 180)
    shape = (aspect / cosine**2) ** 0.6 * taper**0.04 * (100 * thickness / cosine) ** -0.3
    size = area**0.758 * fuel**0.0035 * pressure**0.006 * (load * gross) ** 0.49
    return 0.036 * shape * size + area * paint


def piston(x: Array) -> Array:
    mass, area, volume, spring, pressure, ambient, gas = x.T
    force = pressure * area + 19.62 * mass - spring * volume / area
    energy = pressure * volume * ambient / gas
    swept = area / (2 * spring) * (np.sqrt(force**2 + 4 * spring * energy) - force)
    return 2 * np.pi * np.sqrt(mass / (spring + area**2 * energy / swept**2))


def robot_arm(x: Array) -> Array:
    angles, lengths = np.cumsum(x[:, :4], axis=1), x[:, 4:]
    return np.abs((lengths * np.exp(1j * angles)).sum(axis=1))


def friedman(x: Array) -> Array:
    a, b, c, d, e = x.T[:5]
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e


def franke(x: Array) -> Array:
    a, b = 9 * x.T
    hills = 0.75 * np.exp(-((a - 2) ** 2 + (b - 2) ** 2) / 4)
    hills += 0.5 * np.exp(-((a - 7) ** 2 + (b - 3) ** 2) / 4)
    slope = 0.75 * np.exp(-((a + 1) ** 2) / 49 - (b + 1) / 10)
    return hills + slope - 0.2 * np.exp(-((a - 4) ** 2) - (b - 7) ** 2)


def sobol_g(x: Array) -> Array:
    weights = np.array([0, 1, 4.5, 9])
    return ((np.abs(4 * x - 2) + weights) / (1 + weights)).prod(axis=1)


def jump(x: Array) -> Array:
    """Made up: two smooth sheets that meet at a slanted cliff."""
    a, b = x.T
    return np.where(a + 0.6 * b < 0.8, np.sin(4 * a) + b**2, 4 + np.cos(3 * b) * a)


def waves(x: Array) -> Array:
    """Made up: six levels of a category, in two families of similar waves."""
    a, b, level = x.T
    phase = np.array([0, 0.15, 0.3, 2.0, 2.2, 2.4])[level.astype(int)]
    return np.cos(7 * a + phase) * (1 + b) + b * phase


def mixed_branin(x: Array) -> Array:
    """Four scaled and shifted copies, as in Pelamatti et al. (2019)."""
    level = x[:, 2].astype(int)
    scaled = (branin(x[:, :2]) - 54.8104) / 51.9496
    return np.array([1, 0.4, -0.75, -0.5])[level] * scaled + np.array([0, 0, 3, 1.4])[level]


BOREHOLE = [(0.05, 0.15), (100, 5e4), (63070, 115600), (990, 1110), (63.1, 116), (700, 820)]
BOREHOLE += [(1120, 1680), (9855, 12045)]
WING = [(150, 200), (220, 300), (6, 10), (-10, 10), (16, 45), (0.5, 1), (0.08, 0.18), (2.5, 6)]
WING += [(1700, 2500), (0.025, 0.08)]
PISTON = [(30, 60), (0.005, 0.02), (0.002, 0.01), (1000, 5000), (9e4, 11e4), (290, 296), (340, 360)]
UNIT = [(0.0, 1.0)]


@dataclass(frozen=True)
class Sampled:
    """A function, sampled on a Latin hypercube and tested at uniform points."""

    function: Function
    bounds: list[Any]
    count: int
    noise: float = 0
    last_levels: int = 0  # makes the last variable categorical
    gradients: bool = False

    def draw(self, rng: Any, count: int) -> Array:
        low, high = np.array(self.bounds, dtype=float).T
        strata = np.array([rng.permutation(count) for _ in low]).T
        unit = (strata + rng.random(strata.shape)) / count
        x = low + unit * (high - low)
        if self.last_levels:
            x[:, -1] = np.floor(unit[:, -1] * self.last_levels)
        return x

    def slopes(self, x: Array) -> Array:
        """By complex steps, which are exact to rounding."""
        steps = 1e-20j * np.eye(x.shape[1])
        return np.array([self.function(x + step).imag / 1e-20 for step in steps]).T

    def __call__(self, rng: Any) -> Data:
        x, test_x = self.draw(rng, self.count), self.draw(rng, TEST_POINTS)
        return Data(
            bounds=np.array(self.bounds, dtype=float),
            levels={x.shape[1] - 1: self.last_levels} if self.last_levels else {},
            x=x,
            y=self.function(x) + self.noise * rng.standard_normal(self.count),
            test_x=test_x,
            test_y=self.function(test_x),
            gradients=self.slopes(x) if self.gradients else None,
            noisy=self.noise > 0,
        )


def diabetes(rng: Any) -> Data:
    """The measurements of Efron et al. (2004), as scikit-learn ships them."""
    x, y = library("sklearn.datasets").load_diabetes(return_X_y=True, scaled=False)
    train, test = np.split(rng.permutation(len(y)), [200])
    bounds = np.array([x.min(axis=0), x.max(axis=0)]).T
    return Data(bounds, {}, x[train], y[train], x[test], y[test], noisy=True, exact_test=False)


DATA_SETS: dict[str, Callable[[Any], Data]] = {
    "branin": Sampled(branin, [(-5, 10), (0, 15)], 20),
    "hartmann3": Sampled(hartmann3, UNIT * 3, 40),
    "borehole": Sampled(borehole, BOREHOLE, 80),
    "ishigami": Sampled(ishigami, [(-np.pi, np.pi)] * 3, 100),
    "wing-weight": Sampled(wing_weight, WING, 100),
    "sobol-g": Sampled(sobol_g, UNIT * 4, 120),
    "piston": Sampled(piston, PISTON, 150),
    "robot-arm": Sampled(robot_arm, [(0, 2 * np.pi)] * 4 + UNIT * 4, 400),
    "hartmann6": Sampled(hartmann6, UNIT * 6, 1000),
    "noisy-franke": Sampled(franke, UNIT * 2, 100, noise=0.03),
    "noisy-friedman": Sampled(friedman, UNIT * 10, 150, noise=1),
    "diabetes": diabetes,
    "jump": Sampled(jump, UNIT * 2, 150),
    "waves": Sampled(waves, [*UNIT * 2, (0, 5)], 60, last_levels=6),
    "mixed-branin": Sampled(mixed_branin, [(-5, 10), (0, 15), (0, 3)], 60, last_levels=4),
    "branin-gradients": Sampled(branin, [(-5, 10), (0, 15)], 20, gradients=True),
    "hartmann3-gradients": Sampled(hartmann3, UNIT * 3, 30, gradients=True),
    "piston-gradients": Sampled(piston, PISTON, 25, gradients=True),
}


def load(name: str, seed: int = 0) -> Data:
    return DATA_SETS[name](np.random.default_rng([zlib.crc32(name.encode()), seed]))
