"""A class exercise: weigh a sealed cart without scales, by running a known cart into it.

Each student gets a cart of their own (--seed). A motion sensor reads both carts' places 50 times a second, to about a
millimetre. The bumpers lose some energy, but momentum is kept, so m₁·Δv₁ + m₂·Δv₂ = 0 gives the mass.
"""

import argparse

import numpy as np
from matplotlib import pyplot
from numpy.typing import NDArray

import carom

KNOWN_MASS = 0.5  # kg
SENSOR_NOISE = 0.001  # m


def experiment(hidden_mass: float, random: np.random.Generator) -> tuple[carom.Columns, float]:
    """What the sensor reads, and when the class hears the click."""
    scene = carom.Scene(dimensions=1, contact={"restitution": 0.8})
    scene.add_body(name="known", mass=KNOWN_MASS, width=0.15, position=0.2, velocity=0.6)
    scene.add_body(name="sealed", mass=hidden_mass, width=0.15, position=0.95)

    sim = carom.Simulation(scene)
    readings = sim.record(["known.position", "sealed.position"], every=0.02, duration=2)
    for cart in ("known", "sealed"):
        readings[f"{cart}.position"] += random.normal(0, SENSOR_NOISE, len(readings["time"]))
    return readings, sim.events["time"][0]


def change_of_velocity(time: NDArray[np.float64], place: NDArray[np.float64], click: float) -> tuple[float, float]:
    """The slope after the click less the slope before it, and its standard error."""
    (before, early), (after, late) = (
        np.polyfit(time[part], place[part], 1, cov=True) for part in (time < click, time > click)
    )
    return after[0] - before[0], np.sqrt(early[0, 0] + late[0, 0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="which cart")
    parser.add_argument("--plot", default="unknown_mass.png")
    options = parser.parse_args()

    random = np.random.default_rng(options.seed)
    hidden_mass = random.uniform(0.2, 2)
    readings, click = experiment(hidden_mass, random)

    known, known_error = change_of_velocity(readings["time"], readings["known.position"], click)
    sealed, sealed_error = change_of_velocity(readings["time"], readings["sealed.position"], click)
    mass = -KNOWN_MASS * known / sealed
    error = mass * np.hypot(known_error / known, sealed_error / sealed)
    print(f"The known cart's velocity changed by {known:+.3f} m/s, and the sealed cart's by {sealed:+.3f} m/s.")
    print(f"So it weighs {mass:.3f} ± {error:.3f} kg. On the scales it weighs {hidden_mass:.3f} kg.")

    ax = readings.plot()
    ax.axvline(click, color="grey", linestyle=":")
    ax.set(xlabel="time (s)", ylabel="place (m)", title=f"The sealed cart weighs {mass:.3f} ± {error:.3f} kg")
    pyplot.savefig(options.plot)


if __name__ == "__main__":
    main()
