"""Overload: too many clients, stalled ones, and the largest requests."""

import contextlib
import json
import random
import resource
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import MIB, SANITIZED, real, spec, wait_until

BODY = 32 * MIB


def filled(start, item, end, size=BODY):
    return start + item * ((size - len(start) - len(end)) // len(item)) + end


def open_polls(stack, study, count):
    polls = [stack.enter_context(contextlib.closing(study.daemon.connect())) for _ in range(count)]
    for poll in polls:
        poll.request("GET", f"{study.path}?wait=600")
    wait_until(lambda: study.daemon.metrics()["krigd_long_polls"] == count, 120)
    return polls


def peak_memory(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def large_requests():
    """Each with the words that its refusal must have, or None if it is to be stored."""
    yield filled(b'{"params":{"x":0},"results":{"y":1},"note":"', b"n", b'"}'), None
    yield b"x,y\n" + b"".join(b"0.5,%d\n" % y for y in range(20_000)), None
    yield filled(b"", b"n", b"", BODY + 1), "32 MiB"
    yield filled(b"[", b"{},", b"{}]"), "values"
    yield filled(b"[", b"{},", b"{}]", 6 * MIB), "--memory"
    yield filled(b"", b"[", b""), "values"
    yield filled(b"x,y\n", b"0,1\n", b""), "1000000 trials"
    yield filled(b"x,y\n", b"0,1\n", b"", 3 * MIB), "--memory"
    yield filled(b"", b"y=1&", b""), "fields"
    yield filled(b'x,y\n"', b"0,1\n", b""), "quote"
    yield filled(b"", b"n", b"\n1\n"), "no row names"
    yield filled(b"", b"\n", b"n\nn"), "no row names"


def test_tells_go_on_among_long_polls_and_the_largest_requests(start):
    """Prints how long each request took when sent alone; see that with pytest -s."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    daemon = start("--memory", "384M")
    watched, target, small = (
        daemon.create(name, spec()) for name in ("watched", "target", "small")
    )
    requests = list(large_requests())

    def send(request):
        body, words = request
        reply = target.call("POST", "/tell?dry_run=true", body)
        if reply.status == 503:
            reply.refused(503, "overloaded")
            assert reply.headers["Retry-After"]
        elif words:
            assert reply.status in (413, 422) and words in reply.json["detail"], reply.text
        else:
            assert reply.status == 200, reply.text
        return reply.status

    with contextlib.ExitStack() as stack:
        polls = open_polls(stack, watched, 1000)
        idle = peak_memory(daemon)
        for request in requests:
            began = time.monotonic()
            status = send(request)
            print(f"{request[0][:12]}: {status} after {time.monotonic() - began:.2f} s")
            assert status != 503
        with ThreadPoolExecutor(len(requests)) as pool:
            storm = [pool.submit(send, request) for request in requests]
            told = 0
            while not all(future.done() for future in storm):
                told += len(small.tell(f"x=0.5&y={told}")["trials"])
                time.sleep(0.02)
        assert [future.result() for future in storm] and small.counts() == {"completed": told}
        watched.tell("x=0&y=0")
        assert all(json.load(poll.getresponse())["best"] for poll in polls)
    print(f"{idle // MIB} MiB with the polls, {peak_memory(daemon) // MIB} at most; {told} tells")
    assert SANITIZED or peak_memory(daemon) - idle < 384 * MIB
    wait_until(lambda: daemon.metrics()["krigd_memory_reserved_bytes"] < MIB)


def test_a_body_past_the_limit_is_refused_before_it_is_sent(create):
    study = create()
    with contextlib.closing(study.daemon.connect()) as connection:
        connection.request("POST", study.path + "/tell", headers={"Content-Length": 1 << 40})
        assert connection.getresponse().status == 413
    with contextlib.closing(study.daemon.connect()) as connection:
        connection.request("POST", study.path + "/tell", iter([b"n" * MIB] * 33))
        assert connection.getresponse().status == 413


def test_long_polls_leave_room_and_end_with_their_clients(start):
    study = start("--connections", "16").create("s", spec())
    with contextlib.ExitStack() as stack:
        open_polls(stack, study, 8)
        study.call("GET", "?wait=600").refused(503, "overloaded", "8 long polls")
        study.daemon.create("other", spec()).tell("x=0&y=0")
    wait_until(lambda: study.daemon.metrics()["krigd_long_polls"] == 0)


def test_stalled_clients_are_dropped_but_waiting_ones_are_not(start):
    daemon = start("--timeout", "1")
    study = daemon.create("s", spec())
    head = f"POST {study.path}/tell HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"
    with contextlib.ExitStack() as stack:
        stalled = []
        for sent in "", head[:20], head + "x=0&y=1":
            stalled.append(
                stack.enter_context(socket.create_connection(("127.0.0.1", daemon.port)))
            )
            stalled[-1].settimeout(60)
            stalled[-1].sendall(sent.encode())
        study.call("GET", "?wait=1.5").ok()
        assert [client.recv(100) for client in stalled] == [b""] * 3
    assert study.counts() == {}


def test_an_ask_whose_client_has_left_is_not_stored(create):
    study = create()
    with socket.create_connection(("127.0.0.1", study.daemon.port)) as client:
        request = f"POST {study.path}/ask HTTP/1.1\r\nHost: localhost\r\n\r\n"
        client.send(request.encode(), socket.MSG_MORE)  # so that it arrives with the hang-up
        client.shutdown(socket.SHUT_WR)
        assert b"client_gone" in client.makefile("rb").read()
    assert study.counts() == {}


def test_work_that_cannot_fit_is_refused_and_changes_nothing(start):
    daemon = start("--memory", "64M")
    study = daemon.create("s", spec(real("x" * 10_000)))
    rows = "".join(f"{y / 10_000},{y}\n" for y in range(10_000))
    reply = study.call("POST", "/tell", "x" * 10_000 + ",y\n" + rows)
    assert reply.status in (413, 422) and "--memory" in reply.json["detail"]
    assert study.counts() == {}


@pytest.mark.parametrize(("variables", "outputs"), [(1000, 1), (1, 256)])
def test_the_widest_studies_can_be_asked_in_little_memory(start, variables, outputs):
    names = [f"x{v}" for v in range(variables)], [f"y{o}" for o in range(outputs)]
    wide = {"variables": list(map(real, names[0])), "outputs": [{"name": y} for y in names[1]]}
    study = start("--memory", "64M").create("s", wide | {"seed": 1, "search": {"initial_size": 5}})
    rng = random.Random(0)
    rows = [[str(rng.random()) for _ in range(variables + outputs)] for _ in range(8)]
    study.tell("\n".join(map(",".join, [names[0] + names[1], *rows])))
    assert study.ask()[0]["origin"] != "fallback"


def test_a_spec_with_too_many_levels_for_the_memory_is_refused_by_its_estimate(start):
    values = [f"v{level}" for level in range(10_000)]
    variables = [{"name": f"c{v}", "type": "categorical", "values": values} for v in range(12)]
    reply = start("--memory", "64M").call("PUT", "/v1/studies/s", spec(*variables))
    assert reply.status in (413, 422) and "so many levels" in reply.json["detail"], reply.text
