"""A slope of grains stands steeper as they grow longer."""

import math

import numpy as np

from validation import plots
from validation.program import Program, Run
from validation.report import Report, at_least, at_most, between
from validation.statistics import Array, fit_line, largest, mean
from validation.studies.dimers import dimer

SEEDS = (1, 2, 3)

# Degrees, by aspect ratio: LAMMPS of 29 Sep 2021 on the first fill of dimer-ledge.toml, with `fix rigid/small` and
# `gran/hooke/history` at the same constants.
LAMMPS = {1: 28.3, 1.5: 29.1, 2: 34.6}

TOLERANCE = 5

EDGES = np.arange(0.0, 21, 2)
MIDDLES = (EDGES[1:] + EDGES[:-1]) / 2
FITTED = (MIDDLES > 4) & (MIDDLES < 18)


def surface(run: Run) -> Array:
    """The height of each strip: twice that of its centre of mass."""
    x, z = run.final("x", "z").T
    return np.asarray(2 * np.histogram(x, EDGES, weights=z)[0] / np.maximum(np.histogram(x, EDGES)[0], 1))


def angle(run: Run) -> float:
    return math.degrees(math.atan(-fit_line(MIDDLES[FITTED], surface(run)[FITTED])[0].value))


def study(program: Program) -> Report:
    runs = {
        ratio: [program.run("dimer-ledge.toml", dimer(ratio) | {"run.seed": seed}) for seed in SEEDS]
        for ratio in LAMMPS
    }
    angles = {ratio: mean([angle(run) for run in repeats]) for ratio, repeats in runs.items()}
    motion = largest([run["energy.kinetic"] / run["bodies"] for repeats in runs.values() for run in repeats])
    checks = [
        *(
            between(f"degrees at aspect ratio {ratio}", angles[ratio], peer - TOLERANCE, peer + TOLERANCE, ".1f")
            for ratio, peer in LAMMPS.items()
        ),
        at_least("the rise from spheres to the ratio 2, in degrees", angles[2].value - angles[1].value, 3, ".1f"),
        at_most("kinetic energy left for each grain, in m g d", motion, 1e-2, ".0e"),
    ]

    figure, left, right = plots.two_panels()
    plots.theory(left, list(LAMMPS), list(LAMMPS.values()), "LAMMPS, one fill", "x")
    plots.error_bars(left, list(angles), list(angles.values()), 0, "Carom")
    left.set(xlabel="aspect ratio", ylabel="angle of repose (degrees)")
    for series, (ratio, repeats) in enumerate(runs.items()):
        heights = np.array([surface(run) for run in repeats])
        plots.error_bars(right, MIDDLES, [mean(strip) for strip in heights.T], series, f"aspect ratio {ratio}")
    right.set(xlabel="distance from the back wall / d", ylabel="height / d", ylim=(0, None))
    return Report(
        title="The angle of repose of clumps",
        method=f"""
            Clumps of two like spheres, with friction 0.5 and no rolling friction, drain off a rough ledge 20 d long.
            Each has the volume of a sphere of diameter d ± 15%. A line is fitted to the slope that is left, for
            {len(SEEDS)} fills at each aspect ratio.

            The angle must be within {TOLERANCE}° of that recorded from LAMMPS for the first of those fills.""",
        figure=figure,
        caption="The angle of repose against the aspect ratio, and the slopes",
        checks=checks,
        sources="Source: LAMMPS (29 Sep 2021), with `fix rigid/small` and `pair_style gran/hooke/history`.",
    )
