import copy
import gc
import json
import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest

import carom


def assert_same_columns(ours, theirs):
    for heading, column in ours.items():
        same_bits = column.dtype == object or column.tobytes() == theirs[heading].tobytes()
        assert same_bits and column.tolist() == theirs[heading].tolist(), heading


def head_on():
    scene = carom.Scene(dimensions=1, run={"duration": 2})
    scene.add_body(name="light", position=0, velocity=1, width=1, mass=1)
    scene.add_body(name="heavy", position=2, width=1, mass=3)
    return scene


def test_an_elastic_collision_is_the_textbook_one():
    sim = carom.Simulation(head_on())
    assert sim.run().collisions == 1
    assert sim.velocities.tolist() == [[-0.5], [0.5]]
    assert list(sim.events) == ["time", "a", "b", "impulse", "duration", "overlap", "x"]
    assert list(zip(*sim.events.values())) == [(1, "light", "heavy", 1.5, 0, 0, 1.5)]


@pytest.mark.filterwarnings("ignore::carom.RunWarning")
@pytest.mark.parametrize(
    ("name", "contacts", "until", "watched"),
    [
        ("colliding-blocks", "hard", 10, ["block1.position", "walls.xmax.force"]),
        ("colliding-blocks", "soft", 2.05, ["block1.velocity", "energy.contact"]),
        ("billiards", "hard", 1, ["momentum.total"]),
        ("hard-spheres", "hard", 0.2, ["collisions"]),
        ("sand-pile", "soft", 0.5, ["walls.table.force", "bodies"]),
    ],
)
def test_results_equal_the_command_lines_bit_for_bit(command, read_csv, name, contacts, until, watched):
    files = ["--final=final.csv", "--events=events.csv", "--series=series.csv", "--every=0.1", "--json"]
    watches = [f"--watch={path}" for path in watched]
    printed = json.loads(command("run", name, f"--contacts={contacts}", f"--until={until}", *files, *watches).stdout)

    sim = carom.Simulation(carom.load(name, {"run.contacts": contacts}))
    assert_same_columns(sim.record(watched, every=0.1, duration=until), read_csv("series.csv"))
    assert {**sim.summary, "seconds": 0, "watched": 0} == {**printed, "seconds": 0, "watched": 0}

    bodies = {"name": np.array(sim.names, object), "mass": sim.masses, "diameter": sim.diameters}
    bodies |= dict(zip("xyz", sim.positions.T)) | dict(zip(["vx", "vy", "vz"], sim.velocities.T))
    bodies |= [{}, {"wz": sim.spins}, dict(zip(["wx", "wy", "wz"], sim.spins.T))][sim.positions.shape[1] - 1]
    if len(set(sim.materials)) > 1:
        bodies["material"] = np.array(sim.materials, object)
    assert bodies.keys() == read_csv("final.csv").keys()
    assert_same_columns(bodies, read_csv("final.csv"))
    assert len(sim.events["time"]) > 0
    assert_same_columns(sim.events, read_csv("events.csv"))


def test_errors_have_the_command_lines_text(command):
    Path("bad.toml").write_text("dimensions = 1\n[[body]]\nposition = 0\ndiamter = 1\n")
    Path("latin.toml").write_bytes(b"dimensions = 1\ncaf\xe9")
    for name in ("bad.toml", "latin.toml", "colliding-block"):
        with pytest.raises(carom.InputError) as raised:
            carom.load(name)
        assert command("run", name).stderr == f"carom: {raised.value}\n"


@pytest.mark.filterwarnings("ignore::carom.RunWarning")
def test_a_run_that_fails_raises_with_the_command_lines_text(command):
    scene = carom.Scene(dimensions=1, run={"duration": 2}, world={"min": 0})
    scene.add_body(position=1, width=1)
    scene.add_wall(point=2, normal=-1, velocity=-1)
    Path("crush.toml").write_text(scene.to_toml())
    with pytest.raises(carom.RunError) as raised:
        carom.Simulation("crush.toml").run()
    assert command("run", "crush.toml").stderr.endswith(f"carom: {raised.value}\n")


@pytest.mark.filterwarnings("ignore::carom.RunWarning")
def test_a_run_that_fails_keeps_its_rows_and_its_collisions():
    scene = carom.load("hopper", {"run.step": 0.01})
    kept, repeated = carom.Simulation(scene, events=True), carom.Simulation(scene)
    with pytest.raises(carom.RunError):
        kept.record("warnings", every=0.02)
    with pytest.raises(carom.RunError):
        repeated.run()
    assert kept.recorded["time"][:3].tolist() == [0, 0.02, 0.04]
    assert kept.recorded["warnings"].shape == kept.recorded["time"].shape
    assert len(kept.events["time"]) > 0
    assert repeated.events["time"].tolist() == kept.events["time"].tolist()
    assert "failed" in repr(repeated)
    with pytest.raises(carom.RunError):
        repeated.advance(1)


@pytest.mark.parametrize(
    "statement",
    [
        "sim.advance(-1)",
        "sim.advance(float('nan'))",
        "sim.advance_to(float('inf'))",
        "sim.advance('1')",
        "sim[0]",
        "sim.record([1])",
        "sim['nobody.mass']",
        "sim['light.mass'] = -1",
        "sim['energy.total'] = 1",
        "sim.record('light.mas')",
        "sim.record('time', every=0)",
        "sim.record('time', duration=-1)",
        "sim.write('absent/final.csv')",
        "sim.save('absent/run.ckpt')",
        "carom.resume('absent.ckpt')",
        "carom.Simulation('pi', threads=-1)",
    ],
)
def test_what_is_refused_leaves_the_run_as_it_was(statement):
    sim = carom.Simulation(head_on())
    with pytest.raises(carom.InputError):
        exec(statement, {"sim": sim, "carom": carom})
    sim.run()
    assert sim.events["impulse"].tolist() == [1.5]


def test_a_warning_is_given_once_at_the_callers_line():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        sim = carom.Simulation(carom.load("colliding-blocks", {"run.contacts": "soft", "contact.restitution": 0}))
        sim.advance(0.01)
        sim.advance(0.01)
    assert [(item.category, item.filename) for item in caught] == [(carom.RunWarning, __file__)]
    assert sim.summary.warnings == [str(caught[0].message)]


def test_an_edit_is_booked_as_work():
    sim = carom.Simulation(head_on())
    sim.advance(0.5)
    sim["light.mass"] = 3
    assert sim.summary.energy.work == 1
    sim.run()
    assert sim.velocities.tolist() == [[0], [1]]


@pytest.mark.parametrize("contacts", ["hard", "soft"])
def test_events_found_by_repeating_the_run_are_those_kept_from_the_start(contacts):
    def events(kept):
        sim = carom.Simulation(carom.load("colliding-blocks", {"run.contacts": contacts}), events=kept)
        sim.advance(2)
        sim["block2.mass"] = 0.3
        sim.advance(2)
        sim = pickle.loads(pickle.dumps(sim))
        early = len(sim.events["time"])
        sim["block1.velocity"] = 5
        sim.advance(2)
        assert 0 < early < len(sim.events["time"]) == sim.summary.collisions
        return sim.events

    assert_same_columns(events(False), events(True))


def through_a_file(sim):
    sim.save("run.ckpt")
    return carom.resume("run.ckpt")


@pytest.mark.parametrize(
    "snapshot", [copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s)), through_a_file]
)
@pytest.mark.parametrize("name", ["gas", "sand-pile"])
def test_a_snapshot_goes_on_with_the_same_bits(name, snapshot):
    sim = carom.Simulation(name)
    sim.advance(0.2)
    kept = snapshot(sim)
    sim.advance_to(0.4)
    assert kept.time == 0.2
    kept.advance_to(0.4)
    assert kept.positions.tobytes() == sim.positions.tobytes()


def test_the_command_line_resumes_a_checkpoint(command):
    sim = carom.Simulation(head_on())
    sim.advance(0.5)
    sim.save(Path("run.ckpt"))
    summary = json.loads(command("resume", "run.ckpt", "--json").stdout)
    assert (summary["time"], summary["collisions"]) == (2, 1)


def test_arrays_outlive_their_simulation_and_cannot_be_changed_in_vain():
    sim = carom.Simulation(head_on())
    positions = sim.positions
    sim.run()
    del sim
    gc.collect()
    assert positions.tolist() == [[0], [2]]
    with pytest.raises(ValueError, match="read-only"):
        positions[0] = 1


def test_rows_are_the_bodies_that_are_present():
    scene = carom.Scene(dimensions=1, run={"contacts": "soft"})
    scene.add_bodies([0, 5], 1, velocity=[-1, 0])
    scene.add_sink(min=-9, max=-1)
    sim = carom.Simulation(scene)
    sim.advance(2)
    assert (sim.positions.tolist(), sim.indices.tolist(), sim.names) == ([[5]], [1], ["body2"])


def test_a_scene_with_no_bodies_has_empty_arrays():
    scene = carom.Scene(dimensions=3)
    scene.add_bodies(np.empty((0, 3)), 1)
    sim = carom.Simulation(scene)
    assert sim.positions.shape == sim.spins.shape == (0, 3)
    assert len(sim.events["a"]) == 0


def test_none_unsets_a_key_of_a_running_simulation():
    scene = carom.Scene(1, world={"min": 0, "max": 4})
    scene.add_body(name="block", position=2, velocity=1, width=2, mass=7)
    sim = carom.Simulation(scene)
    sim.advance(0.5)
    sim["block.mass"] = sim["world.max"] = None
    sim.advance(10)
    assert (sim["block.mass"], sim["block.position"]) == (2, 12.5)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("sim.record('time', every=0)", "every = 0"),
        ("sim.record('nothing')", "paths: nothing"),
        ("sim.write('bodies.doc')", "file bodies.doc: Simulation.write cannot"),
        ("sim.write('mine.toml')", "file mine.toml would"),
        ("carom.resume('mine.toml')", "goes to carom.Simulation"),
        ("carom.Simulation('gas').write('mine.toml')", "overwrite=True"),
        ("carom.Simulation('gas').save('mine.toml')", "overwrite=True"),
        ("carom.resume('.')", "Simulation.save"),
        ("carom.load('no-such.toml')", "carom.built_in_scenes"),
    ],
)
def test_errors_name_pythons_arguments(statement, words):
    with open("mine.toml", "w") as file:
        file.write(head_on().to_toml())
    with pytest.raises(carom.InputError, match=words) as caught:
        exec(statement, {"sim": carom.Simulation("mine.toml"), "carom": carom})
    assert "--" not in str(caught.value)


def test_overwrite_lets_a_file_replace_one_of_another_kind():
    sim = carom.Simulation(head_on())
    with open("mine.toml", "w") as file:
        file.write("dimensions = 3")
    sim.save("mine.toml", overwrite=True)
    assert carom.resume("mine.toml").names == sim.names
    sim.write("mine.toml", overwrite=True)
    assert carom.Simulation("mine.toml").names == sim.names


def coarse_bounce(step, duration):
    """An elastic contact that lasts pi, from time 1 on."""
    scene = carom.Scene(1, run={"contacts": "soft", "step": step, "duration": duration}, world={"min": 0})
    scene.contact.stiffness = 1
    scene.add_body(position=10.1, velocity=-0.1, width=20, mass=1)
    return carom.Simulation(scene)


@pytest.mark.filterwarnings("ignore::carom.RunWarning")
@pytest.mark.parametrize("statement", ["sim.run()", "sim.advance(20)", "sim.advance_to(9)", "sim.record('time')"])
def test_books_that_do_not_balance_raise_and_lose_nothing(statement):
    sim = coarse_bounce(step=1.05, duration=20)
    with pytest.raises(carom.RunError, match="books") as caught:
        exec(statement, {"sim": sim})
    assert sim.time in (9, 20) and not sim.summary.balanced and sim.summary.warnings[-1] == str(caught.value)
    assert "record" not in statement or len(sim.recorded["time"]) == 101
    assert len(sim.events["time"]) == 1


@pytest.mark.filterwarnings("ignore::carom.RunWarning")
def test_an_error_that_passes_with_its_contact_does_not_raise():
    sim = coarse_bounce(step=0.4, duration=8)
    seen = []
    while sim.time < 7:
        sim.advance(0.1)
        seen.append(sim.summary.balanced)
    assert not all(seen) and sim.run().balanced


def test_forces_hold_a_ball_on_the_floor(tmp_path):
    (tmp_path / "ball.toml").write_text(
        """dimensions = 2
        world = {min = [-9, 0], gravity = [0, -10]}
        body = [{name = "ball", radius = 0.5, mass = 2, position = [0, 0.5]}]"""
    )
    forces = carom.Simulation(carom.load(tmp_path / "ball.toml")).forces
    assert dict(zip(forces["kind"], forces["y"], strict=True)) == pytest.approx({"weight": -20, "normal": 20})
    assert set(forces["by"]) == {"", "ymin"}
