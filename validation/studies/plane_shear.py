"""Dense discs in steady shear follow the friction and dilatancy laws of da Cruz and others."""

from typing import NamedTuple

import numpy as np

from validation import plots
from validation.program import Program, Run
from validation.report import Report, at_most, between, close
from validation.statistics import Array, Estimate, fit_line, largest, mean

# Their fits, for discs of friction 0.4.
LEAST_FRICTION, FRICTION_SLOPE = 0.25, 1.1
DENSEST, PACKING_SLOPE = 0.81, 0.3

# Shear stress / pressure at the rate 0.1 and a fixed packing of 0.782, where I is 0.098: LAMMPS of 29 Sep 2021 with
# `gran/hooke/history`, `limit_damping` and `fix deform`, on the discs of plane-shear.toml.
LAMMPS_FRICTION = 0.385

# For each inertial number, the strain that is averaged over, after a first one that is not.
STRAINS = {0.02: 5, 0.05: 8, 0.1: 12, 0.15: 14, 0.2: 16}
FIRST_STRAIN = 2
ROWS_PER_STRAIN = 10


class Flow(NamedTuple):
    friction: Estimate
    packing: Estimate
    pressure: float


def block_means(run: Run, path: str, strain: int) -> Array:
    """Over each unit of strain, from a column that is a running mean."""
    running = run.column("series", path)[::-ROWS_PER_STRAIN][:strain][::-1]
    return np.diff(running * np.arange(1, strain + 1), prepend=0)


def sheared(program: Program, rate: float, strain: int) -> Flow:
    run = program.run(
        "plane-shear.toml",
        {"world.shear_rate": rate, "run.warmup": FIRST_STRAIN / rate, "run.duration": (FIRST_STRAIN + strain) / rate},
        every=1 / rate / ROWS_PER_STRAIN,
        watch=("stress.xy", "packing"),
    )
    packings = run.column("series", "packing")[-strain * ROWS_PER_STRAIN :].reshape(strain, -1).mean(axis=1)
    return Flow(mean(-block_means(run, "stress.xy", strain) / run["stress.yy"]), mean(packings), run["stress.yy"])


def study(program: Program) -> Report:
    numbers = np.array(list(STRAINS))
    flows = [sheared(program, rate, strain) for rate, strain in STRAINS.items()]
    frictions = np.array([flow.friction.value for flow in flows])
    packings = np.array([flow.packing.value for flow in flows])
    friction_slope, least_friction = fit_line(numbers, frictions)
    packing_slope, densest = fit_line(-numbers, packings)

    figure, left, right = plots.two_panels()
    line = np.array([0, 0.21])
    plots.theory(left, line, LEAST_FRICTION + FRICTION_SLOPE * line, "da Cruz and others")
    plots.theory(left, [0.098], [LAMMPS_FRICTION], "LAMMPS", "x")
    plots.error_bars(left, numbers, [flow.friction for flow in flows], 0, "Carom")
    left.set(xlabel="inertial number", ylabel="shear stress / pressure")
    plots.theory(right, line, DENSEST - PACKING_SLOPE * line, "da Cruz and others")
    plots.error_bars(right, numbers, [flow.packing for flow in flows], 0, "Carom")
    right.set(xlabel="inertial number", ylabel="packing")
    return Report(
        title="μ(I) in plane shear",
        method="""
            400 discs of diameter d ± 20%, friction 0.4 and restitution 0.1 are sheared at the rate γ̇ in a periodic box,
            whose height moves to hold the pressure P. Their stiffness is 10⁴ P. For discs of mean mass m, the flow
            should depend on the inertial number I = γ̇ √(m / P) alone. Da Cruz and others fitted

            >> shear stress / P ≈ 0.25 + 1.1 I, and packing ≈ 0.81 − 0.3 I

            Carom's friction lies about 0.03 above their line, and so does that recorded from LAMMPS for these discs at
            I = 0.1. Each run is averaged over a strain of 5 to 16, in blocks of 1. Carom's own `inertial_number` has
            the density in place of the mass, and is 1.12 times this one.""",
        figure=figure,
        caption="The effective friction and the packing against the inertial number",
        checks=[
            between("friction at I = 0", least_friction, 0.2, 0.3, ".3f"),
            between("its slope", friction_slope, 0.85, 1.35, ".2f"),
            between("packing at I = 0", densest, 0.80, 0.82, ".3f"),
            between("its fall with I", packing_slope, 0.2, 0.4, ".2f"),
            at_most(
                "worst distance of the friction from their line",
                largest(frictions - LEAST_FRICTION - FRICTION_SLOPE * numbers),
                0.05,
                ".3f",
            ),
            close(
                "friction at I = 0.1, against LAMMPS",
                flows[list(STRAINS).index(0.1)].friction,
                LAMMPS_FRICTION,
                0.05,
                ".3f",
            ),
            at_most("worst error of the pressure that is held", largest([f.pressure - 1 for f in flows]), 0.02, ".2%"),
        ],
        sources="Source: da Cruz, Emam, Prochnow, Roux and Chevoir, Phys. Rev. E 72, 021309 (2005).",
    )
