"""A temperature map from ten stations, and the place for an eleventh. The weather is made up."""

import numpy as np
from common import Array, Json, Study, column, panels, real, rms, save

# Kilometres east and north.
STATIONS = np.array(
    [
        [8, 12],
        [35, 6],
        [72, 10],
        [94, 24],
        [52, 34],
        [20, 44],
        [6, 82],
        [38, 68],
        [66, 56],
        [44, 94],
    ],
    dtype=float,
)
THERMOMETER_ERROR = 0.2
EAST, NORTH = np.meshgrid(np.linspace(0, 100, 41), np.linspace(0, 100, 41))


def weather(east: Array, north: Array) -> Array:
    """Degrees Celsius: cooler to the north, with a warm plain in the middle."""
    plain = np.exp(-((east - 55) ** 2 + (north - 40) ** 2) / (2 * 30**2))
    return np.asarray(16 - 0.05 * north + 5 * plain)


def main() -> Json:
    # Distance means the same in both directions, so one length scale serves.
    study = Study(
        "temperature-map",
        variables=[real("east", 0, 100), real("north", 0, 100)],
        outputs=[{"name": "celsius"}],
        model={"ard": False},
    )
    readings = np.random.default_rng(1).normal(weather(*STATIONS.T), THERMOMETER_ERROR)
    for (east, north), reading in zip(STATIONS, readings, strict=True):
        study.tell(
            {
                "params": {"east": east, "north": north},
                "results": {"celsius": reading},
                "errors": {"celsius": THERMOMETER_ERROR},
            }
        )

    places = [{"east": e, "north": n} for e, n in zip(EAST.flat, NORTH.flat, strict=True)]
    predictions = study.predict(places)
    mean, std = (column(predictions, "celsius", k).reshape(EAST.shape) for k in ("mean", "std"))
    print(f"error of the map: {rms(mean - weather(EAST, NORTH)):.2f} C")

    # A study without an objective asks where its model is least sure.
    site = study.ask()["params"]
    print(f"next station: {site['east']:.0f} km east, {site['north']:.0f} km north")

    plot(mean, std, site)
    return {"readings": readings, "mean": mean, "std": std, "site": site}


def plot(mean: Array, std: Array, site: Json) -> None:
    figure, (left, right) = panels(1, 2, sharey=True)
    for panel, values, title, colours in (
        (left, mean, "mean (°C)", "coolwarm"),
        (right, std, "deviation (°C)", "Purples"),
    ):
        figure.colorbar(panel.contourf(EAST, NORTH, values, 10, cmap=colours))
        panel.plot(*STATIONS.T, "k^")
        panel.set(title=title, xlabel="km east", aspect="equal")
    left.set_ylabel("km north")
    right.plot(site["east"], site["north"], "C1*", markersize=16, clip_on=False, zorder=3)
    save(figure, "temperature_map.png")


if __name__ == "__main__":
    main()
