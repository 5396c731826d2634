"""The database on disk: who may open it, its versions, a full disk, and backups."""

import contextlib
import itertools
import resource
import shutil
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import Study, run_krigd, spec, wait_until

FORMATS = sorted(Path(__file__).with_name("formats").glob("*.sql"))
NO_LIMIT = resource.RLIM_INFINITY


def query(database, sql):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        return connection.execute(sql).fetchall()


def execute(database, script):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)


def test_files_are_private(start):
    daemon = start(env={"KRIGD_READ_TOKEN": "read"})
    for suffix in "", "-wal", "-shm", "-lock", "-token":
        assert Path(f"{daemon.database}{suffix}").stat().st_mode & 0o777 == 0o600


def test_a_second_daemon_is_refused(daemon, tmp_path):
    (tmp_path / "link").symlink_to(daemon.database)
    for path in daemon.database, tmp_path / "link":
        second = run_krigd("--db", path)
        assert second.returncode == 1 and "another krigd" in second.stderr


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "not a database"),
        ("PRAGMA journal_mode = WAL; CREATE TABLE studies (name)", "another program"),
        ("PRAGMA user_version = -1", "another program"),
        (FORMATS[0].read_text() + "PRAGMA user_version = 1000", "newer version"),
    ],
    ids=["text", "foreign", "marked", "newer"],
)
def test_a_file_that_is_not_ours_is_left_untouched(script, words, tmp_path):
    file = tmp_path / "file"
    if script:
        execute(file, script)
    else:
        file.write_text("x,y\n1,2\n")
    before = file.read_bytes()
    for command in (), ("backup", tmp_path / "copy"):
        run = run_krigd("--db", file, *command)
        assert run.returncode == 1 and words in run.stderr
        assert file.read_bytes() == before and list(tmp_path.iterdir()) == [file]


def test_each_version_of_the_format_has_a_stored_database(daemon):
    ((version,),) = query(daemon.database, "PRAGMA user_version")
    assert sorted(int(path.stem) for path in FORMATS) == list(range(1, version + 1))


@pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.stem)
def test_a_stored_database_is_upgraded_and_goes_on(stored, daemon, start, tmp_path):
    execute(tmp_path / "0.db", stored.read_text())
    study = Study(start(), "wing")
    layout = "SELECT sql FROM sqlite_schema ORDER BY name"
    assert query(study.daemon.database, layout) == query(daemon.database, layout)

    assert study.counts() == {"completed": 2, "failed": 1, "pending": 1}
    first, second, failed, pending = study.trials()
    assert (first["params"], first["results"]) == ({"x": 0.25, "k": "b"}, {"y": 2})
    assert (first["errors"], first["gradients"]) == ({"y": 0.5}, {"y": {"x": -3}})
    assert study.status()["best"] == second and second["history"][0]["results"] == {"y": 7}
    assert (failed["note"], failed["extra"]) == ("diverged", {"plate": "B2"})
    assert pending["predicted"]["y"]["lower"] < pending["predicted"]["y"]["upper"]
    assert study.ask(key="job-1") == [pending]
    assert study.tell("x=0.25&k=b&y=2")["duplicates"] == 1
    assert study.ask()[0]["id"] == 5
    assert study.daemon.create("deleted", spec()).ask()[0]["id"] == 2


def test_a_full_disk_refuses_writes_until_there_is_room(start):
    daemon = start("--log", "none")
    study = daemon.create("s", spec())
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (400_000, NO_LIMIT))

    def tell(y):
        return study.call("POST", "/tell", f"x=0.5&y={y}&note={'n' * 5000}")

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(tell, range(100)))
    stored = [y for y, reply in enumerate(replies) if reply.status == 200]
    assert stored and {reply.status for reply in replies} == {200, 507}
    tell(100).refused(507, "disk_full", "nothing was stored")
    assert sorted(trial["results"]["y"] for trial in study.trials()) == stored
    assert daemon.metrics()["krigd_store_failures_total"] > 0

    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (NO_LIMIT, NO_LIMIT))
    tell(100).ok()
    daemon.restart(signal.SIGKILL)
    assert sorted(trial["results"]["y"] for trial in study.trials()) == [*stored, 100]


def test_a_backup_beside_a_busy_daemon_restores(start, tmp_path):
    daemon, copy = start(), tmp_path / "it's a copy"
    study = daemon.create("s", spec())
    told, done = [], []

    def keep_telling():
        for y in itertools.takewhile(lambda _: not done, itertools.count()):
            told.extend(study.tell(f"x=0.5&y={y}")["trials"])

    with ThreadPoolExecutor() as pool:
        teller = pool.submit(keep_telling)
        wait_until(lambda: len(told) > 20)
        run = run_krigd("backup", copy, "--db", daemon.database)
        done.append(True)
    teller.result()
    assert (run.returncode, run.stderr) == (0, "") and copy.stat().st_mode & 0o077 == 0
    again = run_krigd("backup", copy, "--db", daemon.database)
    assert again.returncode == 1 and "exists" in again.stderr

    daemon.stop(signal.SIGKILL)
    for suffix in "", "-wal", "-shm":
        Path(f"{daemon.database}{suffix}").unlink()
    shutil.copy(copy, daemon.database)
    daemon.start()
    restored = study.trials()
    assert len(restored) > 20 and restored == told[: len(restored)]
    assert study.counts() == {"completed": len(restored)}
    study.tell("x=1&y=-1")


def test_a_backup_of_no_database_makes_none(tmp_path):
    run = run_krigd("backup", tmp_path / "copy", "--db", tmp_path / "typo")
    assert run.returncode == 1 and "No such file" in run.stderr
    assert not list(tmp_path.iterdir())
