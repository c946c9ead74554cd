"""A slope of grains stands steeper as they grow longer."""

from validation.program import Program
from validation.report import Report, at_least
from validation.slopes import Slopes
from validation.studies.dimers import dimer

SEEDS = (1, 2, 3)

# Degrees, by aspect ratio: LAMMPS of 29 Sep 2021 on the first fill of dimer-ledge.toml, with `fix rigid/small` and
# `gran/hooke/history` at the same constants.
LAMMPS = {1: 28.3, 1.5: 29.1, 2: 34.6}

TOLERANCE = 5


def study(program: Program) -> Report:
    runs = {
        ratio: [program.run("dimer-ledge.toml", dimer(ratio) | {"run.seed": seed}) for seed in SEEDS]
        for ratio in LAMMPS
    }
    slopes = Slopes("aspect ratio", runs, LAMMPS, length=20, fitted=(4, 18))
    rise = slopes.angle(2).value - slopes.angle(1).value
    checks = [
        *slopes.near_lammps(TOLERANCE),
        at_least("the rise from spheres to the ratio 2, in degrees", rise, 3, ".1f"),
        slopes.at_rest(1e-2),
    ]
    return Report(
        title="The angle of repose of clumps",
        method=f"""
            Clumps of two like spheres, with friction 0.5 and no rolling friction, drain off a rough ledge 20 d long.
            Each has the volume of a sphere of diameter d ± 15%. A line is fitted to the slope that is left, for
            {len(SEEDS)} fills at each aspect ratio.

            The angle must be within {TOLERANCE}° of that recorded from LAMMPS for the first of those fills.""",
        figure=slopes.figure(),
        caption="The angle of repose against the aspect ratio, and the slopes",
        checks=checks,
        sources="Source: LAMMPS (29 Sep 2021), with `fix rigid/small` and `pair_style gran/hooke/history`.",
    )
