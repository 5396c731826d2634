"""A private krigd for a benchmark, and a connection to one."""

from __future__ import annotations

import http.client
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

BINARY = os.environ.get("KRIGD_BINARY", str(Path(__file__).parents[1] / "build" / "krigd"))
TMPFS = "/dev/shm"


class Client:
    """One kept-alive connection. Paths are relative to the prefix."""

    def __init__(self, address: str, prefix: str = "") -> None:
        self.connection = http.client.HTTPConnection(address)
        self.prefix = prefix

    def send(self, method: str, path: str = "", body: str = "") -> bytes:
        self.connection.request(method, self.prefix + path, body.encode() or None)
        response = self.connection.getresponse()
        reply = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path}: {response.status} {reply.decode()}")
        return reply

    def call(self, method: str, path: str = "", body: Any = None) -> Any:
        return json.loads(self.send(method, path, "" if body is None else json.dumps(body)))


class Daemon:
    """Keeps its database in a temporary folder under the one given."""

    def __init__(self, *flags: str, folder: str = TMPFS, binary: str = BINARY) -> None:
        self.folder = tempfile.TemporaryDirectory(dir=folder)
        database = f"{self.folder.name}/krigd.db"
        self.command = [binary, "--listen", "127.0.0.1:0", "--db", database, "--log", "none"]
        self.command += flags
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(self.command, stderr=subprocess.PIPE, text=True)
        assert self.process.stderr
        ready = next(line for line in self.process.stderr if "listening on" in line)
        self.address = ready.split("http://")[1].strip()

    def stop(self) -> None:
        self.process.terminate()
        self.process.communicate()

    def __enter__(self) -> Daemon:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self.folder.cleanup()

    def study(self, name: str) -> Client:
        return Client(self.address, f"/v1/studies/{name}")

    def cpu_seconds(self) -> float:
        """Of all its threads. The clock is the one that clock_getcpuclockid names on Linux."""
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def megabytes(self, field: str) -> float:
        """A field of /proc/PID/status, such as VmRSS or VmHWM."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024
