"""The program is run under Open MPI here. Its ranks talk through shared memory, and to mpirun over loopback."""

import os
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(os.environ.get("CAROM", Path(__file__).parents[2] / "build" / "carom"))
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
ENVIRONMENT = {
    **os.environ,
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_mpi_yield_when_idle": "1",  # there may be more ranks than cores
}


class Launcher:
    """Runs the program in folders of a test's own. With no `ranks`, it runs without mpirun."""

    program = PROGRAM
    scenes = Path(__file__).parent

    def __init__(self, root):
        self.root = root

    def start(self, ranks, folder, *arguments, variables=None):
        (self.root / folder).mkdir(exist_ok=True)
        launcher = [*MPIRUN, "-np", str(ranks)] if ranks else []
        return subprocess.Popen(
            [*launcher, PROGRAM, *map(str, arguments)],
            cwd=self.root / folder,
            env=ENVIRONMENT | (variables or {}),
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def run(self, ranks, folder, *arguments, status=0):
        return self.finish(self.start(ranks, folder, *arguments), status)

    @staticmethod
    def finish(process, status):
        try:
            out, err = process.communicate(timeout=240)
        finally:
            process.terminate()
        assert process.returncode == status, err
        return subprocess.CompletedProcess(process.args, status, out, err)

    def files(self, folder):
        """All that a run wrote, but for its checkpoint, which holds timings."""
        base = self.root / folder
        paths = [path for path in base.rglob("*") if path.is_file() and ".ckpt" not in path.name]
        return {str(path.relative_to(base)): path.read_bytes() for path in paths}

    def differing_files(self, one, other):
        first, second = self.files(one), self.files(other)
        assert first
        return sorted(name for name in first.keys() | second.keys() if first.get(name) != second.get(name))


@pytest.fixture(scope="module")
def carom(tmp_path_factory):
    return Launcher(tmp_path_factory.mktemp("runs"))
