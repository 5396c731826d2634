"""The posterior, as clients ask for it."""

import json
import math
import random
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import real, rows_of, spec
from pytest import approx

DATA, *CASES = json.loads((Path(__file__).parent / "reference" / "scikit_learn.json").read_text())
NORMAL = statistics.NormalDist()


def tell_curve(study, function, xs):
    return study.tell(trials=[{"params": {"x": x}, "results": {"y": function(x)}} for x in xs])


def predict(study, *xs, **more):
    reply = study.call("POST", "/predict", {"points": [{"x": x} for x in xs], **more}).ok()
    return [prediction["results"]["y"] for prediction in reply["predictions"]]


def wave(x):
    return math.sin(7 * x) + x


@pytest.fixture
def waves(create):
    study = create()
    tell_curve(study, wave, [0, 0.15, 0.3, 0.5, 0.62, 0.8, 1])
    return study


@pytest.mark.parametrize("case", CASES)
def test_fixed_hyperparameters_agree_with_scikit_learn(create, case):
    study = create(spec(real("a", -2, 3), real("b", 10, 30), model=case["model"]))
    records = [
        {"params": {"a": a, "b": b}, "results": {"y": y}}
        | ({"errors": {"y": error}} if case["with_errors"] else {})
        for (a, b), y, error in zip(DATA["x"], DATA["y"], DATA["errors"], strict=True)
    ]
    study.tell(trials=records)
    points = [{"a": a, "b": b} for a, b in DATA["points"]]
    reply = study.call("POST", "/predict", {"points": points, "covariance": True}).ok()
    for i, prediction in enumerate(reply["predictions"]):
        mean, std = case["mean"][i], math.sqrt(case["covariance"][i][i])
        band = {"lower": mean - 1.959963984540054 * std, "upper": mean + 1.959963984540054 * std}
        assert prediction["results"]["y"] == approx({"mean": mean, "std": std} | band, abs=1e-8)
        assert reply["covariance"]["y"][i] == approx(case["covariance"][i], abs=1e-8)

    report = study.call("GET", "/model?gram=true").ok()["outputs"]["y"]
    assert report["log_likelihood"] == approx(case["log_likelihood"], abs=1e-8)
    terms = report["log_likelihood_terms"]
    assert terms["data_fit"] == approx(case["data_fit"], abs=1e-8)
    assert sum(terms.values()) == approx(report["log_likelihood"], abs=1e-12)
    assert report["signal_variance"] == case["model"]["signal_variance"]
    bare, noisy = report["gram"]["without_noise"], report["gram"]["with_noise"]
    assert bare[0] == approx(case["gram_row"], abs=1e-8)
    assert [noisy[i][i] - bare[i][i] for i in range(len(bare))] == approx(case["noise"], abs=1e-8)


def test_one_result_is_enough(create):
    study = create()
    study.call("POST", "/predict", {"points": [{"x": 0}]}).refused(409, "no_results", "tell")
    tell_curve(study, lambda _: 3, [0.2])
    there, elsewhere = predict(study, 0.2, 0.9)
    assert there["mean"] == approx(3) and there["std"] < 1e-4
    assert elsewhere["lower"] < 2.9 and 3.1 < elsewhere["upper"] < 30


def test_replicates_teach_the_noise(create):
    study = create()
    tell_curve(study, lambda x: 1 + 2 * (x - 0.5), [i / 9 for i in range(10)])
    study.tell(
        trials=[{"params": {"x": 0.5}, "results": {"y": y}} for y in (1, 1.2, 0.9, 1.1, 0.8)]
    )
    report = study.call("GET", "/model").ok()["outputs"]["y"]
    assert (report["results"], report["outliers"]) == (15, [])
    assert 0.05**2 < report["noise_variance"] < 0.2**2
    assert predict(study, 0.5)[0]["mean"] == approx(1, abs=0.05)


def test_a_crowd_of_near_duplicates_gives_sane_numbers(create):
    study = create()
    tell_curve(study, wave, [0.4 + i * 1e-11 for i in range(60)] + [0, 0.2, 0.6, 0.8, 1])
    there, between = predict(study, 0.4, 0.7, samples=3, covariance=True)
    assert there["mean"] == approx(wave(0.4), abs=1e-5)
    assert between["mean"] == approx(wave(0.7), abs=0.5)
    assert all(math.isfinite(draw) for draw in there["samples"] + between["samples"])


def test_doubt_grows_outside_the_bounds(waves):
    inside, outside, far = predict(waves, 0.4, 1.2, 3)
    assert inside["std"] < outside["std"] < far["std"]


def test_samples_are_joint_and_follow_their_seed(waves):
    first, beside = predict(waves, 0.9, 0.9001, samples=200, seed=5)
    assert statistics.correlation(first["samples"], beside["samples"]) > 0.99
    assert statistics.stdev(first["samples"]) == approx(first["std"], rel=0.25)
    assert predict(waves, 0.9, 0.9001, samples=200, seed=5)[0] == first
    assert predict(waves, 0.9, 0.9001, samples=200, seed=6)[0] != first


def test_gradients_are_in_natural_units(create):
    kinds = {"name": "kind", "type": "categorical", "values": ["p", "q"]}
    study = create(spec(real("x", 1, 1000, scale="log"), kinds))
    params = [{"x": 10 ** (i / 5), "kind": "pq"[i % 2]} for i in range(16)]
    study.tell(trials=[{"params": p, "results": {"y": 5 * math.log(p["x"])}} for p in params])
    body = {"points": [{"x": 50, "kind": "p"}], "gradients": True}
    (prediction,) = study.call("POST", "/predict", body).ok()["predictions"]
    assert prediction["results"]["y"]["gradients"] == approx({"x": 5 / 50}, rel=1e-3)


def test_feasible_is_the_probability_of_the_limits(create):
    limits = [{"name": "g", "min": 0.2, "max": 0.6}]
    study = create(spec(constraints=limits, model={"transform": "none"}))
    xs = [0, 0.3, 0.7, 1]
    study.tell(trials=[{"params": {"x": x}, "results": {"y": x, "g": wave(x)}} for x in xs])
    (prediction,) = study.call("POST", "/predict", {"points": [{"x": 0.5}]}).ok()["predictions"]
    belief = statistics.NormalDist(*(prediction["results"]["g"][key] for key in ("mean", "std")))
    assert 0.01 < prediction["feasible"] == approx(belief.cdf(0.6) - belief.cdf(0.2), abs=1e-9)


@pytest.mark.parametrize(("goal", "sign"), [("minimize", 1), ("maximize", -1)])
def test_the_acquisition_is_in_the_objective_s_units(create, goal, sign):
    model = {"transform": "none", "noise_variance": 0}
    study = create(spec(objectives=[{"name": "y", "goal": goal}], model=model))
    xs = [0, 0.2, 0.5, 0.85, 1]
    tell_curve(study, lambda x: sign * 40 * wave(x), xs)

    def at(acquisition):
        body = {"points": [{"x": 0.66}], "acquisition": acquisition}
        return study.call("POST", "/predict", body).ok()["predictions"][0]

    belief = at(True)["results"]["y"]
    gain, std = min(40 * wave(x) for x in xs) - sign * belief["mean"], belief["std"]
    improvement = gain * NORMAL.cdf(gain / std) + std * NORMAL.pdf(gain / std)
    expected = {"ei": improvement, "lcb": gain + 2 * std, "mean": gain, "variance": std}
    expected |= {"pi": NORMAL.cdf(gain / std), "wb2": improvement + gain, True: improvement}
    assert {name: at(name)["acquisition"] for name in expected} == approx(expected, rel=1e-3)


def test_a_model_overrides_the_study_s_for_one_call(waves):
    own = predict(waves, 5)
    fixed = {"kernel": "matern32", "mean": "zero", "length_scale": 0.1, "signal_variance": 4}
    (prior,) = predict(waves, 5, model=fixed)
    assert (prior["mean"], prior["std"]) == approx((0, 2), abs=1e-9)
    assert predict(waves, 5) == own


def test_csv_holds_the_same_numbers(waves):
    body = {"points": [{"x": 0.25}, {"x": 2}], "samples": 1, "gradients": True}
    rows = rows_of(waves.call("POST", "/predict", body, {"Accept": "text/csv"}).text)
    for row, x, y in zip(rows, (0.25, 2), predict(waves, **body), strict=True):
        expected = {f"y.{key}": y[key] for key in ("mean", "std", "lower", "upper")}
        expected |= {"y.gradients.x": y["gradients"]["x"], "y.samples.1": y["samples"][0]}
        assert {key: float(cell) for key, cell in row.items()} == expected | {"x": x, "feasible": 1}


def test_an_output_without_results_is_null(create):
    study = create(spec(outputs=[{"name": "z"}]))
    study.tell(params={"x": 0.5}, results={"y": 1, "z": None})
    (prediction,) = study.call("POST", "/predict", {"points": [{"x": 0}]}).ok()["predictions"]
    assert prediction["results"]["z"]["mean"] is None
    assert list(study.call("GET", "/model?gram=true").ok()["outputs"]) == ["y"]


def test_predictions_follow_results_and_edits_but_not_asks(waves):
    before = predict(waves, 0.4)
    waves.ask(count=3)
    assert predict(waves, 0.4) == before
    (told,) = tell_curve(waves, lambda x: wave(x) + 0.1, [0.4])["trials"]
    after = predict(waves, 0.4)
    assert after[0]["mean"] > before[0]["mean"] + 0.02
    waves.call("PATCH", f"/trials/{told['id']}", {"status": "cancelled"}).ok()
    assert predict(waves, 0.4) == before
    waves.edit(model={"kernel": "exponential"})
    assert predict(waves, 0.4)[0]["std"] > 2 * before[0]["std"]


def test_reads_leave_the_search_alone(create):
    def run(reads):
        study, asked = create(), []
        for _ in range(8):
            (trial,) = study.ask()
            asked.append(trial["params"]["x"])
            study.tell(id=trial["id"], results={"y": wave(asked[-1])})
            for method, suffix in reads:
                study.call(method, suffix).ok()
        return asked

    assert run([("GET", "/best?count=2"), ("GET", "/model"), ("POST", "/model/compare")]) == run([])


def test_concurrent_calls_share_a_model_safely(create):
    study, rng = create(spec(model={"experts": 2})), random.Random(0)
    tell_curve(study, lambda x: wave(x) + 3 * (x > 0.5), [rng.random() for _ in range(40)])
    xs = [i / 200 for i in range(200)]
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: predict(study, *xs, gradients=True), range(16)))
    assert all(reply == replies[0] for reply in replies)


@pytest.mark.parametrize(
    ("body", "code", "field", "words"),
    [
        ({"points": None}, "missing_value", "/points", "needed"),
        ({"points": [{"x": 0}, {}]}, "missing_value", "/points/1/x", ""),
        ({"points": [{"x": 0}] * 2001, "samples": 1}, "limit_exceeded", "/points", "2000"),
        ({"points": [{"x": 0}] * 100001}, "limit_exceeded", "/points", "100000"),
        ({"sample": 2}, "unknown_key", "/sample", "samples"),
        ({"acquisition": "ucb"}, "invalid_value", "/acquisition", "lcb"),
        ({"model": {"kernel": "rbf"}}, "invalid_value", "/model/kernel", "squared_exponential"),
        ({"model": {"transform": "log"}}, "invalid_value", "/model", "log"),
        ({"model": {"experts": 5}}, "invalid_value", "/model", "15 results"),
    ],
)
def test_refusals_name_the_cause(waves, body, code, field, words):
    reply = waves.call("POST", "/predict", {"points": [{"x": 0}]} | body)
    assert reply.refused(422, code, words) == field


def test_a_prediction_that_overflows_is_not_certain(create):
    study = create(spec(model={"transform": "log"}))
    tell_curve(study, lambda x: math.exp(9 * x * x), [i / 9 for i in range(10)])
    (far,) = predict(study, 100)
    assert far["mean"] > 1e300 and far["std"] > 1e300


def test_a_linear_mean_beside_a_fixed_kernel_follows_a_line(create):
    fixed = {"length_scale": 0.1, "signal_variance": 1, "noise_variance": 0.01}
    study = create(spec(model={"mean": "linear"} | fixed))
    tell_curve(study, lambda x: 3 + 2 * x, [i / 7 for i in range(8)])
    assert predict(study, 50)[0]["mean"] == approx(103, rel=1e-3)


def test_a_constant_mean_beside_a_fixed_kernel_counts_a_cluster_once(create):
    fixed = {"length_scale": 0.01, "signal_variance": 1, "noise_variance": 1e-6}
    study = create(spec(model={"mean": "constant"} | fixed))
    tell_curve(study, lambda x: 8 * (x > 0.9), [0, 0, 0, 0, 0, 1])
    # Ordinary kriging: two independent places, and the variance of their average on top.
    (far,) = predict(study, 0.5)
    assert (far["mean"], far["std"] ** 2) == approx((4, 1.5), rel=1e-3)


@pytest.mark.parametrize(("bound", "limit"), [(5, 5), (1e4, 5), (5, 1e-3)])
def test_a_model_is_as_good_however_bounds_and_linear_constraints_compare(create, bound, limit):
    """The results sum to under 5: in a speck of a loose box, or from before a tight limit."""

    def blend(p):
        return math.sin(p["a"]) + math.cos(1.5 * p["b"] + p["c"]) + 0.2 * (p["d"] - 1) ** 2

    def error(seed):
        rng = random.Random(seed)
        draws = [[rng.expovariate(1) for _ in range(5)] for _ in range(140)]
        points = [{name: 5 * x[i] / sum(x) for i, name in enumerate("abcd")} for x in draws]
        total = {"weights": dict.fromkeys("abcd", 1), "max": limit}
        study = create(spec(*(real(name, 0, bound) for name in "abcd"), linear_constraints=[total]))
        study.tell(trials=[{"params": p, "results": {"y": blend(p)}} for p in points[:40]])
        reply = study.call("POST", "/predict", {"points": points[40:]}).ok()
        means = [prediction["results"]["y"]["mean"] for prediction in reply["predictions"]]
        return math.dist(means, [*map(blend, points[40:])]) / math.sqrt(len(means))

    assert statistics.mean(map(error, range(5))) < 0.05
