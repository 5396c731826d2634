"""Reports on the model, comparisons of models, and break-even."""

import math
import random
import statistics

import pytest
from harness import real, spec
from pytest import approx

KERNELS = ["squared_exponential", "exponential", "matern32", "matern52"]


def hills(a, b):
    return math.sin(3 * a) + 0.2 * math.cos(b / 4)


def records(count, seed=0, function=hills):
    rng = random.Random(seed)
    points = [{"a": rng.uniform(0, 2), "b": rng.uniform(0, 10)} for _ in range(count)]
    return [{"params": point, "results": {"y": function(**point)}} for point in points]


def report_of(study, query=""):
    return study.call("GET", "/model" + query).ok()["outputs"]["y"]


def beliefs(study, told, **more):
    body = {"points": [record["params"] for record in told], **more}
    return [p["results"]["y"] for p in study.call("POST", "/predict", body).ok()["predictions"]]


def mean_square(study, test, **more):
    pairs = zip(beliefs(study, test, **more), test, strict=True)
    return statistics.mean((y["mean"] - record["results"]["y"]) ** 2 for y, record in pairs)


@pytest.fixture
def field(create):
    def with_results(told, **more):
        study = create(spec(real("a", 0, 2), real("b", 0, 10), **more))
        study.tell(trials=told)
        return study

    return with_results


def test_reported_hyperparameters_give_back_the_model(field):
    rng = random.Random(1)
    told = records(30, function=lambda a, b: 50 * hills(a, b) + rng.gauss(0, 2))
    study = field(told, model={"kernel": "matern52", "mean": "zero", "ard": True})
    report = report_of(study)
    assert report["noise_variance"] == approx(4, rel=0.7)
    assert report["length_scale"]["b"] > 5 * report["length_scale"]["a"]
    fixed = {key: report[key] for key in ("length_scale", "signal_variance", "noise_variance")}
    test = records(3, seed=9)
    for own, again in zip(beliefs(study, test), beliefs(study, test, model=fixed), strict=True):
        assert again == approx(own, rel=1e-6)


def test_leave_one_out_is_what_a_study_without_the_result_predicts(field):
    model = {"kernel": "matern32", "mean": "zero", "length_scale": 2, "signal_variance": 1}
    model["noise_variance"] = 0.01
    told = records(6)
    report = report_of(field(told, model=model), "?held_out=true")
    means = [
        beliefs(field(told[:i] + told[i + 1 :], model=model), [record])[0]["mean"]
        for i, record in enumerate(told)
    ]
    assert [entry["mean"] for entry in report["held_out"]] == approx(means)
    misses = [(entry["mean"] - entry["value"]) ** 2 for entry in report["held_out"]]
    assert report["leave_one_out"]["mse"] == approx(statistics.mean(misses))


def test_importance_and_outliers_are_named(field):
    told = records(40)
    told[11]["results"]["y"] += 10
    study = field(told)
    report = report_of(study)
    assert report["outliers"] == [study.trials()[11]["id"]]
    assert report["importance"]["a"] > 0.9 and sum(report["importance"].values()) == approx(1)
    assert (report["approximation"], len(report["experts"])) == (None, 1)
    assert mean_square(study, records(50, seed=2)) < 1e-4


def test_experts_list_their_trials(field):
    study = field(records(60, function=lambda a, b: hills(a, b) + 5 * (a > 1.2)))
    high = {trial["id"] for trial in study.trials() if trial["params"]["a"] > 1.2}
    first, second = (set(expert["trials"]) for expert in report_of(study)["experts"])
    assert high in (first, second) and len(first | second) == 60


def test_told_gradients_sharpen_the_model_but_not_a_rough_one(field):
    told, test = records(8), records(50, seed=3)
    plain = mean_square(field(told), test)
    for record in told:
        a, b = record["params"].values()
        record["gradients"] = {"y": {"a": 3 * math.cos(3 * a), "b": -0.05 * math.sin(b / 4)}}
    del told[0]["gradients"]["y"]["b"]
    study = field(told)
    assert mean_square(study, test) < plain / 9
    rough = {"models": [{}, {"kernel": "exponential"}]}
    reply = study.call("POST", "/model/compare", rough)
    assert reply.refused(422, "invalid_value", "gradients") == "/models/1"
    assert len(study.call("POST", "/model/compare").ok()["models"]) == len(KERNELS) - 1


def test_a_coupled_output_fills_another_s_gap(field):
    told = records(40)
    for record in told:
        y = record["results"]["y"]
        record["results"] = {"y": None if record["params"]["a"] > 0.8 else y, "z": 7 - 3 * y}
    study = field(told, outputs=[{"name": "z"}], model={"coupled": [["y", "z"]]})
    assert report_of(study)["coupled"]["z"] < -0.9
    test = records(50, seed=4)
    assert mean_square(study, test) < mean_square(study, test, model={"coupled": []}) / 4


def test_levels_that_behave_alike_are_found_correlated(create):
    metals = {"name": "metal", "type": "categorical", "values": ["Fe", "Ni", "Cu"]}
    study = create(spec(real("x"), metals, model={"categorical": "correlation"}))
    shapes = {"Fe": math.sin, "Ni": lambda x: 1.1 * math.sin(x), "Cu": lambda x: math.cos(2 * x)}
    params = [{"x": i / 35, "metal": metals["values"][i % 3]} for i in range(36)]
    study.tell(
        trials=[{"params": p, "results": {"y": shapes[p["metal"]](9 * p["x"])}} for p in params]
    )
    iron = report_of(study)["level_correlation"]["metal"][0]
    assert iron[0] == 1 and iron[1] > 0.9 and iron[2] < 0.5


def test_compare_ranks_the_four_kernels_on_test_records(field):
    study, test = field(records(25)), records(30, seed=5)
    body = {"test": test, "points": [test[0]["params"]]}
    models = study.call("POST", "/model/compare", body).ok()["models"]
    assert [entry["outputs"]["y"]["kernel"] for entry in models] == KERNELS
    errors = [entry["outputs"]["y"]["generalization_error"] for entry in models]
    assert errors[0] < errors[1] / 10
    for entry, error in zip(models, errors, strict=True):
        assert error == approx(mean_square(study, test, model=entry["model"]))
        alone = beliefs(study, test[:1], model=entry["model"])
        assert [entry["predictions"][0]["results"]["y"]] == alone
    assert study.counts() == {"completed": 25}


def test_a_test_record_needs_its_point(field):
    reply = field(records(5)).call("POST", "/model/compare", {"test": [{"results": {"y": 1}}]})
    assert reply.refused(422, "missing_value") == "/test/0/params/a"


def test_a_large_study_says_that_its_models_are_local(field):
    study = field(records(2600))
    assert report_of(study)["approximation"] == "local"
    assert mean_square(study, records(5, seed=6)) < 1e-8
    study.call("GET", "/model?gram=true").refused(422, "invalid_value", "2000")


def test_break_even_follows_its_formula(field):
    study = field(records(10))
    query = "/break-even?simulation_cost=60&training_cost=30&inference_cost="
    reply = study.call("GET", query + "1&queries=1000").ok()
    assert reply["break_even"] == approx((10 * 60 + 30) / 59)
    assert (reply["direct_cost"], reply["surrogate_cost"]) == (60000, 1630)
    assert study.call("GET", query + "60").ok()["break_even"] is None

    measured = study.call("GET", "/break-even?simulation_cost=36000").ok()
    assert measured["training_cost"] > 0 and measured["inference_cost"] > 0
    assert measured["break_even"] == approx(10, abs=0.01)
    assert study.call("GET", "/break-even").refused(422, "missing_value") == "?simulation_cost"


@pytest.mark.parametrize(
    "model",
    [
        {},
        {"coupled": [["y", "g"]], "experts": 2},
        {"transform": "log", "experts": 3, "categorical": "correlation"},
        {"ard": False, "priors": False, "mean": "linear"},
    ],
)
def test_every_kind_of_variable_and_result_goes_through_every_route(create, model):
    variables = [
        real("a", 0.1, 10, scale="log"),
        {"name": "kind", "type": "categorical", "values": ["p", "q", "r"]},
        real("n", 1, 5, type="int", when={"kind": ["q"]}),
        {"name": "mesh", "type": "ordinal", "values": [8, 64], "costs": [1, 9], "target": 64},
    ]
    limits = [{"name": "g", "max": 6}]
    study = create(spec(*variables, constraints=limits, model=model, search={"initial_size": 30}))
    told = []
    for trial in study.ask(count=30):
        params = trial["params"]
        y = 1 + (params["a"] - 2) ** 2 + params.get("n", 0) + 1 / params["mesh"]
        record = {"results": {"y": y, "g": params["a"] if trial["id"] % 5 else None}}
        record |= {"gradients": {"y": {"a": 2 * (params["a"] - 2)}}} if trial["id"] % 2 else {}
        told.append({"id": trial["id"]} | ({"status": "failed"} if params["a"] > 8 else record))
    points = [trial["params"] for trial in study.tell(trials=told)["trials"]]

    body = {"points": points, "samples": 2, "covariance": True, "gradients": True}
    reply = study.call("POST", "/predict", body | {"acquisition": True})
    assert "null" not in reply.text
    pairs = [
        (record["results"]["y"], prediction["results"]["y"]["mean"])
        for record, prediction in zip(told, reply.ok()["predictions"], strict=True)
        if "results" in record
    ]
    assert statistics.correlation(*zip(*pairs, strict=True)) > 0.9
    assert sum(report_of(study, "?gram=true&held_out=true")["importance"].values()) == approx(1)
    starts = study.call("GET", "/best?count=3").ok()["starts"]
    assert [start["params"]["mesh"] for start in starts] == [64] * 3
    assert starts[0]["params"]["a"] == approx(2, abs=1)


@pytest.mark.parametrize("bounds", [(0, 1), (-300, 700)])
def test_the_likelihood_of_a_gradient_is_in_the_users_units(create, bounds):
    fixed = {"length_scale": 4, "signal_variance": 9, "noise_variance": 0}
    model = {"kernel": "squared_exponential", "mean": "zero"} | fixed
    study = create(spec(real("x", *bounds), model=model))
    study.tell(params={"x": 0.5}, results={"y": 2}, gradients={"y": {"x": -1}})
    # At one point, a value and its derivative are independent.
    density = statistics.NormalDist(0, 3).pdf(2) * statistics.NormalDist(0, 3 / 4).pdf(-1)
    assert report_of(study)["log_likelihood"] == approx(math.log(density), abs=1e-8)


def test_knowing_the_noise_leaves_the_doubt_about_the_kernel(create):
    study = create(spec(real("a", 0, 2), real("b", 0, 10), model={"noise_variance": 0}))
    study.tell(trials=records(12))
    assert report_of(study)["band_factor"] > 1.2
    study.edit(model={"kernel": "matern52"})
    assert report_of(study)["band_factor"] == 1
