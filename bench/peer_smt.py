"""SMT's EGO with its default kriging model, one iteration for each ask."""

from __future__ import annotations

import numpy as np
from adapter import Optimizer, UnitCube, designs, initial_size, library
from problem import Params, Problem


class SmtEgo(Optimizer):
    handles_pending = False

    def __init__(self, problem: Problem, seed: int) -> None:
        if problem.constraints:
            raise NotImplementedError("SMT's EGO has no constraints")
        super().__init__(problem, seed)
        self.cube = UnitCube(problem)
        self.limits = np.array([[0.0, 1.0]] * self.cube.size)
        size = initial_size(self.cube.size)
        sampling = library("smt.sampling_methods")
        self.start = designs(lambda s: sampling.LHS(xlimits=self.limits, seed=s)(size), seed)

    def ask(self) -> Params:
        if self.starting(self.cube.size):
            return self.cube.decode(next(self.start))
        values = self.outcomes()
        space = library("smt.design_space").DesignSpace(self.limits)
        ego = library("smt.applications").EGO(
            n_iter=1,
            xdoe=np.array([self.cube.encode(params) for params in self.tried]),
            ydoe=values,
            surrogate=library("smt.surrogate_models").KRG(design_space=space, print_global=False),
            seed=self.seed + len(self.tried),
        )
        # EGO insists on evaluating its new point; the value given is never used.
        points = ego.optimize(fun=lambda x: np.full((len(x), 1), values.max()))[3]
        return self.cube.decode(points[-1])
