"""Studies to look at."""

import math

from harness import real, spec

MARKUP = "<img src=x><b>bold</b>"


def reaction(daemon, name="reaction", **more):
    """Mixed and conditional variables, a constraint, and trials in every state."""
    variables = [
        real("heat", 20, 120),
        real("dose", 0.01, 10, scale="log"),
        {"name": "stirs", "type": "int", "min": 1, "max": 4},
        {"name": "solvent", "type": "categorical", "values": ["water", "ether"]},
        real("pH", 2, 12, when={"solvent": ["water"]}),
    ]
    settings = {
        "objectives": [{"name": "yield", "goal": "maximize"}],
        "constraints": [{"name": "waste", "max": 0.8}],
        "search": {"initial_size": 20},
        "budget": 40,
    }
    study = daemon.create(name, spec(*variables, **settings | more))
    *run, failing, _pending = study.ask(count=20, worker="robot-1")
    study.tell(trials=[{"id": trial["id"], "results": react(trial["params"])} for trial in run])
    study.tell(id=failing["id"], status="failed")
    return study


def react(params):
    made = 90 - ((params["heat"] - 80) / 8) ** 2 + math.log(params["dose"])
    return {"yield": round(made, 2), "waste": round(params["heat"] / 120, 3)}


def marked_up(daemon):
    """Markup wherever users can put text, and names that every JavaScript object has."""
    level = {"name": f"v{MARKUP}", "type": "categorical", "values": [f"l{MARKUP}", "plain"]}
    goal, long = f"y{MARKUP}", "a long name " * 12 + "indeed"
    variables = [level, real("constructor"), real("__proto__"), real(long)]
    objectives = [{"name": goal, "goal": "minimize"}]
    study = daemon.create("long-" * 20, spec(*variables, objectives=objectives))
    for trial in study.ask(count=6, worker=f"w{MARKUP}")[:5]:
        study.tell(id=trial["id"], results={goal: trial["params"][long]}, note=f"n{MARKUP}")
    return study
