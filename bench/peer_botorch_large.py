"""BoTorch's default model and LogEI, made cheap enough for many runs in many variables.

Most of the plain adapter's time goes to GPyTorch's bookkeeping while the acquisition is climbed.
Here BoTorch fits the hyperparameters, and the posterior is computed from them directly. Each fit
checks that posterior against BoTorch's own.
"""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

from adapter import library
from peer_botorch import BoTorch
from problem import Problem


class Posterior:
    """What an analytic acquisition reads from a model: each output's mean and variance."""

    def __init__(self, fits: list[Any], points: Any, outcomes: Any) -> None:
        torch = library("torch")
        self.num_outputs = len(fits)
        self.lengths = torch.stack([fit.covar_module.lengthscale.detach() for fit in fits])
        self.points = points / self.lengths
        self.scale = outcomes.std(0)
        constants = torch.stack([fit.mean_module.constant.detach() for fit in fits])
        self.level = outcomes.mean(0) + self.scale * constants
        identity = torch.eye(len(points), dtype=torch.double)
        factor = torch.linalg.cholesky(self.covariance(points) + 1e-6 * identity)
        self.whiten = torch.linalg.solve_triangular(factor, identity, upper=False).mT
        self.residuals = (outcomes - self.level).T.unsqueeze(1) @ self.whiten

    def covariance(self, points: Any) -> Any:
        scaled = points / self.lengths
        squares = scaled.square().sum(-1, keepdim=True) + self.points.square().sum(-1).unsqueeze(1)
        return (scaled @ self.points.mT - squares / 2).exp()

    def posterior(self, X: Any, posterior_transform: None = None) -> SimpleNamespace:
        whitened = self.covariance(X.squeeze(-2)) @ self.whiten
        mean = self.level + (whitened * self.residuals).sum(-1).T
        variance = (1 - whitened.square().sum(-1).T) * self.scale**2
        return SimpleNamespace(mean=mean.unsqueeze(-2), variance=variance.unsqueeze(-2))


class BoTorchLarge(BoTorch):
    """Between fits, new results are taken in under the old hyperparameters."""

    def __init__(self, problem: Problem, seed: int, results_per_fit: int) -> None:
        super().__init__(problem, seed)
        self.results_per_fit = results_per_fit
        self.fits: list[Any] = []
        self.refit_at = 0

    def fitted(self) -> Posterior:
        torch = library("torch")
        points, outcomes = self.tensor(self.tried), torch.from_numpy(self.outcomes())
        if len(points) < self.refit_at:
            return Posterior(self.fits, points, outcomes)
        model = super().fitted()
        self.fits = list(getattr(model, "models", [model]))
        self.refit_at = len(points) + self.results_per_fit
        direct, between = Posterior(self.fits, points, outcomes), (points[1:] + points[:-1]) / 2
        ours, theirs = (each.posterior(between.unsqueeze(1)) for each in (direct, model))
        assert ((ours.mean - theirs.mean).abs() < 1e-4 * direct.scale).all()
        assert ((ours.variance - theirs.variance).abs() < 1e-4 * direct.scale**2).all()
        return direct

    def local_search(self, *args: Any, **options: Any) -> Any:
        """Given an empty set of fixed features, BoTorch copies each point column by column."""
        return super().local_search(*args, **options | {"fixed_features": None})
