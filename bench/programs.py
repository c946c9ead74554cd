"""Runs Carom and its peers, and reads their times and peak memory."""

import json
import os
import re
import shlex
import subprocess
import tempfile
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from bench import HERE
from validation.program import RunError

DECKS = HERE / "decks"

# Ranks talk through shared memory, and to their launcher over loopback.
MPI_ENVIRONMENT = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_ess_singleton_isolated": "1",
}


@dataclass(frozen=True)
class Outcome:
    """One run. `seconds` is the program's own account of the time spent simulating, and `kinetic` leaves out spin."""

    seconds: float
    peak_bytes: int
    bodies: int
    steps: int
    kinetic: float
    summary: Mapping[str, Any]

    @property
    def rate(self) -> float:
        """In body-steps a second."""
        return self.bodies * self.steps / self.seconds


@dataclass(frozen=True)
class Peer:
    """A program that reads LAMMPS's input language, with a file of bench/decks and the variables that tune it."""

    command: Path
    deck: str
    tuning: Mapping[str, float | str]


LAMMPS = Path("/usr/bin/lmp")
LIGGGHTS = Path("/usr/bin/liggghts")


@dataclass(frozen=True)
class Bench:
    """The programs under test, the folder in which everything runs, and how thoroughly to measure."""

    program: Path
    folder: Path
    rounds: int = 3
    quick: bool = False
    newer_lammps: Path | None = None
    message_logs: Path | None = None
    simd: str | None = None

    def for_size(self, bodies: int) -> "Bench":
        """A large run is long enough to average out the machine's noise, and a small one can be spoilt by any."""
        if self.quick or bodies >= 1_000_000:
            return replace(self, rounds=1)
        return replace(self, rounds=5 * self.rounds) if bodies < 20_000 else self

    def instruction_set(self) -> str:
        """The one that Carom runs with, by its usual name."""
        return str(self.carom("spring-force", "--until=0").summary["simd"]).replace("AVX3", "AVX-512")

    def without_avx512(self) -> "Bench":
        """Many machines lack AVX-512, so the headline figures do without it."""
        return replace(self, simd="AVX2") if self.instruction_set().startswith("AVX-512") else self

    def scene(self, name: str, setting: str, bodies: str) -> str:
        """Writes a scene, made of a file of bench/scenes and the tables that give it bodies. Returns its name."""
        (self.folder / f"{name}.toml").write_text(f"{_setting(setting)}\n{bodies}")
        return f"{name}.toml"

    def carom(self, scene: str, *options: str, threads: int = 1, ranks: int = 1) -> Outcome:
        command = [str(self.program), "run", scene, "--json", f"--threads={threads}", *options]
        output, peak = self._measured(command, ranks, {"CAROM_SIMD": self.simd} if self.simd else {})
        summary = json.loads(output)
        kinetic = summary["energy"]["kinetic"] - summary["energy"]["rotational"]
        return Outcome(summary["seconds"], peak, summary["bodies"], summary["steps"], kinetic, summary)

    def peer(self, peer: Peer, variables: Mapping[str, float | str], ranks: int = 1) -> Outcome:
        command = [str(peer.command), "-in", str(DECKS / "run.in"), "-log", "none"]
        for name, value in {"decks": DECKS, "deck": peer.deck, **peer.tuning, **variables}.items():
            command += ["-var", name, str(value)]
        output, peak = self._measured(command, ranks, {"OMP_NUM_THREADS": "1"})
        loop = re.search(r"^Loop time of (\S+) on (\d+) procs for (\d+) steps with (\d+) atoms", output, re.MULTILINE)
        kinetic = re.search(r"^kinetic (\S+)", output, re.MULTILINE)
        banner = re.search(r"^(LAMMPS|LIGGGHTS) \((?:Version \S+ )?(\d+ \w+ \d+|[\d.]+)", output, re.MULTILINE)
        if not (loop and kinetic and banner) or int(loop[2]) != ranks:
            raise RunError(f"{shlex.join(command)}\ndid not report a run on {ranks} rank(s): {output[-500:]}")
        names = {"name": banner[1], "version": banner[2]}
        return Outcome(float(loop[1]), peak, int(loop[4]), int(loop[3]), float(kinetic[1]), names)

    def quickest(self, *runs: Callable[[], Outcome]) -> list[Outcome]:
        """The best outcome of each. They take turns, so that a slow spell of the machine falls on all alike."""
        rounds = [[run() for run in runs] for _ in range(self.rounds)]
        return [min(outcomes, key=attrgetter("seconds")) for outcomes in zip(*rounds)]

    def _launcher(self, ranks: int) -> list[str]:
        if ranks == 1:
            return []
        launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-np", str(ranks)]
        if self.message_logs:
            launcher += ["--mca", "pml", "ob1,monitoring", "--mca", "pml_monitoring_enable", "2"]
            launcher += ["--mca", "pml_monitoring_enable_output", "3"]
            launcher += ["--mca", "pml_monitoring_filename", str(self.message_logs / "rank")]
        return launcher

    def _measured(self, command: list[str], ranks: int, variables: Mapping[str, str]) -> tuple[str, int]:
        """The output, and the peak memory of the largest rank."""
        # A child of Python inherits its peak memory, and a child of GNU time has next to none to inherit.
        with tempfile.NamedTemporaryFile("r") as peaks:
            timer = ["/usr/bin/time", "--format=%M", "--append", f"--output={peaks.name}"]
            done = subprocess.run(
                [*self._launcher(ranks), *timer, *command],
                cwd=self.folder,
                env={**os.environ, **MPI_ENVIRONMENT, **variables},
                capture_output=True,
                text=True,
                check=False,
            )
            if done.returncode != 0:
                complaint = f"{done.stdout[-500:]}{done.stderr[-500:]}".strip()
                raise RunError(f"{shlex.join(command)}\nended with status {done.returncode}: {complaint}")
            return done.stdout, 1024 * max(map(int, peaks))


def _setting(name: str) -> str:
    return (HERE / "scenes" / f"{name}.toml").read_text()


def step_of(setting: str) -> float:
    return float(tomllib.loads(_setting(setting))["run"]["step"])


def disagreement(carom: Outcome, peer: Outcome, tolerance: float) -> str:
    """Why the two did not simulate the same thing, or nothing if they did."""
    if carom.bodies != peer.bodies:
        return f"{carom.bodies:,} bodies against {peer.bodies:,}"
    if abs(carom.steps - peer.steps) > 1:  # rounding can leave Carom a sliver of a step to finish with
        return f"{carom.steps:,} steps against {peer.steps:,}"
    if not abs(carom.kinetic - peer.kinetic) <= tolerance * peer.kinetic:
        return f"a kinetic energy of {carom.kinetic:.9g} against {peer.kinetic:.9g}"
    return ""
