"""Soft contacts from a thousand bodies to ten million, and the share of the memory's bandwidth that they use."""

import math
from collections.abc import Iterator
from functools import partial
from typing import TypedDict

from matplotlib.figure import Figure

from bench import machine, states
from bench.programs import LAMMPS, Bench, Peer, disagreement, step_of
from bench.report import Report, millions, paragraph, rounded, table
from validation import plots

FRACTION = 0.55
STEPS = 150
LATTICE = Peer(LAMMPS, "lattice", {"skin": 0.3, "sort": 1000, "fraction": FRACTION})
MOST_FOR_LAMMPS = 2_000_000

# A step reads and writes each body's place, motion and force, which are records of 32 bytes.
BYTES_A_BODY_STEP = 2 * 3 * 32


class Cost(TypedDict):
    rate: float
    bytes_a_body: float


class Size(TypedDict):
    bodies: int
    costs: dict[str, Cost]
    void: str


class Growth(TypedDict):
    sizes: list[Size]
    bandwidth: float
    grains: int
    bytes_a_grain: float


def measure(bench: Bench) -> Growth:
    sizes = [_size(bench, cells) for cells in states.lattice_cells(4 if bench.quick else 7)]
    bed = states.data_file(bench, "bed" if bench.quick else "wide-bed")
    grains = bench.carom(bench.scene("growth", "slope", states.imported(bed)), f"--until={STEPS * step_of('slope')}")
    return Growth(
        sizes=sizes,
        bandwidth=machine.memory_bandwidth(),
        grains=grains.bodies,
        bytes_a_grain=grains.peak_bytes / grains.bodies,
    )


def _size(bench: Bench, cells: int) -> Size:
    count, step = 4 * cells**3, step_of("spheres")
    scene = bench.scene("growth", "spheres", states.unit_spheres(count))
    runs = [partial(bench.carom, scene, *states.cube_options(count, FRACTION), f"--until={STEPS * step}")]
    if count <= MOST_FOR_LAMMPS:
        runs.append(partial(bench.peer, LATTICE, {"cells": cells, "step": step, "steps": STEPS}))
    outcomes = bench.for_size(count).quickest(*runs)
    costs = [Cost(rate=outcome.rate, bytes_a_body=outcome.peak_bytes / count) for outcome in outcomes]

    # Each program draws its own velocities, so they differ as two samples do: by about 0.5/√N.
    void = disagreement(outcomes[0], outcomes[1], 2 / math.sqrt(count)) if len(outcomes) > 1 else ""
    return Size(bodies=count, costs=dict(zip(("Carom", "LAMMPS"), costs)), void=void)


def report(growth: Growth) -> Report:
    valid = [size for size in growth["sizes"] if not size["void"]]
    largest = growth["sizes"][-1]
    traffic = BYTES_A_BODY_STEP * largest["costs"]["Carom"]["rate"]
    blocks = [
        paragraph(
            f"""Equal spheres without friction start on a lattice at packing fraction {FRACTION}, and take {STEPS} steps
            on one core. A lattice is quicker than the melted state of the races. Each program draws its own velocities,
            so their kinetic energies need only agree to 2/√N. Bytes are the whole process's, which is why small scenes
            have so many."""
        ),
        "![Rate and memory against the number of bodies](performance/growth.svg)",
        table(
            ["bodies", "Carom's rate", "LAMMPS's rate", "Carom's bytes a body", "LAMMPS's bytes a body"],
            map(_row, growth["sizes"]),
        ),
        paragraph(
            f"""Friction adds spins, and a history for each contact: {growth["grains"]:,} grains of the packed bed take
            {rounded(growth["bytes_a_grain"])} bytes each. A result that falls between two steps needs a copy of the
            histories, which adds about a quarter."""
        ),
        paragraph(
            f"""One core moves {rounded(growth["bandwidth"] / 1e9)} GB a second to and from memory, when it adds one
            array of 512 MiB to another. A step must read and write each body's position, velocity and force, which are
            32 bytes each: {BYTES_A_BODY_STEP} bytes in all. By that model the largest run moves
            {rounded(traffic / 1e9)} GB a second, or **{traffic / growth["bandwidth"]:.0%} of the bandwidth**. The model
            leaves out the neighbour lists and sorting, so the true share is higher."""
        ),
    ]
    voids = [f"{size['bodies']:,} bodies: {size['void']}" for size in growth["sizes"] if size["void"]]
    return Report(blocks, list(_losses(valid)), voids, _plot(valid))


def _row(size: Size) -> list[str]:
    if size["void"]:
        return [f"{size['bodies']:,}", "void", "", "", ""]
    costs = [size["costs"].get(name) for name in ("Carom", "LAMMPS")]
    rates = [millions(cost["rate"]) if cost else "not run" for cost in costs]
    return [f"{size['bodies']:,}", *rates, *(rounded(cost["bytes_a_body"]) if cost else "not run" for cost in costs)]


def _losses(sizes: list[Size]) -> Iterator[str]:
    rates = {size["bodies"]: size["costs"]["Carom"]["rate"] for size in sizes}
    if rates and (fastest := max(rates, key=rates.__getitem__)) != (largest := max(rates)):
        share = rates[largest] / rates[fastest]
        yield f"Size costs speed: {largest:,} soft spheres run at {share:.0%} of the rate of {fastest:,}."
    for size in sizes:
        carom, peer = size["costs"]["Carom"], size["costs"].get("LAMMPS")
        if peer and peer["rate"] > carom["rate"]:
            yield f"LAMMPS is faster at {size['bodies']:,} bodies."
        if peer and peer["bytes_a_body"] < carom["bytes_a_body"]:
            yield f"LAMMPS needs less memory at {size['bodies']:,} bodies."


def _plot(sizes: list[Size]) -> Figure:
    figure, speed, memory = plots.two_panels()
    for name, marker, color in zip(("Carom", "LAMMPS"), plots.MARKERS, plots.COLORS):
        costs = {size["bodies"]: size["costs"][name] for size in sizes if name in size["costs"]}
        style = {"marker": marker, "color": color, "label": name}
        speed.semilogx(list(costs), [cost["rate"] / 1e6 for cost in costs.values()], **style)
        memory.loglog(list(costs), [cost["bytes_a_body"] for cost in costs.values()], **style)
    speed.set(xlabel="bodies", ylabel="million body-steps a second", ylim=(0, None))
    memory.set(xlabel="bodies", ylabel="bytes a body at the peak")
    return figure
