"""The maps of walls, against closed forms."""

import numpy as np
import pytest

import carom


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_map_bears_the_weight_and_is_worn_under_the_ball(dimensions: int) -> None:
    def vector(x: float, up: float) -> list[float]:
        return [x, 0.3, up] if dimensions == 3 else [x, up]

    scene = carom.Scene(dimensions=dimensions)
    scene["run.contacts"] = "soft"
    scene["world.gravity"] = [0] * (dimensions - 1) + [-10]
    scene["contact.stiffness"] = 1e5
    scene["contact.friction"] = 0.4
    scene.add_body(diameter=0.2, mass=2, position=vector(0, 0.0998), velocity=[3] + [0] * (dimensions - 1))
    shape = {"triangles": [[[-1, -2, 0], [5, 0, 0], [-1, 2, 0]]]} if dimensions == 3 else {"points": [[-1, 0], [5, 0]]}
    scene.add_wall(name="plate", wear_coefficient=1e-9, refine=0.25, **shape)
    simulation = carom.Simulation(scene, threads=1)
    simulation.advance(0.5)

    plate = simulation.wall_maps["plate"]
    assert plate["corners"].shape == (len(plate["area"]), dimensions, dimensions)
    assert plate["area"].sum() == pytest.approx(12 if dimensions == 3 else 6)
    assert np.dot(plate["area"], plate["pressure"]) == pytest.approx(20, rel=0.01)
    assert plate["wear"].sum() == pytest.approx(simulation.summary.walls.plate.wear, rel=1e-6, abs=0)
    worn = plate["corners"][plate["wear"] > 0.005 * plate["wear"].sum()].mean(axis=1)
    assert -0.25 < worn[:, 0].min() < worn[:, 0].max() < 0.9
