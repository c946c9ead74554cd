"""A sticky grain follows JKR's force curve, and stays on a plate below Thornton and Ning's speed."""

import math

import numpy as np

from validation import plots
from validation.program import Program, Run, Settings
from validation.report import Report, at_most
from validation.statistics import Array, largest

# Of sticky-grain.toml.
SURFACE_ENERGY = 0.05
MODULUS = 1e9 / (1 - 0.25**2)
DENSITY = 2500

RADII = np.geomspace(1e-6, 1e-3, 4)


def mass(radius: float) -> float:
    return DENSITY * 4 / 3 * math.pi * radius**3


def pull_off(radius: float) -> float:
    return 3 * math.pi * SURFACE_ENERGY * radius


def force_curve(radius: float) -> tuple[Array, Array]:
    """Overlaps and forces, from where the neck breaks to a hard press."""
    least_patch = np.cbrt(math.pi * SURFACE_ENERGY * radius**2 / (4 * MODULUS))
    patch = least_patch * np.linspace(1, 7, 4000)
    overlap = patch**2 / radius - np.sqrt(4 * math.pi * SURFACE_ENERGY * patch / MODULUS)
    return overlap, 4 * MODULUS * patch**3 / (3 * radius) - np.sqrt(16 * math.pi * SURFACE_ENERGY * MODULUS * patch**3)


def sticking_speed(radius: float) -> float:
    work = 7.09 * np.cbrt((2 * SURFACE_ENERGY) ** 5 * radius**4 / MODULUS**2)
    return math.sqrt(2 * work / mass(radius))


def swing_time(radius: float) -> float:
    """In which the pull-off force takes away the sticking speed."""
    return mass(radius) * sticking_speed(radius) / pull_off(radius)


def impact(radius: float, speed: float) -> Settings:
    return {
        "grain.diameter": 2 * radius,
        "grain.velocity.x": speed,
        "plate.point.x": radius * (1 + 1e-12),
        "run.duration": 20 * swing_time(radius),
    }


def measured_curve(run: Run, radius: float) -> tuple[Array, Array]:
    """While the neck holds, by Newton's second law."""
    time, overlap, speed = (run.column("series", key) for key in ("time", "grain.position.x", "grain.velocity.x"))
    holding = np.flatnonzero(run.column("series", "touching"))[2:-2]
    return overlap[holding], -mass(radius) * np.gradient(speed, time)[holding]


def measured_sticking_speed(program: Program, radius: float) -> float:
    held, escaped = 0.5 * sticking_speed(radius), 2 * sticking_speed(radius)
    for _ in range(14):
        speed = (held + escaped) / 2
        if program.run("sticky-grain.toml", impact(radius, speed))["touching"] > 0:
            held = speed
        else:
            escaped = speed
    return held


def study(program: Program) -> Report:
    radius = RADII[1]
    run = program.run(
        "sticky-grain.toml",
        impact(radius, 3 * sticking_speed(radius)) | {"run.step": swing_time(radius) / 400},
        every=swing_time(radius) / 100,
        watch=("grain.position.x", "grain.velocity.x", "touching"),
    )
    overlaps, forces = measured_curve(run, radius)
    curve = force_curve(radius)
    force_errors = (forces - np.interp(overlaps, *curve)) / np.maximum(np.abs(forces), pull_off(radius))
    speeds = np.array([measured_sticking_speed(program, each) for each in RADII])
    expected = np.array([sticking_speed(each) for each in RADII])

    figure, left, right = plots.two_panels()
    shown = curve[0] <= overlaps.max()
    plots.theory(left, 1e9 * curve[0][shown], curve[1][shown] / pull_off(radius), "JKR")
    plots.points(left, 1e9 * overlaps[::8], forces[::8] / pull_off(radius), 0, "Carom")
    left.set(xlabel="overlap (nm)", ylabel="force / pull-off force")
    plots.theory(right, 2e6 * RADII, expected, "Thornton and Ning")
    plots.points(right, 2e6 * RADII, speeds, 0, "Carom")
    right.set(xscale="log", yscale="log", xlabel="diameter (µm)", ylabel="sticking speed (m/s)")
    return Report(
        title="JKR's force and sticking speed",
        method="""
            An elastic grain with a surface energy γ meets a rigid plate. At a short step its
            acceleration gives the force, which at a patch of radius a should be

            >> F = 4 E a³ / (3 R) − √(16 π γ E a³), at the overlap a² / R − √(4 π γ a / E)

            Errors are shares of F, or of the pull-off force 3πγR if that is more. Breaking the neck takes the work
            7.09 ∛((2γ)⁵ R⁴ / E²), so a grain with less energy stays. That speed is found by bisection,
            at the step that Carom chooses.""",
        figure=figure,
        caption="The force against the overlap, and the sticking speed against the size",
        checks=[
            at_most("worst error of the force", largest(force_errors), 0.02, ".2%"),
            at_most("error of the strongest pull", abs(forces.min() / pull_off(radius) + 1), 0.002, ".3%"),
            at_most("worst error of the sticking speed, 2 µm to 2 mm", largest(speeds / expected - 1), 0.01, ".2%"),
        ],
        sources="""
            Sources: Johnson, Kendall and Roberts, Proc. R. Soc. A 324, 301 (1971); Thornton and Ning, Powder
            Technology 99, 154 (1998).""",
    )
