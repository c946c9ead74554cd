"""The network of contacts and the fields, as arrays."""

from dataclasses import dataclass

import numpy as np

from carom import _core
from carom.results import Columns
from carom.values import Array, rows_of


@dataclass(frozen=True, eq=False, repr=False)
class Fields:
    """The bodies as a continuum. An array's first indices are those of a cell along x, y and z."""

    centers: tuple[Array, ...]
    """Of the cells, along each axis."""
    spacing: Array
    packing: Array
    velocity: Array
    """A vector for each cell."""
    temperature: Array
    stress: Array
    """A symmetric matrix for each cell. Compression is positive."""

    def __repr__(self) -> str:
        return f"<carom.Fields on {' x '.join(map(str, self.packing.shape))} cells>"


def fields_of(engine: _core.Simulation, cell: float | None) -> Fields:
    grid = engine.fields(cell)
    dimensions = engine.dimensions()
    cells = grid["cells"][:dimensions]

    def by_cell(rows: Array) -> Array:
        """The engine has x changing fastest."""
        return rows.reshape(*reversed(cells), *rows.shape[1:]).swapaxes(0, dimensions - 1)

    matrix = np.array([[0, 3, 4], [3, 1, 5], [4, 5, 2]])[:dimensions, :dimensions]
    return Fields(
        tuple(grid["min"][axis] + grid["spacing"][axis] * (np.arange(count) + 0.5) for axis, count in enumerate(cells)),
        np.array(grid["spacing"][:dimensions]),
        by_cell(rows_of(grid["packing"])),
        by_cell(rows_of(grid["velocity"], 3)[:, :dimensions]),
        by_cell(rows_of(grid["temperature"])),
        by_cell(rows_of(grid["stress"], 6)[:, matrix]),
    )


def network_of(engine: _core.Simulation) -> Columns:
    numbers, words = engine.network()
    columns = Columns(zip(("a", "b", "kind"), np.array(words, object).reshape(-1, 3).T, strict=True))
    names = [prefix + axis for prefix in ("", "n", "f") for axis in "xyz"]
    *components, normal_force = rows_of(numbers, 10).T.copy()
    axes = "xyz"[: engine.dimensions()]
    columns.update((name, column) for name, column in zip(names, components, strict=True) if name[-1] in axes)
    columns["normal_force"] = normal_force
    return columns
