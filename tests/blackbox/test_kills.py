"""kill -9 at random moments, under workers that send each request until it is answered."""

import contextlib
import http.client
import itertools
import json
import random
import signal
import sqlite3
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from harness import Study, real, spec

WORKERS = 6
ROUNDS_PER_STUDY = 3  # which keeps the fits small


class Worker:
    def __init__(self, daemon, restarting, name):
        self.daemon, self.restarting, self.name = daemon, restarting, name
        self.connection = None
        self.retries = 0
        self.acknowledged = defaultdict(dict)  # by study, then by id

    def send(self, method, path, body):
        while True:
            if not self.connection:
                with self.restarting:
                    self.connection = self.daemon.connect()
                    self.connection.connect()
            try:
                self.connection.request(method, f"/v1/studies/{path}", body)
                response = self.connection.getresponse()
                reply = json.load(response)
            except (OSError, http.client.HTTPException):
                self.connection.close()
                self.connection = None
                self.retries += 1
            else:
                assert response.status in (200, 201), reply
                return reply

    def tell(self, study, body, expected):
        trials = self.send("POST", f"{study}/tell", body)["trials"]
        for trial, values in zip(trials, expected, strict=True):
            self.acknowledged[study][trial["id"]] = values

    def run(self, done):
        """Uses each of the ways in which a repeat is known: id, key, and equal values."""
        rng = random.Random(self.name)
        for number in itertools.takewhile(lambda _: not done.is_set(), itertools.count()):
            study, key = f"s{number // ROUNDS_PER_STUDY}", f"{self.name}-{number}"
            self.send("PUT", study, json.dumps(spec(real("x"))))
            (trial,) = self.send("POST", f"{study}/ask", f"key={key}&lease_seconds=600")["trials"]
            points = [(x, x * x) for x in (trial["params"]["x"], *(rng.random() for _ in "abcd"))]
            self.tell(study, f"id={trial['id']}&y={points[0][1]}", points[:1])
            self.tell(study, f"key={key}&x={points[1][0]}&y={points[1][1]}", points[1:2])
            self.tell(study, "x,y\n" + "".join(f"{x},{y}\n" for x, y in points[2:]), points[2:])


def test_nothing_acknowledged_is_lost_or_doubled(start, pytestconfig):
    daemon = start("--log", "errors")
    restarting, done = threading.Lock(), threading.Event()
    workers = [Worker(daemon, restarting, f"w{number}") for number in range(WORKERS)]
    rng, kills = random.Random(0), pytestconfig.getoption("kills")
    with ThreadPoolExecutor(WORKERS) as pool:
        running = [pool.submit(worker.run, done) for worker in workers]
        try:
            for _ in range(kills):
                time.sleep(rng.uniform(0, 0.08))
                with restarting:
                    daemon.restart(signal.SIGKILL)
        finally:
            done.set()
    for future in running:
        future.result()

    results = 0
    for name in {name for worker in workers for name in worker.acknowledged}:
        told = [item for worker in workers for item in worker.acknowledged[name].items()]
        study = Study(daemon, name)
        stored = [
            (t["id"], (t["params"]["x"], (t["results"] or {}).get("y"))) for t in study.trials()
        ]
        assert stored == sorted(told)
        assert study.counts() == {"completed": len(told)}
        results += len(told)
    retries = sum(worker.retries for worker in workers)
    assert results and retries
    print(f"{kills} kills cut off {retries} requests; all {results} results are stored once")

    daemon.stop()
    with contextlib.closing(sqlite3.connect(daemon.database)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
