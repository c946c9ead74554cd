"""A row of bonded spheres bends and rings as a cantilever does."""

import numpy as np

from validation import plots
from validation.program import Program, Run, Settings
from validation.report import Report, at_most
from validation.statistics import Array, largest

# Of the scene's rod, whose length is 1.
RADIUS = 0.005
MASS = 7800 * np.pi * RADIUS**2
RIGIDITY = 2.1e11 * np.pi * RADIUS**4 / 4

ROOT = 1.8751040687  # the first of cos x cosh x = -1
FREQUENCY = ROOT**2 * np.sqrt(RIGIDITY / MASS)
PERIOD = 2 * np.pi / FREQUENCY

BONDS = 20
COUNTS = np.array([5, 10, BONDS, 40])
LOADS = np.array([0.5, 1, 2, 5, 10])  # F L² / E I
LIGHT_LOAD = 0.001


def first_mode(x: Array) -> Array:
    """Its shape, which is 1 at the tip."""
    ratio = (np.cosh(ROOT) + np.cos(ROOT)) / (np.sinh(ROOT) + np.sin(ROOT))
    return np.asarray(np.cosh(ROOT * x) - np.cos(ROOT * x) - ratio * (np.sinh(ROOT * x) - np.sin(ROOT * x))) / 2


def elastica() -> tuple[Array, Array, Array]:
    """Loads, and how far they move the tip down and back, from the first integral of θ'' = -load cos θ."""
    tip_sine = np.sin(np.linspace(0.001, 1.45, 2000))[:, None]
    nodes, weights = np.polynomial.legendre.leggauss(200)  # type: ignore[no-untyped-call]
    # With sin θ = tip_sine (1 - u²), the integrands have no pole at the tip.
    sine = tip_sine * (1 - ((nodes + 1) / 2) ** 2)
    lengths = weights * np.sqrt(tip_sine / 2 / (1 - sine**2))
    root_load = lengths.sum(axis=1)
    return root_load**2, (sine * lengths).sum(axis=1) / root_load, 1 - np.sqrt(2 * tip_sine[:, 0]) / root_load


def run_rod(program: Program, bonds: int, speed: float, settings: Settings, every: float | None = None) -> Run:
    """Each sphere has the mass of the rod around it. They start in the first mode, the tip at `speed`."""
    places = np.arange(1, bonds) / bonds
    rows = [f"{x},0,0,{vz},{MASS / bonds}" for x, vz in zip(places, speed * first_mode(places), strict=True)]
    return program.run(
        "cantilever.toml",
        {"bond1.gap": 1 / bonds, "tip.mass": MASS / bonds / 2, "tip.velocity.z": speed, **settings},
        every=every,
        watch=["tip.position.z"] if every else [],
        files={"rod.csv": "\n".join(["x,y,z,vz,mass", *rows])},
    )


def deflection(program: Program, load: float) -> Array:
    """How far the tip comes down and back, once drag has stilled it."""
    settings: Settings = {
        "tip.force": [0, 0, -load * RIGIDITY],
        "world.drag": 2 * FREQUENCY * MASS / BONDS,
        "run.duration": 3 * PERIOD,
    }
    x, z = run_rod(program, BONDS, 0, settings).final("x", "z")[1]
    return np.array([-z, 1 - x])


def frequency(program: Program, bonds: int) -> float:
    """From the time at which the tip comes up through its start again."""
    run = run_rod(program, bonds, 0.01, {"run.duration": 1.1 * PERIOD}, PERIOD / 100)
    time, height = run.column("series", "time"), run.column("series", "tip.position.z")
    rising = time > 0.9 * PERIOD
    return float(2 * np.pi / np.interp(0, height[rising], time[rising]))


def study(program: Program) -> Report:
    figure, left, right = plots.two_panels()
    loads, *theory = elastica()
    measured = np.array([deflection(program, load) for load in LOADS]).T
    for series, name in enumerate(("down", "back")):
        plots.theory(left, loads[loads < 10.5], theory[series][loads < 10.5], "" if series else "the elastica")
        plots.points(left, LOADS, measured[series], series, name)
    left.set(xlabel="load, F L² / E I", ylabel="the tip's move, over L")
    bent_errors = measured / np.array([np.interp(LOADS, loads, move) for move in theory]) - 1

    errors = np.array([frequency(program, bonds) for bonds in COUNTS]) / FREQUENCY - 1
    plots.theory(right, COUNTS, 100 * abs(errors[0]) * (COUNTS[0] / COUNTS) ** 2, "second order", "--")
    plots.points(right, COUNTS, 100 * np.abs(errors), 0)
    right.set(xscale="log", yscale="log", xlabel="bonds", ylabel="error of the first frequency (%)")
    right.set_xticks(COUNTS, map(str, COUNTS))
    right.set_xticks([], minor=True)

    light_error = abs(deflection(program, LIGHT_LOAD)[0] / (LIGHT_LOAD / 3) - 1)
    return Report(
        title="A bonded cantilever",
        method=f"""
            A steel rod 1 m long and 1 cm thick is a row of spheres with {BONDS} bonds, clamped at one end and run at
            the step that Carom chooses. Each sphere has the mass of the rod around it. A light force F across the tip
            deflects it by δ, and the rod of mass m rings at ω:

            >> δ = F L³ / (3 E I), ω = 1.8751² √(E I / (m L³))

            Heavy forces turn the tip by up to 82°. For those the study integrates Euler's elastica.""",
        figure=figure,
        caption="The tip's move against the load, and the error of the frequency against the number of bonds",
        checks=[
            at_most("error of the deflection, light load", light_error, 1e-4, ".4%"),
            at_most("worst error of the tip's move, heavy loads", largest(bent_errors), 0.005, ".2%"),
            at_most(f"error of the first frequency, {BONDS} bonds", abs(errors[-2]), 0.002, ".3%"),
            at_most(f"error of the first frequency, {COUNTS[-1]} bonds", abs(errors[-1]), 0.0005, ".3%"),
        ],
        sources="Source: the closed forms of Euler and Bernoulli's beam theory.",
    )
