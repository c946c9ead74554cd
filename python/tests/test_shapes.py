"""Shapes, angles and loads."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import carom

ELL = np.array([[0, 0], [3, 0], [3, 1], [1, 1], [1, 3], [0, 3]])


@pytest.fixture
def scene():
    scene = carom.Scene(dimensions=2)
    scene.add_shape("ell", points=ELL)
    scene.add_shape("crate", size=[2, 1])
    return scene


def test_a_shape_from_an_array_has_its_mass_and_turns_under_a_torque(scene):
    scene.add_body(name="ell", shape=scene.shapes["ell"], position=[5, 0], torque=1)
    scene.add_body(position=[20, 0], diameter=1, spin=4)
    sim = carom.Simulation(scene)
    sim.advance(2)
    inertia = 217 / 30  # of two rectangles, about (1.1, 1.1)
    assert_allclose([sim.masses[0], sim.inertias[0]], [5, inertia])
    assert_allclose(sim.angles, [2 / inertia, 8])
    ell, disc = sim.outlines
    assert_allclose(ell @ [1, 1j], 5 + (ELL - 1.1) @ [1, 1j] * np.exp(2j / inertia))
    assert disc.shape == (0, 2)
    assert sim.summary.angular_momentum.external == pytest.approx(2)
    assert_array_equal(scene.shapes["ell"].points, ELL)


def test_many_shapes_come_from_arrays_and_outlast_a_pickle(scene):
    scene.add_bodies([[0, 0], [9, 0], [18, 0]], shape=np.array(["ell", "crate", "ell"]), angle=[1, 2, 3], spin=1)
    scene.add_bodies([[0, 9], [9, 9]], [1, 2], shape=[scene.shapes["crate"], "disc"])
    scene.add_bodies([[0, 18]], shape="crate", angle=-1)
    sim = carom.Simulation(pickle.loads(pickle.dumps(scene)))
    sim.advance(1)
    sim = pickle.loads(pickle.dumps(sim))
    sim.advance(1)
    assert_allclose(sim.masses, [5, 2, 5, np.pi / 4, np.pi, 2])
    assert_allclose(sim.angles, [3, 4, 5, 0, 0, -1])
    assert [len(outline) for outline in sim.outlines] == [6, 4, 6, 4, 0, 4]


def test_a_file_is_read_again_once_it_has_shapes_to_name():
    Path("parts.csv").write_text("x,y,angle (deg),shape\n0,0,90,CRATE\n")
    scene = carom.Scene(dimensions=2)
    scene.add_import("parts.csv")
    scene.add_shape("crate", size=[2, 1])
    assert_allclose(np.ptp(carom.Simulation(scene).outlines[0], axis=0), [1, 2])


def test_events_say_where_a_shape_was_hit(scene):
    scene.add_body(shape="crate", position=[0, 0])
    scene.add_bodies([[-2.5, 0.25], [0, 10], [2.5, 10]], 1, velocity=[[1, 0], [1, 0], [0, 0]])
    sim = carom.Simulation(scene)
    sim.advance(2)
    assert_allclose([sim.events["x"], sim.events["y"]], [[-1, 2], [0.25, 10]])


def test_a_thrust_is_switched_on_in_flight(scene):
    scene.add_body(name="tug", shape="crate", position=[0, 0], angle=np.pi / 2)
    sim = carom.Simulation(scene)
    sim.advance(1)
    sim["tug.thrust"] = np.array([4, 0])
    columns = sim.record(["tug.angle", "tug.velocity", "angular_momentum.total"], duration=1)
    assert_allclose(columns["tug.velocity.y"], 2 * (columns["time"] - 1), atol=1e-12)
    assert_allclose(columns["tug.angle"], np.pi / 2)
    assert sim.summary.energy.work == pytest.approx(4)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda scene: scene.add_bodies([[0, 0]]), "no size"),
        (lambda scene: scene.add_bodies([[0, 0]], shape=["ell", "ell"]), "for each of the 1 bodies"),
        (lambda scene: scene.add_bodies([[0, 0]], shape=ELL), "a shape or its name"),
        (lambda scene: scene.add_bodies([[0, 0]], shape=["el"]), r"no \[shape.el\]"),
        (lambda scene: scene.add_bodies([[0, 0]], shape="ell", angle=[np.nan]), r"angle\[0\] = nan"),
        (lambda scene: scene.add_shape("bow", points=[[0, 0], [1, 1], [1, 0], [0, 1]]), "crosses"),
        (lambda scene: scene.add_shape("ell", size=[1, 1]), "already"),
        (lambda scene: scene.add_shape("sideways", points=ELL.T), "points"),
        (lambda _: carom.Scene(dimensions=3).add_bodies([[0, 0, 0]], 1, angle=1), "in a plane"),
        (lambda _: carom.Simulation("colliding-blocks").angles, "does not follow angles"),
    ],
)
def test_mistakes_are_named(scene, mistake, words):
    with pytest.raises(carom.InputError, match=words):
        mistake(scene)
        carom.Simulation(scene)
