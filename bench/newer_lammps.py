"""Installs conda-forge's LAMMPS, which is years newer than Debian's."""

import shutil
import subprocess
import sys
from pathlib import Path


def install(prefix: Path) -> Path | None:
    """Its program, or nothing if it cannot be had. The other peers can be raced without it."""
    # An installation that was interrupted may have the program and lack its libraries.
    complete = prefix / "complete"
    if not complete.exists():
        if not shutil.which("micromamba"):
            print("There is no micromamba, so the newer LAMMPS is left out.", file=sys.stderr)
            return None
        print(f"installing conda-forge's LAMMPS in {prefix}", file=sys.stderr, flush=True)
        shutil.rmtree(prefix, ignore_errors=True)
        command = ["micromamba", "create", "--yes", "--prefix", str(prefix), "--override-channels"]
        command += ["--channel", "conda-forge", "lammps"]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            print(f"{done.stderr[-500:]}\nmicromamba failed, so the newer LAMMPS is left out.", file=sys.stderr)
            return None
        complete.touch()
    return prefix / "bin" / "lmp"
