"""A steady mix of every kind of request, under which nothing may keep growing."""

import contextlib
import itertools
import random
import time
from pathlib import Path
from statistics import median_low

from harness import MIB, SANITIZED, real, spec, wait_until

PAUSE = 0.01  # between requests, as a soak is a matter of time rather than load


def life_of_a_study(daemon, name, rng):
    """Yields after each step."""
    kind = {"name": "k", "type": "categorical", "values": ["a", "b"]}
    study = daemon.create(name, spec(real("x"), kind, constraints=[{"name": "g", "max": 1}]))
    for _ in range(10):
        (trial,) = study.ask(lease_seconds=60)
        study.call("POST", f"/trials/{trial['id']}/heartbeat").ok()
        yield
        x = trial["params"]["x"]
        study.tell(f"id={trial['id']}&y={(x - 0.3) ** 2}&g={2 * x}&note={'n' * 2000}")
        study.status()
        yield
    study.ask(lease_seconds=0.01)
    yield study.call("GET", "?wait=0.02").ok()
    yield study.tell("x,k,y,g\n" + "".join(f"{rng.random()},a,1,0\n" for _ in range(5)))
    yield study.call("POST", "/predict", {"points": [{"x": 0.5, "k": "b"}]}).ok()
    yield study.call("GET", "/model").ok(), study.call("GET", "/best").ok(), study.export()
    yield study.edit(variables=[{"name": "x", "max": 2}])
    yield study.call("PATCH", f"/trials/{trial['id']}", "y=9").ok()
    yield study.call("POST", "/tell", "{").refused(400, "malformed_json")
    for method, suffix, headers in (
        ("POST", "/ask", {}),
        ("GET", "?wait=600", {}),
        ("POST", "/tell", {"Content-Length": 100_000}),
        ("POST", "/tell", {"Content-Length": 100 * MIB}),
    ):
        with contextlib.closing(daemon.connect()) as dropped:
            dropped.request(method, study.path + suffix, headers=headers)
        yield
    assert study.call("DELETE", f"?confirm={name}").status == 204


def measure(daemon):
    wait_until(lambda: daemon.metrics()["krigd_http_connections"] == 1)
    metrics = daemon.metrics()
    return {
        "resident": metrics["process_resident_memory_bytes"],
        "descriptors": metrics["process_open_fds"],
        "threads": len(list(Path(f"/proc/{daemon.process.pid}/task").iterdir())),
        "write-ahead log": Path(f"{daemon.database}-wal").stat().st_size,
    }


def test_memory_descriptors_and_the_log_stay_flat(start, pytestconfig):
    daemon, rng = start(), random.Random(0)
    names = itertools.cycle(f"s{number}" for number in range(3))
    quarters = []
    for _ in range(4):
        end, samples = time.monotonic() + pytestconfig.getoption("soak") / 4, []
        while not samples or time.monotonic() < end:
            for _ in life_of_a_study(daemon, next(names), rng):
                time.sleep(PAUSE)
            samples.append(measure(daemon))
        # Medians, as a sample may catch the thread of a client that has just been dropped.
        quarters.append({key: median_low(sample[key] for sample in samples) for key in samples[0]})
        print(f"{len(samples)} studies, typically: {quarters[-1]}")
    counts = {name: n for name, n in daemon.metrics().items() if "requests_total" in name}
    print(f"{sum(counts.values()):.0f} requests")

    assert not [name for name in counts if 'code="5' in name]
    settled, last = quarters[1], quarters[3]
    assert last["descriptors"] <= settled["descriptors"] + 4  # readers open as they are needed
    assert last["threads"] <= settled["threads"] + 2
    assert last["write-ahead log"] <= 8 * MIB
    assert SANITIZED or last["resident"] <= settled["resident"] + 3 * MIB
