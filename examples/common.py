"""What the examples share: a study on the daemon at KRIGD_URL, and a few plotting chores."""

import json
import os
import secrets
import urllib.error
import urllib.request
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

Json = dict[str, Any]
Array = NDArray[np.float64]


class Study:
    """A new study. Its name gets a random ending, so that a second run leaves the first alone."""

    def __init__(self, name: str, **spec: Any) -> None:
        daemon = os.environ.get("KRIGD_URL", "http://127.0.0.1:8951").rstrip("/")
        self.url = f"{daemon}/v1/studies/{name}-{secrets.token_hex(3)}"
        self.call("PUT", "", {"seed": 1} | spec)
        print("study:", self.url)

    def call(self, method: str, path: str, body: Json | None = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, method=method)
        request.add_header("Content-Type", "application/json")
        if token := os.environ.get("KRIGD_TOKEN"):
            request.add_header("Authorization", f"Bearer {token}")
        try:
            with urllib.request.urlopen(request) as response:
                return json.load(response)
        except urllib.error.HTTPError as refusal:
            raise RuntimeError(f"{method} {request.full_url}: {refusal.read().decode()}") from None

    def ask(self) -> Any:
        return self.call("POST", "/ask", {})["trials"][0]

    def tell(self, *records: Json) -> None:
        self.call("POST", "/tell", {"trials": records})

    def predict(self, points: list[Json], **options: Any) -> Any:
        return self.call("POST", "/predict", {"points": points, **options})["predictions"]


def real(name: str, low: float, high: float) -> Json:
    return {"name": name, "type": "float", "min": low, "max": high}


def along(name: str, values: Iterable[float]) -> list[Json]:
    """Points in a space of one variable."""
    return [{name: value} for value in values]


def records(x: Iterable[float], y: Iterable[float]) -> list[Json]:
    """Results for a study of one variable, x, and one output, y."""
    return [{"params": {"x": a}, "results": {"y": b}} for a, b in zip(x, y, strict=True)]


def column(predictions: list[Json], output: str, key: str = "mean") -> Array:
    return np.array([prediction["results"][output][key] for prediction in predictions])


def rms(errors: Array) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def panels(rows: int = 1, columns: int = 1, **options: Any) -> tuple[Figure, Any]:
    """A figure that needs no display, and a flat array of its panels."""
    figure = Figure(figsize=(8, 1.6 + 1.6 * rows), layout="constrained")
    return figure, np.ravel(figure.subplots(rows, columns, **options))


def draw_band(panel: Any, x: Array, predictions: list[Json], output: str) -> None:
    lower, upper = (column(predictions, output, key) for key in ("lower", "upper"))
    panel.fill_between(x, lower, upper, color="C0", alpha=0.2, linewidth=0, label="95% band")
    panel.plot(x, column(predictions, output), color="C0", label="mean")


def draw_truth(panel: Any, x: Array, y: Array) -> None:
    panel.plot(x, y, "k--", linewidth=0.8, label="truth")


def save(figure: Figure, name: str) -> None:
    figure.savefig(name, dpi=80)
    print("plot:", name)
