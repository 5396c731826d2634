"""What the views draw, against what the API says."""

import random

import pytest
from harness import real, spec
from page import eventually
from selenium.webdriver import ActionChains, Keys
from studies import reaction


def drawn(page, chart, label):
    return eventually(lambda: page.series(chart).get(label))


def test_the_overview_agrees_with_the_server(page, daemon):
    study = reaction(
        daemon,
        linear_constraints=[{"weights": {"heat": 1, "dose": 1}, "max": 125}],
        exclude=[{"solvent": "ether", "stirs": 4}],
    )
    for forbidden in ({"heat": 10}, {"heat": 120, "dose": 9}, {"stirs": 4}):
        params = {"heat": 50, "dose": 1, "stirs": 1, "solvent": "ether"} | forbidden
        study.tell(params=params, results={"yield": 500, "waste": 0})
    page.open(daemon, "studies/reaction")
    steps = [[step["id"], step["value"]] for step in study.call("GET", "/best").ok()["progress"]]
    assert drawn(page, "yield", "Best so far") == [*steps, [23, steps[-1][1]]]
    infeasible = [t for t in study.trials() if t["feasible"] is False]
    assert drawn(page, "waste", "Infeasible") == [
        [t["id"], t["results"]["waste"]] for t in infeasible
    ]
    assert {y for _, y in drawn(page, "waste", "Limit")} == {0.8}
    assert [x for x, _ in drawn(page, "yield", "Failed")] == [19]
    assert page.rows("Pending trials")[0][:2] == ["20", "robot-1"]


def test_dragging_along_an_axis_filters_the_lines(page, daemon):
    study = reaction(daemon)
    page.open(daemon, "studies/reaction")
    page.resize(1280, 1600)
    page.find(".grip")
    solvent = page.find(".grip", 3)
    ActionChains(page.driver).drag_and_drop_by_offset(solvent, 0, -120).perform()
    in_ether = [t for t in study.trials("?status=completed") if t["params"]["solvent"] == "ether"]
    kept = "return document.querySelectorAll('.parallel path:not(.dimmed)').length"
    assert page.run(kept) == len(in_ether) < 18


def test_the_pareto_front_is_the_servers(page, daemon):
    goals = [{"name": "yield", "goal": "maximize"}, {"name": "waste", "goal": "minimize"}]
    study = reaction(daemon, objectives=goals, constraints=[])
    page.open(daemon, "studies/reaction")
    front = [t["results"] for t in study.call("GET", "/best").ok()["pareto"]]
    assert 1 < len(front) < 18
    expected = sorted([results["yield"], results["waste"]] for results in front)
    assert sorted(drawn(page, "Pareto front", "Pareto front")) == expected


def test_the_table_sorts_and_opens_by_keyboard(page, daemon):
    study = reaction(daemon)
    yields = sorted(t["results"]["yield"] for t in study.trials("?status=completed"))
    page.open(daemon, "studies/reaction/trials")
    page.find("button.sort", 2).send_keys(Keys.ENTER)
    assert [float(row[2]) for row in page.rows("Trials")[:18]] == yields
    ActionChains(page.driver).send_keys(Keys.ENTER).perform()
    assert [float(row[2]) for row in page.rows("Trials")[:18]] == yields[::-1]

    page.choose("Status", "pending")
    page.find("button.link").send_keys(Keys.ENTER)
    page.choose("Status", "cancelled")
    page.control("Note").send_keys("out of ether", Keys.ENTER)
    page.shows("No trials to show")
    assert [study.trials()[-1][key] for key in ("status", "note")] == ["cancelled", "out of ether"]


def test_the_model_views_show_the_posterior(page, daemon):
    study = reaction(daemon)
    page.open(daemon, "studies/reaction/model")
    heat, mean = drawn(page, "Slice of the model", "Mean")[30]
    point = study.status()["best"]["params"] | {"heat": heat}
    [expected] = study.call("POST", "/predict", {"points": [point]}).ok()["predictions"]
    series = page.series("Slice of the model")
    assert mean == pytest.approx(expected["results"]["yield"]["mean"])
    assert series["95% band"][30][1] == pytest.approx(expected["results"]["yield"]["upper"])
    assert len(series["Samples"]) == len(drawn(page, "Acquisition", "")) == len(series["Mean"])

    report = study.call("GET", "/model?held_out=true").ok()["outputs"]["yield"]
    drawn(page, "Leave-one-out predictions against results", "In its 95% band")
    checks = page.series("Leave-one-out predictions against results")
    pairs = sorted([check["value"], check["mean"]] for check in report["held_out"])
    assert sorted(checks["In its 95% band"] + checks["Outside"]) == pairs
    assert page.find(".bar").text.split() == ["heat", f"{report['importance']['heat']:.0%}"]

    for variable, ends in (("pH", [2, 12]), ("solvent", [0, 1]), ("dose", [0.01, 10])):
        page.choose("Along", variable)
        eventually(lambda ends=ends: ends_of_slice(page) == pytest.approx(ends))
    page.choose("Up", "pH")
    page.choose("Colour", "Feasibility")
    eventually(lambda: page.find(".colour-key").text.split()[:2] == ["0", "1"])

    page.find("[aria-label='Gram matrix']")
    page.click("Compare kernels")
    assert drawn(page, "Exponential", "Mean") != drawn(page, "Squared exponential", "Mean")
    assert not page.visible("css selector", ".notice.error")


def ends_of_slice(page):
    means = page.series("Slice of the model")["Mean"]
    return [means[0][0], means[-1][0]]


def test_the_playground_drives_a_real_study(page, daemon):
    chart = "The model's belief"
    page.open(daemon, "playground")
    page.click("Start")
    before = drawn(page, chart, "95% band")
    page.find(".clickable").click()
    eventually(lambda: len(page.series(chart)["Results"]) == 5)
    assert page.series(chart)["Results"][-1][0] == pytest.approx(5, abs=0.5)
    assert page.series(chart)["95% band"] != before

    before = page.series(chart)["Mean"]
    page.choose("Kernel", "Exponential")
    eventually(lambda: page.series(chart)["Mean"] != before)
    before = page.series("Acquisition")
    page.choose("Criterion", "Greatest uncertainty")
    eventually(lambda: page.series("Acquisition") != before)
    page.click("Ask for the next point")
    proposed = drawn(page, chart, "Next point")[0][0]
    page.find("button.step").click()
    page.shows("6 results")

    [listed] = daemon.call("GET", "/v1/studies").ok()["studies"]
    status = daemon.call("GET", f"/v1/studies/{listed['name']}").ok()
    assert status["spec"]["model"] == {"kernel": "exponential"}
    assert status["spec"]["search"]["acquisition"] == "variance"
    eventually(lambda: page.series(chart)["Results"][-1][0] == proposed)


def test_a_huge_study_opens_from_its_newest_trials(page, daemon):
    # Its ids do not start at 1, as it follows a deleted study.
    daemon.create("huge", spec()).ask(count=7)
    assert daemon.call("DELETE", "/v1/studies/huge").status == 204
    study = daemon.create("huge", spec(real("x")))
    study.ask(worker="straggler")
    draw = random.Random(1).random
    study.tell("x,y\n" + "".join(f"{draw():.9f},{row}\n" for row in range(99_999)))
    page.open(daemon, "studies/huge")
    page.shows("the newest 3,001 of 100,000 trials", "Best y\n0", "straggler")
    assert drawn(page, "y", "Completed")[-1] == [100_007, 99_998]
    assert len(page.requests()) <= 4
    assert not [path for path in page.requests() if "best" in path or "model" in path]


def test_the_rest_of_a_large_study_loads_on_request(page, daemon):
    study = daemon.create("large", spec())
    study.tell("x,y\n" + "".join(f"{row / 7000},{row}\n" for row in range(7000)))
    page.open(daemon, "studies/large/trials")
    page.shows("of 3,000")
    page.click("Load all")
    page.shows("50 of 7,000")
    page.click("y")
    assert page.rows("Trials")[0][2] == "0"
    page.click("Overview")
    assert drawn(page, "y", "Best so far") == [[1, 0], [7000, 0]]
    assert "Load all" not in page.text()
