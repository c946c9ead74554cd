"""Random packings of dimers are densest at an aspect ratio near 1.4."""

import numpy as np

from validation import plots
from validation.program import Program, Run, Settings
from validation.report import Report, at_least, at_most, between
from validation.statistics import Array, largest, mean

ASPECT_RATIOS = (1, 1.2, 1.4, 1.7, 2)
SEEDS = (1, 2)
SIDE = 6.3
CLEAR_OF_FLOOR = 4
CLEAR_OF_TOP = 2.5

SPHERES = 0.64
PEAK = 0.707
TOLERANCE = 0.015


def dimer(aspect_ratio: float) -> Settings:
    return {"shape.dimer.spheres": f"[[0, 0, 0, 0.5], [{aspect_ratio - 1}, 0, 0, 0.5]]"}


def spheres_of(run: Run, aspect_ratio: float) -> tuple[Array, float]:
    """The centres of all the spheres, and their radius. Two that overlap have a lens in common."""
    apart = aspect_ratio - 1
    diameter = (1 + 1.5 * apart - 0.5 * apart**3) ** (-1 / 3)
    w, x, y, z = run.final("qw", "qx", "qy", "qz").T
    axes = np.column_stack([1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)])
    centres, arms = run.final("x", "y", "z"), apart * diameter / 2 * axes
    return np.concatenate([centres - arms, centres + arms]), diameter / 2


def packing_fraction(run: Run, aspect_ratio: float) -> float:
    """The share of random points, away from the floor and the top, that lie in a sphere."""
    centres, radius = spheres_of(run, aspect_ratio)
    top = 2 * centres[:, 2].mean() - CLEAR_OF_TOP
    random = np.random.default_rng(0)
    inside = []
    for height in np.linspace(CLEAR_OF_FLOOR, top, 200):
        near = centres[abs(centres[:, 2] - height) < radius]
        offsets = (random.uniform(0, SIDE, (1000, 1, 2)) - near[:, :2] + SIDE / 2) % SIDE - SIDE / 2
        inside.append(((offsets**2).sum(axis=2) + (near[:, 2] - height) ** 2 < radius**2).any(axis=1))
    return float(np.mean(inside))


def study(program: Program) -> Report:
    runs = {
        ratio: [program.run("dimers.toml", dimer(ratio) | {"run.seed": seed}) for seed in SEEDS]
        for ratio in ASPECT_RATIOS
    }
    fractions = {ratio: mean([packing_fraction(run, ratio) for run in runs[ratio]]) for ratio in ASPECT_RATIOS}
    motion = largest([run["energy.kinetic"] / run["bodies"] for repeats in runs.values() for run in repeats])
    lead = fractions[1.4].value - max(fractions[ratio].value for ratio in (1, 1.7, 2))
    checks = [
        between("packing fraction of spheres", fractions[1], SPHERES - TOLERANCE, SPHERES + TOLERANCE, ".3f"),
        between("at aspect ratio 1.4", fractions[1.4], PEAK - TOLERANCE, PEAK + TOLERANCE, ".3f"),
        at_least("its lead over the ratios 1, 1.7 and 2", lead, 0.005, ".3f"),
        at_most("kinetic energy left for each grain, in m g d", motion, 1e-3, ".0e"),
    ]

    figure, left, right = plots.two_panels()
    plots.theory(left, [1, 1.4], [SPHERES, PEAK], "published", "x")
    plots.error_bars(left, ASPECT_RATIOS, list(fractions.values()), 0, "Carom")
    left.set(xlabel="aspect ratio", ylabel="packing fraction")
    touching = [mean([2 * run["touching"] / run["bodies"] for run in runs[ratio]]) for ratio in ASPECT_RATIOS]
    plots.error_bars(right, ASPECT_RATIOS, touching, 0)
    right.set(xlabel="aspect ratio", ylabel="grains touched by each")
    return Report(
        title="The random packing of dimers",
        method=f"""
            650 frictionless clumps of two like spheres fall onto a floor, between periodic sides. The aspect ratio is a
            clump's length over its width. The packing fraction is sampled from {CLEAR_OF_FLOOR} diameters above the
            floor to {CLEAR_OF_TOP} below the top, for {len(SEEDS)} fills at each ratio.

            It must rise from the {SPHERES} of spheres to the published peak of {PEAK}, near the ratio 1.4, and fall
            again. Packings differ a little with how they are made, so each value may be off by {TOLERANCE}.""",
        figure=figure,
        caption="The packing fraction and the number of neighbours touched, against the aspect ratio",
        checks=checks,
        sources="""
            Sources: for the height of the peak, Baule and others, Nature Communications 4, 2194 (2013); for its place,
            Structural analysis of disordered dimer packings, arXiv:2111.03538 (2021).""",
    )
