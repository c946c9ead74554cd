"""VTK reads --walls, --network and --fields, and its own geometry agrees with their values."""

import csv
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXML import vtkXMLImageDataReader, vtkXMLPolyDataReader

# Two balls of mass 2 and 1 rest in a stack on a plate.
STACK = """
    run = {contacts = "soft", duration = 1, warmup = 0.8}
    contact = {stiffness = 1e5, restitution = 0.1}
"""
STACKS = {
    2: """
    dimensions = 2
    world = {min = [0, -1], max = [4, 5], gravity = [0, -10]}
    body = [{diameter = 1, mass = 2, position = [1.1, 0.5]}, {diameter = 1, mass = 1, position = [1.1, 1.5]}]
    wall = [{name = "plate", points = [[0, 0], [4, 0]], refine = 0.5}]
    """,
    3: """
    dimensions = 3
    world = {min = [0, 0, -1], max = [4, 3, 5], gravity = [0, 0, -10]}
    body = [{diameter = 1, mass = 2, position = [1.1, 0.7, 0.5]}, {diameter = 1, mass = 1, position = [1.1, 0.7, 1.5]}]
    wall = [{name = "plate", triangles = [[[0, 0, 0], [4, 0, 0], [0, 3, 0]]], refine = 0.5}]
    """,
}
pytestmark = pytest.mark.parametrize("dimensions", STACKS)


def read(reader, path):
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


def last_frame_of(path):
    return list(ElementTree.parse(path).iter("DataSet"))[-1].get("file")


def arrays_of(data):
    return {data.GetArrayName(k): vtk_to_numpy(data.GetArray(k)) for k in range(data.GetNumberOfArrays())}


def cell_sizes(data, name):
    sizes = vtkCellSizeFilter()
    sizes.SetInputData(data)
    sizes.Update()
    return arrays_of(sizes.GetOutput().GetCellData())[name]


def cell_centres(data):
    return np.array([np.reshape(data.GetCell(k).GetBounds(), (3, 2)).mean(1) for k in range(data.GetNumberOfCells())])


def test_the_map_of_a_wall_bears_the_weight_where_it_stands(carom, dimensions):
    carom(STACK + STACKS[dimensions], "--walls", "walls.pvd", "--every", "0.5")
    plate = read(vtkXMLPolyDataReader(), last_frame_of("walls.pvd"))
    cells = arrays_of(plate.GetCellData())
    assert list(cells) == ["wall", "area", "pressure", "shear", "impact_energy", "wear", "wear_depth"]
    assert_allclose(cell_sizes(plate, "Area" if dimensions == 3 else "Length"), cells["area"])
    assert cells["area"] @ cells["pressure"] == pytest.approx(30, rel=1e-3)
    assert cell_centres(plate)[cells["pressure"].argmax(), 0] == pytest.approx(1.1, abs=0.25)


def test_the_network_has_a_line_for_each_row_of_its_table(carom, dimensions):
    for file in "network.csv", "network.vtp":
        carom(STACK + STACKS[dimensions], "--network", file)
    rows = list(csv.DictReader(Path("network.csv").read_text().splitlines()))
    network = read(vtkXMLPolyDataReader(), "network.vtp")
    forces = arrays_of(network.GetPointData())["normal_force"]
    assert_array_equal(forces, np.repeat([float(row["normal_force"]) for row in rows], 2))
    assert sorted(forces[::2]) == pytest.approx([10, 30], rel=1e-3)
    assert sorted(cell_sizes(network, "Length")) == pytest.approx([0.5, 1], rel=1e-2)


def test_the_fields_hold_the_bodies_where_they_are(carom, dimensions):
    carom(STACK + STACKS[dimensions], "--fields", "fields.pvd", "--cell", "1", "--every", "0.5")
    grid = read(vtkXMLImageDataReader(), last_frame_of("fields.pvd"))
    cells = arrays_of(grid.GetCellData())
    volumes = cells["packing"] * cell_sizes(grid, "Volume" if dimensions == 3 else "Area")
    assert volumes.sum() == pytest.approx(2 * np.pi / (2 * dimensions))
    centre = np.average(cell_centres(grid), axis=0, weights=volumes)
    assert_allclose(centre, [1.1, 0.7, 1] if dimensions == 3 else [1.1, 1, 0], atol=1e-3)
    # Each force acts over a radius of each body that it touches: 30 x 0.5 + 10 x 1.
    assert cells["stress"][:, dimensions - 1].sum() == pytest.approx(25, rel=1e-2)
