"""Whatever the spec and however nasty the results, an ask is a point that the spec admits."""

import math
import random

import pytest
from harness import real

SCALES = [1, 1, 1e-12, 1e12, 1e-150, 1e150]
SEARCH = {
    "acquisition": ["ei", "pi", "lcb", "wb2", "wb2s", "mean", "variance"],
    "constraint_rule": ["mean", "probability", "optimistic"],
    "phase": ["global", "local"],
    "initial_design": ["lhs", "sobol"],
}
MODEL = {
    "kernel": ["squared_exponential", "exponential", "matern32", "matern52"],
    "mean": ["zero", "constant", "linear"],
    "ard": [True, False],
    "priors": [True, False],
    "noise_variance": [0, 1e-3],
    "categorical": ["one_hot", "correlation"],
    "experts": [1, 2],
}


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(metafunc.config.getoption("specs")))


def random_variable(rng, name):
    scale, low = rng.choice(SCALES), rng.choice([0, -1, 1e6])
    return rng.choice(
        [
            real(name, low * scale, (low + 1) * scale),
            real(name, scale * 1e-9, scale, scale="log"),
            real(name, low, low + 1, step=0.3),
            {
                "name": name,
                "type": "int",
                "min": int(low),
                "max": int(low) + rng.choice([1, 10**9]),
            },
            {"name": name, "type": "ordinal", "values": [scale, 2 * scale, 1000 * scale]},
            {"name": name, "type": "categorical", "values": list("abcde"[: rng.randint(1, 5)])},
        ]
    )


def random_spec(rng):
    variables = [random_variable(rng, f"v{v}") for v in range(rng.randint(1, 4))]
    goals = [rng.choice(["minimize", "maximize"]) for _ in range(rng.choice([0, 1, 1, 1, 2]))]
    limits = [{"max": 0}, {"min": -1e-9, "max": 1e9}, {"equals": 1, "tolerance": 1e-3}]
    spec = {
        "variables": variables,
        "objectives": [{"name": f"y{o}", "goal": goal} for o, goal in enumerate(goals)],
        "constraints": [{"name": f"g{c}"} | rng.choice(limits) for c in range(rng.randint(0, 2))],
        "outputs": [{"name": "z"}] if not goals else [],
        "seed": rng.getrandbits(32),
    }
    for key, choices in ("search", SEARCH if len(goals) == 1 else {}), ("model", MODEL):
        spec[key] = {name: rng.choice(of) for name, of in choices.items() if rng.random() < 0.2}
    spec["search"]["initial_size"] = rng.randint(1, 5)
    if rng.random() < 0.3:
        variables += [real("a"), real("b")]
        bound = rng.choice(["equals", "min", "max"])
        spec["linear_constraints"] = [{"weights": {"a": 1, "b": 2}, bound: 1}]
    if rng.random() < 0.3:
        variables += [{"name": "k", "type": "categorical", "values": ["on", "off", "never"]}]
        variables += [real("w", when={"k": ["on"]})]
        spec["exclude"] = [{"k": "never"}]
    if len(goals) == 1 and rng.random() < 0.2:
        levels = {"values": ["lo", "hi"], "target": "hi", "costs": [1, 10]}
        variables += [{"name": "mesh", "type": "ordinal"} | levels]
    return spec


def random_instrument(rng):
    scale = rng.choice([*SCALES, 1e300, 1e-310])
    return rng.choice(
        [
            lambda: scale,
            lambda: 0,
            lambda: scale * rng.gauss(0, 1),
            lambda: scale * (1 + 1e-15 * rng.randint(0, 2)),
            lambda: 1e308 * rng.choice([-1, 1]) if rng.random() < 0.2 else rng.random(),
            lambda: 10 ** rng.uniform(-200, 200),
            lambda: rng.choice([None, "nan", scale, -scale]),
            lambda: scale * max(0, rng.gauss(0, 1)),
            lambda: scale * rng.choice([-1, 1]),
            lambda: scale if rng.random() < 0.3 else rng.random(),
        ]
    )


def check_admitted(spec, params):
    active = [v for v in spec["variables"] if "when" not in v or params["k"] == "on"]
    assert list(params) == [variable["name"] for variable in active]
    assert params.get("k") != "never"
    for variable in active:
        value = params[variable["name"]]
        if "values" in variable:
            assert value in variable["values"]
            continue
        assert math.isfinite(value) and variable["min"] <= value <= variable["max"]
        if step := variable.get("step", variable["type"] == "int"):
            steps = (value - variable["min"]) / step
            assert steps == pytest.approx(round(steps), abs=1e-6)
    for limit in spec.get("linear_constraints", []):
        excess = params["a"] + 2 * params["b"] - 1
        assert ("min" in limit or excess < 1e-9) and ("max" in limit or excess > -1e-9)


def test_asks_are_finite_and_admitted(create, seed):
    rng = random.Random(seed)
    spec = random_spec(rng)
    study = create(spec)
    outputs = spec["objectives"] + spec["constraints"] + spec["outputs"]
    instruments = {output["name"]: random_instrument(rng) for output in outputs}

    def measure():
        return {name: instrument() for name, instrument in instruments.items()}

    for _ in range(8):
        reply = study.call("POST", "/ask", {"count": rng.choice([1, 1, 3])})
        if reply.status == 409 and all(
            "min" not in v or v["type"] == "int" or "step" in v for v in spec["variables"]
        ):
            reply.refused(409, "space_exhausted")
            break
        for trial in reply.ok()["trials"]:
            check_admitted(spec, trial["params"])
            if rng.random() < 0.9:
                study.tell(id=trial["id"], results=measure())
        # Only now, since a batch may hold a point twice, and this would complete the other trial.
        for trial in reply.ok()["trials"]:
            if rng.random() < 0.2:
                study.tell(params=trial["params"], results=measure())
    for route in "/best", "/model":
        assert study.call("GET", route).status in (200, 409, 422)
