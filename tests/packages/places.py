"""Running things as a user would who has no checkout."""

import functools
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"

# In a mount namespace of the command's own, an empty folder covers the checkout.
HIDING = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', ROOT]

REUSING_OBJECTS = [
    "-GNinja",
    "-DCMAKE_BUILD_TYPE=Release",
    f"-DCMAKE_CXX_COMPILER_LAUNCHER={sys.executable};-S;{Path(__file__).with_name('reuse_objects.py')};{BUILD}",
]


def run(*command, cwd="/", status=0, **options):
    """What the command printed on standard output; with `stderr=STDOUT`, its messages too."""
    options.setdefault("stderr", subprocess.PIPE)
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, text=True, **options)
    assert done.returncode == status, (done.stdout, done.stderr)
    return done.stdout


@functools.cache
def can_hide():
    """Some containers allow no namespaces. There, `check_stands_alone` must do."""
    return subprocess.run([*HIDING, "test", "!", "-e", ROOT / "README.md"], capture_output=True).returncode == 0


def run_away(*command, **options):
    """Like `run`, with the checkout out of reach."""
    return run(*(HIDING if can_hide() else []), *command, env={"PATH": os.environ["PATH"]}, **options)


def check_stands_alone(prefix):
    """Nothing that was installed links to the checkout, or knows where it is."""
    files = [path for path in prefix.rglob("*") if not path.is_dir() and "doc" not in path.relative_to(prefix).parts]
    assert prefix / "bin/carom" in files
    assert [path for path in files if path.is_symlink() or bytes(ROOT) + b"/" in path.read_bytes()] == []


def check_both_simulations(program):
    for scene, contacts, tolerance in ("colliding-blocks", "hard", 1e-12), ("spring-force", "soft", 1e-2):
        summary = json.loads(run_away(program, "run", scene, "--json"))
        assert summary["contacts"] == contacts
        assert summary["collisions"] > 0
        assert summary["energy"]["total"] == pytest.approx(summary["energy"]["initial"], rel=tolerance)


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]
