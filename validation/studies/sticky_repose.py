"""A slope of grains stands steeper as they grow stickier."""

import math

from validation.program import Program
from validation.report import Report, at_least
from validation.slopes import Slopes

SEEDS = (1, 2, 3)

# Degrees, by Bond number: the mean of LAMMPS of 29 Sep 2021 on the same fills of sticky-ledge.toml, with
# `pair_style granular`, `jkr` and `mindlin_rescale` at the same constants.
LAMMPS: dict[float, float] = {0: 25.5, 1: 30.8, 2: 29.6}

TOLERANCE = 5

# The pull-off force of two grains of diameter 1, for a surface energy of 1.
PULL_OFF = 3 * math.pi / 4


def study(program: Program) -> Report:
    runs = {
        bond: [
            program.run("sticky-ledge.toml", {"contact.surface_energy": bond / PULL_OFF, "run.seed": seed})
            for seed in SEEDS
        ]
        for bond in LAMMPS
    }
    slopes = Slopes("Bond number", runs, LAMMPS, length=16, fitted=(2, 14))
    rise = slopes.angle(max(LAMMPS)).value - slopes.angle(0).value
    return Report(
        title="The angle of repose of a sticky powder",
        method=f"""
            Spheres of diameter d ± 15%, with friction 0.5 and JKR's necks, drain off a rough ledge 16 d long. The Bond
            number is the pull-off force of two of them, over the weight of one. A line is fitted to the slope that is
            left, for {len(SEEDS)} fills at each.

            The angle must be within {TOLERANCE}° of that recorded from LAMMPS for the same fills.""",
        figure=slopes.figure(),
        caption="The angle of repose against the Bond number, and the slopes",
        checks=[
            *slopes.near_lammps(TOLERANCE),
            at_least("the rise from the first to the last, in degrees", rise, 5, ".1f"),
            slopes.at_rest(1e-2),
        ],
        sources="Source: LAMMPS (29 Sep 2021), with `pair_style granular` and `jkr`.",
    )
