"""Runs studies on the benchmark's problems, for the tests of the search."""

import itertools
import math
import sys

from harness import ROOT

sys.path.append(str(ROOT / "bench"))
from suite import PROBLEMS

BRANIN, FORRESTER, G24, HARTMANN6, WING = (
    next(problem for problem in PROBLEMS if problem.name == name)
    for name in ("branin", "forrester", "g24", "hartmann6", "wing-twist")
)


def steps(study, evaluate, gradients=None):
    """Asks and tells without end, and yields each trial as it was stored."""
    while True:
        (trial,) = study.ask()
        record = {"id": trial["id"], "results": evaluate(trial["params"])}
        if gradients:
            record["gradients"] = gradients(trial["params"])
        yield study.tell(record)["trials"][0]


def run(study, evaluate, count):
    return list(itertools.islice(steps(study, evaluate), count))


def error(problem, results):
    """How far results are from the optimum, in the objective's units."""
    return problem.gap(results) * problem.scale


def evaluations_needed(study, problem, tolerance, most, gradients=None):
    """Infinite if `most` are not enough."""
    trials = itertools.islice(steps(study, problem.evaluate, gradients), most)
    for count, trial in enumerate(trials, 1):
        if error(problem, trial["results"]) <= tolerance:
            return count
    return math.inf


def in_unit_box(problem, trial):
    params = trial["params"]
    return [(params[v["name"]] - v["min"]) / (v["max"] - v["min"]) for v in problem.variables]


def least_distance(points):
    return min(itertools.starmap(math.dist, itertools.combinations(points, 2)))
