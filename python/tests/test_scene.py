import copy
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import carom

TRIANGLE = (
    "solid\nfacet normal 0 0 1\nouter loop\nvertex -9 -9 0\nvertex 9 -9 0\nvertex 0 9 0\nendloop\nendfacet\nendsolid\n"
)


def test_a_scene_in_code_is_the_one_in_its_file():
    scene = carom.Scene(dimensions=2, title="Drum", run={"contacts": "soft"})
    scene.world.gravity = np.array([0, -1])
    glass = scene.add_material("glass", density=np.float32(2.5))
    scene.add_pair([glass, "wall"], friction=0.3)
    ball = scene.add_body(position=(0, 1), radius=0.25, material=glass, mass=None)
    scene.add_spring([0, 0], ball, stiffness=3, length=1)
    scene.add_wall(center=[0, 0], radius=4, rotate={"center": [0, 0]}).rotate.rate = 2
    scene.add_sink(min=[5, 5], max=[np.inf, np.inf])
    scene.springs[0].name, scene.walls[0].name = "tie", "drum"
    expected = """
        dimensions = 2
        title = "Drum"
        run.contacts = "soft"
        world.gravity = [0, -1]
        material.glass.density = 2.5
        pair = [{between = ["glass", "wall"], friction = 0.3}]
        body = [{position = [0, 1], diameter = 0.5, material = "glass"}]
        spring = [{name = "tie", from = [0, 0], to = "body1", stiffness = 3, length = 1}]
        wall = [{name = "drum", center = [0, 0], radius = 4, rotate = {center = [0, 0], rate = 2}}]
        sink = [{min = [5, 5], max = [inf, inf]}]
    """
    assert scene.to_toml() == carom.Scene.from_toml(expected).to_toml()
    assert carom.Simulation(scene).masses == pytest.approx([2.5 * np.pi * 0.25**2])


def test_every_key_of_the_reference_is_an_attribute_with_help(command):
    scene = carom.Scene(dimensions=3)
    listed = re.findall(r"\n## `\[+(\w+).*?\n\n(.*?)(?=\n##|$)", command("scenes", "--keys").stdout, re.DOTALL)
    assert len(listed) >= 12
    needs = {
        "material": ["glass"],
        "shape": ["crate"],
        "pair": [None],
        "spring": [None] * 2,
        "joint": ["rod", None, None],
        "import": [None],
        "question": [None] * 2,
        "range": [None],
    }
    for kind, rows in listed:
        needed = needs.get(kind, [])
        table = getattr(scene, kind) if hasattr(scene, kind) else getattr(scene, f"add_{kind}")(*needed)
        for key in re.findall(r"^\| `(\w+)", rows, re.MULTILINE):
            attribute = key + "_" if key in ("from", "class") else key
            assert attribute in dir(table)
            assert attribute in type(table).__doc__
            getattr(table, attribute)


def test_attributes_and_paths_are_the_same_values():
    scene = carom.load("colliding-blocks", {"block2.mass": 3})
    assert scene.bodies["block2"].mass == scene.bodies[-1].mass == 3
    scene.bodies[0].name = "cart"
    assert scene.springs[0].to == "cart"
    scene["cart.position"] = 1
    assert scene.bodies[0].position == 1
    assert scene.run.step is None
    assert isinstance(scene.run.seed, int)


def test_a_vector_cannot_be_changed_in_vain():
    with pytest.raises(ValueError, match="read-only"):
        carom.Scene(dimensions=2).world.gravity[1] = -1


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("scene.contact.restitution = 2", "restitution = 2 will not do: it must be a number from 0 to 1"),
        ("scene.contact.frictoin = 1", "friction"),
        ("scene.contact.frictoin", "friction"),
        ("scene.gravity = 1", r"belongs in \[world\]"),
        ("scene.world = 3", "is a table"),
        ("scene.world = {'gravity': -1, 'drag': -1}", "drag = -1 will not do"),
        ("scene.bodies = []", "add_body"),
        ("scene.dimensions = 2", "dimensions cannot be set"),
        ("scene.title = object()", "will not do"),
        ("scene.bodies['nobody']", "no body called nobody"),
        ("scene.add_body(position=1, diameter=-1)", "body 3: diameter = -1 will not do"),
        ("scene.add_body(position=1, diameter=1, radius=1)", "gives the diameter again"),
        ("scene.add_import('absent.csv')", "no file absent.csv"),
        ("scene.add_material('')", "will not do"),
        ("scene.add_bodies([[1, 2]], 1)", r"position has the shape \(1, 2\)"),
        ("scene.add_bodies([1, 2, 3], [1, 1])", r"diameter has the shape \(2,\)"),
        ("scene.add_bodies([1, 2], [1, 0])", r"diameter\[1\] = 0.0 will not do"),
        ("scene.add_bodies([1, np.nan], 1)", r"position\[1, 0\] = nan"),
        ("scene.add_bodies([1j], 1)", "real numbers"),
        ("scene.add_bodies([[1], [1, 2]], 1)", "rows of one length"),
        ("scene.add_bodies([1], 1, spin=2)", "nothing turns"),
        ("scene.add_bodies([1], 1, colour='red')", "no key colour"),
    ],
)
@pytest.mark.filterwarnings("ignore:Creating an ndarray")
def test_what_is_refused_changes_nothing(statement, message):
    scene = carom.load("colliding-blocks")
    before = pickle.dumps(scene)
    with pytest.raises(carom.InputError, match=message):
        exec(statement, {"scene": scene, "np": np})
    assert pickle.dumps(scene) == before


def test_the_diameters_of_an_array_are_not_changed_in_vain():
    table = carom.Scene(dimensions=1).add_bodies([1, 3], 1)
    with pytest.raises(carom.InputError, match="from an array"):
        table.diameter = 0.5


def test_a_checkpoint_is_no_scene():
    carom.Simulation("pi").save("run.ckpt")
    with pytest.raises(carom.InputError, match=r"carom\.resume"):
        carom.load("run.ckpt")


def test_a_missing_key_is_named():
    scene = carom.Scene(dimensions=2)
    scene.add_body(diameter=1)
    with pytest.raises(carom.InputError, match=r"body 1: this \[\[body\]\] needs the key position"):
        carom.Simulation(scene)


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_bodies_from_arrays_arrive_and_survive_pickling(dimensions):
    random = np.random.default_rng(dimensions)
    positions = np.asfortranarray(np.arange(50)[::-1, np.newaxis] + random.uniform(0, 0.1, (50, dimensions)))
    velocities = random.normal(size=(100, dimensions))[::2]
    spins = [None, random.normal(size=50), random.normal(size=(50, 3))][dimensions - 1]
    scene = carom.Scene(dimensions)
    scene.add_bodies(positions, 0.5, velocity=velocities, spin=spins, mass=range(1, 51))
    expected = positions.copy()
    positions[:] = 0

    first = carom.Simulation(pickle.loads(pickle.dumps(scene, protocol=0)))
    for sim in (first, pickle.loads(pickle.dumps(first))):
        assert np.array_equal(sim.positions, expected)
        assert np.array_equal(sim.velocities, velocities)
        assert np.array_equal(sim.spins, np.zeros(50) if spins is None else spins)
        assert sim.masses.tolist() == list(range(1, 51))
        assert sim.diameters.tolist() == [0.5] * 50
    with pytest.raises(carom.InputError, match="write"):
        scene.to_toml()
    first.write("scene.toml")
    assert np.array_equal(carom.Simulation("scene.toml").positions, expected)


def test_files_are_read_once_and_travel_with_the_scene():
    Path("floor.stl").write_text(TRIANGLE)
    Path("balls.csv").write_text("name,x,y,z,diameter,vz\nball,0,0,1,1,-1\n")
    scene = carom.Scene(dimensions=3, run={"contacts": "soft"})
    scene.add_import(Path("balls.csv"))
    scene.add_wall(mesh="floor.stl")
    for file in ("floor.stl", "balls.csv"):
        Path(file).unlink()
    scene["world.drag"] = 0
    scene.add_bodies([[5, 5, 5]], 1).scale = 2
    sim = carom.Simulation(pickle.loads(pickle.dumps(scene)))
    sim.advance(1)
    assert sim["ball.velocity.z"] == pytest.approx(1, rel=1e-2)
    assert sim.positions[1].tolist() == [10, 10, 10]


@pytest.mark.parametrize("name", carom.built_in_scenes())
def test_built_in_scenes_survive_pickling(name):
    scene = carom.load(name)
    assert pickle.loads(pickle.dumps(scene)).to_toml() == scene.to_toml()


@pytest.mark.parametrize("duplicate", [carom.Scene.copy, copy.copy, copy.deepcopy])
def test_copies_and_simulations_are_apart_from_their_scene(duplicate):
    scene = carom.load("colliding-blocks")
    other, sim = duplicate(scene), carom.Simulation(scene)
    scene["block1.mass"] = 9
    assert other["block1.mass"] == sim["block1.mass"] == 0.5


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("run.duration", 3),
        ("run.contacts", "soft"),
        ("world.max", [9, 9]),
        ("contact.stiffness", 5),
        ("view.graph", ["time"]),
        ("title", "Mine"),
        ("material.glass.youngs_modulus", 7),
        ("ball.mass", 2),
        ("ball.shape", "sphere"),
        ("ball.material", "glass"),
        ("spring1.damping", 1),
        ("wall1.until", 1),
        ("wall1.rotate.rate", 1),
        ("fill1.min", [1, 1]),
        ("pair1.friction", 1),
    ],
)
def test_none_leaves_a_key_out_and_the_others_as_they_were(path, value):
    scene = carom.Scene(2, about="Kept", world={"min": [0, 0]}, contact={"friction": 0.5}, run=None)
    scene.add_material("glass", density=2)
    scene.add_spring([1, 1], scene.add_body(name="ball", position=[2, 2], radius=0.1, mass=None), stiffness=1, length=1)
    scene.add_wall(points=[[0, 0], [1, 0.1]])
    scene.add_fill(count=1, diameter=[0.1, 0.2], max=[5, 5])
    scene.add_pair(["glass", "wall"], restitution=0.5)
    assert scene.springs[0].name == "spring1"
    before = scene.to_toml()
    scene[path] = value
    assert scene.to_toml() != before
    scene[path] = None
    assert scene.to_toml() == before


def test_none_works_on_attributes_and_on_keys_with_parts():
    scene = carom.Scene(2, world={"min": [0, 0], "gravity": [0, -1]})
    wall = scene.add_wall(center=[5, 5], radius=4, rotate={"rate": 1, "center": [5, 5]})
    ball = scene.add_body(name="ball", position=[5, 5], diameter=1, mass=3)
    spring = scene.add_spring(ball, [5, 6], stiffness=1, length=1)
    scene.world.min = wall.rotate = ball.mass = ball.name = None
    assert (scene.world.min, wall.rotate.rate, ball.mass, spring.from_) == (None, 0, None, "body1")
    assert carom.Simulation(scene).masses == pytest.approx([np.pi / 4])
    for path in ["body1.radius", "dimensions", "world.gravity.y"]:
        with pytest.raises(carom.InputError, match="cannot be left out"):
            scene[path] = None


def test_a_lesson_gives_each_student_their_own_answer():
    scene = carom.load("two-carts")
    scene.add_question("How fast does B leave?", "cart_B.speed", when="collisions", reaches=1)
    scene.add_range("cart_B.mass", min=1, max=3, step=1)
    assert scene.view.class_ and scene.units.mass == "kg" and scene.unit_of("cart_B.speed") == "m/s"
    students = [pickle.loads(pickle.dumps(scene)).for_student(number) for number in (1, 2, 3)]
    assert {own["cart_B.mass"] for own in students} == {1, 2, 3}
    for own in students:
        (answer,) = own.answers()
        assert answer.value == pytest.approx(2 * 0.5 * 0.6 / (0.5 + own["cart_B.mass"]))
        assert answer.time == pytest.approx(1)
    with pytest.raises(carom.InputError, match="from 1 to"):
        scene.for_student(0)
