"""Built-in scenes of two to four bodies, whose time is all overhead."""

import math
from functools import partial
from typing import TypedDict

from bench.programs import Bench, Outcome
from bench.report import Report, millions, rounded, table


class Row(TypedDict):
    run: str
    result: str
    void: str


def measure(bench: Bench) -> list[Row]:
    return [_blocks(bench), _spring_force(bench), _galperin(bench)]


def _blocks(bench: Bench) -> Row:
    (outcome,) = bench.quickest(partial(bench.carom, "colliding-blocks", "--until=1000"))
    result = f"{rounded(1e3 * outcome.seconds)} ms, energy error {outcome.summary['energy']['error']:.0e}"
    return Row(run="the colliding blocks to 1,000 s", result=result, void=_unbalanced(outcome, 1e-10))


def _spring_force(bench: Bench) -> Row:
    (outcome,) = bench.quickest(partial(bench.carom, "spring-force", f"--until={1e6 if bench.quick else 1e8}"))
    result = f"{millions(outcome.steps / outcome.seconds)} million steps a second"
    return Row(run="the four bodies of `spring-force`", result=result, void=_unbalanced(outcome, 0.05))


def _galperin(bench: Bench) -> Row:
    decimals = 5 if bench.quick else 7
    (outcome,) = bench.quickest(partial(bench.carom, "pi", f"--set=big.mass=1e{2 * decimals}"))
    wanted, counted = math.floor(math.pi * 10**decimals), outcome.summary["collisions"]
    void = "" if counted == wanted else f"it counted {counted:,}"
    return Row(run=f"Galperin's {wanted:,} collisions", result=f"{rounded(outcome.seconds)} s", void=void)


def _unbalanced(outcome: Outcome, tolerance: float) -> str:
    error = outcome.summary["energy"]["error"]
    return "" if error < tolerance else f"the energy error is {error:.1g}"


def results(rows: list[Row], *method: str) -> Report:
    cells = [[row["run"], "void" if row["void"] else row["result"]] for row in rows]
    voids = [f"{row['run']}: {row['void']}" for row in rows if row["void"]]
    return Report([*method, table(["run", "result"], cells)], voids=voids)


def report(rows: list[Row]) -> Report:
    return results(rows)
