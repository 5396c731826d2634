import itertools

import pytest
from harness import Daemon, spec

names = (f"study-{number}" for number in itertools.count())


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=12, help="how often test_kills kills the daemon")
    parser.addoption("--soak", type=float, default=3, help="for how many seconds test_soak runs")
    parser.addoption("--specs", type=int, default=20, help="how many test_random_specs draws")


@pytest.fixture(scope="session")
def daemon(tmp_path_factory):
    """One daemon for all the tests that neither stop nor configure it."""
    running = Daemon(tmp_path_factory.mktemp("shared") / "krigd.db")
    yield running
    running.stop()


@pytest.fixture
def create(daemon):
    """Makes a new study on the shared daemon."""
    return lambda study_spec=None: daemon.create(next(names), study_spec or spec())


@pytest.fixture
def start(tmp_path):
    """Starts a daemon of the test's own, on a new database."""
    started = []

    def start_daemon(*flags, env=None):
        started.append(Daemon(tmp_path / f"{len(started)}.db", *flags, env=env))
        return started[-1]

    yield start_daemon
    for running in started:
        running.stop()
