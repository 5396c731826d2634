"""Many workers at once, and daemons that stop."""

import contextlib
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from harness import real, spec, wait_until

UNMODELLED = {"initial_size": 200, "initial_design": "sobol"}  # spares the fits


def loss(params):
    return sum((value - 0.3) ** 2 for value in params.values())


def step(study):
    (trial,) = study.ask()
    study.tell(id=trial["id"], results={"y": loss(trial["params"])})
    return trial


def test_concurrent_workers_get_their_own_trials(create):
    study = create(spec(real("a"), real("b"), real("c")))
    with ThreadPoolExecutor(32) as pool:
        trials = list(pool.map(step, [study] * 128))
    assert sorted(trial["id"] for trial in trials) == list(range(1, 129))
    assert study.counts() == {"completed": 128}


def test_unreliable_workers_store_each_result_once(create):
    study = create(spec(real("a"), real("b"), search=UNMODELLED))

    def work(number):
        rng = random.Random(number)

        def send(path, body):
            """Retries while replies get lost, and so may deliver a request several times."""
            while rng.random() < 0.3:
                with contextlib.closing(study.daemon.connect()) as dropped:
                    dropped.request("POST", study.path + path, body)
            return study.call("POST", path, body).ok()["trials"][0]

        fate = rng.choice(["steady", "late", "requeued", "dead"])
        ask = f"key=job-{number}&lease_seconds={600 if fate == 'steady' else 0.02}"
        trial = send("/ask", ask)
        if fate != "steady":
            wait_until(
                lambda: study.call("GET", f"/trials/{trial['id']}").ok()["status"] != "pending"
            )
        if fate == "requeued":
            assert send("/ask", ask)["params"] == trial["params"]
        if fate == "dead":
            return trial["id"], None
        send("/tell", f"id={trial['id']}&y={number}")
        return trial["id"], {"y": number}

    with ThreadPoolExecutor(200) as pool:
        expected = dict(pool.map(work, range(200)))
    wait_until(lambda: "pending" not in study.counts())
    trials = study.trials()
    assert len(expected) == 200
    assert {trial["id"]: trial["results"] for trial in trials} == expected
    assert study.counts() == Counter(trial["status"] for trial in trials)


def test_a_refusal_does_not_undo_the_writes_that_share_its_commit(create):
    study = create()

    def tell(i):
        records = [{"params": {"x": i / 200}, "results": {"y": i}}] + [{"id": 10**6}] * (i % 2)
        return study.call("POST", "/tell", {"trials": records}).status

    with ThreadPoolExecutor(32) as pool:
        assert list(pool.map(tell, range(200))) == [200, 404] * 100
    assert sorted(trial["results"]["y"] for trial in study.trials()) == list(range(0, 200, 2))


def test_restarts_and_thread_counts_change_no_point(start):
    constrained = spec(real("a"), real("b"), constraints=[{"name": "g", "max": 1}])

    def run(daemon, between):
        study = daemon.create("s", constrained)
        for _ in range(12):
            (trial,) = study.ask()
            params = trial["params"]
            study.tell(id=trial["id"], results={"y": loss(params), "g": sum(params.values())})
            between(daemon)
        return [(trial["params"], trial["origin"]) for trial in study.trials()]

    steady = run(start("--threads", "1"), lambda _: None)
    assert steady[-1][1] != "initial"
    assert run(start("--threads", "3"), lambda daemon: daemon.restart()) == steady


def test_a_restart_renews_leases(start):
    daemon = start()
    study = daemon.create("s", spec())
    study.ask(lease_seconds=600)
    study.ask(lease_seconds=0.3)
    daemon.restart()
    wait_until(lambda: study.counts() == {"pending": 1, "expired": 1})


def test_sigterm_finishes_the_requests_in_flight(start):
    daemon = start()
    study = daemon.create("s", spec())
    body = b"x=0.5&y=1"
    upload = daemon.connect()
    upload.request(
        "POST", study.path + "/tell", None, {"Content-Length": len(body), "Expect": "100-continue"}
    )
    assert upload.sock.recv(100).startswith(b"HTTP/1.1 100")
    daemon.process.terminate()
    wait_until(lambda: daemon.call("GET", "/healthz").status == 503)
    upload.send(body)
    assert upload.getresponse().status == 200
    assert daemon.process.wait(60) == 0
    daemon.start()
    assert study.counts() == {"completed": 1}
