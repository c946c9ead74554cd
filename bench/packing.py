"""Spheres in a box, as read from Carom's final state and written to the data file that every program starts from."""

import math
import re
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from validation.statistics import Array

UNIT_DENSITY = 6 / math.pi  # makes the mass the diameter cubed


@dataclass(frozen=True)
class Packing:
    """`bodies` has a row for each, in the order of COLUMNS, and `box` a row of low and high for each axis."""

    COLUMNS = ("diameter", "x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz")

    bodies: Array
    box: Array
    density: float = UNIT_DENSITY

    @classmethod
    def at_rest(cls, diameters: Array, centres: Array, box: ArrayLike, density: float = UNIT_DENSITY) -> "Packing":
        return cls(np.column_stack([diameters, centres, np.zeros((len(centres), 6))]), np.array(box, float), density)

    @classmethod
    def read(cls, path: Path, box: ArrayLike, density: float = UNIT_DENSITY) -> "Packing":
        """From Carom's CSV. The columns that two dimensions lack are zero."""
        with path.open() as file:
            headings = file.readline().strip().split(",")
            present = [name for name in cls.COLUMNS if name in headings]
            table = np.loadtxt(file, delimiter=",", usecols=[headings.index(name) for name in present])
        bodies = np.zeros((len(table), len(cls.COLUMNS)))
        bodies[:, [cls.COLUMNS.index(name) for name in present]] = table
        return cls(bodies, np.array(box, float), density)

    def __getitem__(self, column: str) -> Array:
        """A view, which can be changed in place."""
        return self.bodies[:, self.COLUMNS.index(column)]

    def only(self, kept: NDArray[np.bool_]) -> "Packing":
        return replace(self, bodies=self.bodies[kept])

    def tiled(self, along_x: int, along_y: int) -> "Packing":
        """Copies side by side, of a box that is periodic in x and y and starts at 0."""
        copies = []
        for i, j in product(range(along_x), range(along_y)):
            copies.append(self.bodies.copy())
            copies[-1][:, 1:3] += self.box[:2, 1] * (i, j)
        return replace(self, bodies=np.vstack(copies), box=self.box * [[along_x], [along_y], [1]])

    def write(self, path: Path) -> None:
        """As a LAMMPS data file, which takes its name only when it is complete."""
        count = len(self.bodies)
        ids, ones = np.arange(1, count + 1), np.ones(count)
        atoms = np.column_stack([ids, ones, self["diameter"], self.density * ones, self.bodies[:, 1:4]])
        partial = path.with_suffix(".partial")
        with partial.open("w") as file:
            file.write(f"{path.stem}\n\n{count} atoms\n1 atom types\n\n")
            file.writelines(f"{low} {high} {axis}lo {axis}hi\n" for (low, high), axis in zip(self.box, "xyz"))
            file.write("\nAtoms\n\n")
            np.savetxt(file, atoms, "%.17g")
            file.write("\nVelocities\n\n")
            np.savetxt(file, np.column_stack([ids, self.bodies[:, 4:]]), "%.17g")
        partial.replace(path)


def without_sizes(data: str) -> str:
    """The text of a data file from `Packing.write`, less diameters, densities and spins."""
    head, atoms, velocities = re.split(r"\n(?:Atoms|Velocities)\n\n", data)
    return f"{head}\nAtoms\n\n{_columns(atoms, 0, 1, 4, 5, 6)}\nVelocities\n\n{_columns(velocities, 0, 1, 2, 3)}"


def _columns(table: str, *kept: int) -> str:
    return "".join(" ".join(row[column] for column in kept) + "\n" for row in map(str.split, table.splitlines()))
