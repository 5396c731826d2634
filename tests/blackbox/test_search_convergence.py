"""How few evaluations the search needs, at its defaults and under each setting."""

import itertools
import math
from statistics import median

import numpy as np
import pytest
from harness import real, spec
from searching import (
    BRANIN,
    FORRESTER,
    G24,
    WING,
    error,
    evaluations_needed,
    in_unit_box,
    run,
    steps,
)


@pytest.fixture
def needed(create):
    """The median number of evaluations over some seeds."""

    def measure(problem, tolerance, most, seeds, gradients=None, **search):
        studies = (create(problem.spec(seed) | {"search": search}) for seed in range(seeds))
        return median(evaluations_needed(s, problem, tolerance, most, gradients) for s in studies)

    return measure


def test_forrester_in_six_steps_from_four_points(needed):
    assert needed(FORRESTER, 1e-2, most=12, seeds=20, initial_size=4) <= 10


def test_g24_in_twenty(needed):
    assert needed(G24, 1e-3, most=20, seeds=20) <= 20


def test_the_wing_in_sixty_and_in_half_as_many_with_gradients(needed):
    def gradients(params):
        """Central differences, which are exact for a quadratic drag and a linear lift."""
        ahead, behind = (
            {name: WING.evaluate(params | {name: value + step}) for name, value in params.items()}
            for step in (0.5, -0.5)
        )
        return {o: {v: ahead[v][o] - behind[v][o] for v in params} for o in WING.outputs}

    without = needed(WING, 0.01, most=60, seeds=20)
    assert without <= 60
    assert needed(WING, 0.01, most=30, seeds=3, gradients=gradients) <= without / 2


@pytest.mark.parametrize("criterion", ["ei", "pi", "lcb", "wb2", "wb2s", "mean"])
def test_each_criterion_solves_branin(needed, criterion):
    assert needed(BRANIN, 1e-2, most=50, seeds=3, acquisition=criterion) <= 50


@pytest.mark.parametrize("rule", ["mean", "probability", "optimistic"])
def test_each_constraint_rule_solves_g24(needed, rule):
    assert needed(G24, 1e-3, most=30, seeds=3, constraint_rule=rule) <= 30


def test_separate_effects_are_learned_and_their_best_valleys_combined(create):
    """Each variable has three valleys, so the box has 243."""

    def evaluate(params):
        return {
            "y": sum(
                math.cos(17 * x + i) + (x - 0.2 * i) ** 2 for i, x in enumerate(params.values())
            )
        }

    grid = np.linspace(0, 1, 10001)
    least = sum((np.cos(17 * grid + i) + (grid - 0.2 * i) ** 2).min() for i in range(5))
    studies = [create(spec(*map(real, "abcde"), seed=seed)) for seed in range(5)]
    found = [min(trial["results"]["y"] for trial in run(s, evaluate, 80)) for s in studies]
    assert median(found) == pytest.approx(least, abs=0.1)
    assert studies[0].call("GET", "/model").ok()["outputs"]["y"]["additive"]


def test_maximizing_finds_the_top(create):
    study = create(BRANIN.spec(1) | {"objectives": [{"name": "f", "goal": "maximize"}]})
    run(study, lambda params: {"f": 100 - BRANIN.evaluate(params)["f"]}, 40)
    assert study.status()["best"]["results"]["f"] == pytest.approx(100 - BRANIN.optimum, abs=1e-2)


@pytest.mark.parametrize(
    "change",
    [{"search": {"acquisition": "variance"}}, {"objectives": [], "outputs": [{"name": "f"}]}],
    ids=["variance", "no objective"],
)
def test_exploring_beats_a_latin_hypercube(create, change):
    size = 25
    grid = [{"x0": a, "x1": b} for a in np.linspace(-5, 10, 15) for b in np.linspace(0, 15, 15)]
    test = [{"params": params, "results": BRANIN.evaluate(params)} for params in grid]

    def test_error(study_spec):
        study = create(study_spec)
        run(study, BRANIN.evaluate, size)
        (model,) = study.call("POST", "/model/compare", {"models": [{}], "test": test}).ok()[
            "models"
        ]
        return model["outputs"]["f"]["test"]["rmse"]

    hypercube = {"search": {"initial_design": "lhs", "initial_size": size}}
    explored, planned = (
        median(test_error(BRANIN.spec(seed) | way) for seed in range(5))
        for way in (change, hypercube)
    )
    assert explored < planned


def test_the_local_phase_polishes_the_basin_it_is_in(create):
    study = create(BRANIN.spec(1))
    start = {"x0": 3.5, "x1": 2.8}
    for a, b in [(-4, 2), (-1, 14), (1, 9), (6, 12), (9, 8), (7, 4), (0, 1), start.values()]:
        params = {"x0": a, "x1": b}
        study.tell(params=params, results=BRANIN.evaluate(params))
    assert study.status()["best"]["params"] == start

    study.edit(search={"phase": "local"})
    trials = run(study, BRANIN.evaluate, 20)
    centre = in_unit_box(BRANIN, {"params": start})
    assert {trial["origin"] for trial in trials} == {"local"}
    assert max(math.dist(in_unit_box(BRANIN, trial), centre) for trial in trials) < 0.35
    assert error(BRANIN, study.status()["best"]["results"]) < 1e-4


def test_the_search_turns_local_by_itself(create):
    origins = [trial["origin"] for trial in run(create(BRANIN.spec(1)), BRANIN.evaluate, 60)]
    assert list(dict.fromkeys(origins)) == ["initial", "global", "local"]


def test_gradients_in_many_variables_replace_the_design(create):
    names = [f"x{i}" for i in range(40)]

    def evaluate(params):
        return {"y": sum(math.cosh(3 * params[name] - i / 20) - 1 for i, name in enumerate(names))}

    def gradients(params):
        slopes = {name: 3 * math.sinh(3 * params[name] - i / 20) for i, name in enumerate(names)}
        return {"y": slopes}

    study = create(spec(*map(real, names)))
    trials = list(itertools.islice(steps(study, evaluate, gradients), 16))
    assert [trial["origin"] for trial in trials].count("initial") == 2
    assert min(trial["results"]["y"] for trial in trials) < 0.02 * trials[0]["results"]["y"]
