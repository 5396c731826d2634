"""The real daemon on a free port, and a small client for it."""

import csv
import http.client
import io
import json
import os
import signal
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("KRIGD_BINARY", str(ROOT / "build" / "krigd"))
SANITIZED = any(name in Path(BINARY).read_bytes() for name in (b"__asan_init", b"__tsan_init"))
MIB = 1 << 20


def real(name, low=0, high=1, **more):
    return {"name": name, "type": "float", "min": low, "max": high, **more}


def spec(*variables, **more):
    """Minimizes y over the variables, or over x in 0..1."""
    objectives = [{"name": "y", "goal": "minimize"}]
    return {"variables": list(variables or [real("x")]), "objectives": objectives, "seed": 1} | more


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def run_krigd(*arguments, env=None):
    """For a run that ends by itself."""
    command = [BINARY, "--listen", "127.0.0.1:0", *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    def ok(self):
        assert self.status in (200, 201), self.text
        return self.json

    def refused(self, status, code, *words):
        """Checks that this is a problem whose detail has all the words, and returns its field."""
        problem = self.json
        assert (self.status, problem.get("code")) == (status, code), self.text
        assert self.headers["Content-Type"] == "application/problem+json"
        for word in words:
            assert word in problem["detail"], problem["detail"]
        return problem["field"]


class Daemon:
    """Safe to share between threads: each keeps its own connection alive."""

    def __init__(self, database, *flags, env=None):
        self.database = database
        self.command = [BINARY, "--listen", "127.0.0.1:0", "--db", str(database), *flags]
        self.env = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | (env or {})
        self.start()

    def start(self):
        log = Path(f"{self.database}.log")
        with log.open("w") as file:
            self.process = subprocess.Popen(self.command, stderr=file, env=self.env)
        self.log = log.read_text
        self.local = threading.local()
        wait_until(lambda: "listening on" in self.log() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log()
        self.port = int(self.log().split("listening on ")[1].split()[0].rsplit(":", 1)[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def stop(self, how=signal.SIGTERM):
        if self.process.returncode is None:
            self.process.send_signal(how)
            status = self.process.wait(60)
            assert status == (-how if how == signal.SIGKILL else 0), self.log()
            assert "Sanitizer" not in self.log()  # a kill leaves no exit status to say so

    def restart(self, how=signal.SIGTERM):
        self.stop(how)
        self.start()

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def call(self, method, path, body=None, headers=None):
        """Text and bytes are sent as `curl -d` would label them, and anything else as JSON."""
        kind = "application/x-www-form-urlencoded"
        if body is not None and not isinstance(body, str | bytes):
            body, kind = json.dumps(body), "application/json"
        if not hasattr(self.local, "connection"):
            self.local.connection = self.connect()
        data = body.encode() if isinstance(body, str) else body
        self.local.connection.request(method, path, data, {"Content-Type": kind} | (headers or {}))
        response = self.local.connection.getresponse()
        return Reply(response.status, response.headers, response.read().decode())

    def metrics(self):
        lines = self.call("GET", "/metrics").text.splitlines()
        samples = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {name: float(value) for name, value in samples}

    def create(self, name, study_spec):
        study = Study(self, name)
        reply = study.call("PUT", "", study_spec)
        assert reply.status == 201, reply.text
        return study


class Study:
    def __init__(self, daemon, name):
        self.daemon, self.name, self.path = daemon, name, f"/v1/studies/{name}"

    def call(self, method, suffix="", body=None, headers=None):
        return self.daemon.call(method, self.path + suffix, body, headers)

    def status(self):
        return self.call("GET").ok()

    def counts(self):
        return {status: count for status, count in self.status()["counts"].items() if count}

    def ask(self, **body):
        return self.call("POST", "/ask", body).ok()["trials"]

    def tell(self, body=None, query="", **record):
        return self.call("POST", "/tell" + query, record or body).ok()

    def edit(self, **patch):
        return self.call("PATCH", "", patch).ok()

    def trials(self, query=""):
        return self.call("GET", "/trials" + query).ok()["trials"]

    def export(self):
        return self.call("GET", "/trials?format=csv").text
