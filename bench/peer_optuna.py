"""Optuna's GPSampler, which takes running trials into account by itself."""

from __future__ import annotations

from collections import deque
from typing import Any

from adapter import Optimizer, library
from problem import Params, Problem, Results, Variable


def distribution(variable: Variable) -> Any:
    distributions = library("optuna.distributions")
    if "values" in variable:
        return distributions.CategoricalDistribution(variable["values"])
    if variable["type"] == "int":
        return distributions.IntDistribution(variable["min"], variable["max"])
    return distributions.FloatDistribution(variable["min"], variable["max"])


def violations(problem: Problem, values: list[float]) -> dict[str, float]:
    """An equality becomes a band of two inequalities."""
    broken = {}
    for constraint, value in zip(problem.constraints, values, strict=True):
        name, slack = constraint["name"], constraint.get("tolerance", 0.0)
        broken[f"{name} above"] = value - slack
        if "equals" in constraint:
            broken[f"{name} below"] = -value - slack
    return broken


class OptunaGP(Optimizer):
    def __init__(self, problem: Problem, seed: int) -> None:
        optuna = library("optuna")
        super().__init__(problem, seed)
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self.space = {v["name"]: distribution(v) for v in problem.variables}
        sampler = optuna.samplers.GPSampler(seed=seed, deterministic_objective=not problem.noise)
        self.study = optuna.create_study(sampler=sampler)
        self.pending: deque[Any] = deque()
        self.model: Any = None

    def ask(self) -> Params:
        self.pending.append(self.study.ask(self.space))
        return dict(self.pending[-1].params)

    def tell(self, params: Params, results: Results) -> None:
        super().tell(params, results)
        if not self.pending:
            self.study.enqueue_trial(params)
            self.ask()
        trial = self.pending.popleft()
        if not self.successes():
            self.study.tell(trial, state=library("optuna.trial").TrialState.FAIL)
            return
        objective, *constraints = self.outcomes()[-1].tolist()
        for name, value in violations(self.problem, constraints).items():
            trial.set_constraint(name, value)
        self.study.tell(trial, objective)

    def recommend(self) -> Params:
        """Optuna offers only the luckiest trial, so this asks the sampler's own kind of model."""
        torch = library("torch")
        gp, prior = library("optuna._gp.gp"), library("optuna._gp.prior")
        values = self.outcomes()[:, 0]
        if not values.std():
            return super().recommend()
        space = library("optuna._gp.search_space").SearchSpace(self.space)
        points = space.get_normalized_params(self.study.get_trials(deepcopy=False))
        self.model = gp.fit_kernel_params(
            X=points,
            Y=(values - values.mean()) / values.std(),
            is_categorical=space.is_categorical,
            log_prior=prior.default_log_prior,
            minimum_noise=prior.DEFAULT_MINIMUM_NOISE_VAR,
            gpr_cache=self.model,
            deterministic_objective=False,
        )
        means, _ = self.model.posterior(torch.from_numpy(points))
        return self.best_tried(means.detach().numpy())
