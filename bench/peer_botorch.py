"""BoTorch: a SingleTaskGP for each output, with the acquisition its tutorials advise.

That is analytic LogEI, times the probability of feasibility under constraints. Pending points
take qLogEI, and noise takes qLogNEI.
"""

from __future__ import annotations

from collections import deque
from typing import Any

from adapter import Optimizer, UnitCube, library
from problem import Params, Problem, Results


class BoTorch(Optimizer):
    def __init__(self, problem: Problem, seed: int) -> None:
        torch = library("torch")
        super().__init__(problem, seed)
        torch.manual_seed(seed)
        self.cube = UnitCube(problem)
        self.sobol = torch.quasirandom.SobolEngine(self.cube.size, scramble=True, seed=seed)
        self.pending: deque[Params] = deque()
        self.model: Any = None

    def ask(self) -> Params:
        torch = library("torch")
        if self.starting(len(self.problem.variables)):
            point = self.sobol.draw(1)
        else:
            bounds = torch.tensor([[0.0], [1.0]], dtype=torch.double).repeat(1, self.cube.size)
            acquisition = self.sampled() if self.pending or self.problem.noise else self.analytic()
            optimize = library("botorch.optim").optimize_acqf
            effort = {"num_restarts": 10, "raw_samples": 512}
            point, _ = optimize(acquisition, bounds, 1, gen_candidates=self.local_search, **effort)
        self.pending.append(self.cube.decode(point[0].numpy()))
        return self.pending[-1]

    def tell(self, params: Params, results: Results) -> None:
        super().tell(params, results)
        self.model = None
        if self.pending:
            self.pending.popleft()

    def recommend(self) -> Params:
        if self.starting(len(self.problem.variables)):
            return super().recommend()
        means = self.fitted().posterior(self.tensor(self.tried)).mean[:, 0]
        return self.best_tried(means.detach().numpy())

    def local_search(self, *args: Any, **options: Any) -> Any:
        return library("botorch.generation").gen_candidates_scipy(*args, **options)

    def tensor(self, points: list[Params]) -> Any:
        torch = library("torch")
        return torch.tensor([self.cube.encode(params) for params in points], dtype=torch.double)

    def fitted(self) -> Any:
        torch = library("torch")
        botorch, mlls = library("botorch"), library("gpytorch.mlls")
        if self.model is None:
            models = []
            for column in torch.from_numpy(self.outcomes()).split(1, dim=1):
                noise = None if self.problem.noise else 1e-6 * column.var().expand_as(column)
                gp = botorch.models.SingleTaskGP(self.tensor(self.tried), column, noise)
                botorch.fit_gpytorch_mll(mlls.ExactMarginalLogLikelihood(gp.likelihood, gp))
                models.append(gp)
            self.model = botorch.models.ModelListGP(*models) if len(models) > 1 else models[0]
        return self.model

    def incumbent(self) -> float:
        feasible = [r["f"] for r in self.results if self.problem.feasible(r)]
        return min(feasible, default=float(self.outcomes()[:, 0].max()))

    def analytic(self) -> Any:
        analytic = library("botorch.acquisition.analytic")
        model, best = self.fitted(), self.incumbent()
        if not self.problem.constraints:
            return analytic.LogExpectedImprovement(model, best, maximize=False)
        band = (-self.problem.tolerance, self.problem.tolerance)
        limits = {
            i: (None, 0.0) if "max" in c else band
            for i, c in enumerate(self.problem.constraints, start=1)
        }
        return analytic.LogConstrainedExpectedImprovement(model, best, 0, limits, maximize=False)

    def sampled(self) -> Any:
        logei = library("botorch.acquisition.logei")
        objective = library("botorch.acquisition.objective")

        def violation(column: int) -> Any:
            if column <= self.problem.inequalities:
                return lambda y: y[..., column]
            return lambda y: y[..., column].abs() - self.problem.tolerance

        options = {
            "objective": objective.GenericMCObjective(lambda y, X=None: -y[..., 0]),
            "constraints": [violation(i) for i in range(1, len(self.problem.outputs))] or None,
            "X_pending": self.tensor(list(self.pending)) if self.pending else None,
        }
        if self.problem.noise:
            tried = self.tensor(self.tried)
            return logei.qLogNoisyExpectedImprovement(self.fitted(), tried, **options)
        return logei.qLogExpectedImprovement(self.fitted(), -self.incumbent(), **options)
