"""`minimize` on a real local Dask cluster."""

import os
import signal
import time

import krigd
import pytest
from distributed import Client, LocalCluster
from harness import real, spec


def test_a_study_survives_the_death_of_a_worker(daemon, create, tmp_path):
    held = create(spec(real("a"), real("b"), budget=30))
    finished, died = tmp_path / "finished", tmp_path / "died"
    finished.touch()

    def simulate(params):
        if len(finished.read_text().split()) >= 10 and not died.exists():
            died.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(0.05)
        y = (params["a"] - 0.3) ** 2 + 2 * (params["b"] - 0.6) ** 2
        with finished.open("a") as log:
            print(y, file=log)
        return y

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=3, threads_per_worker=1, **loopback) as c, Client(c) as dask:
        study = krigd.Client(daemon.url).study(held.name)
        krigd.minimize(simulate, study, executor=dask.get_executor(pure=False), jobs=3)

    assert died.exists()
    assert held.counts() == {"completed": 30}
    assert {t.results["y"] for t in study.trials()} == set(map(float, finished.read_text().split()))
    assert study.best().params == pytest.approx({"a": 0.3, "b": 0.6}, abs=0.01)
