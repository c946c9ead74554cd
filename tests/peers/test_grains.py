"""Clumps and bonds, as other programs read them."""

import ase.io
import numpy as np
from numpy.testing import assert_allclose
from PIL import Image
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

SCENE = """
    dimensions = 3
    run.contacts = "soft"
    contact.stiffness = 1e4
    world = {min = [0, 0, 0], max = [8, 8, 8], boundary = "periodic"}
    shape.dimer.spheres = [[0, 0, 0, 0.5], [3, 0, 0, 0.5]]
    bond = [{youngs_modulus = 1e4, gap = 0.1, radius_ratio = 0.5}]
    body = [
        {shape = "dimer", position = [4, 4, 4], orientation = [1, 0, -1, 0], color = "red"},
        {position = [0.5, 1, 1], diameter = 1, color = "blue"},
        {position = [7.5, 1, 1], diameter = 1, color = "blue"},
    ]
"""
UPRIGHT = np.array([1, 0, -1, 0]) / np.sqrt(2)


def test_vtk_has_each_sphere_and_a_short_line_for_a_bond_across_a_periodic_side(carom):
    carom(SCENE, "--until", "0", "--final", "end.vtp")
    reader = vtkXMLPolyDataReader()
    reader.SetFileName("end.vtp")
    reader.Update()
    data = reader.GetOutput()
    points = vtk_to_numpy(data.GetPoints().GetData())
    ids, radii, turns, beams = (
        vtk_to_numpy(data.GetPointData().GetArray(name)) for name in ("id", "radius", "orientation", "bond_radius")
    )
    assert data.GetNumberOfVerts() == 5
    assert_allclose(points[(ids == 1) & (radii > 0)], [[4, 4, 2.5], [4, 4, 5.5]])
    assert_allclose(radii, [0, 0.5, 0.5, 0.5, 0.5, 0, 0])
    assert_allclose(turns[0], UPRIGHT)
    line = vtk_to_numpy(data.GetLines().GetConnectivityArray())
    assert_allclose(points[line], [[0.5, 1, 1], [-0.5, 1, 1]])
    assert_allclose(beams[line], 0.25)


def test_ase_reads_orientations(carom):
    carom(SCENE, "--until", "0", "--final", "end.xyz")
    atoms = ase.io.read("end.xyz")
    assert_allclose([atoms.arrays["q" + part][0] for part in "wxyz"], UPRIGHT)


def test_a_movie_shows_a_clump_as_its_spheres(carom):
    carom(SCENE, "--until", "0", "--movie", "run.gif")
    with Image.open("run.gif") as movie:
        red, green, blue = np.asarray(movie.convert("RGB"), int).transpose(2, 0, 1)
    rows = np.flatnonzero(((red > green + 60) & (red > blue + 60)).any(axis=1))
    # Two balls, one above the other, with more than a diameter between them.
    assert np.diff(rows).max() > len(rows) / 2
