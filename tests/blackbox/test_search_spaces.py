"""The model-driven search in spaces with structure, and under the options of an ask."""

import itertools
import math
import random
from statistics import median

import pytest
from harness import real, spec
from searching import least_distance, run


def bowl(params):
    """Least at b = 0.7 when a is 0.3; the best b falls as a grows."""
    return {"y": (params["a"] - 0.3) ** 2 + (params["a"] + params["b"] - 1) ** 2}


@pytest.fixture
def learned(create):
    """A study that has seen enough of the bowl to know its shape."""
    study = create(spec(real("a"), real("b")))
    grid = [{"a": a, "b": b} for a, b in itertools.product([0, 0.35, 0.65, 1], [0, 0.3, 0.55, 1])]
    study.tell(trials=[{"params": params, "results": bowl(params)} for params in grid])
    return study


def test_fixed_variables_hold_and_the_rest_are_optimized(learned):
    (trial,) = learned.ask(fixed={"a": 0.4})
    assert trial["params"] == {"a": 0.4, "b": pytest.approx(0.6, abs=0.05)}


def test_a_shared_variable_takes_one_good_value(learned):
    plate = [trial["params"] for trial in learned.ask(count=5, shared=["a"])]
    (a,) = {params["a"] for params in plate}
    assert a == pytest.approx(0.3, abs=0.1)
    assert least_distance([[params["b"]] for params in plate]) > 1e-3


def test_the_best_candidates_are_chosen_first(learned):
    offered = [{"a": a, "b": b} for a, b in [(0.9, 0.9), (0.1, 0.2), (0.31, 0.68), (0.8, 0.1)]]
    chosen = [trial["params"] for trial in learned.ask(count=3, candidates=offered)]
    assert chosen[0] == offered[2]
    assert sum(params in chosen for params in offered) == 3


def test_conditional_variables_are_searched_where_they_apply(create):
    def loss(params):
        assert set(params) == {"x", "method", {"wet": "dose", "dry": "heat"}[params["method"]]}
        wet = params["method"] == "wet"
        own = 4 * (params["dose"] - 0.8) ** 2 if wet else 0.2 + (params["heat"] - 0.2) ** 2
        return {"y": own + (params["x"] - 0.4) ** 2}

    method = {"name": "method", "type": "categorical", "values": ["dry", "wet"]}
    dose, heat = real("dose", when={"method": ["wet"]}), real("heat", when={"method": ["dry"]})
    study = create(spec(real("x"), method, dose, heat))
    run(study, loss, 35)
    assert study.status()["best"]["results"]["y"] < 1e-3


def test_an_excluded_pair_is_never_asked_however_good_it_looks(create):
    solvents, catalysts = {"water": 0, "ethanol": 1, "toluene": 2}, {"Pd": 0, "Ni": 0.5, "Cu": 2}

    def loss(params):
        assert (params["solvent"], params["catalyst"]) != ("water", "Pd")
        pair = solvents[params["solvent"]] + catalysts[params["catalyst"]]
        return {"y": pair + (params["x"] - 0.6) ** 2}

    solvent = {"name": "solvent", "type": "categorical", "values": list(solvents)}
    catalyst = {"name": "catalyst", "type": "categorical", "values": list(catalysts)}
    banned = [{"solvent": "water", "catalyst": "Pd"}]
    study = create(spec(real("x"), solvent, catalyst, exclude=banned))
    run(study, loss, 30)
    assert study.status()["best"]["results"]["y"] == pytest.approx(0.5, abs=1e-3)


def test_a_mixture_is_optimized_on_its_simplex(create):
    recipe = {"a": 0.5, "b": 0.3, "c": 0.2, "d": 0}

    def loss(params):
        assert sum(params.values()) == pytest.approx(1, abs=1e-9)
        assert min(params.values()) >= 0
        return {"y": math.dist(params.values(), recipe.values()) ** 2 + 0.1 * params["d"]}

    whole = {"weights": dict.fromkeys(recipe, 1), "equals": 1}
    study = create(spec(*map(real, recipe), linear_constraints=[whole]))
    run(study, loss, 30)
    assert study.status()["best"]["params"] == pytest.approx(recipe, abs=0.01)


def test_bounds_far_wider_than_a_sum_allows_cost_nothing(create):
    recipe = {"a": 0.2, "b": 0.05, "c": 0.3, "d": 0.1}

    def loss(params):
        return {"y": math.log1p(20 * math.dist(params.values(), recipe.values()) ** 2)}

    def best(most, seed):
        limit = {"weights": dict.fromkeys(recipe, 1), "max": 1}
        parts = [real(name) | {"max": most} for name in recipe]
        study = create(spec(*parts, linear_constraints=[limit], seed=seed))
        run(study, loss, 25)
        return study.status()["best"]["results"]["y"]

    assert median(best(1e4, seed) for seed in range(5)) < 1e-3


def test_a_finite_space_with_noise_does_not_run_out(create):
    rng = random.Random(1)

    def measure(params):
        return {"y": (params["n"] - 3) ** 2 + rng.gauss(0, 0.5)}

    study = create(spec({"name": "n", "type": "int", "min": 0, "max": 7}))
    study.tell(trials=[{"params": {"n": 1}, "results": measure({"n": 1})} for _ in range(3)])
    late = run(study, measure, 30)[10:]
    assert sum(abs(trial["params"]["n"] - 3) <= 1 for trial in late) > len(late) / 2
    assert study.call("GET", "/best").ok()["recommendation"]["params"] == {"n": 3}


def test_two_objectives_give_a_spread_front(create):
    def distances(params):
        """The Pareto set is the segment between two points."""
        point = params["a"], params["b"]
        return {
            "near": math.dist(point, (0.1, 0.5)) ** 2,
            "far": -(math.dist(point, (0.9, 0.5)) ** 2),
        }

    goals = [{"name": "near", "goal": "minimize"}, {"name": "far", "goal": "maximize"}]
    study = create(spec(real("a"), real("b"), objectives=goals))
    run(study, distances, 35)
    front = [trial["params"] for trial in study.call("GET", "/best").ok()["pareto"]]
    assert len(front) >= 15
    assert median(abs(params["b"] - 0.5) for params in front) < 0.02
    places = sorted([0.1, 0.9, *(params["a"] for params in front)])
    assert max(b - a for a, b in itertools.pairwise(places)) < 0.15


def test_an_old_front_is_not_forgotten_in_a_long_history(create):
    def evaluate(params):
        waste = 1 + 20 * math.dist((params["b"], params["c"]), (0.4, 0.7)) ** 2
        return {"u": waste * (params["a"] + 0.1), "v": waste * (1.1 - params["a"])}

    rng = random.Random(0)
    front = [{"a": i / 50, "b": 0.4, "c": 0.7} for i in range(51) if not 25 < i < 40]
    scattered = [{name: rng.random() for name in "abc"} for _ in range(1500)]
    later = [params for params in scattered if abs(params["b"] - 0.4) > 0.15]
    goals = [{"name": name, "goal": "minimize"} for name in "uv"]
    study = create(spec(*map(real, "abc"), objectives=goals))
    study.tell(trials=[{"params": params, "results": evaluate(params)} for params in front + later])
    assert all(0.5 < trial["params"]["a"] < 0.8 for trial in run(study, evaluate, 4))


def test_objectives_that_end_at_zero_are_not_chased_below_it(create):
    def evaluate(params):
        a, b, waste = params["a"], params["b"], 1 + (params["c"] - 0.4) ** 2
        return {"u": waste * a * b, "v": waste * a * (1 - b), "w": waste * (1 - a)}

    goals = [{"name": name, "goal": "minimize"} for name in "uvw"]
    trials = run(create(spec(*map(real, "abc"), objectives=goals)), evaluate, 40)
    assert sum(min(trial["results"].values()) > 0.05 for trial in trials[10:]) >= 10


@pytest.mark.parametrize(
    "kind", [{"type": "int", "min": 0, "max": 1}, {"type": "categorical", "values": [0, 1]}]
)
def test_many_switches_are_searched_by_every_ask(create, kind):
    """No trust region about the best point holds a second setting of any of them."""
    names = [f"x{i}" for i in range(24)]

    def wrong(params):
        return {"y": sum((1 + i / 24) * (params[name] != i % 2) for i, name in enumerate(names))}

    study = create(spec(*({"name": name} | kind for name in names)))
    results = [trial["results"]["y"] for trial in run(study, wrong, 40)]
    assert min(results) == 0
    assert median(results[24:]) < median(results[:20]) / 3
