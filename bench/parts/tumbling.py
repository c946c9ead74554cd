"""Hard polygons that tumble, from a hundred to ten thousand."""

import math
from functools import partial

from bench.parts.small import Row, results
from bench.programs import Bench
from bench.report import Report, paragraph, rounded

FRACTION = 0.3
BODY_SECONDS = 30_000  # shared among the bodies of a run


def measure(bench: Bench) -> list[Row]:
    return [_gas(bench, count) for count in ((100, 400) if bench.quick else (100, 1000, 10_000))]


def _gas(bench: Bench, count: int) -> Row:
    fills = (
        f'[[fill]]\ncount = {count // 2}\nshape = "{name}"\ndiameter = 1\nmass = 1\n' for name in ("square", "ell")
    )
    scene = bench.scene("tumbling", "tumbling", "".join(f"{fill}temperature = 1\n" for fill in fills))
    side = math.sqrt(count * math.pi / 4 / FRACTION)
    until = BODY_SECONDS / count / (10 if bench.quick else 1)
    (outcome,) = bench.quickest(partial(bench.carom, scene, f"--set=world.max=[{side}, {side}]", f"--until={until}"))

    summary = outcome.summary
    cost = f"{rounded(1e6 * outcome.seconds / summary['collisions'])} µs a collision"
    drift = abs(summary["energy"]["total"] / summary["energy"]["initial"] - 1)
    is_sound = drift < 1e-11 and summary["guarded"] == 0
    void = "" if is_sound else f"the energy drifts by {drift:.1g}, in {summary['guarded']} inexact steps"
    return Row(
        run=f"{count:,} polygons", result=f"{cost}, {rounded(until / outcome.seconds)} times real time", void=void
    )


def report(rows: list[Row]) -> Report:
    method = f"""Elastic squares and concave Ls, with the area of a unit disc, cover {FRACTION} of a periodic box at
        temperature 1. A row counts if it is exact throughout, and keeps its energy to 1e-11."""
    return results(rows, paragraph(method))
