"""Clumps, cohesion and bonds."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import carom

DIMER = np.array([[0, 0, 0, 0.5], [1, 0, 0, 0.5]])
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


@pytest.fixture
def scene():
    return carom.Scene(dimensions=3, run={"contacts": "soft", "step": 1e-4}, contact={"stiffness": 1e4})


def test_clumps_come_from_arrays_and_are_given_back_as_spheres(scene):
    dimer = scene.add_shape("dimer", spheres=DIMER)
    scene.add_bodies([[0, 0, 0], [5, 0, 0]], shape=dimer, orientation=[[1, 0, 0, 0], [1, 0, 0, 1]], mass=2)
    scene.add_bodies([[9, 0, 0]], 1, mass=1)
    sim = carom.Simulation(pickle.loads(pickle.dumps(scene)))
    assert_allclose(sim.orientations[1], np.sqrt([0.5, 0, 0, 0.5]))
    assert_allclose(sim.spheres[1], [[5, -0.5, 0, 0.5], [5, 0.5, 0, 0.5]], atol=1e-15)
    assert_allclose(sim.spheres[2], [[9, 0, 0, 0.5]])
    assert_allclose(sim.inertias, [[0.2, 0.7, 0.7], [0.2, 0.7, 0.7], [0.1, 0.1, 0.1]])
    assert list(sim.events)[-3:] == ["x", "y", "z"]


def test_a_mesh_is_filled_again_when_its_keys_change_and_pickles_without_its_file(scene):
    Path("corner.obj").write_text(TETRAHEDRON)
    corner = scene.add_shape("corner", mesh="corner.obj", count=5)
    scene.add_body(shape=corner, position=[0, 0, 0])
    corner.scale = 6
    corner.count = 8
    Path("corner.obj").unlink()
    scene["contact.friction"] = 0.5
    sim = carom.Simulation(pickle.loads(pickle.dumps(scene)))
    assert_allclose(sim.masses, [36])
    assert sim.summary.shapes.corner.spheres == 8


def test_bonds_are_listed_and_those_that_break_are_events(scene):
    scene.contact.bridge = {"volume": 1e-6, "surface_tension": 1e-9}
    scene.add_bodies([[0, 0, 0], [1.1, 0, 0], [2.2, 0, 0]], 1, mass=[1e6, 1e6, 1], velocity=np.diag([0, 0, 1])[:, ::-1])
    scene.add_bond(gap=0.2, youngs_modulus=1e4, tensile_strength=20)
    sim = carom.Simulation(scene, events=True)
    assert_array_equal(sim.bonds, [[0, 1], [1, 2]])
    sim.advance(0.05)
    assert_array_equal(sim.bonds, [[0, 1]])
    assert list(sim.events["broke"]) == ["tension"]
    assert_allclose(sim.events["released"], [sim.summary.energy.breakage])


def test_what_only_clumps_have_is_refused_elsewhere(scene):
    with pytest.raises(carom.InputError, match="only clumps"):
        scene.add_bodies([[0, 0, 0]], 1, orientation=[1, 0, 0, 0])
    with pytest.raises(carom.InputError, match="has no clump"):
        _ = carom.Simulation("hard-spheres").orientations
