"""The shape of the hopper, in metres: a cone at 30 degrees to the vertical, under a cylinder."""

from itertools import pairwise
from pathlib import Path

import numpy as np

from validation.statistics import Array

OUTLET, RADIUS, SHOULDER, TOP = 0.035, 0.12, 0.147, 0.36
SECTORS, CONE_BANDS, CYLINDER_BANDS = 48, 8, 8


def radius_at(heights: Array) -> Array:
    return np.interp(heights, [0, SHOULDER], [OUTLET, RADIUS])


def write_mesh(path: Path) -> None:
    heights = np.union1d(np.linspace(0, SHOULDER, CONE_BANDS + 1), np.linspace(SHOULDER, TOP, CYLINDER_BANDS + 1))
    angles = 2 * np.pi * (np.arange(SECTORS + 1) % SECTORS) / SECTORS
    rings = [
        np.column_stack([radius * np.cos(angles), radius * np.sin(angles), np.full_like(angles, height)])
        for radius, height in zip(radius_at(heights), heights)
    ]
    facets = []
    for lower, upper in pairwise(rings):
        for (a, b), (c, d) in zip(pairwise(lower), pairwise(upper)):
            facets += [_facet(a, b, d), _facet(a, d, c)]
    path.write_text(f"solid hopper\n{''.join(facets)}endsolid hopper\n")


def _facet(*corners: Array) -> str:
    vertices = "".join(f"vertex {x} {y} {z}\n" for x, y, z in corners)
    return f"facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n"
