"""The cheapest stiff shelf, over four types of variable. Materials and prices are made up."""

from math import pi

from common import Json, Study, panels, real, save

# Young's modulus in N/mm², and the price of a litre.
MATERIALS = {"steel": (210e3, 30), "aluminium": (70e3, 9), "carbon": (130e3, 60)}
LENGTH, LOAD = 1000, 1500  # mm, N
MOST_SAG = 5  # mm
EVALUATIONS = 30

VARIABLES = [
    real("diameter", 20, 60),
    {"name": "tubes", "type": "int", "min": 2, "max": 8},
    {"name": "wall", "type": "ordinal", "values": [1, 1.5, 2.5, 4]},
    {"name": "material", "type": "categorical", "values": list(MATERIALS)},
]


def shelf(diameter: float, tubes: int, wall: float, material: str) -> Json:
    """Round tubes side by side, fixed at one end and loaded at the other."""
    modulus, price = MATERIALS[material]
    bore = diameter - 2 * wall
    litres = pi / 4 * (diameter**2 - bore**2) * LENGTH / 1e6
    inertia = pi / 64 * (diameter**4 - bore**4)
    return {
        "cost": tubes * (price * litres + 2 + diameter / 20),
        "sag": LOAD * LENGTH**3 / (3 * modulus * inertia * tubes),
    }


def main() -> Json:
    study = Study(
        "mixed-design",
        variables=VARIABLES,
        objectives=[{"name": "cost", "goal": "minimize"}],
        constraints=[{"name": "sag", "max": MOST_SAG}],
    )
    for _ in range(EVALUATIONS):
        trial = study.ask()
        study.tell({"id": trial["id"], "results": shelf(**trial["params"])})

    found: Json = study.call("GET", "/best")
    print(f"best, at trial {found['best']['id']}:", found["best"]["params"])
    print("cost {cost:.2f}, sag {sag:.3f} mm".format(**found["best"]["results"]))

    plot(study.call("GET", "/trials")["trials"], found["progress"])
    return found


def plot(trials: list[Json], progress: list[Json]) -> None:
    figure, (panel,) = panels()
    colours = {material: f"C{number}" for number, material in enumerate(MATERIALS)}
    for trial in trials:
        marker = "o" if trial["feasible"] else "x"
        panel.plot(
            trial["id"], trial["results"]["cost"], colours[trial["params"]["material"]] + marker
        )
    for material, colour in colours.items():
        panel.plot([], [], colour + "o", label=material)
    panel.plot([], [], "kx", label="sags too far")
    steps = [*progress, progress[-1] | {"evaluations": len(trials)}]
    counts, costs = ([step[key] for step in steps] for key in ("evaluations", "value"))
    panel.step(counts, costs, "k", where="post", linewidth=1, label="best so far")
    panel.set(xlabel="evaluation", ylabel="cost")
    panel.legend(loc="upper left", bbox_to_anchor=(1, 1))
    save(figure, "mixed_design.png")


if __name__ == "__main__":
    main()
