"""Histories that lead a naive search or model astray."""

import math
import random
from statistics import median

import pytest
from harness import real, spec
from searching import BRANIN, HARTMANN6, error, in_unit_box, least_distance, run


def test_a_batch_is_spread_out(create):
    study = create(BRANIN.spec(1))
    run(study, BRANIN.evaluate, 15)
    batch = study.ask(count=16)
    assert len(batch) == 16
    assert least_distance([in_unit_box(BRANIN, trial) for trial in batch]) > 0.005


def test_replicates_teach_the_noise(create):
    study = create()
    others = [(x, 1 + math.sin(6 * (x - 0.5))) for x in (i / 9 for i in range(10))]
    replicates = [(0.5, y) for y in (1.0, 1.2, 0.9, 1.1, 0.8)]
    study.tell(trials=[{"params": {"x": x}, "results": {"y": y}} for x, y in others + replicates])
    assert study.counts() == {"completed": 15}

    report = study.call("GET", "/model").ok()["outputs"]["y"]
    (there,) = study.call("POST", "/predict", {"points": [{"x": 0.5}]}).ok()["predictions"]
    # The replicates' deviation is 0.16, and the other points have none.
    assert 0.05 < math.sqrt(report["noise_variance"]) < 0.3
    assert report["outliers"] == []
    assert there["results"]["y"]["mean"] == pytest.approx(1, abs=0.05)


def test_a_tight_cluster_leaves_the_model_sound(create):
    study = create(BRANIN.spec(1))
    rng = random.Random(1)
    cluster = [{"x0": 2 + 1e-9 * rng.random(), "x1": 4 + 1e-9 * rng.random()} for _ in range(60)]
    points = cluster + [BRANIN.random_params(rng) for _ in range(5)]
    study.tell(trials=[{"params": params, "results": BRANIN.evaluate(params)} for params in points])

    assert {trial["origin"] for trial in study.ask(count=3)} <= {"global", "local"}
    reply = study.call("POST", "/predict", {"points": [cluster[0], {"x0": -4, "x1": 1}]}).ok()
    inside, far = (prediction["results"]["f"] for prediction in reply["predictions"])
    assert inside["mean"] == pytest.approx(BRANIN.evaluate(cluster[0])["f"], rel=1e-3)
    assert all(map(math.isfinite, far.values()))
    assert far["std"] > 10 * inside["std"]


def test_constant_results_keep_the_space_filling(create):
    trials = run(create(spec(real("a"), real("b"))), lambda _: {"y": 0}, 30)
    points = [list(trial["params"].values()) for trial in trials]
    # Thirty random points have a pair within about 0.02.
    assert least_distance(points) > 0.06
    assert len({tuple(min(int(3 * x), 2) for x in point) for point in points}) == 9


def test_a_failing_region_is_avoided(create):
    def evaluate(params):
        return {"f": "nan"} if params["x0"] + params["x1"] > 14 else BRANIN.evaluate(params)

    errors, failures = [], []
    for seed in range(3):
        study = create(BRANIN.spec(seed))
        trials = run(study, evaluate, 60)
        errors.append(error(BRANIN, study.status()["best"]["results"]))
        failures.append(sum(trial["status"] == "failed" for trial in trials[20:]))
    assert max(errors) < 1e-2
    assert median(failures) <= 8


def test_a_forgotten_trial_does_not_hide_the_optimum(create):
    def bowl(params):
        return {"y": math.cosh(3 * params["a"] - 1) + (params["b"] - 0.7) ** 2 - 1}

    study = create(spec(real("a"), real("b")))
    study.tell(params={"a": 1 / 3 + 1e-3, "b": 0.7}, status="pending")
    run(study, bowl, 35)
    assert study.counts() == {"pending": 1, "completed": 35}
    assert study.status()["best"]["results"]["y"] < 1e-4


def test_a_pass_or_fail_constraint_is_searched_for_away_from_the_objective(create):
    def evaluate(params):
        return {"y": params["a"] + params["b"], "broken": int(min(params.values()) < 0.7)}

    definition = spec(real("a"), real("b")) | {"constraints": [{"name": "broken", "max": 0.5}]}
    assert any(trial["feasible"] for trial in run(create(definition), evaluate, 20))


def test_failures_hold_the_search_at_the_edge_of_what_works(create):
    def evaluate(params):
        """The bowl's bottom lies where nothing can be measured. The best that can is 0.08."""
        a, b = params["a"], params["b"]
        return {"y": "nan" if a + b > 1 else (a - 0.7) ** 2 + (b - 0.7) ** 2}

    studies = [create(spec(real("a"), real("b"), seed=seed)) for seed in range(3)]
    late = [run(study, evaluate, 50)[10:] for study in studies]
    # Bisecting the edge fails half of the time.
    assert median(sum(trial["status"] == "failed" for trial in trials) for trials in late) <= 28
    assert median(study.status()["best"]["results"]["y"] for study in studies) < 0.09


def test_a_converged_search_does_not_repeat_itself(create):
    trials = run(create(BRANIN.spec(1)), BRANIN.evaluate, 80)
    points = [in_unit_box(BRANIN, trial) for trial in trials]
    gaps = [min(math.dist(points[i], other) for other in points[:i]) for i in range(1, len(points))]
    assert sum(gap < 1e-5 for gap in gaps) <= 5


def test_after_an_edit_the_search_starts_from_the_results_alone(create):
    narrow, wide = spec(real("x")) | {"seed": 1}, {"variables": [{"name": "x", "max": 1000}]}
    told = [{"params": {"x": i / 60}, "results": {"y": math.sin(i / 4)}} for i in range(60)]
    asked = []
    for edited_first in True, False:
        study = create(narrow)
        study.tell(trials=told)
        if edited_first:
            study.call("PATCH", "", wide).ok()
        (trial,) = study.ask()
        study.call("PATCH", f"/trials/{trial['id']}", {"status": "cancelled"}).ok()
        study.call("PATCH", "", {"variables": [{"name": "x", "max": 2000}]}).ok()
        asked.append(study.ask()[0]["params"])
    assert asked[0] == asked[1]


def test_a_long_history_does_not_hide_the_latest_results(create):
    rng = random.Random(2)
    study = create(HARTMANN6.spec(1))
    points = [HARTMANN6.random_params(rng) for _ in range(2000)]
    study.tell(
        trials=[{"params": params, "results": HARTMANN6.evaluate(params)} for params in points]
    )
    trials = run(study, HARTMANN6.evaluate, 12)
    told = min(HARTMANN6.evaluate(params)["f"] for params in points)
    assert min(trial["results"]["f"] for trial in trials) < told
    poor = [in_unit_box(HARTMANN6, trial) for trial in trials if trial["results"]["f"] > -2.5]
    assert len(poor) < 2 or least_distance(poor) > 0.02


def test_a_corner_that_is_solved_at_once_is_then_left(create):
    """Most of the first results then lie at the best point, and say nothing of the scale."""

    def evaluate(params):
        a, b = params["a"], params["b"]
        return {"y": a + b, "g": 0.2 - a, "h": 0.3 - b}

    limits = [{"name": "g", "max": 0}, {"name": "h", "max": 0}]
    trials = run(create(spec(real("a"), real("b"), constraints=limits)), evaluate, 30)
    late = [(trial["params"]["a"], trial["params"]["b"]) for trial in trials[15:]]
    assert sum(math.dist(point, (0.2, 0.3)) < 1e-4 for point in late) <= 3


def test_a_long_history_leads_to_a_narrow_well_far_from_its_best_result(create):
    """Most results are nearly 0, and a log would make the most of how they differ."""

    def evaluate(params):
        point = list(params.values())
        broad, narrow = math.dist(point, [0.25] * 4) / 0.3, math.dist(point, [0.8] * 4) / 0.1
        return {"y": -math.exp(-(broad**2)) - 1.5 * math.exp(-(narrow**2))}

    rng = random.Random(1)
    drawn = ({name: rng.random() for name in "abcd"} for _ in range(4000))
    history = [params for params in drawn if math.dist(params.values(), [0.8] * 4) > 0.07]
    flanks = [
        dict.fromkeys("abcd", 0.8) | {n: 0.8 + side} for n in "abcd" for side in (-0.08, 0.08)
    ]
    study = create(spec(*map(real, "abcd")))
    study.tell(trials=[{"params": p, "results": evaluate(p)} for p in flanks + history])
    assert min(trial["results"]["y"] for trial in run(study, evaluate, 4)) < -1.4


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    "huge", [lambda a: 1e3, lambda a: 10 ** (10 + 20 * (1e3 * a % 1))], ids=["penalty", "garbage"]
)
def test_a_huge_result_from_a_crash_counts_as_a_failure(create, huge, sign):
    def evaluate(params):
        a, b, c = params.values()
        bowl = math.log1p(9 * (a - 0.4) ** 2 + 20 * (b - a) ** 2 + 5 * (c + b - 0.7) ** 2)
        return {"y": sign * (huge(a) if a + b + c > 1.3 else bowl)}

    def best_in_25(seed):
        goal = {"name": "y", "goal": "minimize" if sign > 0 else "maximize"}
        study = create(spec(*map(real, "abc"), objectives=[goal], seed=seed))
        trials = run(study, evaluate, 25)
        assert {trial["status"] for trial in trials} == {"completed"}
        return min(sign * trial["results"]["y"] for trial in trials)

    assert median(map(best_in_25, range(7))) < 1e-3


def test_a_constraint_that_blows_up_is_still_met_exactly(create):
    def evaluate(params):
        a, b = params.values()
        return {"y": (a - 0.6) ** 2 + (b - 0.6) ** 2, "g": math.expm1(90 * (a + b - 0.8))}

    def best_in_20(seed):
        study = create(spec(real("a"), real("b"), constraints=[{"name": "g", "max": 0}], seed=seed))
        run(study, evaluate, 20)
        return study.status()["best"]["results"]["y"]

    assert median(map(best_in_20, range(7))) == pytest.approx(0.08, abs=1e-4)


def test_feasible_results_are_not_taken_for_penalties(create):
    """Doing nothing is safe, and far worse than anything tried so far."""

    def evaluate(params):
        a = params["a"]
        return {"y": 100, "g": -1} if a < 0.2 else {"y": -a, "g": a - 0.3}

    study = create(spec(real("a"), constraints=[{"name": "g", "max": 0}]))
    history = [{"a": a} for a in (0.05, 0.1, 0.6, 0.8, 1)]
    study.tell(trials=[{"params": params, "results": evaluate(params)} for params in history])
    run(study, evaluate, 20)
    assert study.status()["best"]["params"]["a"] == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize(("limit", "sign"), [("max", 1), ("min", -1)])
def test_a_constraint_that_reports_only_its_violation_is_met_exactly(create, limit, sign):
    def evaluate(params):
        a, b, c = params.values()
        violation = max(0, a * a + b * b + c * c - 0.48)
        return {"y": -a - b - c, "g": 5 + sign * violation}

    def best_in_25(seed):
        study = create(spec(*map(real, "abc"), constraints=[{"name": "g", limit: 5}], seed=seed))
        run(study, evaluate, 25)
        return study.status()["best"]["results"]["y"]

    assert median(map(best_in_25, range(7))) == pytest.approx(-1.2, abs=1e-3)


def test_an_amount_that_starts_at_zero_may_act_by_its_magnitude(create):
    def evaluate(params):
        decades = math.log10(params["dose"] / 0.15 + 0.03)
        return {"y": decades**2 + 9 * (params["heat"] - 0.6 - 0.1 * decades) ** 2}

    studies = [create(spec(real("dose", 0, 50), real("heat"), seed=seed)) for seed in range(7)]
    assert median(min(t["results"]["y"] for t in run(s, evaluate, 30)) for s in studies) < 1e-4
    assert studies[0].call("GET", "/model").ok()["outputs"]["y"]["log_offset"] == {"dose": 0.05}


def test_the_edge_of_a_pass_or_fail_constraint_is_followed(create):
    def evaluate(params):
        a, b, c = params.values()
        miss = (a - 0.7) ** 2 + (b - 0.6) ** 2 + (c - 0.5) ** 2
        return {"y": miss, "stable": 100 * (a + b + c < 1.5)}

    def best_in_40(seed):
        limits = [{"name": "stable", "min": 50}]
        study = create(spec(*map(real, "abc"), constraints=limits, seed=seed))
        last = run(study, evaluate, 40)[-1]
        assert set(last["predicted"]) == {"y"}
        return study.status()["best"]["results"]["y"]

    assert median(map(best_in_40, range(7))) == pytest.approx(0.03, abs=3e-4)


def test_failures_that_strike_anywhere_are_no_wall(create):
    def best_in_40(seed):
        study, rng = create(spec(*map(real, "abc"), seed=seed)), random.Random(seed)
        for _ in range(40):
            (trial,) = study.ask()
            a, b, c = trial["params"].values()
            y = math.log1p(9 * (a - 0.8) ** 2 + 20 * (b - a) ** 2 + 5 * (c + b - 1) ** 2)
            outcome = {"status": "failed"} if rng.random() < 0.25 else {"results": {"y": y}}
            study.tell({"id": trial["id"]} | outcome)
        return study.status()["best"]["results"]["y"]

    assert median(map(best_in_40, range(7))) < 1e-4
