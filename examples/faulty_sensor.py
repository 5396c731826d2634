"""A faulty sensor's record, repaired from a healthy one beside it. The readings are made up."""

import numpy as np
from common import Array, Json, Study, along, column, draw_band, draw_truth, panels, real, rms, save

HOURS = np.linspace(0, 24, 49)
SILENT = (HOURS > 9) & (HOURS < 17)
GLITCH = 8  # The index of a reading that is far off.
NOISE = 0.05
GRID = np.linspace(0, 24, 200)


def upstream(hour: Array) -> Array:
    """The water level at the healthy sensor, in metres."""
    surge = np.exp(-(((hour - 13) / 1.8) ** 2))
    return np.asarray(3 + np.sin(hour / 2) + 0.4 * np.cos(1.1 * hour) + 1.5 * surge)


def downstream(hour: Array) -> Array:
    """At the faulty one it is much the same, but for its scale and a slow drift."""
    return np.asarray(0.7 * upstream(hour) - 1 + 0.1 * np.sin(hour / 6))


def main() -> Json:
    rng = np.random.default_rng(1)
    healthy, faulty = rng.normal(upstream(HOURS), NOISE), rng.normal(downstream(HOURS), NOISE)
    faulty[GLITCH] += 1.5

    study = Study(
        "faulty-sensor",
        variables=[real("hour", 0, 24)],
        outputs=[{"name": "healthy"}, {"name": "faulty"}],
        model={"coupled": [["healthy", "faulty"]]},
    )
    for hour, good, bad, silent in zip(HOURS, healthy, faulty, SILENT, strict=True):
        # A null says "not measured".
        results = {"healthy": good, "faulty": None if silent else bad}
        study.tell({"params": {"hour": hour}, "results": results})

    fits = {
        "alone": study.predict(along("hour", GRID), model={"coupled": []}),
        "coupled": study.predict(along("hour", GRID)),
    }
    errors = {name: rms(column(fit, "faulty") - downstream(GRID)) for name, fit in fits.items()}
    report = study.call("GET", "/model")["outputs"]["faulty"]
    print("error: {alone:.3f} m alone, {coupled:.3f} m coupled".format(**errors))
    print(f"correlation: {report['coupled']['healthy']:.3f}, outliers: {report['outliers']}")

    plot(fits, healthy, faulty, report["outliers"])
    return {"errors": errors, "report": report}


def plot(fits: Json, healthy: Array, faulty: Array, outliers: list[int]) -> None:
    figure, pair = panels(1, 2, sharey=True)
    flagged = [trial - 1 for trial in outliers]
    for panel, (name, fit) in zip(pair, fits.items(), strict=True):
        draw_band(panel, GRID, fit, "faulty")
        draw_truth(panel, GRID, downstream(GRID))
        panel.plot(HOURS[~SILENT], faulty[~SILENT], "k.", label="faulty sensor")
        panel.set(title=name, xlabel="hour")
    pair[0].set_ylabel("level (m)")
    pair[1].plot(HOURS, healthy, "C2.", label="healthy sensor")
    pair[1].plot(HOURS[flagged], faulty[flagged], "C3o", fillstyle="none", ms=10, label="outlier")
    pair[1].legend(loc="upper left", bbox_to_anchor=(1, 1))
    save(figure, "faulty_sensor.png")


if __name__ == "__main__":
    main()
