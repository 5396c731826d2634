"""The search with a coarse mesh beside the fine one that counts."""

import math
import random
from statistics import median

import pytest
from harness import real, spec
from searching import least_distance, run

MESH = {
    "name": "mesh",
    "type": "ordinal",
    "values": ["coarse", "fine"],
    "target": "fine",
    "costs": [1, 10],
}


def valley(params):
    return math.cosh(4 * params["a"] - 1) - math.cos(5 * params["b"] - 3)


def test_a_cheap_fidelity_leads_to_the_exact_optimum(create):
    def simulate(params):
        """The coarse mesh gives lower values, and its optimum is elsewhere."""
        exact = valley(params)
        return {"y": exact if params["mesh"] == "fine" else 0.8 * exact + 0.6 * params["a"] - 1}

    study = create(spec(real("a"), real("b"), MESH))
    trials = run(study, simulate, 45)
    design = {trial["params"]["mesh"] for trial in trials if trial["origin"] == "initial"}
    assert design == {"coarse"}
    chosen = [trial["params"]["mesh"] for trial in trials if trial["origin"] != "initial"]
    assert chosen.count("coarse") >= 5
    best = study.status()["best"]
    assert best["params"]["mesh"] == "fine"
    assert best["results"]["y"] < 1e-3


def test_a_cheap_fidelity_that_misleads_is_given_up(create):
    def simulate(params):
        unrelated = math.sin(9 * params["a"] + 2) * math.cos(8 * params["b"])
        return {"y": valley(params) if params["mesh"] == "fine" else unrelated}

    def late_levels(seed):
        study = create(spec(real("a"), real("b"), MESH, seed=seed))
        trials = run(study, simulate, 70)
        assert study.status()["best"]["results"]["y"] < 1e-4
        return [trial["params"]["mesh"] for trial in trials[50:]]

    assert median(late_levels(seed).count("coarse") for seed in range(5)) == 0


def test_a_cheap_fidelity_that_always_crashes_is_given_up(create):
    study, meshes = create(spec(real("a"), real("b"), MESH)), []
    for _ in range(50):
        (trial,) = study.ask()
        meshes.append(trial["params"]["mesh"])
        fine = {"results": {"y": valley(trial["params"])}}
        study.tell({"id": trial["id"]} | (fine if meshes[-1] == "fine" else {"status": "failed"}))
    assert meshes[30:].count("coarse") <= 3


@pytest.mark.parametrize("count", [1, 12])
def test_a_budget_does_not_run_out_on_cheap_trials(create, count):
    study = create(spec(*map(real, "abcde"), MESH, budget=12))
    meshes = []
    while len(meshes) < 12:
        trials = study.ask(count=count)
        study.tell(trials=[{"id": t["id"], "results": {"y": valley(t["params"])}} for t in trials])
        meshes += [trial["params"]["mesh"] for trial in trials]
    assert meshes == ["coarse"] * 9 + ["fine"] * 3


def test_a_long_cheap_history_is_put_to_use(create):
    """So smooth a function is fitted with a signal far beyond its results."""

    def simulate(params):
        a, b, c = params["a"], params["b"], params["c"]
        bends = b - 0.4 * math.sin(2 * a) - 0.2, c - 0.4 * math.cos(2 * b) - 0.3
        exact = (a - 0.6) ** 2 + 20 * math.hypot(*bends) ** 2
        return {"y": exact if params["mesh"] == "fine" else 0.9 * exact + 0.2 * math.sin(a + b)}

    def best_of_eight(seed):
        rng = random.Random(seed)
        study = create(spec(*map(real, "abc"), MESH, seed=seed))
        points = [{"mesh": "coarse"} | {name: rng.random() for name in "abc"} for _ in range(900)]
        study.tell(trials=[{"params": params, "results": simulate(params)} for params in points])
        run(study, simulate, 8)
        return study.status()["best"]["results"]["y"]

    assert median(map(best_of_eight, range(3))) < 2e-4


def bracket(params):
    """Least on the limit, at a = b = 0.4."""
    a, b, bias = params["a"], params["b"], 0.05 * (params["mesh"] == "coarse")
    return {"y": a + b + bias * math.sin(3 * a), "g": 0.16 - a * b + bias * b}


def bracket_study(create, seed):
    limits = [{"name": "g", "max": 0}]
    return create(spec(real("a"), real("b"), MESH, constraints=limits, seed=seed))


def test_a_cheap_fidelity_leads_to_a_constrained_optimum(create):
    study = bracket_study(create, 0)
    run(study, bracket, 40)
    assert study.status()["best"]["results"]["y"] == pytest.approx(0.8, abs=1e-3)


def test_the_first_dear_trial_goes_where_the_cheap_ones_point(create):
    def first_fine_result(seed):
        trials = run(bracket_study(create, seed), bracket, 25)
        return next(t["results"]["y"] for t in trials if t["params"]["mesh"] == "fine")

    assert median(map(first_fine_result, range(5))) < 0.87


@pytest.mark.parametrize("count", [1, 4])
def test_a_solved_study_does_not_repeat_a_cheap_trial(create, count):
    study, asked = bracket_study(create, 0), []
    while len(asked) < 60:
        trials = study.ask(count=count)
        study.tell(trials=[{"id": t["id"], "results": bracket(t["params"])} for t in trials])
        asked += [trial["params"] for trial in trials]
    assert least_distance([[p["a"], p["b"]] for p in asked if p["mesh"] == "coarse"]) >= 1e-3
