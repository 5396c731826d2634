"""Starting the daemon, who may call it, and its OpenAPI document."""

import json
import subprocess
from pathlib import Path

import jsonschema
from harness import BINARY, ROOT, real, spec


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
    file = Path(f"{daemon.database}-token")
    token = file.read_text().strip()
    assert file.stat().st_mode & 0o077 == 0 and token not in daemon.log()
    for wrong in "", f"Bearer {token[:-1]}", f"Bearer {token}{token}":
        daemon.call("GET", "/v1/studies", headers={"Authorization": wrong}).refused(
            401, "unauthorized"
        )
    daemon.call("GET", "/healthz").ok()
    daemon.restart()
    daemon.call("GET", "/v1/studies", headers={"Authorization": f"Bearer {token}"}).ok()


def test_a_given_token_holds_on_loopback_too(start):
    daemon = start(env={"KRIGD_TOKEN": "secret"})
    daemon.call("GET", "/v1/studies").refused(401, "unauthorized")
    daemon.call("GET", "/v1/studies", headers={"Authorization": "Bearer secret"}).ok()


def test_a_second_daemon_is_refused(daemon):
    env = {"KRIGD_LISTEN": "127.0.0.1:0", "KRIGD_DB": str(daemon.database)}
    second = subprocess.run([BINARY], env=env, capture_output=True, text=True, timeout=60)
    assert second.returncode == 1 and "another krigd" in second.stderr


def test_the_committed_openapi_document_is_current(daemon):
    committed = json.loads((ROOT / "api" / "openapi.json").read_text())
    served = daemon.call("GET", "/openapi.json").ok()
    assert served == committed, "refresh it: curl $URL/openapi.json | jq . > api/openapi.json"


def test_replies_match_their_schemas(daemon, create):
    document = daemon.call("GET", "/openapi.json").ok()

    def check(name, value):
        reference = {"$ref": f"#/components/schemas/{name}", "components": document["components"]}
        jsonschema.Draft202012Validator(reference).validate(value)

    kind = {"name": "k", "type": "ordinal", "values": ["a", "b", "c"]}
    study = create(spec(real("x"), kind, search={"initial_size": 2}, model={"ard": "auto"}))
    for x, k in (0.1, "a"), (0.5, "b"), (0.9, "c"):
        check("Receipt", study.tell(params={"x": x, "k": k}, results={"y": x}, errors={"y": 0.1}))
    check("Answer", study.call("POST", "/ask").ok())
    check("Trial", study.call("PATCH", "/trials/4", "x=0.2&y=0").ok())
    check("Status", study.edit(variables=[{"name": "k", "values": ["a", "c"]}]))
    check("TrialPage", study.call("GET", "/trials?limit=3").ok())
    check("StudyPage", daemon.call("GET", "/v1/studies").ok())
    check("Problem", study.call("GET", "/trials/99").json)
