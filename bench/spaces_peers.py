"""The peers' adapters, extended to trade-offs, mixtures and conditional variables, and CMA-ES."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
from adapter import Optimizer, UnitCube, library
from peer_botorch import BoTorch
from peer_botorch_large import BoTorchLarge
from peer_optuna import OptunaGP, distribution, violations
from problem import Params, Problem, Results
from spaces_problems import Continued, Large, Mixture, TradeOff


class OptunaPareto(OptunaGP):
    def __init__(self, problem: TradeOff, seed: int) -> None:
        super().__init__(problem, seed)
        self.study = library("optuna").create_study(
            sampler=self.study.sampler, directions=["minimize"] * len(problem.objectives)
        )

    def tell(self, params: Params, results: Results) -> None:
        Optimizer.tell(self, params, results)
        trial, values = self.pending.popleft(), list(results.values())
        count = len(self.study.directions)
        for name, value in violations(self.problem, values[count:]).items():
            trial.set_constraint(name, value)
        self.study.tell(trial, values[:count])


class OptunaTree(OptunaGP):
    """The TPE sampler, asked only for the variables that are active."""

    def __init__(self, problem: Problem, seed: int) -> None:
        super().__init__(problem, seed)
        optuna = library("optuna")
        self.study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))

    def ask(self) -> Params:
        trial = self.study.ask()
        for v in self.problem.variables:
            if all(trial.params.get(name) in values for name, values in v.get("when", {}).items()):
                trial._suggest(v["name"], distribution(v))
        self.pending.append(trial)
        return dict(trial.params)


class BoTorchPareto(BoTorch):
    """qLogNEHVI. It needs a reference point, and is given the one that scores the run."""

    problem: TradeOff

    def analytic(self) -> Any:
        torch = library("torch")
        logei = library("botorch.acquisition.multi_objective.logei")
        objective = library("botorch.acquisition.multi_objective.objective")
        count = len(self.problem.objectives)
        limits = [lambda y, i=i: y[..., i] for i in range(count, len(self.problem.outputs))]
        return logei.qLogNoisyExpectedHypervolumeImprovement(
            self.fitted(),
            [-value for value in self.problem.reference],
            self.tensor(self.tried),
            objective=objective.WeightedMCMultiOutputObjective(
                -torch.ones(count, dtype=torch.double), outcomes=list(range(count))
            ),
            constraints=limits or None,
            prune_baseline=True,
        )


class BoTorchMixture(BoTorch):
    """LogEI under the equality, from a design drawn evenly on the simplex."""

    def ask(self) -> Params:
        torch, size = library("torch"), self.cube.size
        if self.starting(size):
            point = torch.distributions.Dirichlet(torch.ones(1, size, dtype=torch.double)).sample()
        else:
            ones = torch.ones(size, dtype=torch.double)
            point, _ = library("botorch.optim").optimize_acqf(
                self.analytic(),
                torch.stack([0 * ones, ones]),
                q=1,
                num_restarts=10,
                raw_samples=512,
                equality_constraints=[(torch.arange(size), ones, 1.0)],
            )
        return self.cube.decode(point[0].numpy())


class BoTorchExact(BoTorch):
    """An exact model of a long history. It is dear to fit, so seed 0's fit serves for all."""

    problem: Continued
    fits: ClassVar[dict[str, Any]] = {}

    def fitted(self) -> Any:
        if self.problem.name not in self.fits:
            first = BoTorch(self.problem, 0)
            for params in self.problem.history(0):
                first.tell(params, self.problem.evaluate(params))
            self.fits[self.problem.name] = first.fitted()
        fit, values = self.fits[self.problem.name], library("torch").from_numpy(self.outcomes())
        return library("botorch.models").SingleTaskGP(
            self.tensor(self.tried),
            values,
            1e-6 * values.var().expand_as(values),
            covar_module=fit.covar_module,
            mean_module=fit.mean_module,
        )


class Cma(Optimizer):
    """CMA-ES from the centre. It ranks by total violation first, and then by the objective."""

    def __init__(self, problem: Problem, seed: int) -> None:
        super().__init__(problem, seed)
        self.cube = UnitCube(problem)
        options = {"bounds": [0, 1], "seed": seed + 1, "verbose": -9}
        self.strategy = library("cma").CMAEvolutionStrategy([0.5] * self.cube.size, 0.2, options)
        self.generation: list[Any] = []

    def ask(self) -> Params:
        at = len(self.tried) % self.strategy.popsize
        if at == 0:
            if self.generation:
                table = self.outcomes()[-len(self.generation) :]
                order = np.lexsort([table[:, 0], table[:, 1:].clip(min=0).sum(1)])
                self.strategy.tell(self.generation, order.argsort().astype(float).tolist())
            self.generation = self.strategy.ask()
        return self.cube.decode(self.generation[at])


PEERS = ["botorch", "botorch-lazy", "optuna-gp", "optuna-tpe", "cma-es"]


def create(name: str, problem: Problem, seed: int) -> Optimizer:
    """Only TPE is told of conditions: the others set every variable, active or not."""
    if isinstance(problem, TradeOff):
        return {"botorch": BoTorchPareto, "optuna-gp": OptunaPareto}[name](problem, seed)
    if name == "botorch" and isinstance(problem, Continued):
        return BoTorchExact(problem, seed)
    if name.startswith("botorch") and isinstance(problem, Large):
        return BoTorchLarge(problem, seed, 10 if name == "botorch-lazy" else 1)
    if name == "botorch":
        return (BoTorchMixture if isinstance(problem, Mixture) else BoTorch)(problem, seed)
    return {"optuna-gp": OptunaGP, "optuna-tpe": OptunaTree, "cma-es": Cma}[name](problem, seed)
