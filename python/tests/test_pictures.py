"""Matplotlib, pandas and notebooks."""

import html
import json
import re

import numpy as np
import pytest

import carom

pyplot = pytest.importorskip("matplotlib.pyplot")
pandas = pytest.importorskip("pandas")
Image = pytest.importorskip("PIL.Image")


def colour_at(ax, point):
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())
    x, y = ax.transData.transform(point)
    return pixels[len(pixels) - 1 - int(y), int(x), :3].tolist()


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_a_body_is_drawn_where_it_is_and_at_its_size(dimensions):
    scene = carom.Scene(dimensions, world={"min": [-4] * dimensions, "max": [4] * dimensions})
    scene.add_body(position=[0] * dimensions, velocity=[1, 0, 0][:dimensions], diameter=2, color="red")
    sim = carom.Simulation(scene)
    sim.advance(2)
    ax = sim.plot()
    red, green, blue = colour_at(ax, (2.85, 0))
    assert red > 128 and green == blue == 0
    assert colour_at(ax, (3.15, 0)) == colour_at(ax, (0, 0)) == [255, 255, 255]
    pyplot.close()


def test_a_concave_shape_is_drawn_whole_where_it_has_turned_to():
    scene = carom.Scene(dimensions=2)
    ell = scene.add_shape("ell", points=[[0, 0], [3, 0], [3, 1], [1, 1], [1, 3], [0, 3]])
    scene.add_body(shape=ell, position=[0, 0], spin=np.pi, color="red")
    sim = carom.Simulation(scene)
    sim.advance(1)
    ax = sim.plot()
    assert colour_at(ax, (-1.8, 0.6)) == colour_at(ax, (0.6, -1.8)) == [255, 0, 0]
    assert colour_at(ax, (-0.3, -0.3)) == [255, 255, 255]
    assert ax.get_xlim() == pytest.approx((-1.9, 1.1), abs=0.1)
    pyplot.close()


def test_a_wall_is_drawn_where_it_has_turned_to():
    scene = carom.Scene(dimensions=2, run={"contacts": "soft"})
    scene.add_body(position=[5, 5], diameter=1)
    scene.add_wall(points=[[1, 0], [2, 0]], rotate={"center": [0, 0], "rate": np.pi / 2})
    sim = carom.Simulation(scene)
    sim.advance(1)
    assert sim.plot().collections[0].get_segments()[0][:2] == pytest.approx(np.array([[0, 1], [0, 2]]))
    pyplot.close()


def test_an_animation_has_its_frames_and_leaves_the_run_alone():
    sim = carom.Simulation("colliding-blocks")
    film = sim.animate(duration=1, frames=3)
    film.save("blocks.gif", writer="pillow", dpi=30)
    with Image.open("blocks.gif") as saved:
        assert saved.n_frames == 3
    assert film._repr_html_().count("data:image/png") == 3
    assert sim.time == 0
    pyplot.close()


def test_pandas_takes_columns_as_they_are():
    sim = carom.Simulation("colliding-blocks")
    columns = sim.record(["block1.position", "pressure", "run.contacts"], every=0.5)
    frame = pandas.DataFrame(columns)
    assert frame["time"].tolist() == [0.5 * row for row in range(21)]
    assert frame["pressure"].isna().all()
    assert set(frame["run.contacts"]) == {"hard"}
    assert (pandas.DataFrame(sim.events)["b"] == "xmax").sum() == sim.summary.wall_collisions
    assert np.array_equal(columns.plot().lines[0].get_ydata(), frame["block1.position"])
    pyplot.close()


def test_a_notebook_shows_the_lab_or_says_what_is_lacking(command):
    scene = carom.Scene(dimensions=2, title='"></iframe><script>')
    scene.add_bodies([[0, 0], [3, 4]], 1)
    shown = scene._repr_html_()
    assert "<script>" not in shown
    if command("lab", "--export", "lab.html").returncode != 0:
        assert "emscripten and npm" in shown
        return
    page = html.unescape(re.fullmatch('<iframe .* srcdoc="([^"]*)"></iframe>', shown)[1])
    given = carom.Scene.from_toml(json.loads(re.findall('id="given-scene"[^>]*>(.*?)</script>', page)[-1]))
    assert (given.title, given.bodies[1].position.tolist()) == (scene.title, [3, 4])


def test_a_notebook_shows_why_a_scene_cannot_run():
    scene = carom.Scene(dimensions=1)
    scene.add_bodies([0, 0.5], 1)
    assert "overlap" in scene._repr_html_()


def test_a_slack_rope_is_drawn_hanging_at_its_full_length():
    scene = carom.Scene(dimensions=2, world={"gravity": [0, -10]})
    ball = scene.add_body(position=[1, 0], diameter=0.1)
    scene.add_joint("rope", [0, 0], ball, length=2)
    ax = carom.Simulation(scene).plot()
    links = np.array(
        [line for lines in ax.collections if hasattr(lines, "get_segments") for line in lines.get_segments()]
    )
    assert np.linalg.norm(links[:, 1] - links[:, 0], axis=1).sum() == pytest.approx(2, rel=1e-3)
    assert links[..., 1].max() == 0
    assert ax.get_ylim()[0] < links[..., 1].min()
    pyplot.close()


def test_a_clump_is_drawn_as_its_spheres():
    scene = carom.Scene(dimensions=3, run={"contacts": "soft"})
    dimer = scene.add_shape("dimer", spheres=[[0, 0, 0, 0.5], [1, 0, 0, 0.5]])
    scene.add_bodies([[0, 0, 0], [5, 0, 0]], shape=dimer)
    scene.add_bodies([[9, 0, 0]], 1)
    assert max(len(collection.get_offsets()) for collection in carom.Simulation(scene).plot().collections) == 5
