"""Starting the daemon, and its OpenAPI document."""

import json
import socket

import jsonschema
import pytest
from harness import ROOT, real, run_krigd, spec


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--memory 1M", "64M"),
        ("--memory 2Q", "--memory"),
        ("--threads 0", "--threads"),
        ("--connections many", "--connections"),
        ("--log loud", "all, errors or none"),
        ("--tls-cert c.pem", "--tls-key"),
        ("--cors-origin lab.example", "https://"),
        ("--cors-origin https://lab.example/page", "no path"),
        ("--token secret", "in full"),
        ("backup", "backup FILE"),
    ],
)
def test_a_mistaken_command_line_is_explained(arguments, words, tmp_path):
    run = run_krigd("--db", tmp_path / "db", *arguments.split())
    assert run.returncode == 2 and words in run.stderr
    assert not list(tmp_path.iterdir())


def test_systemd_hears_when_it_is_ready_and_stopping(start, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(tmp_path / "n"))
        manager.settimeout(60)
        daemon = start(env={"NOTIFY_SOCKET": str(tmp_path / "n")})
        assert manager.recv(100) == b"READY=1"
        daemon.call("GET", "/healthz").ok()
        daemon.stop()
        assert manager.recv(100) == b"STOPPING=1"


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
