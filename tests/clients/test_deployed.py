"""The clients and the monitoring files, against a daemon set up as it would be for a cluster."""

import re
import subprocess

import krigd
import pytest
from harness import ROOT, spec

OWNER, WORKER = "the-owners-token-for-this-test", "the-workers-token-for-this-test"


def test_workers_need_only_their_token_and_the_certificate(krigctl, start, tmp_path):
    key, certificate = str(tmp_path / "key.pem"), str(tmp_path / "certificate.pem")
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    request += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True)
    tokens = {"KRIGD_TOKEN": OWNER, "KRIGD_WORKER_TOKEN": WORKER}
    url = f"https://127.0.0.1:{start('--tls-cert', certificate, '--tls-key', key, env=tokens).port}"

    with pytest.raises(krigd.KrigdError, match="KRIGD_CA_FILE"):
        krigd.Client(url, OWNER).create("secure", spec(budget=4))
    krigd.Client(url, OWNER, ca_file=certificate).create("secure", spec(budget=4))

    env = {"KRIGD_URL": url, "KRIGD_TOKEN": WORKER}
    assert "certificate" in krigctl("status", env=env, status=1)
    krigctl(
        "work", "secure", "--trials", 2, "--", "echo", 1, env=env | {"KRIGD_CA_FILE": certificate}
    )
    study = krigd.Client(url, WORKER, ca_file=certificate).study("secure")
    krigd.minimize(lambda _: 2, study)
    assert [trial.results["y"] for trial in study.trials()] == [1, 1, 2, 2]


@pytest.mark.parametrize("file", ["prometheus/alerts.yml", "grafana/krigd.json"])
def test_monitoring_uses_metrics_that_exist(daemon, create, file):
    create().tell(params={"x": 0.5}, results={"y": 1})
    served = set(re.findall(r"^\w+", daemon.call("GET", "/metrics").text, re.MULTILINE))
    used = set(re.findall(r"\b(?:krigd|process)_\w+", (ROOT / "deploy" / file).read_text()))
    assert used
    assert used <= served
