"""Who may call the daemon, and how it is reached safely."""

import http.client
import ssl
import subprocess
from pathlib import Path

import pytest
from harness import Study, run_krigd, spec

TOKENS = {"KRIGD_TOKEN": "full", "KRIGD_WORKER_TOKEN": "worker", "KRIGD_READ_TOKEN": "read"}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_web_pages_are_kept_out(daemon):
    def get(**headers):
        return daemon.call("GET", "/v1/studies", headers=headers)

    get(Origin="http://example.org").refused(403, "foreign_origin")
    get(Origin="null").refused(403, "foreign_origin")
    get(Host="127.0.0.1.example.org").refused(403, "foreign_host")
    get(Origin=daemon.url).ok()
    get(Host=f"localhost:{daemon.port}").ok()


def test_a_token_is_made_off_loopback(start):
    daemon = start("--listen", "0.0.0.0:0")
    token = Path(f"{daemon.database}-token").read_text().strip()
    for wrong in "", token[:-1], token + token:
        daemon.call("GET", "/v1/studies", headers=bearer(wrong)).refused(401, "unauthorized")
    daemon.call("GET", "/healthz").ok()
    assert token[:-1] not in daemon.log()
    daemon.restart()
    daemon.call("GET", "/v1/studies", headers=bearer(token)).ok()


def test_each_token_reaches_just_its_routes(start):
    daemon = start(env=TOKENS)
    paths = daemon.call("GET", "/openapi.json").ok()["paths"]

    def allowed(token):
        statuses = {
            operation["operationId"]: daemon.call(
                method.upper(), path.format(name="s", id=1), headers=bearer(token)
            ).status
            for path, methods in paths.items()
            for method, operation in methods.items()
        }
        refusal = 403 if token in TOKENS.values() else 401
        return {name for name, status in statuses.items() if status != refusal}

    stranger, reader, worker, owner = map(allowed, ("other", "read", "worker", "full"))
    assert stranger == {"health", "openapi"}
    assert {"getStudy", "listTrials", "predict", "compareModels", "metrics"} <= reader
    assert worker - reader == {"ask", "tell", "heartbeat", "createStudy"}
    assert owner - worker == {"editStudy", "deleteStudy", "correctTrial"}


def test_a_worker_may_repeat_a_spec_but_not_create_a_study(start):
    study = Study(start(env=TOKENS), "s")
    study.call("PUT", "", spec(), bearer("worker")).refused(403, "forbidden", "full token")
    assert study.call("PUT", "", spec(), bearer("full")).status == 201
    assert study.call("PUT", "", spec(), bearer("worker")).status == 200


def test_a_lesser_token_alone_does_not_leave_the_rest_open(start, tmp_path):
    (tmp_path / "read").write_bytes(b"\xef\xbb\xbfsaved by Notepad\r\n")
    daemon = start("--read-token-file", str(tmp_path / "read"))
    study = Study(daemon, "s")
    study.call("PUT", "", spec()).refused(401, "unauthorized")
    study.call("PUT", "", spec(), bearer("saved by Notepad")).refused(403, "forbidden")
    study.call("PUT", "", spec(), bearer(Path(f"{daemon.database}-token").read_text().strip())).ok()


@pytest.mark.parametrize(
    ("flags", "env", "words"),
    [
        ((), {"KRIGD_TOKEN": "same", "KRIGD_READ_TOKEN": "same"}, "must differ"),
        ((), {"KRIGD_TOKEN": " "}, "one line of ASCII"),
        (("--cors-origin", "*"), {}, "any web page"),
        (("--tls-cert", __file__, "--tls-key", __file__), {}, "PEM"),
    ],
)
def test_unsafe_or_useless_settings_stop_the_start(flags, env, words, tmp_path):
    run = run_krigd("--db", tmp_path / "db", *flags, env=env)
    assert run.returncode == 1 and words in run.stderr


def test_listed_origins_may_call_from_a_browser(start):
    daemon = start("--cors-origin", "https://a.example/, http://b.example:81", env=TOKENS)
    for origin in "https://a.example", "http://b.example:81":
        preflight = daemon.call("OPTIONS", "/v1/studies/s/tell", headers={"Origin": origin})
        assert preflight.status == 204
        assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
        refusal = daemon.call("GET", "/v1/studies", headers={"Origin": origin})
        refusal.refused(401, "unauthorized")
        assert refusal.headers["Access-Control-Allow-Origin"] == origin
        daemon.call("GET", "/v1/studies", headers={"Origin": origin} | bearer("read")).ok()
    for method in "OPTIONS", "GET":
        for origin in "https://a.example.org", "http://a.example", "http://b.example:8":
            reply = daemon.call(method, "/v1/studies", headers={"Origin": origin} | bearer("full"))
            reply.refused(403, "foreign_origin")
            assert "Access-Control-Allow-Origin" not in reply.headers


def test_tls(start, tmp_path):
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=krigd -keyout key -out cert"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    daemon = start("--tls-cert", str(tmp_path / "cert"), "--tls-key", str(tmp_path / "key"))
    assert "listening on https://" in daemon.log()
    with pytest.raises((OSError, http.client.HTTPException)):
        daemon.call("GET", "/healthz")
    trusting = ssl.create_default_context(cafile=tmp_path / "cert")
    daemon.local.connection = http.client.HTTPSConnection(
        "127.0.0.1", daemon.port, context=trusting
    )
    assert len(daemon.create("s", spec()).ask()) == 1
