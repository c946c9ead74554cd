"""Soft polygons, against LAMMPS's `body rounded/polygon`."""

import csv
import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypedDict

from bench.programs import LAMMPS, Bench, Peer, disagreement, step_of
from bench.report import Report, listed, millions, paragraph, rounded, table

COUNT = 10_000
STEPS = 100
WARMING = 2  # units of time, in which each body has several collisions
RIM = 0.05
GOAL = 5
TOLERANCE = 0.1


class Row(TypedDict):
    about: str
    carom: float
    peer: float
    void: str


@dataclass(frozen=True)
class Gas:
    """Regular polygons of unit area and mass."""

    name: str
    corners: int
    fraction: float
    skin: float

    @property
    def reach(self) -> float:
        return math.sqrt(2 / (self.corners * math.sin(2 * math.pi / self.corners)))

    def points(self, reach: float, angle: float = 0) -> list[list[float]]:
        turns = [angle + 2 * math.pi * k / self.corners for k in range(self.corners)]
        return [[reach * math.cos(turn), reach * math.sin(turn)] for turn in turns]


GASES = [Gas("triangles", 3, 0.5, 0.05), Gas("squares", 4, 0.7, 0.05), Gas("hexagons", 6, 0.7, 0.05)]


def measure(bench: Bench) -> list[Row]:
    return [_race(bench, gas, 400 if bench.quick else COUNT) for gas in GASES]


def _race(bench: Bench, gas: Gas, count: int) -> Row:
    side = math.sqrt(count / gas.fraction)
    box = ["--set=world.min=[0, 0]", f"--set=world.max=[{side}, {side}]"]
    shape = f"[shape.piece]\npoints = {gas.points(gas.reach)}\n"
    state = bench.folder / f"{gas.name}-{count}.csv"
    if not state.exists():
        fill = f'[[fill]]\ncount = {count}\nshape = "piece"\nmass = 1\ntemperature = 1.5\n'
        bench.carom(bench.scene(gas.name, "polygons", shape + fill), *box, f"--until={WARMING}", f"--final={state}")
    data = state.with_suffix(".data")
    _write_bodies(gas, state, side, data)

    step = step_of("polygons")
    scene = bench.scene(gas.name, "polygons", f'{shape}[[import]]\nfile = "{state.name}"\nshape = "piece"\n')
    lammps = Peer(LAMMPS, "polygons", {"skin": gas.skin, "sort": 1000, "corners": gas.corners})
    carom, peer = bench.quickest(
        partial(bench.carom, scene, *box, f"--until={STEPS * step}"),
        partial(bench.peer, lammps, {"data": data.name, "step": step, "steps": STEPS}),
    )
    about = f"{gas.name} at area fraction {gas.fraction}"
    return Row(about=about, carom=carom.rate, peer=peer.rate, void=disagreement(carom, peer, TOLERANCE))


def _write_bodies(gas: Gas, state: Path, side: float, path: Path) -> None:
    """A data file in which each core, with its rim, has the sides of Carom's polygon."""
    with state.open() as file:
        rows = [{key: float(row[key]) for key in ("x", "y", "vx", "vy", "wz", "angle")} for row in csv.DictReader(file)]
    half = math.pi / gas.corners
    inertia = gas.reach**2 * (1 + 2 * math.cos(half) ** 2) / 6
    core = gas.reach - RIM / math.cos(half)
    lines = ["Regular polygons", "", f"{len(rows)} atoms", f"{len(rows)} bodies", "1 atom types"]
    lines += [f"0 {side} xlo xhi", f"0 {side} ylo yhi", "-0.5 0.5 zlo zhi", "", "Atoms", ""]
    lines += [f"{n} 1 1 1 {row['x']} {row['y']} 0" for n, row in enumerate(rows, 1)]
    lines += ["", "Velocities", ""]
    lines += [f"{n} {row['vx']} {row['vy']} 0 0 0 {inertia * row['wz']}" for n, row in enumerate(rows, 1)]
    lines += ["", "Bodies", ""]
    for n, row in enumerate(rows, 1):
        lines += [f"{n} 1 {7 + 3 * gas.corners}", str(gas.corners), f"{inertia / 2} {inertia / 2} {inertia} 0 0 0"]
        lines += [f"{x} {y} 0" for x, y in gas.points(core, row["angle"])]
        lines.append(str(2 * RIM))
    path.write_text("\n".join(lines) + "\n")


def report(rows: list[Row]) -> Report:
    method = f"""{COUNT:,} elastic regular polygons of unit area take {STEPS} steps from one state, on one core. LAMMPS
        runs `body rounded/polygon`, whose corners are rounded to a radius of {RIM}. The laws differ, so a row counts if
        the energies of translation end within {TOLERANCE:.0%}. The runs are short because that law does not keep
        energy: in 500 steps it heats the hexagons by 60%. Rates are in millions of body-steps a second."""
    cells = [
        [row["about"], millions(row["carom"]), millions(row["peer"]), rounded(row["carom"] / row["peer"])]
        for row in rows
    ]
    slow = [row["about"] for row in rows if row["carom"] < GOAL * row["peer"]]
    return Report(
        [paragraph(method), table(["scene", "Carom", "LAMMPS", "times as fast"], cells)],
        losses=[f"Carom is less than {GOAL} times as fast as LAMMPS on {listed(slow)}."] if slow else [],
        voids=[f"{row['about']}, with {row['void']}" for row in rows if row["void"]],
    )
