"""Objectives as they are written for Optuna, with nothing changed but the sampler."""

import math
import pickle

import krigd
import optuna
import pytest
from krigd.optuna import KrigdSampler

optuna.logging.set_verbosity(optuna.logging.ERROR)


@pytest.fixture
def sampler(daemon):
    return KrigdSampler(krigd.Client(daemon.url), seed=1)


def variables_of(sampler):
    return {v["name"]: v for v in sampler.mirror.status()["spec"]["variables"]}


def choose_a_model(trial):
    rate = trial.suggest_float("rate", 1e-5, 1, log=True)
    loss = (math.log10(rate) + 3) ** 2 / 4
    if trial.suggest_categorical("model", ["forest", "network"]) == "forest":
        return loss + 0.5 + (trial.suggest_int("depth", 2, 32, log=True) - 8) ** 2 / 500
    layers = trial.suggest_int("layers", 1, 3)
    for layer in range(layers):
        loss += (trial.suggest_float(f"dropout_{layer}", 0, 1) - 0.2) ** 2
    return loss + 0.3 * abs(layers - 2)


def test_conditional_and_categorical_parameters(sampler, caplog):
    study = optuna.create_study(sampler=sampler)
    study.optimize(choose_a_model, n_trials=60)

    assert study.best_value < 0.01  # about 1 in 3,600 random trials gets there
    variables = variables_of(sampler)
    assert variables["depth"]["when"] == {"model": ["forest"]}
    assert variables["layers"]["when"] == {"model": ["network"]}
    assert variables["dropout_1"]["when"] == {"layers": [2, 3]}
    mirrored = sampler.mirror.trials()
    assert [t.results["value"] for t in mirrored] == [t.value for t in study.trials]
    assert mirrored[-1].params == study.trials[-1].params
    assert mirrored[-1].origin != "user"
    assert not caplog.records


def test_awkward_names_choices_and_ranges(sampler):
    def objective(trial):
        choice = trial.suggest_categorical("id", [None, "None", 1.5, "", "A", "a", math.nan])
        trial.suggest_categorical("only", ["one"])
        low = trial.suggest_float("value", 0, 1, step=0.1)
        high = trial.suggest_float("VALUE", low, 2)
        if high > 1.5:
            trial.suggest_int("rare", 0, 100, step=5)
        return (choice is None) - (high - 1) ** 2

    study = optuna.create_study(study_name="a study/é", direction="maximize", sampler=sampler)
    study.enqueue_trial({"id": "a", "value": 0.5})
    study.optimize(objective, n_trials=30)
    assert study.best_params["id"] is None
    assert study.best_value > 0.99
    assert all(trial.params["VALUE"] >= trial.params["value"] for trial in study.trials)


def test_pruned_failed_and_infinite_trials(sampler):
    def objective(trial):
        x = trial.suggest_float("x", 0, 1)
        if trial.number == 2:
            raise optuna.TrialPruned
        if trial.number == 3:
            raise ArithmeticError
        y = trial.suggest_float("y", 0, 1)
        return math.inf if trial.number == 4 else x + y

    optuna.create_study(sampler=sampler).optimize(objective, n_trials=10, catch=ArithmeticError)
    counts = sampler.mirror.status()["counts"]
    assert (counts["completed"], counts["failed"], counts["pending"]) == (7, 3, 0)


def test_a_stored_study_moves_over_and_is_shared(sampler, tmp_path):
    def objective(trial):
        return (trial.suggest_float("x", -5, 5) - 2) ** 2

    stored = {"study_name": "old", "storage": f"sqlite:///{tmp_path}/optuna.db"}
    optuna.create_study(**stored).optimize(objective, n_trials=5)
    for each in (pickle.loads(pickle.dumps(sampler)), sampler):
        study = optuna.load_study(**stored, sampler=each)
        study.optimize(objective, n_trials=6, n_jobs=2)
    assert sorted(t.results["value"] for t in sampler.mirror.trials()) == sorted(
        t.value for t in study.trials
    )
    assert study.best_params["x"] == pytest.approx(2, abs=0.01)


def test_a_namesake_starts_afresh(sampler):
    for sign in (1, -1):
        study = optuna.create_study(study_name="same", sampler=sampler)
        study.optimize(lambda trial, s=sign: s * trial.suggest_float("x", 1, 2), n_trials=3)
    assert [t.results["value"] for t in sampler.mirror.trials()] == [t.value for t in study.trials]


def test_several_objectives_and_a_constraint(sampler):
    def objective(trial):
        x, y = trial.suggest_float("x", 0, 1), trial.suggest_float("y", 0, 1)
        trial.set_constraint("floor", 0.5 - y)
        return x + y, x - y

    study = optuna.create_study(directions=["minimize", "maximize"], sampler=sampler)
    study.optimize(objective, n_trials=25)
    assert sum(0.5 <= trial.params["y"] < 0.52 for trial in study.best_trials) >= 5


def test_more_trials_than_points(sampler):
    study = optuna.create_study(sampler=sampler)
    study.optimize(lambda trial: trial.suggest_int("n", 1, 4), n_trials=8)
    assert {trial.value for trial in study.trials[:4]} == {1, 2, 3, 4}
