"""krigctl's commands of one request."""

import json
import re
import subprocess

import pytest
from control import KRIGCTL
from harness import BINARY, ROOT, rows_of, spec

COMMANDS = ["create", "work", "status", "ask", "tell", "import", "export"]


def test_a_study_from_creation_to_its_end(krigctl):
    (krigctl.folder / "spec.json").write_text(json.dumps(spec(budget=2)))
    assert krigctl("create", "by-hand", "spec.json") == "by-hand: running, budget 2\n"
    krigctl("create", "by-hand", stdin=json.dumps(spec(budget=2)))
    first, second = map(json.loads, krigctl("ask", "by-hand", "--count", 2).splitlines())
    told = ("tell", "by-hand", f"id={first['id']}", "y=2.5e+02", "note=a&b=c 100%")
    assert krigctl(*told) == "1 recorded, 0 already known\n"
    assert krigctl(*told) == "0 recorded, 1 already known\n"
    krigctl("tell", "by-hand", f"id={second['id']}", "status=failed")

    assert "budget of 2" in krigctl("ask", "by-hand", status=3)
    assert krigctl("status", "by-hand").splitlines() == [
        "by-hand: running, budget 2, 1 completed, 1 failed",
        f"  best: y=250 (trial {first['id']})",
        f"    at: x={first['params']['x']}",
    ]
    assert json.loads(krigctl("status", "by-hand", "--json"))["best"]["note"] == "a&b=c 100%"
    assert "by-hand: running" in krigctl("status")


def test_a_key_gets_the_same_sheet_again(krigctl, create):
    ask = ("ask", create().name, "--csv", "--count", 3, "--key", "plate 1")
    sheet = krigctl(*ask)
    assert len(rows_of(sheet)) == 3
    assert krigctl(*ask) == sheet


def test_an_export_imports_into_an_equal_study(krigctl, create):
    source, copy = create(), create()
    sheet = krigctl.folder / "sheet.csv"
    sheet.write_text("x;y;Größe\r\n0,25;1,5;a\r\n0,5;2;b\r\n", encoding="utf-16")
    options = ("sheet.csv", "--charset", "utf-16", "--ignore", "Größe")
    assert krigctl("import", source.name, *options, "--dry-run").startswith("2 would be")
    assert source.counts() == {}
    krigctl("import", source.name, *options)
    krigctl("import", copy.name, stdin=krigctl("export", source.name))
    assert [(t["params"]["x"], t["results"]["y"], t["extra"]) for t in copy.trials()] == [
        (0.25, 1.5, None),
        (0.5, 2, None),
    ]


def test_an_export_that_cannot_be_written_fails(krigctl, create):
    with open("/dev/full", "w") as full:
        process = krigctl.start("export", create().name, stdout=full)
        assert "No space left" in process.communicate()[1]
    assert process.returncode == 1


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["stats"], 2, '"stats" is not a command'),
        (["ask"], 2, "usage: krigctl ask"),
        (["status", ""], 2, "usage: krigctl status"),
        (["export", "s", "--jobs=2"], 2, "--jobs"),
        (["work", "s", "--jobs", "1.5", "--", "true"], 2, "whole number from 1 to 256"),
        (["status", "no-such-study"], 1, "no-such-study"),
        (["import", "s", "absent.csv"], 1, "absent.csv: No such file"),
        (["tell", "s", "results.csv"], 1, "krigctl import"),
    ],
)
def test_mistakes_are_named(krigctl, words, status, cause):
    assert cause in krigctl(*words, status=status)


def test_the_url_may_be_bare_but_must_be_http(krigctl):
    address = krigctl.daemon.url.removeprefix("http://")
    krigctl("status", env={"KRIGD_URL": f"{address}/", "http_proxy": "not a proxy"})
    assert "KRIGD_URL" in krigctl("status", env={"KRIGD_URL": f"tcp://{address}"}, status=1)


def test_the_token_comes_from_the_environment_or_a_file(krigctl, start):
    token = "a-token-for-this-test-only"
    krigctl.daemon = start(env={"KRIGD_TOKEN": token})
    (krigctl.folder / "token").write_text(token + "\r\n")
    assert "KRIGD_TOKEN" in krigctl("status", status=1)
    krigctl("status", env={"KRIGD_TOKEN": token})
    krigctl("status", env={"KRIGD_TOKEN_FILE": "token"})
    krigctl.daemon.stop()
    assert f"cannot reach {krigctl.daemon.url}" in krigctl("status", "--patience", 0.1, status=1)


@pytest.mark.parametrize(
    ("page", "command"),
    [("krigd", [BINARY]), *(("krigctl", [KRIGCTL, name]) for name in COMMANDS)],
)
def test_the_man_page_has_every_option(page, command):
    manual = (ROOT / "deploy" / "man" / f"{page}.1").read_text().replace("\\-", "-")
    usage = subprocess.run([*command, "--help"], capture_output=True, text=True, check=True).stdout
    options = set(re.findall(r"--[a-z-]+", usage))
    assert options
    assert options <= set(re.findall(r"--[a-z-]+", manual))
