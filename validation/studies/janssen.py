"""The pressure on a silo's floor stops growing with the filling, by Janssen's law."""

import math

import numpy as np

from validation import plots
from validation.program import Program, Run, Settings
from validation.report import Report, at_most, between, close
from validation.statistics import Array, Estimate, largest, mean

FILLINGS = np.array([200.0, 400.0, 700.0, 1100.0, 1700.0, 2600.0])
SIDE = 7
WALL_FRICTION = 0.2
FILL_FRACTION = 0.5

STEADY = 30
BLOCK = 5

# Each side, and the axis that it faces along.
SIDES = {"west": "x", "east": "x", "south": "y", "north": "y"}


def fill(program: Program, mass: float, wall_friction: float) -> Run:
    height = mass * math.pi / 6 / (FILL_FRACTION * SIDE**2) + 1
    settings: Settings = {"fill1.total_mass": mass, "fill1.max": [SIDE, SIDE, height], "pair1.friction": wall_friction}
    return program.run("janssen.toml", settings, every=BLOCK, watch=[f"walls.{w}.force" for w in ["floor", *SIDES]])


def load(run: Run, wall: str, axis: str) -> Array:
    """Its size in each block of the steady state."""
    forces = np.abs(run.column("series", f"walls.{wall}.force.{axis}"))
    return np.asarray(forces[run.column("series", "time") > STEADY])


def mobilised_friction(run: Run) -> Estimate:
    lift = sum(load(run, side, "z") for side in SIDES)
    return mean(lift / sum(load(run, side, axis) for side, axis in SIDES.items()))


def janssen(filling: Array, saturation: float) -> Array:
    return np.asarray(saturation * (1 - np.exp(-filling / saturation)))


def fit_saturation(weights: Array) -> Estimate:
    """By least squares of the relative deviations, with the error from their scatter."""
    trials = np.geomspace(50, 5000, 4000)
    best = float(min(trials, key=lambda trial: float(np.sum((weights / janssen(FILLINGS, trial) - 1) ** 2))))
    deviations = weights / janssen(FILLINGS, best) - 1
    sensitivity = np.log(janssen(FILLINGS, 1.001 * best) / janssen(FILLINGS, best)) / (0.001 * best)
    return Estimate(best, float(np.sqrt(np.sum(deviations**2) / (len(weights) - 1) / np.sum(sensitivity**2))))


def mass_per_height(run: Run) -> float:
    """Of the settled grains, clear of the floor and the free surface."""
    z = run.column("final", "z")
    top = z.max() - 4
    return float(np.count_nonzero((z > 3) & (z < top)) / (top - 3))


def study(program: Program) -> Report:
    runs = [fill(program, float(mass), WALL_FRICTION) for mass in FILLINGS]
    smooth = fill(program, float(FILLINGS[2]), 0)
    weights = [mean(load(run, "floor", "z")) for run in runs]
    values = np.array([weight.value for weight in weights])
    saturation = fit_saturation(values)
    friction = mobilised_friction(runs[-1])
    depth = saturation.value / mass_per_height(runs[-1])
    ratio = SIDE / (4 * friction.value * depth)

    figure, left, right = plots.two_panels()
    curve = np.linspace(0, 1.05 * FILLINGS[-1], 60)
    plots.theory(left, curve, janssen(curve, saturation.value), "Janssen")
    plots.theory(left, [0, 1.2 * FILLINGS[2]], [0, 1.2 * FILLINGS[2]], "the whole weight", "--")
    plots.error_bars(left, FILLINGS, weights, 0, "Carom")
    plots.error_bars(left, FILLINGS[2:3], [mean(load(smooth, "floor", "z"))], 1, "Carom, smooth sides")
    left.set(xlabel="grains in the silo", ylabel="grains that the floor carries")
    deviations = values / janssen(FILLINGS, saturation.value) - 1
    plots.tolerance(right, 10)
    plots.points(right, FILLINGS, 100 * deviations, 0)
    right.set(xlabel="grains in the silo", ylabel="deviation from the law (%)")
    return Report(
        title="Janssen's law",
        method=f"""
            Spheres of diameter d ± 15% and friction 0.5 stand in a square silo of side L = {SIDE} d. Its sides have a
            friction of {WALL_FRICTION} and slide slowly upward, as in experiments that lower the floor. If the sideways
            stress is K times the vertical one, then of a filling M the floor carries only

            >> M∞ (1 − exp(−M / M∞)),    M∞ = ρ L² λ,    λ = L / (4 μ K)

            M∞ is the one number that is fitted, and gives λ = {depth:.1f} d. μ is the measured ratio of the forces
            along and across the sides, which is below their friction where grains roll. K should lie between the value
            at rest, about 0.5, and a fluid's 1.""",
        figure=figure,
        caption="The load on the floor against the filling, and its deviation from Janssen's law",
        checks=[
            at_most("largest deviation from the law", largest(deviations), 0.1, ".1%"),
            at_most("the floor's share of the largest filling", values[-1] / FILLINGS[-1], 0.35, ".1%"),
            between("μ", friction, 0.15, WALL_FRICTION, ".3f"),
            between("K", Estimate(ratio, ratio * saturation.error / saturation.value), 0.5, 1, ".2f"),
            close("floor's load with smooth sides", mean(load(smooth, "floor", "z")), FILLINGS[2], 0.01, ".1f"),
            at_most("largest energy error", largest([run["energy.error"] for run in [*runs, smooth]]), 0.02, ".2%"),
        ],
        sources="""
            Sources: Janssen, Z. Ver. Dtsch. Ing. 39, 1045 (1895), translated by Sperl, Granular Matter 8, 59 (2006).
            Sides that slide: Bertho, Giorgiutti-Dauphiné and Hulin, Phys. Rev. Lett. 90, 144301 (2003).""",
    )
