"""Results, repeats and corrections."""

import math

import pytest
from harness import real, spec

LIMITED = spec(constraints=[{"name": "g", "max": 0}])
GOOD = {"y": 1, "g": 0}


@pytest.mark.parametrize(
    ("body", "status", "code", "field"),
    [
        ({"id": 1, "results": {"y": 1}}, 422, "missing_value", "/results/g"),
        ({"id": 1, "results": GOOD | {"z": 1}}, 422, "unknown_key", "/results/z"),
        ({"id": 1, "result": GOOD}, 422, "unknown_key", "/result"),
        ({"id": 1, "results": GOOD | {"y": "1"}}, 422, "invalid_value", "/results/y"),
        ({"results": GOOD}, 422, "missing_value", "/id"),
        ({"trials": [{"id": 1, "results": GOOD}, {"id": 9}]}, 404, "unknown_trial", "/trials/1/id"),
        ("id=1&y=&g=1", 422, "missing_value", "/y"),
        ("id,y,g\n", 422, "missing_value", None),
        ("", 422, "missing_value", None),
    ],
)
def test_a_bad_tell_changes_nothing(create, body, status, code, field):
    study = create(LIMITED)
    study.ask()
    before = study.status(), study.trials()
    assert study.call("POST", "/tell", body).refused(status, code) == field
    assert (study.status(), study.trials()) == before


def test_non_finite_results_fail_the_trial(create):
    study = create()
    study.ask(count=3)
    study.tell(id=1, results={"y": math.nan}, note="NaN stays text")
    study.tell(id=2, results={"y": -math.inf})
    study.tell("id=3&y=nan")
    assert study.counts() == {"failed": 3}
    assert study.trials()[0]["note"] == "NaN stays text"
    assert study.tell(id=1, results={"y": 2})["trials"][0]["history"][0]["status"] == "failed"
    assert study.ask()


def test_forms_as_curl_sends_them(create):
    ligand = {"name": "ligand", "type": "categorical", "values": ["(+)-BINAP", "no ligand"]}
    study = create(spec(ligand))
    (trial,) = study.tell("ligand=(+)-BINAP&y=2.3e+02&note=50%+done&errors.y=0.5")["trials"]
    assert (trial["params"], trial["results"]) == ({"ligand": "(+)-BINAP"}, {"y": 230})
    assert (trial["note"], trial["errors"]) == ("50% done", {"y": 0.5})
    assert study.tell("ligand=no+ligand&y=1")["trials"][0]["params"] == {"ligand": "no ligand"}


def test_repeats_change_nothing(create):
    study = create()
    study.ask(count=2)
    keyed = {"id": 2, "key": "job", "results": {"y": 1}}
    loose = {"params": {"x": 0.5}, "results": {"y": 1}}
    records = {"trials": [{"id": 1, "results": {"y": 1}}, keyed, loose, loose]}
    first = study.tell(records)
    assert study.tell(records) == first | {"duplicates": 4}
    rerun = study.tell(keyed | {"results": {"y": 5}})
    assert (rerun["duplicates"], rerun["revision"]) == (1, first["revision"])
    study.call("POST", "/tell", "id=1&y=2").refused(409, "result_conflict", "PATCH")
    assert study.tell({"trials": [loose] * 3})["duplicates"] == 2
    assert study.tell(loose | {"key": "replicate"})["duplicates"] == 0
    assert study.counts() == {"completed": 6}


def test_outputs_arrive_on_different_days(create):
    study = create(LIMITED)
    study.tell(params={"x": 0.5}, results={"y": 1, "g": None})
    study.tell(params={"x": 0.7}, results={"y": 2, "g": None})
    assert study.status()["best"] is None
    study.tell("x,y,g\n0.5,1,\n0.7,2,-1\n")
    assert study.status()["best"]["id"] == 2
    study.tell(id=1, results={"g": -1})
    assert study.status()["best"]["results"] == {"y": 1, "g": -1}
    assert study.counts() == {"completed": 2}


def test_a_point_running_elsewhere_is_completed_by_its_params(create):
    study = create()
    for repeats in 0, 1:
        assert study.tell(params={"x": 0.5}, status="pending")["duplicates"] == repeats
    study.tell(params={"x": 0.5}, results={"y": 1})
    assert study.counts() == {"completed": 1}


def next_ask(study):
    return study.ask()[0]["params"]


def fill(study, *more):
    for x, y in [(5, 90), (25, 87), (45, 86), (95, 99), *more]:
        study.tell(params={"x": x}, results={"y": y})


def test_results_outside_the_bounds_are_modelled_but_never_best(create):
    study, without = (create(spec(real("x", 0, 100), search={"initial_size": 2})) for _ in "ab")
    assert "bounds" in study.tell(params={"x": 110}, results={"y": 0})["warnings"][0]
    fill(study)
    fill(without)
    assert study.status()["best"]["params"] == {"x": 45}
    asked = next_ask(study)
    assert 0 <= asked["x"] <= 100 and asked != next_ask(without)


def test_the_model_uses_what_was_run(create):
    moved, direct = (create(spec(real("x", 0, 100), search={"initial_size": 2})) for _ in "ab")
    moved.ask(candidates=[{"x": 71.3}])
    (trial,) = moved.tell(id=1, params={"x": 70}, results={"y": 80})["trials"]
    assert (trial["params"], trial["asked"]) == ({"x": 70}, {"x": 71.3})
    direct.tell(params={"x": 70}, results={"y": 80})
    fill(moved)
    fill(direct)
    assert next_ask(moved) == next_ask(direct)


def test_a_typo_is_corrected(create):
    typo, clean = (create(spec(real("x", 0, 100), search={"initial_size": 2})) for _ in "ab")
    fill(typo, (70, 850))
    fill(clean, (70, 85))
    for _ in range(2):
        trial = typo.call("PATCH", "/trials/5", {"results": {"y": 85.0}}).ok()
        assert [earlier["results"] for earlier in trial["history"]] == [{"y": 850}]
    assert typo.status()["best"] == trial
    assert next_ask(typo) == next_ask(clean)
    assert typo.tell("x,y\n70,850\n")["duplicates"] == 1
    typo.call("PATCH", "/trials/5", "status=cancelled").ok()
    assert typo.status()["best"]["id"] == 3


@pytest.mark.parametrize("penalty", [2**63, 10**20, -(10**30)])
def test_a_large_number_may_be_written_in_digits(create, penalty):
    study = create()
    extra = {"nanoseconds": 2**63 - 1, "barcode": str(penalty), "penalty": penalty}
    study.tell(params={"x": 0.5}, results={"y": penalty}, extra=extra)
    copy = create()
    copy.tell(study.export())
    (trial,) = copy.trials()
    assert float(trial["results"]["y"]) == float(trial["extra"].pop("penalty")) == float(penalty)
    assert trial["extra"] == {"nanoseconds": 2**63 - 1, "barcode": str(penalty)}


@pytest.mark.parametrize(
    ("body", "code", "cause"),
    [
        ("x=0.5&yy=1", "missing_value", '"yy"'),
        ("x,Yield (%)\n0.5,1\n", "missing_value", '"Yield (%)"'),
        ("y=1\r&x=0.5", "malformed_csv", "line break"),
        ("x=0.5&y=1&note=two\nlines", "malformed_csv", "--data-urlencode"),
    ],
)
def test_a_flat_record_is_refused_for_its_real_cause(create, body, code, cause):
    create().call("POST", "/tell", body).refused(422, code, cause)
