"""Outlines and angles, as other programs read them."""

import ase.io
import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

SCENE = """
    dimensions = 2
    world = {min = [0, 0], max = [16, 8]}
    shape.ell.points = [[3, 1], [1, 1], [1, 3], [0, 3], [0, 0], [3, 0]]
    shape."a crate".size = [2, 1]
    shape.arch = {points = [[1, 0], [-1, 0], [-0.5, 0], [0.5, 0]], radii = [1, 0, -0.5, 0]}
    body = [
        {position = [14, 1], diameter = 1, color = "blue"},
        {shape = "ell", position = [4, 4], spin = 0.5, color = "red"},
        {shape = "a crate", position = [9, 4], angle = 7, color = "blue"},
        {shape = "arch", position = [13, 5], diameter = 2, color = "blue"},
    ]
"""
ANGLES = [0, 0.5, 7, 0]


def on_the_ell(points):
    """Where points of the L, as it is written, are at time 1. Its centre of mass is at (1.1, 1.1)."""
    return 4 + 4j + (np.array(points) - 1.1 - 1.1j) * np.exp(0.5j)


def cells_of(cells):
    return np.split(vtk_to_numpy(cells.GetConnectivityArray()), vtk_to_numpy(cells.GetOffsetsArray())[1:-1])


def test_vtk_fills_each_outline_and_none_of_its_hollows(carom):
    carom(SCENE, "--until", "1", "--final", "end.vtp")
    reader = vtkXMLPolyDataReader()
    reader.SetFileName("end.vtp")
    reader.Update()
    data = reader.GetOutput()
    points = vtk_to_numpy(data.GetPoints().GetData()) @ [1, 1j, 0]
    ids, angles, radii = (vtk_to_numpy(data.GetPointData().GetArray(name)) for name in ("id", "angle", "radius"))
    assert data.GetNumberOfVerts() == 4
    assert_allclose(angles, np.array(ANGLES)[ids - 1])
    assert list(radii) == [0.5] + [0] * (len(points) - 1)

    lines = cells_of(data.GetLines())
    assert [ids[line[0]] for line in lines] == [2, 3, 4]
    assert_allclose(points[lines[0]], on_the_ell([3 + 1j, 1 + 1j, 1 + 3j, 3j, 0, 3, 3 + 1j]))

    # Each polygon is drawn as a fan, so any part of one that doubles back counts against it.
    areas = np.zeros(5)
    for polygon in cells_of(data.GetPolys()):
        spokes = points[polygon[1:]] - points[polygon[0]]
        areas[ids[polygon[0]]] += np.abs((spokes[:-1].conj() * spokes[1:]).imag).sum() / 2
    assert areas[1:] == pytest.approx([0, 5, 2, np.pi], rel=1e-3)


def test_ase_reads_angles_and_shapes(carom):
    carom(SCENE, "--until", "1", "--final", "end.xyz", "--trajectory", "run.dump")
    atoms = ase.io.read("end.xyz")
    assert_allclose(atoms.arrays["angle"], ANGLES)
    assert list(atoms.arrays["shape"]) == ["disc", "ell", "a_crate", "arch"]
    assert_allclose(ase.io.read("run.dump", format="lammps-dump-text").positions, atoms.positions)


def test_a_movie_shows_a_concave_shape_as_it_has_turned(carom):
    carom(SCENE, "--until", "1", "--every", "1", "--movie", "run.gif")
    with Image.open("run.gif") as movie:
        movie.seek(1)
        red, green, _ = np.asarray(movie.convert("RGB"), int).transpose(2, 0, 1)
    is_red = red - green > 100
    scale = (640 - 2 * 16) / 16
    assert is_red.sum() / scale**2 == pytest.approx(5, rel=0.05)
    places = on_the_ell([2.8 + 0.2j, 0.2 + 2.8j, 0.2 + 0.2j, 1.3 + 1.3j, 3.2 + 0.5j])
    rows, columns = 32 + scale * (8 - places.imag), 16 + scale * places.real
    assert list(is_red[rows.astype(int), columns.astype(int)]) == [True, True, True, False, False]


def test_a_movie_has_all_of_a_long_plank_in_view(carom):
    scene = """
        dimensions = 2
        shape.plank.size = [20, 0.5]
        body = [{shape = "plank", position = [0, 0], color = "red"}]
    """
    carom(scene, "--until", "0", "--movie", "run.gif")
    with Image.open("run.gif") as movie:
        red, green, _ = np.asarray(movie.convert("RGB"), int).transpose(2, 0, 1)
    columns = np.flatnonzero((red - green > 100).any(axis=0))
    assert 16 < columns.min() < 100 and 540 < columns.max() < 624
