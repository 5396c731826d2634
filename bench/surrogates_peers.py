"""Other libraries' surrogates at their defaults, but told of noise where they have a switch.

Each function imports its library and returns the fit, so that importing is not timed. A fit
returns a predictor of means and deviations. Inputs are scaled to the unit cube, and categories
are one-hot where a library has no kernel for them.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from adapter import library
from surrogates_data import Array, Data

Predictor = Callable[[Array], tuple[Array, Array]]
Fit = Callable[[], Predictor]


def encode(data: Data, x: Array) -> Array:
    low, high = data.bounds.T
    columns = [
        np.eye(data.levels[v])[x[:, v].astype(int)]
        if v in data.levels
        else (x[:, [v]] - low[v]) / (high[v] - low[v])
        for v in range(x.shape[1])
    ]
    return np.hstack(columns)


def smt_fit(model: Any, data: Data, inputs: Callable[[Array], Array]) -> Fit:
    def fit() -> Predictor:
        model.train()
        return lambda x: (
            model.predict_values(inputs(x)).ravel(),
            np.sqrt(np.abs(model.predict_variances(inputs(x)))).ravel(),
        )

    model.set_training_values(inputs(data.x), data.y[:, None])
    return fit


def smt_krg(data: Data) -> Fit:
    model = library("smt.surrogate_models").KRG(print_global=False, eval_noise=data.noisy)
    return smt_fit(model, data, lambda x: encode(data, x))


def smt_gekpls(data: Data) -> Fit:
    assert data.gradients is not None
    count, widths = data.x.shape[1], data.bounds[:, 1] - data.bounds[:, 0]
    model = library("smt.surrogate_models").GEKPLS(
        print_global=False,
        design_space=library("smt.design_space").DesignSpace(np.array([[0.0, 1.0]] * count)),
        n_comp=2,
        theta0=[1e-2] * 2,
        extra_points=2,
    )
    fit = smt_fit(model, data, lambda x: encode(data, x))
    for v in range(count):
        model.set_training_derivatives(encode(data, data.x), data.gradients[:, [v]] * widths[v], v)
    return fit


def smt_moe(data: Data) -> Fit:
    model = library("smt.applications").MOE(
        n_clusters=2, smooth_recombination=False, variances_support=True, allow=["KRG"]
    )
    return smt_fit(model, data, lambda x: encode(data, x))


def smt_categorical(kernel: str) -> Callable[[Data], Fit]:
    def prepare(data: Data) -> Fit:
        spaces, models = library("smt.design_space"), library("smt.surrogate_models")
        variables = [
            spaces.CategoricalVariable([str(level) for level in range(data.levels[v])])
            if v in data.levels
            else spaces.FloatVariable(*bounds)
            for v, bounds in enumerate(data.bounds)
        ]
        model = library("smt.applications.mixed_integer").MixedIntegerKrigingModel(
            surrogate=models.KRG(
                print_global=False,
                design_space=spaces.DesignSpace(variables),
                categorical_kernel=getattr(models.MixIntKernelType, kernel),
                hyper_opt="Cobyla",
            )
        )
        return smt_fit(model, data, lambda x: x)

    return prepare


def gpx(clusters: int) -> Callable[[Data], Fit]:
    def prepare(data: Data) -> Fit:
        builder = library("egobox").Gpx.builder(n_clusters=clusters, seed=0)

        def fit() -> Predictor:
            model = builder.fit(encode(data, data.x), data.y)
            return lambda x: (
                model.predict(encode(data, x)).ravel(),
                np.sqrt(np.abs(model.predict_var(encode(data, x)))).ravel(),
            )

        return fit

    return prepare


def scikit_learn(data: Data) -> Fit:
    """Its default kernel has one fixed scale, so this is the usual Matérn 5/2 with one for each
    variable. Without restarts its fit can collapse to a constant.
    """
    kernels = library("sklearn.gaussian_process.kernels")
    x = encode(data, data.x)
    kernel = kernels.ConstantKernel() * kernels.Matern(np.ones(x.shape[1]), (1e-2, 1e5), nu=2.5)
    model = library("sklearn.gaussian_process").GaussianProcessRegressor(
        kernel + kernels.WhiteKernel(0.01) if data.noisy else kernel,
        normalize_y=True,
        n_restarts_optimizer=2,
        random_state=0,
    )

    def fit() -> Predictor:
        model.fit(x, data.y)
        if data.noisy:
            model.kernel_ = model.kernel_.k1  # so that the deviation leaves the noise out
        return lambda at: model.predict(encode(data, at), return_std=True)

    return fit


PEERS: dict[str, Callable[[Data], Fit]] = {
    "smt-krg": smt_krg,
    "smt-gekpls": smt_gekpls,
    "smt-moe": smt_moe,
    "smt-gower": smt_categorical("GOWER"),
    "smt-hypersphere": smt_categorical("HOMO_HSPHERE"),
    "gpx": gpx(1),
    "gpx-moe": gpx(2),
    "scikit-learn": scikit_learn,
}


def peers_for(name: str, data: Data) -> list[str]:
    """The plain kriging of each library, and its special models where they apply."""
    special = ["smt-gekpls"] if data.gradients is not None else []
    special += ["smt-gower", "smt-hypersphere"] if data.levels else []
    special += ["smt-moe", "gpx-moe"] if name == "jump" else []
    return ["smt-krg", "gpx", "scikit-learn", *special]
