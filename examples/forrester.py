"""Forrester's test function, minimized step by step from a design of four points."""

from typing import Any

import numpy as np
from common import Json, Study, along, draw_band, draw_truth, panels, real, save

DESIGN_SIZE, STEPS = 4, 10
GRID = np.linspace(0, 1, 200)


def forrester(x: Any) -> Any:
    return (6 * x - 2) ** 2 * np.sin(12 * x - 4)


def evaluate_next(study: Study) -> float:
    trial = study.ask()
    x: float = trial["params"]["x"]
    study.tell({"id": trial["id"], "results": {"y": forrester(x)}})
    print(f"{trial['id']:2} {trial['origin']:8} x = {x:.4f}  y = {forrester(x):8.4f}")
    return x


def main() -> Json:
    study = Study(
        "forrester",
        variables=[real("x", 0, 1)],
        objectives=[{"name": "y", "goal": "minimize"}],
        search={"initial_size": DESIGN_SIZE},
    )
    tried = [evaluate_next(study) for _ in range(DESIGN_SIZE)]
    beliefs = []
    for _ in range(STEPS):
        beliefs.append(study.predict(along("x", GRID), acquisition="ei"))
        tried.append(evaluate_next(study))

    best: Json = study.call("GET", "")["best"]
    print(f"best: y({best['params']['x']:.4f}) = {best['results']['y']:.4f}")

    plot(beliefs[:6], tried)
    return best


def plot(beliefs: list[list[Json]], tried: list[float]) -> None:
    figure, grid = panels(2, 3, sharex=True, sharey=True)
    floor = -14
    for count, (panel, belief) in enumerate(zip(grid, beliefs, strict=True), DESIGN_SIZE):
        known = np.array(tried[:count])
        worth = np.array([prediction["acquisition"] for prediction in belief])
        draw_band(panel, GRID, belief, "y")
        draw_truth(panel, GRID, forrester(GRID))
        panel.plot(known, forrester(known), "k.")
        panel.fill_between(GRID, floor, floor + 5 * worth / worth.max(), color="C1", linewidth=0)
        panel.axvline(tried[count], color="C3", linewidth=0.8)
        panel.set(title=f"{count} results", ylim=(floor, 18))
    save(figure, "forrester.png")


if __name__ == "__main__":
    main()
