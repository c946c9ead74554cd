"""Fit rolling friction to a measured angle of repose.

A block of grains drains off a ledge, and leaves a slope. One fill differs from the next by about 2°, which would
mislead a root finder. So a curve is fitted to a ladder of values, and read backwards; fresh fills then test the answer.
Lengths are in diameters, masses in grains, and gravity is 1. For real work, give the ledge the size of your apparatus.
"""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from matplotlib import pyplot

import carom

LADDER = np.array([0.03, 0.12, 0.25, 0.4])
LENGTH, DEPTH, HEIGHT = 20, 3, 16


def ledge(rolling_friction: float, seed: int) -> carom.Scene:
    scene = carom.Scene(dimensions=3)
    scene.run = {"contacts": "soft", "duration": 90, "step": 0.0025, "seed": seed}
    scene.world.min, scene.world.max = [0, 0, -np.inf], [np.inf, DEPTH, np.inf]
    scene.world.gravity = [0, 0, -1]
    scene.world.boundary = ["wall", "periodic", "wall"]  # no side walls prop the slope up
    scene.contact = {"stiffness": 6000, "restitution": 0.5, "friction": 0.5, "rolling_friction": rolling_friction}

    # The floor grips the lowest layer, so that the slope fails among the grains. The other walls are smooth.
    scene.add_material("rough")
    scene.add_pair(["default", "rough"], friction=2, rolling_friction=2)
    scene.add_pair(["default", "wall"], friction=0, rolling_friction=0)
    scene.add_wall(name="floor", material="rough", point=[0, 0, 0], normal=[0, 0, 1])
    scene.add_wall(name="gate", point=[LENGTH, 0, 0], normal=[-1, 0, 0], until=4)

    block = [LENGTH, DEPTH, HEIGHT]
    scene.add_fill(count=round(0.95 * np.prod(block)), diameter=[0.85, 1.15], mass=1, min=[0, 0, 0], max=block)
    scene.add_sink(min=[LENGTH, -np.inf, -np.inf], max=[np.inf, np.inf, np.inf])
    return scene


def drained(rolling_friction: float, seed: int) -> carom.Simulation:
    sim = carom.Simulation(ledge(rolling_friction, seed), threads=1, progress=False)
    sim.run()
    return sim


def surface(sim: carom.Simulation) -> np.poly1d:
    """A line through the slope, less its top and its foot. A strip is twice as high as its centre of mass."""
    x, _, z = sim.positions.T
    edges = np.linspace(0.2 * LENGTH, 0.9 * LENGTH, 8)
    heights = 2 * np.histogram(x, edges, weights=z)[0] / np.histogram(x, edges)[0]
    return np.poly1d(np.polyfit((edges[1:] + edges[:-1]) / 2, heights, 1))


def angle_of(sim: carom.Simulation) -> float:
    return float(np.degrees(np.arctan(-surface(sim)[1])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--angle", type=float, default=33, help="as measured, in degrees")
    parser.add_argument("--fills", type=int, default=4, help="for each value that is tried")
    parser.add_argument("--plot", default="fit_repose.png")
    options = parser.parse_args()

    # Runs release the GIL, so threads keep every core busy.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        tried = np.repeat(LADDER, options.fills)
        angles = [angle_of(sim) for sim in pool.map(drained, tried, range(len(tried)))]

        # The rise levels off, much as a square root does.
        curve = np.poly1d(np.polyfit(np.sqrt(tried), angles, 1))
        low, high = curve(np.sqrt(LADDER[[0, -1]]))
        if not low <= options.angle <= high:
            parser.error(f"these grains stand at {low:.1f}° to {high:.1f}°. For other angles, change their friction.")
        fitted = ((options.angle - curve[0]) / curve[1]) ** 2
        tests = list(pool.map(drained, [fitted] * options.fills, range(len(tried), len(tried) + options.fills)))

    tested = [angle_of(sim) for sim in tests]
    for value in LADDER:
        print(f"rolling friction {value:.2f}: {np.mean(angles, where=tried == value):.1f}°")
    print(f"{options.angle:g}° needs rolling_friction = {fitted:.2f}. Fresh fills stand at {np.mean(tested):.1f}°.")

    _, (left, right) = pyplot.subplots(1, 2, figsize=(10, 4), layout="constrained")
    values = np.linspace(LADDER[0], LADDER[-1])
    left.plot(tried, angles, "o", label="the ladder")
    left.plot(values, curve(np.sqrt(values)), "C0", label="fitted curve")
    left.plot([fitted] * len(tested), tested, "x", label="fresh fills")
    left.axhline(options.angle, color="grey", linestyle=":", label="measured")
    left.set(xlabel="rolling friction", ylabel="angle of repose (degrees)")
    left.legend()
    tests[0].plot(right)
    right.plot([0, LENGTH], surface(tests[0])([0, LENGTH]), "C1")
    right.set_title(f"rolling friction {fitted:.2f}: {tested[0]:.1f}°")
    pyplot.savefig(options.plot)


if __name__ == "__main__":
    main()
