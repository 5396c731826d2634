"""Apart from the other tests, as Debian's package for promtool also starts a Prometheus server."""

import subprocess


def test_promtool_accepts_the_metrics(daemon, create):
    study = create()
    (trial,) = study.ask()
    study.tell({"id": trial["id"], "results": {"y": 1}})
    text = daemon.call("GET", "/metrics").text
    assert "krigd_study_best_value{" in text
    assert subprocess.run(["promtool", "check", "metrics"], input=text, text=True).returncode == 0
