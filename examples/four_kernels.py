"""Four kernels fitted to the same points, and judged on others. The function is made up."""

import numpy as np
from common import Array, Json, Study, along, draw_band, draw_truth, panels, real, records, save

X = np.array([0.0, 0.7, 1.9, 2.6, 3.5, 4.1, 5.4, 6.2, 7.3, 8.0, 9.2, 10.0])
GRID = np.linspace(0, 10, 150)


def wave(x: Array) -> Array:
    return np.asarray(np.sin(x) + 0.6 * np.cos(1.7 * x))


def main() -> Json:
    study = Study("four-kernels", variables=[real("x", 0, 10)], outputs=[{"name": "y"}])
    study.tell(*records(X, wave(X)))

    # Without "models", the four kernels are compared. No model sees the "test" records.
    question = {"points": along("x", GRID), "test": records(GRID, wave(GRID))}
    contenders = study.call("POST", "/model/compare", question)["models"]

    reports = {each["model"]["kernel"]: each["outputs"]["y"] for each in contenders}
    print(f"{'kernel':20} {'log likelihood':>15} {'leave-one-out':>14} {'test error':>11}")
    for kernel, report in reports.items():
        unseen, test = report["leave_one_out"]["rmse"], report["test"]["rmse"]
        print(f"{kernel:20} {report['log_likelihood']:15.2f} {unseen:14.3f} {test:11.3f}")

    plot(contenders)
    return reports


def plot(contenders: list[Json]) -> None:
    figure, grid = panels(2, 2, sharex=True, sharey=True)
    for panel, contender in zip(grid, contenders, strict=True):
        draw_band(panel, GRID, contender["predictions"], "y")
        draw_truth(panel, GRID, wave(GRID))
        panel.plot(X, wave(X), "k.")
        panel.set_title(contender["model"]["kernel"])
    save(figure, "four_kernels.png")


if __name__ == "__main__":
    main()
