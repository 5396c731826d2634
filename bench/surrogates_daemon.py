"""krigd, used through HTTP as a surrogate and timed by its own CPU clock."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np
from daemon import Client, Daemon
from surrogates_data import Array, Data


def params_of(data: Data, point: Array) -> dict[str, Any]:
    return {f"x{v}": str(int(x)) if v in data.levels else float(x) for v, x in enumerate(point)}


def variables_of(data: Data) -> list[dict[str, Any]]:
    return [
        {"name": f"x{v}", "type": "categorical", "values": [*map(str, range(data.levels[v]))]}
        if v in data.levels
        else {"name": f"x{v}", "type": "float", "min": float(low), "max": float(high)}
        for v, (low, high) in enumerate(data.bounds)
    ]


class Surrogates:
    def __init__(self, daemon: Daemon) -> None:
        self.cpu_seconds = daemon.cpu_seconds
        self.call = Client(daemon.address).call
        self.names = (f"/v1/studies/s{number}" for number in itertools.count())

    def create(
        self, data: Data, model: dict[str, Any] | None, others: dict[str, Array] | None = None
    ) -> str:
        """A study of the output y, and of any others at the same points. NaN is not measured."""
        study, outputs = next(self.names), {"y": data.y, **(others or {})}
        spec = {"variables": variables_of(data), "outputs": [{"name": name} for name in outputs]}
        self.call("PUT", study, spec | {"seed": 0, "model": model or {}})
        records = []
        for i, point in enumerate(data.x):
            results = {name: None if np.isnan(y[i]) else float(y[i]) for name, y in outputs.items()}
            records.append({"params": params_of(data, point), "results": results})
            if data.gradients is not None:
                records[-1]["gradients"] = {"y": params_of(data, data.gradients[i])}
        self.call("POST", f"{study}/tell", {"trials": records})
        return study

    def fit_seconds(self, study: str, data: Data) -> float:
        """The CPU time of all threads for the first prediction, which loads the study and fits."""
        start = self.cpu_seconds()
        self.predict(study, data, data.x[:1])
        return self.cpu_seconds() - start

    def predict(self, study: str, data: Data, x: Array) -> Array:
        """Rows of means, lower ends and upper ends."""
        body = {"points": [params_of(data, point) for point in x]}
        replies = self.call("POST", f"{study}/predict", body)["predictions"]
        keys = ("mean", "lower", "upper")
        return np.array([[reply["results"]["y"][key] for reply in replies] for key in keys])
