"""What asks hand out, and when they hand out nothing."""

import math

from harness import real, rows_of, spec, wait_until


def test_a_finite_space_runs_out(create):
    study = create(spec(real("a", 0, 4, type="int"), real("b", 0, 3, type="int")))
    seen = set()
    for _ in range(20):
        (trial,) = study.ask()
        a, b = trial["params"].values()
        seen.add((a, b))
        study.tell(id=trial["id"], results={"y": (a - 2) ** 2 + (b - 1) ** 2})
    assert len(seen) == 20
    study.call("POST", "/ask").refused(409, "space_exhausted")


def test_a_first_plate_fills_the_space(create):
    trials = create(spec(real("a"), real("b"), real("c"))).ask(count=96)
    octants = [tuple(value < 0.5 for value in trial["params"].values()) for trial in trials]
    assert len({tuple(trial["params"].values()) for trial in trials}) == 96
    assert len(set(octants)) == 8 and all(octants.count(octant) >= 6 for octant in octants)


def test_tiny_log_scaled_values_cover_their_decades(create):
    trials = create(spec(real("x", 1e-19, 1e-14, scale="log"))).ask(count=20)
    assert {math.floor(math.log10(t["params"]["x"])) for t in trials} >= set(range(-19, -14))


def test_steps_print_as_their_decimals(create):
    sheet = create(spec(real("x", 0.8, 1.0, step=0.05))).call("POST", "/ask?format=csv", "count=9")
    assert sorted(row["x"] for row in rows_of(sheet.text)) == ["0.8", "0.85", "0.9", "0.95", "1"]


def test_a_mixture_sums_to_one_and_spreads(create):
    names = [f"f{i}" for i in range(12)]
    total = {"weights": dict.fromkeys(names, 1), "equals": 1}
    trials = create(spec(*map(real, names), linear_constraints=[total])).ask(count=48)
    assert all(abs(sum(trial["params"].values()) - 1) < 1e-9 for trial in trials)
    for name in names:
        shares = [trial["params"][name] for trial in trials]
        assert min(shares) < 0.04 and max(shares) > 0.16


def test_conditions_exclusions_and_ask_options(create):
    kind = {"name": "kind", "type": "categorical", "values": ["a", "b", "c"]}
    dose = real("dose", when={"kind": ["a"]})
    study = create(spec(dose, kind, real("x"), exclude=[{"kind": "c"}]))
    for trial in study.ask(count=10):
        assert (trial["params"]["kind"], "dose" in trial["params"]) in [("a", True), ("b", False)]
    plate = [trial["params"] for trial in study.ask(count=4, fixed={"kind": "a"}, shared=["x"])]
    assert {(params["kind"], params["x"]) for params in plate} == {("a", plate[0]["x"])}
    offered = {"kind": "b", "x": 0.125}
    assert [trial["params"] for trial in study.ask(count=2, candidates=[offered])] == [offered]
    outside = study.call("POST", "/ask", {"fixed": {"x": 2}})
    assert outside.refused(422, "invalid_value", "bounds") == "/fixed/x"


def test_budget_pending_and_pause(create):
    study = create(spec(budget=3, max_pending=2))
    assert len(study.ask(count=5, key="first")) == 2
    full = study.call("POST", "/ask")
    full.refused(429, "too_many_pending")
    assert int(full.headers["Retry-After"]) > 0
    study.tell(id=1, status="failed")
    study.edit(state="paused")
    study.call("POST", "/ask").refused(429, "paused")
    assert [trial["id"] for trial in study.ask(key="first")] == [1, 2]
    study.call("PATCH", "", "state=running").ok()
    study.ask()
    study.call("POST", "/ask").refused(409, "budget_spent")
    study.tell(params={"x": 0.5}, results={"y": 1})
    assert study.counts() == {"pending": 2, "failed": 1, "completed": 1}


def test_an_expired_lease_frees_its_budget_and_a_late_result_counts(create):
    study = create(spec(budget=1, lease_seconds=600))
    study.ask()
    study.call("POST", "/ask").refused(429, "waiting_for_leases")
    study.call("POST", "/trials/1/heartbeat", {"lease_seconds": 0.01}).ok()
    wait_until(lambda: study.counts() == {"expired": 1})
    study.ask()
    study.tell(id=1, results={"y": 7})
    assert study.status()["best"]["id"] == 1
    study.call("POST", "/ask").refused(409, "budget_spent")


def test_keys_and_heartbeats_revive(create):
    study = create()
    asked = study.ask(count=2, key="job", lease_seconds=0.01)
    wait_until(lambda: study.counts() == {"expired": 2})
    assert study.call("POST", "/trials/1/heartbeat", "lease_seconds=600").ok() == asked[0]
    assert study.ask(key="job", lease_seconds=600) == asked
    study.call("PATCH", "/trials/1", {"status": "cancelled"}).ok()
    study.call("POST", "/trials/1/heartbeat").refused(409, "trial_cancelled")
    assert study.counts() == {"pending": 1, "cancelled": 1}


def test_a_study_of_constraints_alone_is_led_by_their_model(create):
    study = create(spec(objectives=[], constraints=[{"name": "g", "min": 0.3}]))
    for _ in range(12):
        (trial,) = study.ask()
        study.tell(id=trial["id"], results={"g": trial["params"]["x"] ** 2})
    late = study.trials()[6:]
    assert {trial["origin"] for trial in late} == {"global"}
    assert min(trial["results"]["g"] for trial in late) > 0.25
