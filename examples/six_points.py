"""Six noisy points, and the prediction just outside them. The points are made up."""

import numpy as np
from common import Json, Study, along, draw_band, panels, real, records, save

X = [-1.5, -1.0, -0.75, -0.4, -0.25, 0.0]
Y = [-1.6, -1.1, -0.4, 0.15, 0.5, 0.85]
OUTSIDE = 0.2

# With every hyperparameter fixed, krigd computes the textbook posterior and fits nothing.
MODEL = {
    "kernel": "squared_exponential",
    "mean": "zero",
    "length_scale": 0.7071,
    "signal_variance": 1.732,
    "noise_variance": 0.04,
}


def main() -> Json:
    study = Study(
        "six-points", variables=[real("x", -1.5, 0)], outputs=[{"name": "y"}], model=MODEL
    )
    study.tell(*records(X, Y))

    belief = study.predict([{"x": OUTSIDE}])[0]["results"]["y"]
    report = study.call("GET", "/model?gram=true")["outputs"]["y"]
    print("Gram matrix:", np.round(report["gram"]["with_noise"], 2), sep="\n")
    print(f"log likelihood: {report['log_likelihood']:.3f}")
    print(f"y({OUTSIDE}) = {belief['mean']:.3f}, deviation {belief['std']:.3f}")

    plot(study, belief)
    return {"belief": belief, "report": report}


def plot(study: Study, belief: Json) -> None:
    grid = np.linspace(-1.8, 0.6, 120)
    figure, (panel,) = panels()
    draw_band(panel, grid, study.predict(along("x", grid)), "y")
    panel.plot(X, Y, "ko", label="results")
    panel.plot([OUTSIDE] * 2, [belief["lower"], belief["upper"]], "C3_-")
    panel.plot(OUTSIDE, belief["mean"], "C3o", label=f"prediction at {OUTSIDE}")
    panel.set(xlabel="x", ylabel="y")
    panel.legend()
    save(figure, "six_points.png")


if __name__ == "__main__":
    main()
