"""Clumps of three unit spheres that touch. Carom reads where each clump is, and LAMMPS where each sphere is."""

import math
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from bench.packing import UNIT_DENSITY, Packing
from validation.statistics import Array

# The spheres do not overlap, since LAMMPS would count the shared mass twice and Carom once.
CENTRES = np.array([(math.cos(turn), math.sin(turn), 0) for turn in np.radians([0, 120, 240])]) / math.sqrt(3)
TABLES = f"""[material.default]
density = {UNIT_DENSITY}

[shape.triple]
spheres = {[[*centre, 0.5] for centre in CENTRES.tolist()]}
"""
POSE = ("x", "y", "z", "qw", "qx", "qy", "qz")


def read_poses(path: Path) -> Array:
    """From Carom's CSV: a row for each clump, in the order of POSE."""
    with path.open() as file:
        headings = file.readline().strip().split(",")
        return np.loadtxt(file, delimiter=",", usecols=[headings.index(name) for name in POSE])


def write_poses(poses: Array, path: Path) -> None:
    np.savetxt(path, poses, "%.17g", delimiter=",", header=",".join(POSE), comments="")


def tiled(poses: Array, side: float, copies: int) -> Array:
    """So many copies along each of x and y, of a square that is periodic."""
    return np.vstack([poses + (i * side, j * side, 0, 0, 0, 0, 0) for i, j in product(range(copies), repeat=2)])


def spheres(poses: Array, box: ArrayLike) -> Packing:
    """At rest, clump after clump. None is wrapped into the box, so that LAMMPS can tell that its clump is whole."""
    position, w, axis = np.split(poses[:, np.newaxis], [3, 4], axis=2)
    turned = CENTRES + 2 * np.cross(axis, np.cross(axis, CENTRES) + w * CENTRES)
    centres = (position + turned).reshape(-1, 3)
    return Packing.at_rest(np.ones(len(centres)), centres, box)
