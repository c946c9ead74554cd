from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image, ImageSequence

SVG = {"": "http://www.w3.org/2000/svg"}

THROW = """
    title = "<b>Tom & \\"Jerry\\"</b>\\u0001 é"
    dimensions = 2
    world = {gravity = [0, -2]}
    body = [{name = "a<b&c", position = [0, 0], velocity = [1, 4], diameter = 1, mass = 3}]
"""


def lines_of(path):
    """Each line's points, read off the labelled ticks as a person would."""
    root = ElementTree.parse(path).getroot()

    def scale(anchor, along, offset):
        labels = [text for text in root.findall("text", SVG) if text.get("text-anchor") == anchor]
        ticks = [(float(text.get(along)) + offset, float(text.text)) for text in labels if text.text[-1].isdigit()]
        assert 4 <= len(ticks) <= 11
        return np.poly1d(np.polyfit(*zip(*ticks), 1))

    x, y = scale("middle", "x", 0), scale("end", "y", -4.5)
    lines = {}
    for group in root.findall("g", SVG):
        points = np.array([pair.split(",") for pair in group.find("polyline", SVG).get("points").split()], float)
        lines[group.find("title", SVG).text] = (x(points[:, 0]), y(points[:, 1]))
    return lines


def test_plot_shows_the_energies_of_a_throw(carom):
    carom(THROW, "--until", "4", "--plot", "plot.svg")
    lines = lines_of("plot.svg")
    assert list(lines) == ["energy.kinetic", "energy.potential", "energy.total"]
    time, kinetic = lines["energy.kinetic"]
    assert_allclose(time[[0, -1]], [0, 4], atol=1e-3)
    assert_allclose(kinetic, 3 / 2 * (1 + (4 - 2 * time) ** 2), atol=0.01)
    assert_allclose(lines["energy.total"][1], 25.5, atol=0.01)


def test_plot_keeps_text_as_text(carom):
    carom(THROW, "--until", "4", "--plot", "plot.svg", "--watch", "a<b&c.position")
    texts = [text.text for text in ElementTree.parse("plot.svg").findall("text", SVG)]
    assert {'<b>Tom & "Jerry"</b>  é', "a<b&c.position.x", "a<b&c.position.y", "time"} <= set(texts)


def test_plot_of_many_samples_is_small_and_keeps_every_peak(carom):
    scene = """
        dimensions = 1
        body = [{name = "cart", position = 1, width = 1, mass = 1}]
        spring = [{from = 0, to = "cart", stiffness = 1, length = 0}]
    """
    carom(scene, "--until", "6000", "--every", "0.1", "--plot", "plot.svg", "--watch", "cart.position")
    time, position = lines_of("plot.svg")["cart.position"]
    assert len(time) <= 4096
    for stretch in np.array_split(position, 200):
        assert_allclose([stretch.min(), stretch.max()], [-1, 1], atol=0.01)


def frames_of(path):
    with Image.open(path) as movie:
        assert movie.info["loop"] == 0
        return [np.asarray(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(movie)]


def patch(frame, primary):
    """The middle and the width, in pixels, of what is mostly of one primary colour."""
    rows, columns = np.nonzero(2 * frame[..., primary] - frame.sum(axis=2) > 60)
    assert len(rows) > 0
    return np.array([columns.mean(), rows.mean()]), np.ptp(columns) + 1


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_movie_shows_one_body_halve_its_distance_to_another(carom, dimensions):
    def vector(x, others):
        return [x] + [others] * (dimensions - 1)

    scene = f"""
        dimensions = {dimensions}
        world = {{min = {vector(0, 0)}, max = {vector(10, 4)}}}
        body = [{{position = {vector(1, 2)}, velocity = {vector(4, 0)}, diameter = 1, color = "red"}},
                {{position = {vector(9, 2)}, diameter = 1.5, color = "#00f"}}]
    """
    carom(scene, "--until", "1", "--every", "0.25", "--movie", "run.gif")
    frames = frames_of("run.gif")
    assert len(frames) == 5
    (start, red_width), (goal, blue_width) = patch(frames[0], 0), patch(frames[0], 2)
    assert blue_width / red_width == pytest.approx(1.5, rel=0.05)
    if dimensions < 3:
        assert (goal - start) / red_width == pytest.approx([8, 0], abs=0.2)
    for index, frame in enumerate(frames):
        assert_allclose(patch(frame, 0)[0], start + index / 8 * (goal - start), atol=1.5)


def test_movie_follows_a_body_through_open_space(carom):
    carom(THROW, "--set", "a<b&c.color=red", "--until", "8", "--every", "1", "--movie", "run.gif")
    widths = [patch(frame, 0)[1] for frame in frames_of("run.gif")]
    assert len(widths) == 9 and widths[-1] < widths[0] / 4


def test_resumed_movie_shows_a_new_colour(carom, resume):
    options = ["--every", "1", "--movie", "run.gif", "--checkpoint", "run.ckpt"]
    carom(THROW, "--set", "a<b&c.color=red", "--until", "1", *options)
    resume("run.ckpt", "--set", "a<b&c.color=#00f", "--until", "2", *options, "--overwrite")
    _, before, after = frames_of("run.gif")
    assert (before == [255, 0, 0]).all(axis=2).any()
    assert (after == [0, 0, 255]).all(axis=2).any()


def test_movie_of_any_scene_has_its_frames(run):
    run.write("--movie", "run.gif")
    frames = frames_of("run.gif")
    assert len(frames) == len(run.times)
    assert np.ptp(frames[-1], axis=2).max() > 100, "the bodies alone have colour"
