"""A function in three pieces, fitted by one model and by three experts. It is made up."""

import numpy as np
from common import (
    Array,
    Json,
    Study,
    along,
    column,
    draw_band,
    draw_truth,
    panels,
    real,
    records,
    save,
)

X = np.linspace(0, 1, 45)
GRID = np.linspace(0, 1, 400)


def pieces(x: Array) -> Array:
    return np.select([x < 0.35, x < 0.7], [4 * x**2, 3 + 0.4 * np.sin(25 * x)], 1 - 3 * x)


def main() -> Json:
    study = Study("three-experts", variables=[real("x", 0, 1)], outputs=[{"name": "y"}])
    study.tell(*records(X, pieces(X)))

    question = {"models": [{"experts": 1}, {"experts": 3}], "points": along("x", GRID)}
    single, mixture = study.call("POST", "/model/compare", question)["models"]

    errors = [np.abs(column(m["predictions"], "y") - pieces(GRID)) for m in (single, mixture)]
    for name, error in zip(("one model", "three experts"), errors, strict=True):
        print(f"{name}: median error {np.median(error):.1e}, mean {error.mean():.1e}")
    # Trials are numbered from 1, in the order told.
    shares = [X[np.array(e["trials"]) - 1] for e in mixture["outputs"]["y"]["experts"]]
    for share in sorted(shares, key=min):
        print(f"an expert has the {len(share)} points from {min(share):.2f} to {max(share):.2f}")

    plot(single, mixture, shares)
    return {"single": errors[0], "mixture": errors[1], "shares": shares}


def plot(single: Json, mixture: Json, shares: list[Array]) -> None:
    figure, (left, right) = panels(1, 2, sharey=True)
    for panel, model, title in ((left, single, "one model"), (right, mixture, "three experts")):
        draw_band(panel, GRID, model["predictions"], "y")
        draw_truth(panel, GRID, pieces(GRID))
        panel.set(title=title, xlabel="x")
    left.plot(X, pieces(X), "k.")
    for number, share in enumerate(shares, 1):
        right.plot(share, pieces(share), f"C{number}.")
    save(figure, "three_experts.png")


if __name__ == "__main__":
    main()
