"""Carom against its peers, on one core."""

from collections.abc import Iterator
from typing import TypedDict

from matplotlib.figure import Figure

from bench.contests import CONTESTS
from bench.programs import Bench, disagreement
from bench.report import Report, listed, millions, paragraph, rounded, table
from validation.plots import COLORS

NEWER = "newer LAMMPS"


class Race(TypedDict):
    """`rate` is with the instruction set `simd`. Only a machine that has AVX-512 gives an `avx512_rate`."""

    name: str
    about: str
    bodies: int
    tolerance: float
    peer: str
    version: str
    simd: str
    rate: float
    avx512_rate: float | None
    peer_rate: float
    peak_bytes: int
    peer_peak_bytes: int
    void: str


def measure(bench: Bench) -> list[Race]:
    headline = bench.without_avx512()
    simd = headline.instruction_set()
    races = []
    for contest in CONTESTS:
        own = [contest.carom(headline)] + ([contest.carom(bench)] if headline != bench else [])
        outcomes = bench.quickest(*own, *filter(None, [contest.rival(bench), contest.newer_rival(bench)]))
        (carom, *avx512), peers = outcomes[: len(own)], outcomes[len(own) :]
        tolerance = contest.tolerance_on(bench)
        races += [
            Race(
                name=contest.name,
                about=contest.about,
                bodies=carom.bodies,
                tolerance=tolerance,
                peer=name,
                version=peer.summary["version"],
                simd=simd,
                rate=carom.rate,
                avx512_rate=avx512[0].rate if avx512 else None,
                peer_rate=peer.rate,
                peak_bytes=carom.peak_bytes,
                peer_peak_bytes=peer.peak_bytes,
                void=next(filter(None, (disagreement(run, peer, tolerance) for run in (carom, *avx512))), ""),
            )
            for name, peer in zip([peers[0].summary["name"], NEWER], peers)
        ]
    return races


def report(races: list[Race]) -> Report:
    valid = [race for race in races if not race["void"]]
    versions = {race["peer"]: race["version"] for race in races}
    scenes = {race["name"]: race for race in races}.values()
    newer = (
        f"""The newer LAMMPS is that of {versions[NEWER]}, with the same laws where there is friction. On equal
        spheres without friction or damping it uses `harmonic/cut`, which is quicker since it treats them as points."""
        if NEWER in versions
        else "No newer LAMMPS was at hand."
    )
    simd = races[0]["simd"]
    ratios, instructions = ["ratio"], f"Carom's figures are for {simd}."
    if races[0]["avx512_rate"]:
        ratios = [f"ratio with {simd}", "ratio with AVX-512"]
        instructions = f"""Carom is kept to {simd} by `CAROM_SIMD`, in the plot and in all columns but the one for
            AVX-512, which it would choose by itself on this machine."""
    blocks = [
        "![Carom's rate as a multiple of each peer's](performance/races.svg)",
        table(["scene", "peer", "Carom's rate", "peer's rate", *ratios, "Carom's MB", "peer's MB"], map(_row, races)),
        paragraph(instructions),
        paragraph(
            f"""The peers are Debian's LAMMPS ({versions["LAMMPS"]}) and LIGGGHTS {versions["LIGGGHTS"]}. LIGGGHTS uses
            its `hertz` model. LAMMPS uses `gran/hooke` without friction, `granular` for hertz and powder, and otherwise
            `gran/hooke/history`, with `rigid/small` for clumps, whose rates count spheres. In hertz and powder its
            dashpots and rolling spring are constant, and match Carom's at a typical contact. {newer}"""
        ),
        table(
            ["scene", "bodies", "what they are", "kinetic energies must agree to"],
            ([race["name"], f"{race['bodies']:,}", race["about"], _share(race["tolerance"])] for race in scenes),
        ),
    ]
    voids = [f"{race['name']} against {race['peer']}: {race['void']}" for race in races if race["void"]]
    return Report(blocks, list(_losses(valid, simd)), voids, _plot(valid, simd))


def _ratio(race: Race) -> float:
    return race["rate"] / race["peer_rate"]


def _share(share: float) -> str:
    return f"{100 * share:g}%" if share >= 1e-3 else f"{share:.0e}".replace("e-0", "e-")


def _row(race: Race) -> list[str]:
    avx512 = [rounded(race["avx512_rate"] / race["peer_rate"])] if race["avx512_rate"] else []
    if race["void"]:
        return [race["name"], race["peer"], "", "", "void", *["void"] * len(avx512), "", ""]
    rates = [millions(race["rate"]), millions(race["peer_rate"]), f"**{rounded(_ratio(race))}**", *avx512]
    return [race["name"], race["peer"], *rates, millions(race["peak_bytes"]), millions(race["peer_peak_bytes"])]


def _losses(races: list[Race], simd: str) -> Iterator[str]:
    def named(chosen: list[Race]) -> str:
        scenes = {race["peer"]: [other["name"] for other in chosen if other["peer"] == race["peer"]] for race in chosen}
        return listed([f"{peer} ({', '.join(names)})" for peer, names in scenes.items()])

    if lost := [race for race in races if _ratio(race) < 1]:
        yield f"With {simd}, Carom is slower than {named(lost)}."
    if narrow := [race for race in races if _ratio(race) >= 1 and round(_ratio(race), 1) < 2]:
        yield f"With {simd}, Carom is less than twice as fast as {named(narrow)}."
    if larger := [race for race in races if race["peak_bytes"] > race["peer_peak_bytes"]]:
        yield f"With {simd}, Carom needs more memory than {named(larger)}."


def _plot(races: list[Race], simd: str) -> Figure:
    figure = Figure(figsize=(8, 1 + 0.2 * len(races)), layout="constrained")
    axes = figure.add_subplot()
    for peer, color in zip(("LAMMPS", NEWER, "LIGGGHTS"), COLORS):
        if ratios := {row: _ratio(race) for row, race in enumerate(races) if race["peer"] == peer}:
            bars = axes.barh(list(ratios), list(ratios.values()), color=color, label=f"against {peer}")
            axes.bar_label(bars, [rounded(ratio) for ratio in ratios.values()], padding=3)
    axes.axvline(1, color="0.2")
    axes.set_yticks(range(len(races)), [race["name"] for race in races])
    axes.invert_yaxis()
    axes.set_xlabel(f"Carom's rate with {simd} as a multiple of the peer's, on one core")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure
