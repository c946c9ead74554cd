"""Two of Carom's threads against one, and against two of a peer's MPI ranks."""

from collections.abc import Iterator
from typing import TypedDict

from bench import machine
from bench.contests import CONTESTS
from bench.programs import Bench, disagreement
from bench.report import Report, listed, millions, rounded, table
from validation.program import RunError

FAIR_GAIN = 1.7


class Row(TypedDict):
    name: str
    simd: str
    peer: str
    one_thread: float
    two_threads: float
    two_ranks: float
    void: str


def measure(bench: Bench) -> list[Row]:
    if machine.cores() < 2:
        raise RunError("This part needs two cores. Name the others to run them alone.")
    bench = bench.without_avx512()
    simd = bench.instruction_set()
    rows = []
    for contest in CONTESTS:
        one, two, peer = bench.quickest(contest.carom(bench), contest.carom(bench, 2), contest.rival(bench, 2))
        rows.append(
            Row(
                name=contest.name,
                simd=simd,
                peer=peer.summary["name"],
                one_thread=one.rate,
                two_threads=two.rate,
                two_ranks=peer.rate,
                void=disagreement(two, one, 0) or disagreement(two, peer, contest.tolerance_on(bench)),
            )
        )
    return rows


def report(rows: list[Row]) -> Report:
    headings = ["scene", "Carom's rate on 2 threads", "gain over 1 thread", "peer", "its rate on 2 ranks", "ratio"]
    voids = [f"{row['name']}: {row['void']}" for row in rows if row["void"]]
    simd = rows[0]["simd"]
    blocks = [table(headings, map(_cells, rows)), f"Carom's figures are for {simd}."]
    return Report(blocks, list(_losses([row for row in rows if not row["void"]], simd)), voids)


def _cells(row: Row) -> list[str]:
    if row["void"]:
        return [row["name"], "", "", row["peer"], "", "void"]
    gain, ratio = row["two_threads"] / row["one_thread"], row["two_threads"] / row["two_ranks"]
    peer = [row["peer"], millions(row["two_ranks"]), f"**{rounded(ratio)}**"]
    return [row["name"], millions(row["two_threads"]), f"{gain:.2f}", *peer]


def _losses(rows: list[Row], simd: str) -> Iterator[str]:
    if lost := [row["name"] for row in rows if row["two_threads"] < row["two_ranks"]]:
        yield f"With {simd}, two threads are slower than the peer's two ranks on {listed(lost)}."
    if weak := [row["name"] for row in rows if row["two_threads"] < FAIR_GAIN * row["one_thread"]]:
        yield f"With {simd}, two threads give less than {FAIR_GAIN} times the rate of one on {listed(weak)}."
