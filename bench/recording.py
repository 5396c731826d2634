"""Running an optimizer on a problem, and the files that keep its traces."""

from __future__ import annotations

import json
import math
import random
import sys
from collections import deque
from dataclasses import dataclass
from pathlib import Path

import peer_egobox
from optimizers import EGOBOX_LOOP, OPTIMIZERS, PEERS
from problem import Params, Problem, Results
from scoring import Trace


@dataclass(frozen=True)
class Recording:
    gaps: Trace
    crash: str | None = None


class Experiment:
    """Hands out noisy results, and notes the true gap after each evaluation."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem = problem
        self.rng = random.Random(seed)
        self.gaps: Trace = []
        self.best_seen = self.gap = math.inf

    def evaluate(self, params: Params) -> Results:
        truth = self.problem.evaluate(params)
        seen = truth | {"f": truth["f"] + self.rng.gauss(0, self.problem.noise)}
        if not self.problem.scored_on_recommendation:
            self.gap = min(self.gap, self.problem.gap(truth))
        elif self.problem.feasible(seen) and seen["f"] < self.best_seen:
            self.best_seen, self.gap = seen["f"], self.problem.gap(truth)
        self.gaps.append(self.gap)
        return seen

    def recommend(self, params: Params) -> None:
        """Score this point in place of the one that looked best."""
        self.gaps[-1] = self.problem.gap(self.problem.evaluate(params))

    def trace(self) -> Trace:
        """A run that ended early keeps its last gap for the rest of the budget."""
        budget = self.problem.budget
        return (self.gaps + (self.gaps[-1:] or [math.inf]) * budget)[:budget]


def drive(name: str, experiment: Experiment, seed: int, pending: int, enough: float) -> None:
    problem = experiment.problem
    optimizer = None if name == EGOBOX_LOOP else OPTIMIZERS[name](problem, seed)
    if pending > 1 and not (optimizer and optimizer.handles_pending):
        raise NotImplementedError(f"{name} cannot be told of pending trials")
    if optimizer is None:
        peer_egobox.minimize(problem, seed, experiment.evaluate)
        return
    running: deque[Params] = deque()
    for remaining in range(problem.budget, 0, -1):
        while len(running) < min(pending, remaining):
            running.append(optimizer.ask())
        params = running.popleft()
        optimizer.tell(params, experiment.evaluate(params))
        if problem.scored_on_recommendation:
            experiment.recommend(optimizer.recommend())
        elif experiment.gap <= enough:
            return


def record(
    name: str, problem: Problem, seed: int, pending: int = 1, enough: float = -math.inf
) -> Recording:
    """A peer that crashes in mid-run keeps what it had found. Any other error is raised.

    An ask-and-tell run ends early once its best gap is `enough`.
    """
    experiment = Experiment(problem, seed)
    try:
        drive(name, experiment, seed, pending, enough)
    except (KeyboardInterrupt, SystemExit, ImportError):
        raise
    except BaseException as error:  # A panic in Rust is no Exception.
        if name not in PEERS or not experiment.gaps:
            raise
        crash = f"{type(error).__name__} after {len(experiment.gaps)} evaluations"
        print(f"{name}, {problem.name}, seed {seed}: {crash}: {error}", file=sys.stderr)
        return Recording(experiment.trace(), crash)
    return Recording(experiment.trace())


def append(path: Path, problem: Problem, seed: int, recording: Recording) -> None:
    gaps = [float(f"{gap:.3g}") if math.isfinite(gap) else None for gap in recording.gaps]
    row = {"problem": problem.name, "seed": seed, "gaps": gaps}
    if recording.crash:
        row["crash"] = recording.crash
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.write(json.dumps(row) + "\n")


def load(path: Path) -> dict[str, dict[int, Recording]]:
    """Recordings by problem and seed."""
    runs: dict[str, dict[int, Recording]] = {}
    for line in path.read_text().splitlines() if path.exists() else []:
        row = json.loads(line)
        gaps = [math.inf if gap is None else gap for gap in row["gaps"]]
        runs.setdefault(row["problem"], {})[row["seed"]] = Recording(gaps, row.get("crash"))
    return runs
