"""The worked examples and the manual."""

import doctest
import re
import runpy
from pathlib import Path

import pytest

import carom

ROOT = Path(__file__).parents[2]
pytest.importorskip("matplotlib")


@pytest.fixture
def example(monkeypatch, capsys):
    """Runs one, and gives the numbers on each line that it printed."""

    def run(name, *arguments):
        monkeypatch.setattr("sys.argv", [name, *arguments])
        runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
        assert Path(f"{name}.png").read_bytes().startswith(b"\x89PNG")
        lines = capsys.readouterr().out.splitlines()
        return [[float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", line)] for line in lines]

    return run


def test_the_class_finds_the_unknown_mass(example):
    found, error, true = example("unknown_mass", "--seed=5")[-1]
    assert abs(found - true) < 4 * error < 0.05 * true


@pytest.mark.filterwarnings("error::carom.RunWarning")
def test_soft_nears_hard_as_the_inverse_root_of_stiffness(example):
    assert example("soft_to_hard")[-1][0] == pytest.approx(-0.5, abs=0.03)


def test_the_fitted_rolling_friction_gives_the_measured_angle(example):
    *ladder, (measured, fitted, tested) = example("fit_repose", "--fills=2")
    assert ladder[-1][1] > ladder[0][1] + 4
    # LAMMPS's angles in docs/validation.md put 33° at 0.16. With so few fills, these are three standard errors.
    assert 0.07 < fitted < 0.28
    assert tested == pytest.approx(measured, abs=4.5)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manual_runs(page):
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)
    assert blocks
    exec(compile("\n".join(blocks), page, "exec"), {})


@pytest.mark.parametrize("module", [carom, carom.scene])
def test_the_docstrings_are_true(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed
