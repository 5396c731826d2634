"""What holds on every view: the policy, text as text, liveness, access, themes and widths."""

import time

import pytest
from harness import Daemon, spec
from page import eventually
from studies import MARKUP, marked_up, reaction

OVERFLOW = "const root = document.documentElement; return root.scrollWidth - root.clientWidth"


def test_files_are_served_with_a_policy_and_a_tag(daemon):
    for path, kind in (("/", "text/html"), ("/assets/lib/api.js", "text/javascript")):
        reply = daemon.call("GET", path)
        policy = reply.headers["Content-Security-Policy"]
        assert reply.headers["Content-Type"] == f"{kind}; charset=utf-8"
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
        assert policy.startswith("default-src 'none'; script-src 'self';")
        assert "unsafe" not in policy
        assert (
            daemon.call("GET", path, None, {"If-None-Match": reply.headers["ETag"]}).status == 304
        )
        assert daemon.call("GET", path, None, {"If-None-Match": '"old"'}).text == reply.text
    daemon.call("GET", "/assets/missing.js").refused(404, "unknown_route", "missing.js")


def test_markup_is_text_and_every_view_fits_a_phone(page, daemon):
    study = marked_up(daemon)
    for route, words in (
        ("", "y"),
        (f"studies/{study.name}", "yvw"),
        (f"studies/{study.name}/trials", "yvlwn"),
        (f"studies/{study.name}/model", "yv"),
        (f"studies/{study.name}/run", "yv"),
        (f"studies/{study.name}/settings", "vl"),
        ("new", ""),
    ):
        page.resize(1280, 900)
        page.open(daemon, route)
        page.shows(*(word + MARKUP for word in words))
        if route.endswith("model"):
            page.find(".bar")
        assert page.run("return document.querySelectorAll('main b, main img').length") == 0
        page.resize(360, 740)
        eventually(lambda: page.run(OVERFLOW) == 0)


def test_news_appears_without_a_reload(page, daemon):
    page.open(daemon)
    page.shows("No studies yet")
    study = daemon.create("live", spec(budget=9))
    study.tell(params={"x": 0.1}, results={"y": 7.25})
    page.shows("1 of 9", "7.25")
    page.click("live")
    page.shows("Best y\n7.25")
    study.tell(params={"x": 0.2}, results={"y": 3.5})
    page.shows("Best y\n3.5")
    study.edit(outputs=[{"name": "mass"}])
    page.click("Trials")
    page.shows("mass", "1–2 of 2")  # noqa: RUF001


def test_an_idle_page_asks_for_nothing(page, daemon):
    study = reaction(daemon, lease_seconds=600)
    page.open(daemon, "studies/reaction/model")
    page.find(".bar")
    eventually(lambda: sum("/predict" in path for path in page.requests()) == 2)
    before = len(page.requests())
    study.call("POST", "/trials/20/heartbeat").ok()
    time.sleep(2)  # longer than the page lets changes gather before it refits
    assert not [path for path in page.requests()[before:] if "since=" not in path]
    assert len(page.requests()) <= before + 2


@pytest.mark.parametrize("daemon", [{"KRIGD_TOKEN": "the-token-of-this-test"}], indirect=True)
def test_a_token_is_asked_for_and_kept(page, daemon):
    bearer = {"Authorization": "Bearer the-token-of-this-test"}
    daemon.call("PUT", "/v1/studies/private", spec(), bearer).ok()
    page.open(daemon, "studies/private")
    page.type("Token", "a-wrong-one\n")
    page.shows("That token was not accepted")
    page.type("Token", "the-token-of-this-test\n")
    page.shows("No results yet")
    page.driver.refresh()
    page.shows("No results yet")
    page.click("Forget token")
    page.shows("This server needs a token")
    page.expect_refusals(401)


def test_a_missing_study_says_so(page, daemon):
    page.open(daemon, "studies/nowhere")
    page.shows("There is no such study", "All studies")
    page.expect_refusals(404)


def test_the_page_outlives_a_restart(page, daemon):
    daemon.create("lasting", spec())
    page.open(daemon, "studies/lasting")
    page.shows("No results yet")
    daemon.stop()
    page.shows("krigd does not answer")
    again = Daemon(daemon.database, "--listen", f"127.0.0.1:{daemon.port}")
    try:
        again.call("POST", "/v1/studies/lasting/tell", "x=0.5&y=4.5").ok()
        page.shows("Best y\n4.5")
        assert "krigd does not answer" not in page.text()
    finally:
        page.driver.get("about:blank")
        again.stop()
    assert all("Failed to load resource" in message for message in page.console())


def test_the_theme_reaches_the_charts_and_is_remembered(page, daemon):
    reaction(daemon)
    colours = """return [getComputedStyle(document.body).backgroundColor,
                         Chart.getChart(document.querySelector("canvas")).options.scales.x.ticks.color]"""
    page.open(daemon, "studies/reaction")
    page.find("canvas")
    light = page.run(colours)
    page.click("Dark")
    dark = page.run(colours)
    assert all(before != after for before, after in zip(light, dark, strict=True))
    page.driver.refresh()
    page.find("canvas")
    assert page.run(colours) == dark
