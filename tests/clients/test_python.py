"""The Python client."""

import http.server
import os
import pickle
import signal
import threading
import tomllib
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor

import krigd
import numpy as np
import pytest
from control import keep_port
from harness import ROOT, spec, wait_until


@pytest.fixture
def client(daemon):
    return krigd.Client(daemon.url)


def bowl(params):
    return (params["x"] - 0.3) ** 2


def die(_):
    os.kill(os.getpid(), signal.SIGKILL)


def test_the_version_is_the_daemons(krigctl):
    project = tomllib.loads((ROOT / "clients/python/pyproject.toml").read_text())["project"]
    assert krigctl("--version") == f"krigctl {project['version']}\n"


def test_ask_and_tell(client, tmp_path):
    study = pickle.loads(pickle.dumps(client.create("python", spec(budget=8))))
    study.fail(study.ask(fixed={"x": 1}), "melted")
    for trial in study:
        study.tell(trial, {"y": np.float32(bowl(trial.params))}, extra={"steps": np.arange(2)})
    assert [trial.note for trial in study.trials("failed")] == ["melted"]
    assert study.best().results["y"] == min(t.results["y"] for t in study.trials("completed"))
    assert study.best().extra == {"steps": [0, 1]}
    assert study.predict([{"x": 0.5}])[0]["results"]["y"]["mean"] == pytest.approx(0.04, abs=0.02)
    assert "python" in [status["name"] for status in client.studies()]
    with pytest.raises(krigd.Ended):
        study.ask()

    (tmp_path / "export.csv").write_text(study.export(), newline="")
    copied = client.create("python-copy", spec()).import_file(tmp_path / "export.csv")
    assert [t.results for t in copied] == [t.results for t in study.trials()]


def test_trials_span_pages(client, create):
    study = client.study(create().name)
    study.tell_many({"params": {"x": i / 1200}, "results": {"y": i}} for i in range(1200))
    assert [trial.results["y"] for trial in study.trials()] == list(range(1200))


def test_refusals_carry_their_cause(client, create):
    study = client.study(create(spec(max_pending=1)).name)
    with pytest.raises(krigd.Refused, match='"y"') as refusal:
        study.tell(study.ask(), {"yy": 1})
    assert (refusal.value.status, refusal.value.field) == (422, "/trials/0/results/yy")
    with pytest.raises(krigd.Busy):
        study.ask(wait=False)
    with pytest.raises(krigd.Refused) as refusal:
        study.call("POST", "/tell", b" " * (40 << 20))
    assert refusal.value.status == 413


def test_the_token_is_sent_but_never_shown(start, monkeypatch):
    token = "a-token-for-this-test-only"
    daemon = start(env={"KRIGD_TOKEN": token})
    monkeypatch.setenv("KRIGD_URL", daemon.url)
    with pytest.raises(krigd.Refused):
        krigd.Client(token="another").create("guarded", spec())
    monkeypatch.setenv("KRIGD_TOKEN", token)
    assert token not in repr(krigd.Client().create("guarded", spec()))
    daemon.stop()
    with pytest.raises(krigd.Unreachable, match=daemon.url):
        krigd.Client(patience=0.1).study("guarded").status()


@pytest.fixture
def lossy_url(daemon):
    """A relay that passes every POST on, but loses every other answer."""
    lost = set()

    class Relay(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            reply = daemon.call("POST", self.path, body)
            lost.symmetric_difference_update({self.path})
            if self.path not in lost:
                self.send_response(reply.status)
                self.end_headers()
                self.wfile.write(reply.text.encode())

    with http.server.HTTPServer(("127.0.0.1", 0), Relay) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_lost_answer_doubles_nothing(lossy_url, create, krigctl):
    held = create()
    study = krigd.Client(lossy_url).study(held.name)
    study.ask()
    study.tell_many([{"params": {"x": 0.5}, "results": {"y": 1}}])
    krigctl("ask", held.name, env={"KRIGD_URL": lossy_url})
    krigctl("tell", held.name, "x=0.25", "y=2", env={"KRIGD_URL": lossy_url})
    assert held.counts() == {"pending": 2, "completed": 2}


def test_minimize_makes_a_study_and_resumes_it(client):
    calls = []

    def cost(params):
        calls.append(params)
        return bowl(params) + (params["n"] != 4) + (params["kind"] == "b")

    space = {"x": (0, 1), "n": range(2, 7, 2), "kind": ["a", "b"]}
    krigd.minimize(cost, space, budget=10, name="resumed", client=client)
    best = krigd.minimize(cost, space, budget=25, name="resumed", client=client).best()
    assert len(calls) == 25
    assert best.params == {"x": pytest.approx(0.3, abs=0.05), "n": 4, "kind": "a"}


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_minimize_over_an_executor(client, create, pool):
    held = create(spec(budget=16, max_pending=2))
    with pool(3) as executor:
        study = krigd.minimize(bowl, client.study(held.name), executor=executor)
    assert held.counts() == {"completed": 16}
    assert study.best().params["x"] == pytest.approx(0.3, abs=0.01)


def test_by_products_are_kept(client, create):
    study = client.study(create(spec(budget=1)).name)
    krigd.minimize(lambda _: {"y": 1, "epochs": np.int64(3), "seen": {4}}, study)
    assert study.best().extra == {"epochs": 3, "seen": "{4}"}


def test_exceptions_fail_trials_until_there_are_too_many(client, create):
    held = create(spec(budget=50))
    with pytest.raises(krigd.KrigdError, match="ZeroDivisionError"):
        krigd.minimize(lambda _: 1 / 0, client.study(held.name), max_failures=3)
    assert held.counts() == {"failed": 3}


def test_a_dead_worker_is_no_failure(client, create):
    held = create(spec(budget=5))
    with ProcessPoolExecutor(1) as executor, pytest.raises(BrokenExecutor):
        krigd.minimize(die, client.study(held.name), executor=executor)
    wait_until(lambda: set(held.counts()) == {"expired"})


@pytest.mark.parametrize("outcome", [None, {"z": 0.125}])
def test_an_unreadable_result_is_in_the_error(client, create, outcome):
    with pytest.raises(krigd.KrigdError, match=f"gave {outcome}"):
        krigd.minimize(lambda _: outcome, client.study(create().name))


def test_minimize_outlasts_a_crash_of_the_daemon(start):
    daemon = keep_port(start())
    held = daemon.create("crash", spec(budget=2))
    restart = threading.Timer(0.2, daemon.start)

    def crash_once(params):
        if restart.ident is None:
            daemon.stop(signal.SIGKILL)
            restart.start()
        return {"y": params["x"], "seconds": 1}

    krigd.minimize(crash_once, krigd.Client(daemon.url, patience=0).study("crash"))
    restart.join()
    assert held.counts() == {"completed": 2}


def test_minimize_keeps_its_leases(client, create):
    held = create(spec(budget=1, lease_seconds=0.4))

    def wait_for_revival(_):
        client.study(held.name).heartbeat(1, 0.001)
        revision = held.status()["revision"]
        wait_until(lambda: held.status()["revision"] > revision and "pending" in held.counts())
        return 1

    krigd.minimize(wait_for_revival, client.study(held.name))
    assert held.counts() == {"completed": 1}
