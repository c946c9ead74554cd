"""Lasting contact under hard contacts: a coaster, and piles that settle and sleep."""

import math
from dataclasses import replace
from functools import partial

from bench.parts.small import Row, results
from bench.programs import Bench, Outcome
from bench.report import Report, paragraph, rounded

SETTLING = 16  # seconds
WEIGHT = 9.81


def measure(bench: Bench) -> list[Row]:
    few, many = (70, 140) if bench.quick else (200, 2000)
    small, asleep, large = _pile(bench, few, SETTLING), _pile(bench, few, 1e6), _pile(bench, many, SETTLING)
    return [
        _coaster(bench),
        Row(run=f"{few} discs to {SETTLING} s", result=f"{rounded(small.seconds)} s", void=_unsettled(small)),
        Row(run="the same to a million seconds", result=f"{rounded(asleep.seconds)} s", void=_unsettled(asleep)),
        Row(
            run=f"{many:,} discs to {SETTLING} s",
            result=f"{rounded(large.seconds)} s, or {rounded(large.seconds / small.seconds)} times as long",
            void=_unsettled(large),
        ),
    ]


def _coaster(bench: Bench) -> Row:
    lossless = ["--set=contact.restitution=1", "--set=world.drag=0"]
    (outcome,) = bench.quickest(partial(bench.carom, "roller-coaster", "--until=1000", *lossless))
    energy = outcome.summary["energy"]
    drift = abs(energy["total"] / energy["initial"] - 1)
    result = f"{rounded(1e3 * outcome.seconds)} ms, energy kept to {drift:.0e}"
    return Row(run="`roller-coaster` with no losses, to 1,000 s", result=result, void="" if drift < 1e-12 else result)


def _pile(bench: Bench, count: int, until: float) -> Outcome:
    scale = math.sqrt(count / 200)
    scene = bench.scene("lasting", "rough", f"[[fill]]\ncount = {count}\ndiameter = [0.8, 1.2]\nmass = 1\n")
    box = f"--set=world.max=[{16 * scale}, {24 * scale}]"
    run = partial(bench.carom, scene, box, f"--until={until}", f"--set=run.warmup={SETTLING - 1}")
    (outcome,) = (bench if count <= 200 else replace(bench, rounds=1)).quickest(run)
    return outcome


def _unsettled(outcome: Outcome) -> str:
    carried = -sum(wall["force"][1] for wall in outcome.summary["walls"].values()) / (WEIGHT * outcome.bodies)
    return "" if abs(carried - 1) < 1e-3 else f"the walls carry {carried:.4g} of the weight"


def report(rows: list[Row]) -> Report:
    method = """Rough discs of diameter 0.8 to 1.2 are scattered over a box, which is 16 by 24 for 200 of them and of
        the same shape for more, and fall. A row counts if the walls then carry their weight to 0.1%."""
    return results(rows, paragraph(method))
