"""The tests import whichever `carom` is on the path, and work in an empty folder."""

import csv
import os
import subprocess
import sys

import numpy as np
import pytest

os.environ["MPLBACKEND"] = "agg"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the command line, and gives the finished process."""

    def run(*arguments):
        return subprocess.run([sys.executable, "-m", "carom", *arguments], capture_output=True, text=True)

    return run


@pytest.fixture
def read_csv():
    def column(cells):
        try:
            return np.array([float(cell) for cell in cells])
        except ValueError:
            return np.array(cells, object)

    def read(file):
        with open(file, newline="") as lines:
            return {heading: column(cells) for heading, *cells in zip(*csv.reader(lines))}

    return read


@pytest.fixture
def script():
    """Runs code in a Python of its own, which may not crash or hang, and gives what it printed."""

    def run(code):
        outcome = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
        assert outcome.returncode == 0, outcome.stderr
        return outcome.stdout

    return run
