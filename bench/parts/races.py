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
    name: str
    about: str
    bodies: int
    tolerance: float
    peer: str
    version: str
    rate: float
    peer_rate: float
    peak_bytes: int
    peer_peak_bytes: int
    void: str


def measure(bench: Bench) -> list[Race]:
    races = []
    for contest in CONTESTS:
        runs = [contest.carom(bench), contest.rival(bench), contest.newer_rival(bench)]
        carom, *peers = bench.quickest(*filter(None, runs))
        races += [
            Race(
                name=contest.name,
                about=contest.about,
                bodies=carom.bodies,
                tolerance=contest.tolerance,
                peer=name,
                version=peer.summary["version"],
                rate=carom.rate,
                peer_rate=peer.rate,
                peak_bytes=carom.peak_bytes,
                peer_peak_bytes=peer.peak_bytes,
                void=disagreement(carom, peer, contest.tolerance),
            )
            for name, peer in zip([peers[0].summary["name"], NEWER], peers)
        ]
    return races


def report(races: list[Race]) -> Report:
    valid = [race for race in races if not race["void"]]
    versions = {race["peer"]: race["version"] for race in races}
    scenes = {race["name"]: race for race in races}.values()
    newer = (
        f"""The newer LAMMPS is that of {versions[NEWER]}, with `harmonic/cut`. That law treats bodies as points, so it
        serves only for equal spheres without friction or damping."""
        if NEWER in versions
        else "No newer LAMMPS was given."
    )
    blocks = [
        "![Carom's rate as a multiple of each peer's](performance/races.svg)",
        table(["scene", "peer", "Carom's rate", "peer's rate", "ratio", "Carom's MB", "peer's MB"], map(_row, races)),
        paragraph(
            f"""The peers are Debian's LAMMPS ({versions["LAMMPS"]}), with `gran/hooke` or `gran/hooke/history`, and
            LIGGGHTS {versions["LIGGGHTS"]}, with `hertz`. {newer}"""
        ),
        table(
            ["scene", "bodies", "what they are", "kinetic energies must agree to"],
            ([race["name"], f"{race['bodies']:,}", race["about"], _share(race["tolerance"])] for race in scenes),
        ),
    ]
    voids = [f"{race['name']} against {race['peer']}: {race['void']}" for race in races if race["void"]]
    return Report(blocks, list(_losses(valid)), voids, _plot(valid))


def _ratio(race: Race) -> float:
    return race["rate"] / race["peer_rate"]


def _share(share: float) -> str:
    return f"{100 * share:g}%" if share >= 1e-3 else f"{share:.0e}".replace("e-0", "e-")


def _row(race: Race) -> list[str]:
    if race["void"]:
        return [race["name"], race["peer"], "", "", "void", "", ""]
    rates = [millions(race["rate"]), millions(race["peer_rate"]), f"**{rounded(_ratio(race))}**"]
    return [race["name"], race["peer"], *rates, millions(race["peak_bytes"]), millions(race["peer_peak_bytes"])]


def _losses(races: list[Race]) -> Iterator[str]:
    def named(chosen: list[Race]) -> str:
        scenes = {race["peer"]: [other["name"] for other in chosen if other["peer"] == race["peer"]] for race in chosen}
        return listed([f"{peer} ({', '.join(names)})" for peer, names in scenes.items()])

    if lost := [race for race in races if _ratio(race) < 1]:
        yield f"Carom is slower than {named(lost)}."
    if narrow := [race for race in races if _ratio(race) >= 1 and round(_ratio(race), 1) < 2]:
        yield f"Carom is less than twice as fast as {named(narrow)}."
    if larger := [race for race in races if race["peak_bytes"] > race["peer_peak_bytes"]]:
        yield f"Carom needs more memory than {named(larger)}."


def _plot(races: list[Race]) -> Figure:
    figure = Figure(figsize=(8, 3), layout="constrained")
    axes = figure.add_subplot()
    for peer, color in zip(("LAMMPS", NEWER, "LIGGGHTS"), COLORS):
        if ratios := {row: _ratio(race) for row, race in enumerate(races) if race["peer"] == peer}:
            bars = axes.barh(list(ratios), list(ratios.values()), color=color, label=f"against {peer}")
            axes.bar_label(bars, [rounded(ratio) for ratio in ratios.values()], padding=3)
    axes.axvline(1, color="0.2")
    axes.set_yticks(range(len(races)), [race["name"] for race in races])
    axes.invert_yaxis()
    axes.set_xlabel("Carom's rate as a multiple of the peer's, on one core")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure
