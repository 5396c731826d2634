"""The noisy suite, scored on the true gap of the point that an optimizer recommends.

Only the objective is noisy. `noise` is its standard deviation.
"""

from __future__ import annotations

from dataclasses import replace

import suite
from problem import Problem


def with_noise(name: str, noise: float, budget: int) -> Problem:
    exact = next(problem for problem in suite.PROBLEMS if problem.name == name)
    return replace(exact, noise=noise, budget=budget, scored_on_recommendation=True)


PROBLEMS = [
    with_noise("forrester", 0.5, 30),
    with_noise("branin", 1.0, 50),
    with_noise("hartmann3", 0.1, 60),
    with_noise("hartmann6", 0.05, 80),
    with_noise("gramacy", 0.02, 50),
]
