"""What the adapters of all optimizers share."""

from __future__ import annotations

import importlib
import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from problem import Params, Problem, Results, failed


class Optimizer(ABC):
    """Results come oldest trial first. One told while nothing is pending came from elsewhere."""

    handles_pending = True

    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem = problem
        self.seed = seed
        self.tried: list[Params] = []
        self.results: list[Results] = []

    @abstractmethod
    def ask(self) -> Params: ...

    def tell(self, params: Params, results: Results) -> None:
        self.tried.append(params)
        self.results.append(results)

    def ask_many(self, count: int) -> list[Params]:
        return [self.ask() for _ in range(count)]

    def tell_many(self, batch: list[Params], results: list[Results]) -> None:
        for pair in zip(batch, results, strict=True):
            self.tell(*pair)

    def recommend(self) -> Params:
        """The point to use if the search ended now."""
        return self.best_tried([results["f"] for results in self.results])

    def best_tried(self, estimates: Any) -> Params:
        feasible = [self.problem.feasible(results) for results in self.results]
        return self.tried[int(np.where(feasible, estimates, np.inf).argmin())]

    def successes(self) -> int:
        return sum(not failed(results) for results in self.results)

    def starting(self, dimensions: int) -> bool:
        """The initial design goes on until enough of it has given results."""
        return self.successes() < initial_size(dimensions)

    def outcomes(self) -> Any:
        """A row of outputs for each result, a failure standing as the worst values seen.

        A peer that merely drops a failed point keeps its model, and asks for the point again.
        """
        table = np.array([[r[name] for name in self.problem.outputs] for r in self.results])
        return np.where(np.isnan(table), np.nanmax(table, axis=0), table)


def library(name: str) -> Any:
    """Imports a peer only when it runs, and keeps its thousands of modules from mypy."""
    return importlib.import_module(name)


def initial_size(dimensions: int) -> int:
    """EGObox's default, also given to the peers that have none."""
    return max(5, dimensions + 1)


def designs(draw: Callable[[int], Any], seed: int) -> Iterator[Any]:
    """The points of one seeded design after another, without end."""
    for repeat in itertools.count():
        yield from draw(seed + 1000 * repeat)


class UnitCube:
    """Continuous relaxation with one-hot categories, for peers that need one."""

    def __init__(self, problem: Problem) -> None:
        self.variables = problem.variables
        self.size = sum(len(v.get("values", [0])) for v in self.variables)

    def encode(self, params: Params) -> list[float]:
        point: list[float] = []
        for v in self.variables:
            value = params[v["name"]]
            if "values" in v:
                point += [float(value == level) for level in v["values"]]
            else:
                point.append((value - v["min"]) / (v["max"] - v["min"]))
        return point

    def decode(self, point: Any) -> Params:
        params: Params = {}
        at = 0
        for v in self.variables:
            part = np.clip(point[at : at + len(v.get("values", [0]))], 0, 1)
            at += len(part)
            if "values" in v:
                params[v["name"]] = v["values"][int(part.argmax())]
            else:
                value = v["min"] + float(part[0]) * (v["max"] - v["min"])
                params[v["name"]] = round(value) if v["type"] == "int" else value
        return params
