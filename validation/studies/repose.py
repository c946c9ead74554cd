"""A slope of grains stands steeper as rolling friction rises."""

import numpy as np

from validation.program import Program, Run, Settings
from validation.report import Report, at_least, at_most
from validation.slopes import Slopes

ROLLING_FRICTIONS = (0, 0.1, 0.2, 0.4)
SEEDS = (1, 2, 3)

# Degrees, by rolling friction: LAMMPS of 29 Sep 2021 on the first fill of ledge.toml, with `pair_style granular`,
# `hooke`, `linear_history`, `rolling sds` and `limit_damping` at the same constants.
LAMMPS = {0: 27.8, 0.1: 31.6, 0.4: 38.2}

# One fill differs from the next by about 1.3 degrees, in either program.
TOLERANCE = 4


def drain(program: Program, rolling_friction: float, seed: int) -> Run:
    settings: Settings = {"contact.rolling_friction": rolling_friction, "run.seed": seed}
    if rolling_friction == 0:
        settings["run.duration"] = 300  # freely rolling grains trickle on for longer
    return program.run("ledge.toml", settings)


def study(program: Program) -> Report:
    runs = {rolling: [drain(program, rolling, seed) for seed in SEEDS] for rolling in ROLLING_FRICTIONS}
    slopes = Slopes("rolling friction", runs, LAMMPS, length=30, fitted=(6, 26))
    rises = np.diff([slopes.angle(rolling).value for rolling in LAMMPS])
    early_rate, late_rate = rises / np.diff(list(LAMMPS))
    checks = [
        *slopes.near_lammps(TOLERANCE),
        at_least("the smaller of the two rises between those, in degrees", rises.min(), 1, ".1f"),
        at_most("the later rate of rise over the earlier", late_rate / early_rate, 0.75, ".2f"),
        slopes.at_rest(1e-4),
    ]
    return Report(
        title="The angle of repose",
        method=f"""
            Spheres of diameter d ± 15% and friction 0.5 drain off a rough ledge 30 d long, which is periodic across.
            A line is fitted to the slope that is left, for {len(SEEDS)} fills at each `rolling_friction`.

            The angle must follow the published trend: a rise that levels off. Its value depends on the apparatus; this
            small heap stands steeper than a deep layer of glass beads on an incline, which stops near 21°. So the
            values must be within {TOLERANCE}° of those recorded from LAMMPS (29 Sep 2021, `pair_style granular`) for
            the same scene and contact law.""",
        figure=slopes.figure(),
        caption="The angle of repose against rolling friction, and three of the slopes",
        checks=checks,
        sources="""
            Sources: for the trend, Zhou, Xu, Yu and Zulli, Phys. Rev. E 64, 021301 (2001); for glass beads, Jop,
            Forterre and Pouliquen, Nature 441, 727 (2006).""",
    )
