"""Runs on the problems of spaces_problems.py, kept as the steps at which the loss fell."""

from __future__ import annotations

import json
import math
import os
import statistics
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from adapter import Optimizer
from daemon import Daemon
from scoring import Trace
from spaces_problems import Space

TRACES = Path(__file__).parent / "traces" / "spaces"


@dataclass(frozen=True)
class Run:
    steps: list[tuple[int, float]]  # The cost spent, and the new lowest loss.
    ask_ms: float  # CPU time of an ask and its tell: the median over the second half of the run.

    def trace(self, budget: int) -> Trace:
        """The lowest loss after each unit of cost."""
        losses = [math.inf] * budget
        for spent, loss in self.steps:
            losses[spent - 1 :] = [loss] * (budget - spent + 1)
        return losses


@contextmanager
def private_daemon() -> Iterator[Daemon]:
    """A daemon of our own, which `optimizers.Krigd` then talks to."""
    with Daemon() as daemon:
        os.environ["KRIGD_URL"] = f"http://{daemon.address}"
        yield daemon


def record(optimizer: Optimizer, problem: Space, clock: Callable[[], float]) -> Run:
    history = problem.history(optimizer.seed)
    optimizer.tell_many(history, list(map(problem.evaluate, history)))
    steps: list[tuple[int, float]] = []
    seconds = []
    spent, lowest = 0, math.inf
    while spent < problem.budget and lowest > problem.enough:
        start = clock()
        params = optimizer.ask()
        optimizer.tell(params, problem.evaluate(params))
        seconds.append(clock() - start)
        spent += problem.cost(params)
        loss = float(f"{problem.loss(optimizer.tried, optimizer.results):.5g}")
        if loss < lowest and spent <= problem.budget:
            lowest = loss
            steps.append((spent, loss))
    return Run(steps, round(1e3 * statistics.median(seconds[len(seconds) // 2 :]), 2))


def path_of(family: str, optimizer: str) -> Path:
    return TRACES / f"{family}-{optimizer}.jsonl"


def append(path: Path, problem: Space, seed: int, run: Run) -> None:
    row = {"problem": problem.name, "seed": seed, "ask_ms": run.ask_ms, "steps": run.steps}
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.write(json.dumps(row, separators=(",", ":")) + "\n")


def load(path: Path, problem: Space) -> dict[int, Run]:
    """One problem's runs, by seed."""
    rows = map(json.loads, path.read_text().splitlines() if path.exists() else [])
    return {r["seed"]: Run(r["steps"], r["ask_ms"]) for r in rows if r["problem"] == problem.name}
