"""The twist of least drag at a fixed lift: krigd explores, and SciPy's SLSQP finishes.

The wing is made up. Lifting-line theory stands in for a flow solver, and has a known optimum.
"""

from functools import cache

import numpy as np
from common import Array, Json, Study, panels, real, save
from scipy.optimize import minimize

ASPECT_RATIO, TAPER, LIFT = 9, 0.8, 0.5
LEAST_DRAG = 1e4 * LIFT**2 / (np.pi * ASPECT_RATIO)  # In counts, under an elliptic loading.
LIMITS = (-2, 10)  # Degrees.
EVALUATIONS = 20

NAMES = [f"twist{station}" for station in range(8)]
ANGLES = np.arange(1, 9) * np.pi / 16  # The stations lie at cos(angle), from the tip to the root.
MODES = np.arange(1, 16, 2)


@cache
def solve(twist: tuple[float, ...]) -> Array:
    """The sine series of the loading. Each call that misses the cache is one costly run."""
    chord = 2 * (1 - (1 - TAPER) * np.cos(ANGLES)) / (ASPECT_RATIO * (1 + TAPER))
    weights = 2 / (np.pi * chord[:, None]) + MODES / np.sin(ANGLES)[:, None]
    return np.asarray(np.linalg.solve(np.sin(np.outer(ANGLES, MODES)) * weights, np.radians(twist)))


def drag(twist: Array) -> float:
    return float(1e4 * np.pi * ASPECT_RATIO * MODES @ solve(tuple(twist)) ** 2)


def lift(twist: Array) -> float:
    return float(np.pi * ASPECT_RATIO * solve(tuple(twist))[0])


def twist_of(point: Json) -> Array:
    return np.array([point["params"][name] for name in NAMES])


def finish(start: Array) -> Array:
    holds_lift = {"type": "eq", "fun": lambda twist: lift(twist) - LIFT}
    found = minimize(drag, start, method="SLSQP", bounds=[LIMITS] * 8, constraints=holds_lift)
    return np.asarray(found.x)


def main() -> Json:
    study = Study(
        "wing",
        variables=[real(name, *LIMITS) for name in NAMES],
        objectives=[{"name": "drag", "goal": "minimize"}],
        constraints=[{"name": "lift", "equals": LIFT, "tolerance": 0.001}],
    )
    for _ in range(EVALUATIONS):
        trial = study.ask()
        twist = twist_of(trial)
        study.tell({"id": trial["id"], "results": {"drag": drag(twist), "lift": lift(twist)}})

    starts = [twist_of(start) for start in study.call("GET", "/best?count=3")["starts"]]
    ends = [finish(start) for start in starts]
    for start, end in zip(starts, ends, strict=True):
        print(f"drag {drag(start):.3f} at lift {lift(start):.4f}", end=" -> ")
        print(f"{drag(end):.3f} at {lift(end):.4f}")
    print(f"theory: {LEAST_DRAG:.3f}")

    # Told back, the finished design is on record beside the others.
    final = min(ends, key=drag)
    params = dict(zip(NAMES, final, strict=True))
    study.tell({"params": params, "results": {"drag": drag(final), "lift": lift(final)}})

    plot(starts[0], final)
    return {"starts": starts, "ends": ends}


def plot(start: Array, final: Array) -> None:
    figure, (left, right) = panels(1, 2)
    angles = np.linspace(0, np.pi / 2, 100)
    for twist, label in ((start, f"krigd, {EVALUATIONS} runs"), (final, "after SLSQP")):
        loading = np.sin(np.outer(angles, MODES)) @ solve(tuple(twist))
        left.plot(np.cos(ANGLES), twist, "o-", label=label)
        right.plot(np.cos(angles), 4 * ASPECT_RATIO * loading, label=label)
    right.plot(np.cos(angles), 4 * LIFT / np.pi * np.sin(angles), "k:", label="ellipse")
    left.set(xlabel="root to tip", ylabel="twist (degrees)")
    right.set(xlabel="root to tip", ylabel="loading")
    right.legend()
    save(figure, "wing_to_slsqp.png")


if __name__ == "__main__":
    main()
