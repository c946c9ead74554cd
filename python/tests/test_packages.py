"""An sdist, a wheel and a git repository are each installed, and run with their sources gone.

They are built as build/ was, so under `./test` ccache has compiled all of it already.
"""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

BOTH_SIMULATIONS = """if True:
    import sys, carom
    assert carom.__file__.startswith(sys.prefix), carom.__file__
    assert "no lab, which needs emscripten and npm" in carom.load("pi")._repr_html_()
    for contacts in ("hard", "soft"):
        sim = carom.Simulation(carom.load("colliding-blocks", {"run.contacts": contacts}))
        sim.advance(2)
        assert sim.summary.balanced and sim.summary.collisions > 0
        print(sim.summary.contacts, sim.summary.energy.kinetic)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("packages")


@pytest.fixture(scope="module")
def run(folder):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    environment |= {"TMPDIR": str(folder), "CCACHE_BASEDIR": str(folder), "PIP_NO_INDEX": "1", "PIP_NO_CACHE_DIR": "1"}
    environment["CMAKE_ARGS"] = "-DCAROM_STRICT=ON -DCAROM_LAB=OFF"
    if shutil.which("ccache"):
        environment["CMAKE_CXX_COMPILER_LAUNCHER"] = "ccache"

    def run(*command, cwd=folder):
        outcome = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert outcome.returncode == 0, outcome.stdout + outcome.stderr
        return outcome.stdout

    return run


def copy_of_the_repository(run, copy):
    """With the changes that are not yet committed."""
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run(
        "git", "-c", "user.name=Test", "-c", "user.email=test@localhost", "commit", "--no-gpg-sign", "-m", ".", cwd=copy
    )
    return copy


def install(run, place, requirement, python=sys.executable):
    run(python, "-m", "venv", "--without-pip", place)
    # It borrows pip, setuptools and NumPy, so that nothing is fetched.
    borrowed = run(python, "-c", "import site; print(*site.getsitepackages(), sep='\\n')")
    (next(place.glob("lib/*/site-packages")) / "borrowed.pth").write_text(borrowed)
    run(place / "bin/python", "-m", "pip", "install", "--no-build-isolation", requirement)


def without_the_checkout(place):
    """What runs a command with an empty folder over the checkout, where the system lets a user do that."""
    if (place / "bin/python").resolve().is_relative_to(ROOT.resolve()):
        return []  # the Python that has NumPy 2 would be hidden too
    hide = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', ROOT]
    return hide if shutil.which("unshare") and subprocess.run([*hide, "true"], cwd=place).returncode == 0 else []


def check(run, place):
    hidden = without_the_checkout(place)
    lines = run(*hidden, place / "bin/python", "-I", "-c", BOTH_SIMULATIONS).splitlines()
    assert len(lines) == 2
    for contacts, kinetic in map(str.split, lines):
        summary = json.loads(run(*hidden, place / "bin/carom", "run", "--until=2", "--json", "--contacts", contacts))
        assert (summary["contacts"], summary["energy"]["kinetic"]) == (contacts, float(kinetic))
    for file in place.glob("lib/*/site-packages/carom/*.*"):
        assert bytes(ROOT / "build") not in file.read_bytes(), file


@pytest.fixture(scope="module")
def sdist(run, folder):
    sources = copy_of_the_repository(run, folder / "for-sdist")
    run(sys.executable, "-m", "build", "--no-isolation", "--sdist", "--outdir", folder, sources)
    shutil.rmtree(sources)
    return next(folder.glob("carom-*.tar.gz"))


@pytest.fixture(scope="module")
def wheel(run, folder, sdist):
    """pip installs an sdist by making this wheel of it."""
    run(sys.executable, "-m", "pip", "wheel", "--no-build-isolation", "--no-deps", "--wheel-dir", folder, sdist)
    return next(folder.glob("carom-*.whl"))


def test_the_wheel_made_from_the_sdist(run, folder, wheel):
    with zipfile.ZipFile(wheel) as archive:
        assert {"carom/py.typed", "carom/_core.pyi"} <= set(archive.namelist())
    install(run, folder / "from-wheel", wheel)
    check(run, folder / "from-wheel")


def test_the_same_wheel_under_numpy_2(run, folder, wheel):
    python = os.environ.get("PYTHON_WITH_NUMPY_2") or pytest.skip("./test module names a Python that has it")
    install(run, folder / "numpy-2", wheel, python)
    assert run(folder / "numpy-2/bin/python", "-c", "import numpy; print(numpy.__version__)").startswith("2.")
    check(run, folder / "numpy-2")


def test_pip_install_from_git(run, folder):
    sources = copy_of_the_repository(run, folder / "for-git")
    install(run, folder / "from-git", f"git+{sources.as_uri()}")
    shutil.rmtree(sources)
    check(run, folder / "from-git")
