"""One run divided among MPI ranks: its speed, its memory and its messages, and a model of a far larger one."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypedDict

from bench import machine, states
from bench.contests import CONTESTS
from bench.programs import Bench, Outcome, disagreement, step_of
from bench.report import Report, listed, millions, paragraph, rounded, table
from validation.program import RunError

FAIR_GAINS = {"dense": 1.7, "bed": 1.7, "hopper": 1.5}
FAIR_MEMORY = 0.4
FRACTION = 0.55

# Eight ranks cut a cube into eight cubes, which have neighbours on all sides as in a large run.
CUBES = 8
MODEL_BODIES = 1e9
MODEL_RANKS = 64
MODEL_THREADS = 16
MODEL_BANDWIDTH = 1e9
MODEL_LATENCY = 5e-6


class Speed(TypedDict):
    name: str
    one_process: float
    two_ranks: float
    void: str


class Memory(TypedDict):
    bodies: int
    one_process: int
    largest_of_four: int


class Traffic(TypedDict):
    """What one rank sends in a step, and the rate of one core on the whole scene."""

    bodies_a_rank: float
    bytes: float
    messages: float
    rate: float


class Figures(TypedDict):
    speeds: list[Speed]
    memory: Memory
    traffic: Traffic


def measure(bench: Bench) -> Figures:
    if machine.cores() < 2:
        raise RunError("This part needs two cores. Name the others to run them alone.")
    return Figures(speeds=list(_speeds(bench)), memory=_memory(bench), traffic=_traffic(bench))


def _speeds(bench: Bench) -> Iterator[Speed]:
    for contest in CONTESTS:
        if contest.name in FAIR_GAINS:
            one, two = bench.quickest(contest.carom(bench), contest.carom(bench, ranks=2))
            yield Speed(name=contest.name, one_process=one.rate, two_ranks=two.rate, void=disagreement(two, one, 0))


def _lattice(bench: Bench, cells: int, steps: int, *, friction: float = 0, ranks: int = 1) -> Outcome:
    count = 4 * cells**3
    scene = bench.scene("ranks", "spheres", states.unit_spheres(count))
    options = [f"--until={steps * step_of('spheres')}", f"--set=contact.friction={friction}"]
    return bench.carom(scene, *states.cube_options(count, FRACTION), *options, ranks=ranks)


def _memory(bench: Bench) -> Memory:
    one, four = (_lattice(bench, 20 if bench.quick else 100, 60, ranks=ranks) for ranks in (1, 4))
    return Memory(bodies=one.bodies, one_process=one.peak_bytes, largest_of_four=four.peak_bytes)


def _traffic(bench: Bench) -> Traffic:
    """The difference between two runs leaves out their start and end."""
    run = partial(_lattice, cells=12 if bench.quick else 50, friction=0.5)
    sent = []
    for steps in (100, 300):
        with tempfile.TemporaryDirectory() as folder:
            run(replace(bench, message_logs=Path(folder)), steps=steps, ranks=CUBES)
            sent.append(_sent(Path(folder)))
    size, messages = ((late - early) / 200 / CUBES for early, late in zip(*sent))
    alone = run(bench, steps=300)
    return Traffic(bodies_a_rank=alone.bodies / CUBES, bytes=size, messages=messages, rate=alone.rate)


def _sent(logs: Path) -> tuple[int, int]:
    """Open MPI's count of all ranks' bytes and messages: E for the program's own, I for those inside collectives."""
    text = "".join(log.read_text() for log in logs.iterdir())
    counts = re.findall(r"^[EI]\t\d+\t\d+\t(\d+) bytes\t(\d+) msgs", text, re.MULTILINE)
    if not counts:
        raise RunError("Open MPI counted no messages. This part needs its `monitoring` component.")
    return sum(int(size) for size, _ in counts), sum(int(messages) for _, messages in counts)


def report(figures: Figures) -> Report:
    speeds, memory, traffic = figures["speeds"], figures["memory"], figures["traffic"]
    share = memory["largest_of_four"] / memory["one_process"]
    blocks = [
        table(["scene", "gain of 2 ranks over one process"], map(_cells, speeds)),
        paragraph(
            f"""{memory["bodies"]:,} spheres take {rounded(memory["one_process"] / 1e6)} MB in one process. On 4 ranks
            the largest takes {rounded(memory["largest_of_four"] / 1e6)} MB, or **{share:.0%}** of that."""
        ),
        paragraph(
            f"""When {CUBES} ranks each have a cube of {traffic["bodies_a_rank"]:,.0f} spheres with friction, at packing
            fraction {FRACTION}, each sends {rounded(traffic["bytes"] / 1e3)} kB in {rounded(traffic["messages"])}
            messages a step, by Open MPI's own count. One core runs that scene at a rate of
            {millions(traffic["rate"])}."""
        ),
        _model(traffic),
    ]
    valid = [speed for speed in speeds if not speed["void"]]
    weak = [
        f"{speed['name']} ({FAIR_GAINS[speed['name']]})"
        for speed in valid
        if speed["two_ranks"] < FAIR_GAINS[speed["name"]] * speed["one_process"]
    ]
    losses = [f"Two ranks fall short of the gain that is hoped for on {listed(weak)}."] if weak else []
    if share >= FAIR_MEMORY:
        losses.append(f"The largest of four ranks needs over {FAIR_MEMORY:.0%} of one process's memory.")
    return Report(blocks, losses, [f"{speed['name']}: {speed['void']}" for speed in speeds if speed["void"]])


def _cells(speed: Speed) -> list[str]:
    if speed["void"]:
        return [speed["name"], "void"]
    gain = speed["two_ranks"] / speed["one_process"]
    return [speed["name"], f"**{gain:.2f}**"]


def _model(traffic: Traffic) -> str:
    bodies = MODEL_BODIES / MODEL_RANKS
    size = traffic["bytes"] * (bodies / traffic["bodies_a_rank"]) ** (2 / 3)
    messages = traffic["messages"] * 26 / (CUBES - 1)
    computing = bodies / MODEL_THREADS / traffic["rate"]
    sending = size / MODEL_BANDWIDTH + messages * MODEL_LATENCY
    return paragraph(
        f"""**A model, not a measurement:** a billion such spheres on {MODEL_RANKS * MODEL_THREADS:,} cores, as
        {MODEL_RANKS} ranks of {MODEL_THREADS} threads. Bytes grow with a cube's surface, to {rounded(size / 1e6)} MB a
        rank and step. Messages grow with its neighbours, from {CUBES - 1} to 26, to {rounded(messages)}. At
        {MODEL_BANDWIDTH / 1e9:g} GB a second for each rank, packing included, and {MODEL_LATENCY * 1e6:g} µs a message,
        they take {rounded(sending * 1e3)} ms. If every core keeps its rate, computing takes {rounded(computing * 1e3)}
        ms. That is {rounded(1 / (computing + sending))} steps a second, with {sending / (computing + sending):.0%} of
        the time in messages. [The limits](clusters.md#limits) say what else such a run would need."""
    )
