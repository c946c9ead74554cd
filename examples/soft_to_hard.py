"""Soft contacts converge on hard ones as the stiffness rises.

A linear contact of stiffness k lasts π·√(m/k), where a hard one takes no time. So each collision leaves the blocks a
little late, and their distance from the hard run should fall as 1/√k.
"""

import argparse

import numpy as np
from matplotlib import pyplot

import carom

STIFFNESSES = 3 * np.logspace(4, 8, 5)
PATHS = ["block1.position", "block2.position"]


def places(settings: dict[str, object]) -> carom.Columns:
    return carom.Simulation(carom.load("colliding-blocks", settings)).record(PATHS, every=0.01, duration=3)


def distance(soft: carom.Columns, hard: carom.Columns) -> float:
    """The root mean square, over both blocks and the whole run."""
    return float(np.sqrt(np.mean([(soft[path] - hard[path]) ** 2 for path in PATHS])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", default="soft_to_hard.png")
    options = parser.parse_args()

    hard = places({"run.contacts": "hard"})
    softs = [places({"run.contacts": "soft", "contact.stiffness": stiffness}) for stiffness in STIFFNESSES]
    distances = [distance(soft, hard) for soft in softs]
    power = np.polyfit(np.log(STIFFNESSES), np.log(distances), 1)[0]

    print("stiffness  distance from the hard run")
    for stiffness, apart in zip(STIFFNESSES, distances):
        print(f"{stiffness:9.0e}  {apart:.2e}")
    print(f"The distance goes as the stiffness to the power {power:.3f}. Theory says -0.5.")

    _, (left, right) = pyplot.subplots(1, 2, figsize=(10, 4), layout="constrained")
    for stiffness, soft in zip(STIFFNESSES[:3], softs):
        left.plot(soft["time"], soft["block2.position"] - hard["block2.position"], label=f"k = {stiffness:.0e}")
    left.set(xlabel="time", ylabel="block2.position, soft less hard")
    left.legend()
    right.loglog(STIFFNESSES, distances, "o", label="Carom")
    right.loglog(STIFFNESSES, distances[-1] * np.sqrt(STIFFNESSES[-1] / STIFFNESSES), "k:", label="1/√k")
    right.set(xlabel="stiffness k", ylabel="distance from the hard run")
    right.legend()
    pyplot.savefig(options.plot)


if __name__ == "__main__":
    main()
