"""Runs each example, and checks the conclusion that its page draws."""

import itertools
from pathlib import Path

import faulty_sensor
import forrester
import four_kernels
import mixed_design
import numpy as np
import pytest
import six_points
import temperature_map
import three_experts
import wing_to_slsqp as wing
from common import Study, real, rms
from scipy.optimize import brentq
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal


def run(example):
    findings = example.main()
    assert Path(f"{example.__name__}.png").read_bytes().startswith(b"\x89PNG")
    return findings


def test_six_points_give_the_textbook_posterior():
    found = run(six_points)
    x = np.array([*six_points.X, six_points.OUTSIDE])
    prior = 1.732 * np.exp(-(np.subtract.outer(x, x) ** 2) / (2 * 0.7071**2))
    gram, cross = prior[:6, :6] + 0.04 * np.eye(6), prior[6, :6]
    weights = np.linalg.solve(gram, cross)
    assert found["belief"]["mean"] == pytest.approx(weights @ six_points.Y, abs=1e-8)
    assert found["belief"]["std"] ** 2 == pytest.approx(1.732 - weights @ cross, abs=1e-8)
    assert found["report"]["gram"]["with_noise"] == pytest.approx(gram, abs=1e-8)
    likelihood = multivariate_normal(cov=gram).logpdf(six_points.Y)
    assert found["report"]["log_likelihood"] == pytest.approx(likelihood, abs=1e-8)


def test_smoother_kernels_suit_a_smooth_function():
    reports = run(four_kernels)
    by_error = sorted(reports, key=lambda kernel: reports[kernel]["test"]["rmse"])
    assert by_error == ["squared_exponential", "matern52", "matern32", "exponential"]
    assert max(reports, key=lambda kernel: reports[kernel]["log_likelihood"]) == by_error[0]


def test_the_map_beats_the_nearest_station_and_knows_its_gap():
    found = run(temperature_map)
    places = np.column_stack([temperature_map.EAST.flat, temperature_map.NORTH.flat])
    truth = temperature_map.weather(*places.T)
    errors = found["mean"].ravel() - truth
    nearest = found["readings"][cdist(places, temperature_map.STATIONS).argmin(axis=1)]
    assert rms(errors) < 0.6 * rms(nearest - truth)
    assert np.mean(np.abs(errors) < 1.96 * found["std"].ravel()) > 0.85
    assert min(found["site"].values()) > 70, "the north-east has no station"


def test_each_expert_takes_one_piece():
    found = run(three_experts)
    pieces = np.split(three_experts.X, np.searchsorted(three_experts.X, [0.35, 0.7]))
    assert sorted(map(sorted, found["shares"])) == list(map(list, pieces))
    assert np.median(found["mixture"]) < np.median(found["single"]) / 10
    # No model can tell where between two points a jump lies, and that error rules the mean.
    assert found["mixture"].mean() < 0.7 * found["single"].mean()


def test_the_mixed_design_matches_an_exhaustive_search():
    def least_cost(*choices):
        def excess(diameter):
            return mixed_design.shelf(diameter, *choices)["sag"] - mixed_design.MOST_SAG

        if excess(60) > 0:
            return np.inf
        return mixed_design.shelf(brentq(excess, 20, 60), *choices)["cost"]

    best = run(mixed_design)["best"]["results"]
    choices = itertools.product(range(2, 9), [1, 1.5, 2.5, 4], mixed_design.MATERIALS)
    assert best["sag"] <= mixed_design.MOST_SAG
    assert best["cost"] == pytest.approx(min(itertools.starmap(least_cost, choices)), rel=0.01)


def test_the_healthy_sensor_repairs_the_faulty_one():
    found = run(faulty_sensor)
    assert found["errors"]["coupled"] < found["errors"]["alone"] / 2
    assert found["report"]["coupled"]["healthy"] > 0.9
    assert found["report"]["outliers"] == [faulty_sensor.GLITCH + 1]


def test_forrester_ends_at_its_global_minimum():
    assert run(forrester)["results"]["y"] == pytest.approx(-6.02074, abs=1e-2)


def test_slsqp_finishes_the_wing():
    found = run(wing)
    assert len(found["starts"]) == 3
    assert wing.lift(found["starts"][0]) == pytest.approx(wing.LIFT, abs=0.005)
    assert wing.drag(found["starts"][0]) < 1.1 * wing.LEAST_DRAG
    for end in found["ends"]:
        assert wing.lift(end) == pytest.approx(wing.LIFT, abs=1e-6)
        assert wing.drag(end) == pytest.approx(wing.LEAST_DRAG, abs=1e-3)


def test_a_refusal_shows_its_reason():
    with pytest.raises(RuntimeError, match="/variables/0"):
        Study("reversed", variables=[real("x", 1, 0)], outputs=[{"name": "y"}])
