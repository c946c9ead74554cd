"""Probes, the network, the fields and the radial distribution, against NumPy."""

import numpy as np
import pytest

import carom


def bed(dimensions: int) -> carom.Simulation:
    scene = carom.Scene(dimensions=dimensions)
    scene["run.contacts"] = "soft"
    scene["world.min"] = [0] * dimensions
    scene["world.max"] = [9, 12, 3][:dimensions]
    scene["world.gravity"] = [0, -30, 0][:dimensions]
    scene["contact.restitution"] = 0.2
    scene["contact.stiffness"] = 1e4
    scene.add_fill(count=40, diameter=[0.8, 1])
    scene.add_probe(name="all")
    simulation = carom.Simulation(scene, threads=1)
    simulation.advance(2)
    return simulation


@pytest.mark.parametrize("dimensions", [2, 3])
def test_fields_add_up_to_the_probe_and_lie_where_the_bodies_do(dimensions: int) -> None:
    simulation = bed(dimensions)
    fields, probe = simulation.fields(1.5), simulation.summary.probes.all
    assert fields.stress.shape == (6, 8, 2)[:dimensions] + (dimensions, dimensions)
    assert fields.centers[1][-1] == pytest.approx(11.25)
    assert fields.packing.mean() == pytest.approx(probe.packing)
    assert fields.stress[..., 1, 1].mean() == pytest.approx(probe.stress.yy, rel=0.02)
    assert fields.packing[:, 0].all()
    assert not fields.packing[:, -1].any()


def test_the_network_is_that_of_the_overlaps() -> None:
    simulation = bed(2)
    network, row = simulation.network, {name: i for i, name in enumerate(simulation.names)}
    assert list(network) == ["a", "b", "kind", "x", "y", "nx", "ny", "fx", "fy", "normal_force"]
    assert len(network["a"]) > 40
    for a, b, nx, ny in zip(network["a"], network["b"], network["nx"], network["ny"], strict=True):
        if b in row:
            apart = simulation.positions[row[b]] - simulation.positions[row[a]]
            assert [nx, ny] == pytest.approx(apart / np.linalg.norm(apart))


def test_the_radial_distribution_counts_every_pair() -> None:
    simulation = bed(2)
    distances = np.linalg.norm(simulation.positions[:, None] - simulation.positions, axis=2)
    assert simulation.rdf(1.2, 12)["neighbours"][-1] == pytest.approx(((distances < 1.2).sum() - 40) / 40)
    with pytest.raises(carom.InputError, match="half the width"):
        simulation.rdf(50)
