"""Writes scikit_learn.json: posteriors and likelihoods under fixed hyperparameters.

Needs NumPy and scikit-learn. The tests need only the file.
"""

import json
from pathlib import Path

import numpy as np
import sklearn
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern

KERNELS = {
    "squared_exponential": RBF,
    "exponential": lambda scale: Matern(scale, nu=0.5),
    "matern32": lambda scale: Matern(scale, nu=1.5),
    "matern52": lambda scale: Matern(scale, nu=2.5),
}
SIGNAL = 6.5
rng = np.random.default_rng(0)
x = rng.uniform([-2, 10], [3, 30], (8, 2)).round(2)
y = (4 + 2 * np.sin(x[:, 0]) + 0.1 * x[:, 1]).round(3)
errors = rng.uniform(0.05, 0.4, len(y)).round(2)
points = np.array([[0.3, 17], [3.5, 31], x[2]])


def case(kernel, model, with_errors=False):
    scale = model["length_scale"]
    scales = list(scale.values()) if isinstance(scale, dict) else scale
    noise = model.get("noise_variance", 0) + with_errors * errors**2
    process = GaussianProcessRegressor(
        ConstantKernel(SIGNAL) * KERNELS[kernel](scales), alpha=noise, optimizer=None
    ).fit(x, y)
    mean, covariance = process.predict(points, return_cov=True)
    return {
        "model": {"kernel": kernel, "mean": "zero", "signal_variance": SIGNAL, **model},
        "with_errors": with_errors,
        "mean": mean.tolist(),
        "covariance": covariance.tolist(),
        "log_likelihood": process.log_marginal_likelihood_value_,
        "data_fit": -y @ process.alpha_ / 2,
        "gram_row": process.kernel_(x)[0].tolist(),
        "noise": noise.tolist(),
    }


cases = []
for name in KERNELS:
    cases += [
        case(name, {"length_scale": {"a": 1.5, "b": 12}, "noise_variance": 0.04}),
        case(name, {"length_scale": 4, "ard": False, "noise_variance": 1e-3}),
        case(name, {"length_scale": 5}, with_errors=True),
    ]
data = {"x": x, "y": y, "errors": errors, "points": points}
head = {"origin": f"scikit-learn {sklearn.__version__}, by {Path(__file__).name}"}
lines = [head | {key: value.tolist() for key, value in data.items()}, *cases]
Path(__file__).with_name("scikit_learn.json").write_text(
    "[\n" + ",\n".join(map(json.dumps, lines)) + "\n]\n"
)
