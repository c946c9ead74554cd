"""Scenes that start from a checkpoint."""

import pickle
from pathlib import Path

import pytest

import carom


@pytest.fixture
def heir():
    """Its ball has coasted from 0 to 2, at a speed of 1."""
    scene = carom.Scene(dimensions=1)
    scene.add_body(name="ball", position=0, velocity=1, width=1)
    parent = carom.Simulation(scene)
    parent.advance(2)
    parent.save("parent.ckpt")
    return carom.Scene(dimensions=1, run={"from": "parent.ckpt"})


def test_a_scene_starts_from_a_checkpoint_and_leaves_it_alone(heir):
    heir.world.max = 3
    simulation = carom.Simulation(heir)
    simulation.advance(1)
    assert heir.run.from_ == "parent.ckpt"
    assert simulation["ball.velocity.x"] == -1
    with pytest.raises(carom.InputError, match="would overwrite"):
        simulation.save("parent.ckpt", overwrite=True)
    with pytest.raises(carom.InputError, match=r"Make it with Simulation\.save"):
        heir.run.from_ = "missing.ckpt"


def test_pickles_do_not_need_the_checkpoint(heir):
    pickled = pickle.dumps((heir, carom.Simulation(heir)))
    Path("parent.ckpt").unlink()
    scene, simulation = pickle.loads(pickled)
    for started in (carom.Simulation(scene), simulation):
        started.advance(1)
        assert started["ball.position.x"] == pytest.approx(3)
