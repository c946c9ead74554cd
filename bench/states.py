"""The races' starting states. Each is seeded, is brought by Carom to a typical moment, and is kept for later runs."""

import math
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from bench import clumps, hopper, machine
from bench.packing import Packing, without_sizes
from bench.programs import Bench
from validation.statistics import Array

GRAIN_DENSITY = 2500
GRAIN_SIZES = (0.0072, 0.0088)
CLUMP_TILE, CLUMP_COPIES, CLUMP_HEIGHT = 13, 3, 60


def data_file(bench: Bench, name: str) -> str:
    """The name of that state's file, which is made if it is not there."""
    path = bench.folder / f"{name}.data"
    if not path.exists():
        print(f"making {path}", file=sys.stderr, flush=True)
        RECIPES[name](bench).write(path)
    return path.name


def points_file(bench: Bench, name: str) -> str:
    """The same state for LAMMPS's `atom_style atomic`."""
    path = bench.folder / f"{name}-points.data"
    spheres = (bench.folder / data_file(bench, name)).read_text()
    path.write_text(without_sizes(spheres))
    return path.name


def imported(file: str, shape: str = "sphere") -> str:
    return f'[[import]]\nfile = "{file}"\nshape = "{shape}"\n'


def for_carom(bench: Bench, name: str) -> tuple[str, list[str]]:
    """The tables and options that give a scene that state."""
    file = data_file(bench, name)
    if name != "clumps":
        return imported(file), []
    # Unlike a data file, a table of poses has no box.
    side = CLUMP_TILE * CLUMP_COPIES
    return clumps.TABLES + imported("clumps.csv", "triple"), _box_options(side, side, CLUMP_HEIGHT)


def unit_spheres(count: int, pattern: str = "lattice") -> str:
    return f'[[fill]]\ncount = {count}\ndiameter = 1\nmass = 1\ntemperature = 1\npattern = "{pattern}"\n'


def lattice_cells(last_power: int) -> list[int]:
    """Cells along a cube's side, of four bodies each, that give about 10³, 10⁴ and so on."""
    return [round(math.cbrt(10**power / 4)) for power in range(3, last_power + 1)]


def cube_options(count: int, fraction: float) -> list[str]:
    return _box_options(*[_cube_side(count, fraction)] * 3)


def _cube_side(count: int, fraction: float) -> float:
    return math.cbrt(count * math.pi / 6 / fraction)


def _box_options(*sides: float) -> list[str]:
    return [f"--set=world.min={[0] * len(sides)}", f"--set=world.max={list(sides)}"]


def _evolved(bench: Bench, setting: str, bodies: str, box: ArrayLike, *options: str) -> Packing:
    scene = bench.scene("preparing", setting, bodies)
    bench.carom(scene, "--final=preparing.csv", *options, threads=machine.cores())
    return Packing.read(bench.folder / "preparing.csv", box)


def _continued(bench: Bench, setting: str, start: Packing, *options: str, extra: str = "") -> Packing:
    start.write(bench.folder / "preparing.data")
    end = _evolved(bench, setting, imported("preparing.data") + extra, start.box, *options)
    return replace(end, density=start.density)


def _fcc_sites(spacing: float, cells: tuple[int, int, int]) -> Array:
    """Face-centred cubic, with neighbours `spacing` apart: the even points of a cubic grid."""
    points = np.indices([2 * count for count in cells]).reshape(3, -1).T
    sites: Array = (points[points.sum(axis=1) % 2 == 0] + 0.5) * spacing / math.sqrt(2)
    return sites


def _gas(bench: Bench, *, count: int, fraction: float, pattern: str, time: float) -> Packing:
    box = [(0, _cube_side(count, fraction))] * 3
    return _evolved(
        bench, "spheres", unit_spheres(count, pattern), box, *cube_options(count, fraction), f"--until={time}"
    )


def _discs(bench: Bench, *, count: int, largest: float, fraction: float, shrink: float, time: float) -> Packing:
    """Sizes from 1 up, with number density d⁻³, at temperature 1.

    Random placing jams short of these fractions. So the discs are placed, largest first, with `shrink` taken off
    their diameters, and then push each other apart against a drag, for `time`.
    """
    sizes = np.linspace(largest**-2, 1, count) ** -0.5
    side = math.sqrt(np.sum(math.pi / 4 * sizes**2) / fraction)
    classes = np.unique(np.geomspace(1, count, 200).round().astype(int))
    fills = "".join(
        f"[[fill]]\ncount = {end - first}\ndiameter = [{sizes[end - 1] - shrink}, {sizes[first] - shrink}]\n"
        for first, end in pairwise([0, *classes])
    )
    discs = _evolved(bench, "discs", fills, [(0, side), (0, side), (-0.5, 0.5)], *_box_options(side, side), "--until=0")
    discs["diameter"][:] += shrink
    discs = _continued(bench, "discs", discs, "--set=world.drag=100", f"--until={time}")
    random = np.random.default_rng(1)
    for column in ("vx", "vy"):
        discs[column][:] = random.normal(0, discs["diameter"] ** -1.5)
    return _continued(bench, "discs", discs, "--until=0.2")


def _column(bench: Bench) -> Packing:
    """An eighth of the bed, shaken out of a loose lattice and settled on the level, with a long step."""
    random = np.random.default_rng(1)
    centres = _fcc_sites(10 / 6 / math.sqrt(2), (6, 6, 28)) + (0, 0, 0.2)
    centres = centres[np.argsort(centres[:, 2], kind="stable")[:4000]]
    loose = Packing.at_rest(random.uniform(0.95, 1.05, len(centres)), centres, [(0, 10), (0, 10), (0, 60)])
    loose.bodies[:, 4:7] = random.normal(0, 1, (len(centres), 3))
    return _continued(bench, "slope", loose, "--set=world.gravity=[0,0,-1]", "--set=run.step=5e-4", "--until=14")


def _settled_column(bench: Bench) -> Packing:
    path = bench.folder / "column.csv"
    if not path.exists():
        _column(bench)
        (bench.folder / "preparing.csv").replace(path)
    return Packing.read(path, [(0, 10), (0, 10), (0, 60)])


def _flow(bench: Bench) -> Packing:
    """The column is given a shear, which would take long to grow from rest."""
    column = _settled_column(bench)
    column["vx"][:] = 0.25 * column["z"]
    return _continued(bench, "slope", column, "--set=run.step=5e-4", "--until=8").tiled(4, 2)


def _clumps(bench: Bench) -> Packing:
    """A ninth of them are dropped on the level and settle. Their poses are kept beside the data file, for Carom."""
    scene = bench.scene("preparing", "slope", f'{clumps.TABLES}[[fill]]\ncount = 1000\nshape = "triple"\n')
    options = ["--set=world.gravity=[0,0,-1]", "--set=run.step=5e-4", "--until=30", "--final=preparing.csv"]
    bench.carom(scene, *_box_options(CLUMP_TILE, CLUMP_TILE, CLUMP_HEIGHT), *options, threads=machine.cores())
    poses = clumps.tiled(clumps.read_poses(bench.folder / "preparing.csv"), CLUMP_TILE, CLUMP_COPIES)
    clumps.write_poses(poses, bench.folder / "clumps.csv")
    side = CLUMP_TILE * CLUMP_COPIES
    return clumps.spheres(poses, [(0, side), (0, side), (0, CLUMP_HEIGHT)])


def _hopper(bench: Bench) -> Packing:
    """Draining. What has left is removed, so that the grains' energy comes from their contacts, not from free fall."""
    random = np.random.default_rng(1)
    centres = _fcc_sites(GRAIN_SIZES[1], (20, 20, 26)) - (0.125, 0.125, 0)
    centres = centres[np.hypot(centres[:, 0], centres[:, 1]) < hopper.radius_at(centres[:, 2]) - 0.006]
    box = [(-0.125, 0.125), (-0.125, 0.125), (-0.3, hopper.TOP + 0.005)]
    full = Packing.at_rest(random.uniform(*GRAIN_SIZES, len(centres)), centres, box, GRAIN_DENSITY)
    full.bodies[:, 4:7] = random.normal(0, 0.1, (len(centres), 3))
    sink = "[[sink]]\nmin = [-1, -1, -1]\nmax = [1, 1, 0]\n"
    return _continued(bench, "hopper", full, "--set=run.step=1e-4", "--until=0.35", extra=sink)


def _pile(bench: Bench) -> Packing:
    """Caught while it is being poured, with a stream still in the air. Strays are left out."""
    pour = (
        f"[[fill]]\ncount = 20000\nrate = 18000\ndiameter = {list(GRAIN_SIZES)}\nvelocity = [0, 0, -1]\n"
        "min = [-1, -1, 0.2]\nmax = [1, 1, 0.26]\ncylinder = {axis = [0, 0, 1], radius = 0.09}\n"
    )
    box = [(-0.5, 0.5), (-0.5, 0.5), (-0.01, 0.3)]
    pile = replace(_evolved(bench, "pile", pour, box, "--set=run.step=1e-4", "--until=1.1"), density=GRAIN_DENSITY)
    return pile.only(np.hypot(pile["x"], pile["y"]) < 0.42)


RECIPES: dict[str, Callable[[Bench], Packing]] = {
    "dense": partial(_gas, count=108_000, fraction=0.55, pattern="lattice", time=0.3),
    "dilute": partial(_gas, count=100_000, fraction=0.01, pattern="random", time=0.05),
    "mixed": partial(_discs, count=100_000, largest=10, fraction=0.7, shrink=0.15, time=0.5),
    "powerlaw": partial(_discs, count=10_000, largest=150, fraction=0.9, shrink=0.5, time=10),
    "bed": lambda bench: _settled_column(bench).tiled(4, 2),
    "wide-bed": lambda bench: _settled_column(bench).tiled(8, 8),
    "flow": _flow,
    "clumps": _clumps,
    "hopper": _hopper,
    "pile": _pile,
}
