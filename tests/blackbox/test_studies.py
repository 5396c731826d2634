"""Creating, editing, watching and deleting studies."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import Study, real, spec

COLOUR = {"name": "c", "type": "categorical", "values": ["red", "green", "blue"]}


def test_put_takes_the_first_or_the_current_spec(create):
    first = spec(budget=5)
    study = create(first)
    current = study.edit(budget=9)["spec"]
    unseeded = {key: value for key, value in first.items() if key != "seed"}
    for same in first, current, unseeded | {"constraints": [], "model": {"kernel": "auto"}}:
        assert study.call("PUT", "", same).status == 200
    other = study.call("PUT", "", spec(real("x", 0, 2), budget=9))
    assert other.refused(409, "spec_conflict", "PATCH") == "/variables/0/max"
    assert study.status()["spec"] == current


@pytest.mark.parametrize(
    ("bad", "code", "field", "word"),
    [
        (spec(real("x", 2, 1)), "invalid_value", "/variables/0/min", "less than"),
        (spec(budgte=3), "unknown_key", "/budgte", 'did you mean "budget"'),
        (spec(real("x", scale="log")), "invalid_value", "/variables/0/min", "above 0"),
        (spec(real("É"), real("é")), "invalid_value", "/variables/1/name", "twice"),
        (spec(real("ID")), "invalid_value", "/variables/0/name", "reserved"),
        (spec(objectives=[]), "missing_value", "/objectives", "output"),
        (spec(COLOUR | {"when": {"c": ["red"]}}), "invalid_value", "/variables/0/when", "cycle"),
        (spec(model={"kernel": "rbf"}), "invalid_value", "/model/kernel", "matern52"),
        (spec(search={"alpha": 2}), "invalid_value", None, "lcb"),
        (spec(linear_constraints=[{"weights": {"x": 1}, "min": 2}]), "invalid_value", None, ""),
        (spec(*(real(f"x{i}") for i in range(1001))), "limit_exceeded", "/variables", "1000"),
    ],
)
def test_a_bad_spec_is_explained_and_creates_nothing(daemon, bad, code, field, word):
    study = Study(daemon, "never")
    assert study.call("PUT", "", bad).refused(422, code, word) == field
    study.call("GET").refused(404, "unknown_study", "PUT")


def test_malformed_requests(daemon):
    daemon.call("PUT", "/v1/studies/a", '{"variables": [').refused(400, "malformed_json", "line 1")
    daemon.call("PUT", "/v1/studies/a%00b", spec()).refused(422, "invalid_value", "letters")
    daemon.call("GET", "/v1/studies?limt=1").refused(422, "unknown_key", '"limit"')
    daemon.call("GET", "/v2").refused(404, "unknown_route")
    assert daemon.call("GET", "/v1/studies/a/ask").headers["Allow"] == "POST"
    huge = daemon.call("POST", "/v1/studies/a/tell", b" " * (33 << 20))
    huge.refused(413, "too_large", "32 MiB")


def test_a_straggler_cannot_write_into_a_successor(create):
    study = create()
    first, second = study.ask(count=2)
    revision = study.tell(id=first["id"], results={"y": 1})["revision"]
    study.call("DELETE").refused(409, "confirmation_needed", f"?confirm={study.name}")
    assert study.call("DELETE", f"?confirm={study.name}").status == 204
    assert study.call("PUT", "", spec()).ok()["revision"] > revision
    assert study.ask()[0]["id"] == 3
    late = study.call("POST", "/tell", {"id": second["id"], "results": {"y": 1}})
    late.refused(404, "unknown_trial")
    assert study.counts() == {"pending": 1}


def test_edits_keep_every_trial(create):
    size = {"name": "s", "type": "ordinal", "values": [1, 2, 4]}
    study = create(spec(real("x"), COLOUR, size))
    told = [{"x": 0.9, "c": "red", "s": 2}, {"x": 0.1, "c": "blue", "s": 4}]
    records = {"trials": [{"params": p, "results": {"y": y}} for y, p in enumerate(told)]}
    study.tell(records)
    status = study.edit(
        variables=[
            {"name": "x", "max": 0.5},
            {"name": "c", "values": ["blue", "pink"]},
            {"name": "s", "values": [1, 3, 4]},
        ]
    )
    assert status["best"]["id"] == 2
    assert [trial["params"] for trial in study.trials()] == told
    assert study.tell(records)["duplicates"] == 2
    for trial in study.ask(count=12):
        params = trial["params"]
        assert params["x"] <= 0.5 and params["c"] in ("blue", "pink") and params["s"] != 2

    study.edit(variables=[real("t", default=0.25)], outputs=[{"name": "cost"}])
    assert study.trials()[0]["params"] == told[0] | {"t": 0.25}
    assert study.trials()[0]["results"] == {"y": 0, "cost": None}
    assert study.edit(objectives=[{"name": "cost", "goal": "maximize"}])["best"] is None


@pytest.mark.parametrize(
    ("patch", "code", "word"),
    [
        ({"variables": [real("t")]}, "missing_value", '"default"'),
        ({"variables": [{"name": "x", "type": "int"}]}, "invalid_value", "whole"),
        ({"objectives": None, "outputs": [{"name": "z"}]}, "invalid_value", "lose"),
        ({"model": {"transform": "log"}}, "invalid_value", "log"),
    ],
)
def test_an_edit_that_would_spoil_a_trial_is_refused(create, patch, code, word):
    study = create()
    study.tell(params={"x": 0.5}, results={"y": -1})
    before = study.status()
    study.call("PATCH", "", patch).refused(422, code, "trial 1", word)
    assert study.status() == before


def test_etags_and_long_polls(daemon, create):
    study = create()
    for path in study.path, "/v1/studies":
        seen = daemon.call("GET", path)
        cached = {"If-None-Match": seen.headers["ETag"]}
        since = f"{path}?since={seen.json['revision']}"
        assert daemon.call("GET", f"{since}&wait=0.05", headers=cached).status == 304
        with ThreadPoolExecutor() as pool:
            poll = pool.submit(daemon.call, "GET", f"{since}&wait=600", headers=cached)
            study.ask()
            assert poll.result().ok()["revision"] > seen.json["revision"]


def test_paging_and_filters(start):
    daemon = start()
    study = [daemon.create(name, spec()) for name in "cab"][-1]
    page = daemon.call("GET", "/v1/studies?limit=2").ok()
    assert ([s["name"] for s in page["studies"]], page["next"]) == (["a", "b"], "b")
    assert daemon.call("GET", "/v1/studies?after=b").ok()["next"] is None

    study.ask(count=3, worker="w")
    study.ask(count=2)
    revision = study.status()["revision"]
    study.tell(id=2, results={"y": 1})
    assert study.call("GET", "/trials?limit=2&after=1").ok()["next"] == 3
    for query, ids in [
        ("after=3", [4, 5]),
        ("worker=w&status=pending", [1, 3]),
        (f"since={revision}", [2]),
        (f"since={revision + 1}", []),
    ]:
        assert [trial["id"] for trial in study.trials(f"?{query}")] == ids
