"""Times the daemon's routes on a small and a large study: python3 bench/routes.py [--folder DIR].

Each line gives the wall time of a request, and the daemon's CPU time for it. An ask among a single
candidate inside the initial design fits no model, so it shows what the server itself costs.
"""

from __future__ import annotations

import argparse
import http.client
import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

NAMES = [f"x{i}" for i in range(10)]
SPEC = {
    "variables": [{"name": name, "type": "float", "min": 0, "max": 1} for name in NAMES],
    "objectives": [{"name": "y", "goal": "minimize"}],
    "seed": 1,
}
rng = random.Random(0)


class Client:
    def __init__(self, address: str, study: str) -> None:
        self.connection = http.client.HTTPConnection(address)
        self.path = f"/v1/studies/{study}"

    def call(self, method: str, suffix: str = "", body: str = "") -> bytes:
        self.connection.request(method, self.path + suffix, body.encode())
        response = self.connection.getresponse()
        reply = response.read()
        if response.status >= 300:
            raise RuntimeError(reply)
        return reply

    def tell(self) -> None:
        self.call("POST", "/tell", "&".join(f"{name}={rng.random()}" for name in [*NAMES, "y"]))

    def ask_and_tell(self, **ask: object) -> None:
        (trial,) = json.loads(self.call("POST", "/ask", json.dumps(ask)))["trials"]
        self.call("POST", "/tell", f"id={trial['id']}&y={loss(list(trial['params'].values()))}")


def loss(point: list[float]) -> float:
    return sum((value - 0.3) ** 2 for value in point)


def sheet(rows: int) -> str:
    points = ([rng.random() for _ in NAMES] for _ in range(rows))
    lines = (",".join(map(repr, [*point, loss(point)])) for point in points)
    return "\n".join([",".join([*NAMES, "y"]), *lines])


def measure(pid: int, label: str, repeats: int, action: Callable[[], object]) -> None:
    cpu_clock = ~pid << 3 | 2  # what clock_getcpuclockid returns on Linux
    wall, cpu = time.perf_counter(), time.clock_gettime(cpu_clock)
    for _ in range(repeats):
        action()
    wall, cpu = time.perf_counter() - wall, time.clock_gettime(cpu_clock) - cpu
    print(f"{label:48}{1e3 * wall / repeats:12.3f}{1e3 * cpu / repeats:12.3f}")


def time_study(pid: int, address: str, size: int) -> None:
    client, rows = Client(address, f"n{size}"), sheet(size)
    client.call("PUT", "", json.dumps(SPEC))

    def run(label: str, repeats: int, action: Callable[[], object]) -> None:
        measure(pid, f"{size:>7} trials: {label}", repeats, action)

    def ask_without_model() -> None:
        client.ask_and_tell(candidates=[{name: rng.random() for name in NAMES}])

    run("import", 1, lambda: client.call("POST", "/tell", rows))
    run("export", 1, lambda: client.call("GET", "/trials?format=csv"))
    run("status", 1000, lambda: client.call("GET"))
    run("ask and tell", 5, client.ask_and_tell)
    client.call("PATCH", "", json.dumps({"search": {"initial_size": 1_000_000}}))
    run("ask and tell, no model", 20, ask_without_model)
    run("tell", 200, client.tell)
    stalled = Client(address, f"n{size}")
    stalled.connection.request("GET", f"{stalled.path}/trials?format=csv")
    run("tell, beside a stalled export", 200, client.tell)
    stalled.connection.close()


def time_concurrent_tells(pid: int, address: str) -> None:
    def work(client: Client) -> None:
        for _ in range(16):
            client.tell()

    clients = [Client(address, "n100") for _ in range(64)]
    with ThreadPoolExecutor(len(clients)) as pool:
        measure(pid, "1,024 tells over 64 connections", 1, lambda: list(pool.map(work, clients)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", default="/dev/shm", help="where to keep the database")
    binary = os.environ.get("KRIGD_BINARY", str(Path(__file__).parents[1] / "build" / "krigd"))
    with tempfile.TemporaryDirectory(dir=parser.parse_args().folder) as folder:
        command = [binary, "--listen", "127.0.0.1:0", "--db", f"{folder}/krigd.db"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as daemon:
            assert daemon.stderr
            try:
                address = daemon.stderr.readline().split("http://")[1].strip()
                print(f"{'':48}{'wall, ms':>12}{'CPU, ms':>12}")
                for size in 100, 1000, 100_000:
                    time_study(daemon.pid, address, size)
                time_concurrent_tells(daemon.pid, address)
            finally:
                daemon.terminate()


if __name__ == "__main__":
    main()
