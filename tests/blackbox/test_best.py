"""The best trials, and what the model recommends."""

import itertools
import math
import random

from harness import real, spec
from pytest import approx


def best_of(study, query=""):
    return study.call("GET", "/best" + query).ok()


def tell_rows(study, names, rows):
    """Each row is x and then the named results. Returns the ids."""
    told = [{"params": {"x": x}, "results": dict(zip(names, ys, strict=True))} for x, *ys in rows]
    return [trial["id"] for trial in study.tell(trials=told)["trials"]]


def test_an_empty_study_has_no_best(create):
    empty = {"best": None, "pareto": [], "progress": [], "recommendation": None, "closest": None}
    assert best_of(create()) == empty


def test_progress_counts_only_feasible_trials_within_the_bounds(create):
    objectives = [{"name": "y", "goal": "maximize"}]
    study = create(spec(objectives=objectives, constraints=[{"name": "g", "max": 0}]))
    ids = tell_rows(study, "yg", [(0.1, 9, 5), (0.2, 8, 1)])
    reply = best_of(study)
    assert (reply["best"], reply["closest"]["id"]) == (None, ids[1])

    rows = [(0.3, 2, 0), (1.5, 7, -1), (0.4, 1, -1), (0.5, 3, -1), (0.6, 3, -2)]
    ids = tell_rows(study, "yg", rows)
    reply = best_of(study)
    assert reply["progress"] == [
        {"id": ids[0], "evaluations": 3, "value": 2},
        {"id": ids[3], "evaluations": 6, "value": 3},
    ]
    assert reply["best"] == study.status()["best"] and reply["closest"] is None


def test_the_pareto_set_holds_what_nothing_beats(create):
    objectives = [{"name": "y", "goal": "minimize"}, {"name": "z", "goal": "maximize"}]
    study, rng = create(spec(objectives=objectives)), random.Random(0)
    rows = [(i / 50, rng.random(), rng.random()) for i in range(50)]
    ids = tell_rows(study, "yz", rows)
    front = {
        trial
        for trial, (_, y, z) in zip(ids, rows, strict=True)
        if not any(other_y < y and other_z > z for _, other_y, other_z in rows)
    }
    reply = best_of(study)
    assert {trial["id"] for trial in reply["pareto"]} == front and len(front) > 1
    assert reply["best"] is None and reply["recommendation"] is None


def test_the_recommendation_sees_through_noise(create):
    study, rng = create(), random.Random(3)
    rows = [(i / 59, 3 * (i / 59 - 0.6) ** 2 + rng.gauss(0, 0.1)) for i in range(60)]
    rows[20] = (rows[20][0], min(y for _, y in rows) - 0.01)
    tell_rows(study, "y", rows)
    reply = best_of(study)
    assert reply["best"]["params"]["x"] == rows[20][0]
    assert reply["recommendation"]["params"]["x"] == approx(0.6, abs=0.08)
    belief = reply["recommendation"]["results"]["y"]
    assert reply["best"]["results"]["y"] < belief["lower"] < belief["mean"] < 0.1


def test_the_recommendation_keeps_to_limits_steps_and_rules(create):
    rules = {"linear_constraints": [{"weights": {"a": 1, "b": 1}, "max": 1.2}]}
    limits = [{"name": "g", "max": 0.52}]
    study = create(spec(real("a", step=0.05), real("b"), constraints=limits, **rules))
    grid = itertools.product((0, 0.3, 0.6, 0.9), (0, 0.4, 0.8))
    study.tell(
        trials=[{"params": {"a": a, "b": b}, "results": {"y": -2 * a - b, "g": a}} for a, b in grid]
    )
    recommendation = best_of(study)["recommendation"]
    assert recommendation["params"] == {"a": 0.5, "b": approx(0.7, abs=1e-6)}
    assert recommendation["feasible"] > 0.9


def test_starts_lie_in_different_basins(create):
    study = create()
    tell_rows(study, "y", [(i / 24, math.cos(6 * math.pi * i / 24) + i / 240) for i in range(25)])
    reply = best_of(study, "?count=3")
    assert reply["starts"][0] == reply["recommendation"]
    starts = [start["params"]["x"] for start in reply["starts"]]
    assert starts == approx([1 / 6, 1 / 2, 5 / 6], abs=0.01)
    assert study.call("GET", "/best?count=101").refused(422, "limit_exceeded") == "?count"


def test_a_small_space_has_few_starts(create):
    study = create(spec(real("x", 0, 2, type="int")))
    tell_rows(study, "y", [(0, 5), (1, 3), (2, 4)])
    assert [start["params"]["x"] for start in best_of(study, "?count=9")["starts"]] == [1, 2, 0]


def test_the_best_trial_needs_no_model(create):
    study = create(spec(model={"experts": 4}))
    ids = tell_rows(study, "y", [(0.1, 2), (0.9, 1)])
    reply = best_of(study)
    assert (reply["best"]["id"], reply["recommendation"]) == (ids[1], None)
