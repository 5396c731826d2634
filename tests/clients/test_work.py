"""krigctl work, with shell scripts for simulations."""

import json
import os
import pty
import signal
from contextlib import suppress

import pytest
from control import keep_port
from harness import real, spec, wait_until

BOWL = ["awk", 'BEGIN { print "meshing"; print "y=" ({x} - 0.3) ^ 2 }']
# Says that it runs, and then waits to be let go.
HELD = "echo $$ >>running; until [ -e go ]; do sleep 0.02; done; echo y=1.5"


def shell(script, *arguments):
    return ["--", "sh", "-c", script, "sh", *arguments]


def start_held(krigctl, study, *options, script=HELD):
    running = krigctl.folder / "running"
    running.write_text("")
    worker = krigctl.start("work", study.name, *options, *shell(script))
    wait_until(running.read_text)
    return worker, int(running.read_text().split()[0])


def let_go(krigctl):
    (krigctl.folder / "go").touch()


def test_jobs_spend_the_budget_and_converge(krigctl, create):
    study = create(spec(budget=16))
    assert krigctl("work", study.name, "--jobs", 3, "--", *BOWL).count("meshing\n") == 16
    assert study.counts() == {"completed": 16}
    assert study.status()["best"]["params"]["x"] == pytest.approx(0.3, abs=0.01)
    assert list(krigctl.folder.iterdir()) == []


def test_jobs_run_at_once_each_in_its_slot(krigctl, create):
    study = create(spec(budget=3))
    meet = "touch $KRIGD_SLOT; until [ -e 0 -a -e 1 -a -e 2 ]; do sleep 0.02; done; echo 1"
    krigctl("work", study.name, "--jobs", 3, *shell(meet))
    assert study.counts() == {"completed": 3}


def test_params_arrive_exactly_and_as_text(krigctl, create):
    text = "a b; $(touch ran) 'é' {x}"
    study = create(
        spec(
            real("x"),
            {"name": "cell count", "type": "int", "min": 10**15, "max": 10**15 + 9},
            {"name": "kind", "type": "categorical", "values": [text, "other"]},
            real("idle", when={"kind": ["other"]}),
            exclude=[{"kind": "other"}],
        )
    )
    script = 'printf "%s\\n" "$@" "$KRIGD_PARAM_cell_count" "${KRIGD_PARAM_idle-unset}" '
    script += '"$KRIGD_STUDY $KRIGD_TRIAL" "$KRIGD_PARAMS" y=1'
    words = ["--x={x}", "{kind}", "{idle}", "{cell count}/{id}", '{"a":{"b":{x}}} {{x}} ${x}']
    output = krigctl(
        "work", study.name, "--trials", 1, *shell(script, *words), env={"KRIGD_PARAM_idle": "old"}
    )
    (trial,) = study.trials()
    x, cells = trial["params"]["x"], trial["params"]["cell count"]
    *lines, params, _ = output.splitlines()
    assert lines == [
        f"--x={x}",
        text,
        "",
        f"{cells:d}/{trial['id']}",
        f'{{"a":{{"b":{x}}}}} {{x}} ${{x}}',
        f"{cells:d}",
        "unset",
        f"{study.name} {trial['id']}",
    ]
    assert json.loads(params) == trial["params"]
    assert list(krigctl.folder.iterdir()) == []


@pytest.mark.parametrize(
    "output",
    [
        "y=1500 max stress=-2\n",
        "y = 1.5e+03, Max Stress = -2.0\r\n\r\n",
        "y=9 max stress=9\r10%\ry=1500;\tmax stress=-2 x=0.1 id=99 seconds=3",
        '{"y": 1500, "max stress": -2, "log": ["a"]}\n',
        '{"results": {"y": 1500, "max stress": -2}, "errors": {"y": 0.1}}\n',
        pytest.param("noise\n" * 50_000 + "y=1500" + " " * 200_000 + "max stress=-2\n", id="long"),
    ],
)
def test_results_as_programs_print_them(krigctl, create, output):
    study = create(spec(budget=1, constraints=[{"name": "max stress", "max": 0}]))
    (krigctl.folder / "output").write_bytes(output.encode())
    krigctl("work", study.name, "--", "cat", "output")
    (trial,) = study.trials()
    assert trial["results"] == {"y": 1500, "max stress": -2}
    assert trial["asked"] is None


@pytest.mark.parametrize(
    ("script", "note"),
    [
        ("echo y=1; printf 'diverged \\377\\n' >&2; exit 4", "exit status 4: diverged \ufffd"),
        ("ulimit -c 0; kill -SEGV $$", "signal 11"),
        ("echo '{\"y\": NaN}'", None),
    ],
)
def test_a_failure_is_a_failed_trial(krigctl, create, script, note):
    study = create(spec(budget=1))
    krigctl("work", study.name, *shell(script))
    assert [(t["status"], t["note"]) for t in study.trials()] == [("failed", note)]


def test_a_broken_program_does_not_spend_the_budget(krigctl, create):
    study = create(spec(budget=50))
    assert "in a row" in krigctl("work", study.name, "--max-failures", 2, "--", "false", status=1)
    assert study.counts() == {"failed": 2}


@pytest.mark.parametrize(
    ("command", "cause", "kept"),
    [
        (["echo", "{xx}"], "{xx} is not a variable", []),
        (["./absent"], "cannot run ./absent", []),
        (["echo", "all done"], '"all done" is neither JSON nor', ["all done"]),
        (["echo", "z=3"], '"y" is missing', ["id=1&z=3"]),
    ],
)
def test_a_mistake_stops_the_worker_and_blames_no_point(krigctl, create, command, cause, kept):
    study = create(spec(budget=5))
    assert cause in krigctl("work", study.name, "--", *command, status=1)
    assert set(study.counts()) <= {"pending", "expired"}
    assert krigctl.spooled("refused") == kept


def test_a_result_outlasts_a_crash_of_the_daemon(krigctl, start):
    daemon = krigctl.daemon = keep_port(start())
    study = daemon.create("crash", spec(budget=3))
    worker, _ = start_held(krigctl, study, "--lease", 0.4)
    daemon.stop(signal.SIGKILL)
    let_go(krigctl)
    wait_until(lambda: krigctl.spooled("unsent"))
    daemon.start()
    assert worker.wait(30) == 0
    assert study.counts() == {"completed": 3}
    assert len((krigctl.folder / "running").read_text().split()) == 3
    assert krigctl.spooled("unsent") == []


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_the_next_worker_sends_what_one_had_to_leave(krigctl, start, create, daemon, how):
    away = krigctl.daemon = keep_port(start())
    namesake = create(spec(budget=1))
    study = away.create(namesake.name, spec(budget=1))
    worker, _ = start_held(krigctl, study)
    away.stop()
    let_go(krigctl)
    wait_until(lambda: krigctl.spooled("unsent"))
    worker.send_signal(how)
    assert worker.wait(30) == -how

    krigctl("work", study.name, "--", "echo", "7", env={"KRIGD_URL": daemon.url})
    assert [trial["results"] for trial in namesake.trials()] == [{"y": 7}]
    away.start()
    krigctl("work", study.name, "--", "false")
    assert [trial["results"] for trial in study.trials()] == [{"y": 1.5}]


def test_preemption_is_no_failure_and_a_key_resumes(krigctl, create):
    study = create(spec(budget=2))
    krigctl("work", study.name, "--key", "job-1", "--trials", 1, "--", "echo", "3")
    checkpoint = "trap 'echo y=99; exit 0' TERM; " + HELD
    worker, program = start_held(krigctl, study, "--key", "job-1", script=checkpoint)
    worker.terminate()
    assert worker.wait(30) == -signal.SIGTERM
    assert not os.path.exists(f"/proc/{program}")
    wait_until(lambda: study.counts() == {"completed": 1, "expired": 1})

    krigctl("work", study.name, "--key", "job-1", "--", "echo", "4")
    assert [trial["results"] for trial in study.trials()] == [{"y": 3}, {"y": 4}]


def test_a_solver_under_a_wrapper_has_time_to_save(krigctl, create):
    solver = f"(trap 'sleep 0.2; echo saved; exit' TERM; {HELD}); true"
    worker, _ = start_held(krigctl, create(), script=solver)
    worker.terminate()
    assert worker.communicate(timeout=30)[0] == "saved\n"


def test_a_program_killed_from_outside_is_no_failure(krigctl, create):
    study = create(spec(budget=1))
    krigctl("work", study.name, *shell("[ -e once ] || { touch once; kill -KILL $$; }; echo 1"))
    assert study.counts() == {"completed": 1, "expired": 1}


def test_heartbeats_revive_a_trial_and_learn_of_its_cancelling(krigctl, create):
    study = create(spec(budget=1))
    worker, program = start_held(krigctl, study, "--lease", 0.4)
    worker.send_signal(signal.SIGSTOP)
    try:
        wait_until(lambda: study.counts() == {"expired": 1})
    finally:
        worker.send_signal(signal.SIGCONT)
    wait_until(lambda: study.counts() == {"pending": 1})
    study.call("PATCH", "/trials/1", {"status": "cancelled"}).ok()
    wait_until(lambda: not os.path.exists(f"/proc/{program}"))
    let_go(krigctl)
    assert worker.wait(30) == 0
    assert study.counts() == {"cancelled": 1, "completed": 1}


def test_a_paused_study_is_waited_for(krigctl, create):
    study = create(spec(budget=1))
    study.edit(state="paused")
    krigctl("work", study.name, "--max-idle", 0.1, "--", "false")
    worker = krigctl.start("work", study.name, "--", "echo", "1")
    assert "paused" in worker.stderr.readline()
    study.edit(state="running")
    assert worker.wait(30) == 0
    assert study.counts() == {"completed": 1}


def test_a_terminal_shows_a_bar_and_the_best(krigctl, create):
    study = create(spec(budget=2))
    study.tell(params={"x": 0.5}, results={"y": 0.25})
    screen, terminal = pty.openpty()
    worker = krigctl.start("work", study.name, *shell(HELD), stderr=terminal, env={"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while b"best y=0.25" not in shown:
            shown += os.read(screen, 4096)
    let_go(krigctl)
    assert worker.wait(30) == 0
    os.close(screen)
    assert b"[##########..........] 1/2" in shown
