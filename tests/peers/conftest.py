"""Carom's outputs are read here by the programs that they are meant for."""

import csv
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

PROGRAM = Path(os.environ.get("CAROM", Path(__file__).parents[2] / "build" / "carom"))

SCENES = {
    "track": """
        dimensions = 1
        world = {min = -1, max = 9}
        fill = [{count = 5, diameter = [0.3, 0.6], temperature = 1}]
    """,
    "periodic": """
        dimensions = 2
        world = {min = [-3, 1], max = [4, 6], boundary = ["periodic", "wall"]}
        contact = {friction = 0.4}
        material = {steel = {density = 7.8}}
        fill = [{count = 9, diameter = 0.7, temperature = 3}, {count = 4, diameter = 0.5, material = "steel"}]
    """,
    "unbounded": """
        dimensions = 3
        world = {gravity = [0, 0, -1]}
        body = [{position = [9, 9, 9], diameter = 1e-3, spin = [1, -2, 3]}]
        fill = [{count = 400, diameter = [0.2, 0.4], temperature = 0.1, min = [0, 0, 0], max = [5, 5, 5]}]
    """,
    "poured": """
        dimensions = 3
        run = {contacts = "soft"}
        world = {min = [0, 0, 0], max = [3, 3, 6], boundary = ["periodic", "periodic", "open"], gravity = [0, 0, -20]}
        contact = {friction = 0.3}
        fill = [{count = 60, diameter = [0.3, 0.5], rate = 30, temperature = 0.2, min = [0, 0, 4], max = [3, 3, 6]}]
        sink = [{min = [-inf, -inf, -inf], max = [inf, inf, -1]}]
    """,
}


@pytest.fixture
def carom(tmp_path, monkeypatch):
    """Runs a scene's text in a folder of the test's own."""
    monkeypatch.chdir(tmp_path)

    def run(scene, *options):
        Path("scene.toml").write_text(scene)
        subprocess.run([PROGRAM, "run", "scene.toml", *options], check=True, stdout=subprocess.DEVNULL)

    return run


@pytest.fixture
def resume():
    return lambda *options: subprocess.run([PROGRAM, "resume", *options], check=True, stdout=subprocess.DEVNULL)


class Run:
    """One of the scenes, with its frames as the CSV trajectory gives them."""

    times = (0, 0.25, 0.5, 0.75, 1)

    def __init__(self, name, carom):
        self.name = name
        self._carom = carom
        self.write("--trajectory", "bodies.csv")
        with open("bodies.csv", newline="") as file:
            rows = list(csv.DictReader(file))
        self.frames = [self._columns([row for row in rows if float(row["time"]) == time]) for time in self.times]
        assert len(self.frames[-1]["id"]) > 0

    def write(self, option, file):
        every = ["--every", "0.25"] if option != "--final" else []
        self._carom(SCENES[self.name], "--until", "1", option, file, *every)

    @staticmethod
    def _columns(rows):
        def vectors(prefix):
            return np.array([[float(row.get(prefix + axis, 0)) for axis in "xyz"] for row in rows]).reshape(-1, 3)

        return {
            "id": np.array([int(row["name"].removeprefix("body")) for row in rows]),
            "position": vectors(""),
            "velocity": vectors("v"),
            "spin": vectors("w"),
            "diameter": np.array([float(row["diameter"]) for row in rows]),
            "mass": np.array([float(row["mass"]) for row in rows]),
        }


@pytest.fixture(params=SCENES)
def run(request, carom):
    return Run(request.param, carom)
