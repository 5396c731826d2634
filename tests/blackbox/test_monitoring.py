"""The log and the metrics."""

import http.client
import re
import shlex
import subprocess
import time

from harness import BINARY, spec, wait_until


def entries(daemon):
    lines = daemon.log().splitlines()[1:]
    return [dict(pair.split("=", 1) for pair in shlex.split(line)) for line in lines]


def test_each_request_is_one_line_with_no_secret_in_it(start):
    daemon = start(env={"KRIGD_TOKEN": "hush"})
    daemon.call("PUT", "/v1/studies/s", spec(), {"Authorization": "Bearer hush"}).ok()
    daemon.call("GET", "/a%0Astatus=200%20%1B%22?token=hush", "hush", {"Authorization": "hush"})
    daemon.stop()
    created, refused = entries(daemon)
    assert re.fullmatch(r"20\d\d-.*Z", created.pop("time")) and float(created.pop("ms")) > 0
    assert created == {
        "client": "127.0.0.1",
        "method": "PUT",
        "path": "/v1/studies/s",
        "status": "201",
    }
    assert refused["path"] == "/a%0Astatus%3D200%20%1B%22"
    assert (refused["status"], refused["code"]) == ("401", "unauthorized")
    assert "hush" not in daemon.log()


def test_the_log_can_be_kept_to_errors(start):
    daemon = start("--log", "errors")
    daemon.create("s", spec()).call("GET", "/trials/1")
    daemon.stop()
    assert [entry["code"] for entry in entries(daemon)] == ["unknown_trial"]


def test_a_log_that_nobody_reads_holds_nothing_up(tmp_path):
    command = [BINARY, "--listen", "127.0.0.1:0", "--db", tmp_path / "db"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, pipesize=8192) as process:
        try:
            address = process.stderr.readline().decode().split("//")[1].strip()
            connection = http.client.HTTPConnection(address, timeout=60)
            for request in range(202):
                if request == 200:
                    process.stderr.read1(8192)
                connection.request("GET", "/healthz")
                assert b"ok" in connection.getresponse().read()
        finally:
            process.terminate()
        assert b" dropped=" in process.stderr.read()


def test_metrics_say_what_has_happened(start):
    daemon = start("--memory", "1.5GiB")
    rising = daemon.create("up", spec(objectives=[{"name": "y", "goal": "maximize"}]))
    rising.tell("x,y\n0,-2.5\n1,-4\n0.5,nan\n")
    rising.call("POST", "/tell", "x=1")
    daemon.create("idle.1", spec()).edit(state="paused")
    daemon.create("gone", spec()).call("DELETE")
    poll = daemon.connect()
    poll.request("GET", "/v1/studies?wait=600")
    wait_until(lambda: daemon.metrics()["krigd_long_polls"] == 1)

    metrics = daemon.metrics()
    expected = {
        'krigd_http_requests_total{route="createStudy",code="201"}': 3,
        'krigd_http_requests_total{route="tell",code="422"}': 1,
        'krigd_http_request_duration_seconds_bucket{route="tell",le="+Inf"}': 2,
        "krigd_http_connections": 2,
        "krigd_memory_budget_bytes": 3 << 29,
        "krigd_store_commits_total": 6,
        "krigd_studies": 2,
        'krigd_study_trials{study="up",status="completed"}': 2,
        'krigd_study_trials{study="up",status="failed"}': 1,
        'krigd_study_paused{study="idle.1"}': 1,
        'krigd_study_best_value{study="up"}': -2.5,
        'krigd_study_best_value{study="idle.1"}': None,
    }
    assert {name: metrics.get(name) for name in expected} == expected
    assert abs(metrics['krigd_study_last_tell_timestamp_seconds{study="up"}'] - time.time()) < 600
