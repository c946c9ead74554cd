"""Hard spheres from a thousand to a million. Debian has no event-driven peer, so theory checks the result."""

import math
from functools import partial
from typing import TypedDict

from bench import states
from bench.programs import Bench
from bench.report import Report, paragraph, rounded, table

FRACTION = 0.49
LEAST_TIME = 0.3  # a few collisions for each sphere
LEAST_COLLISIONS = 500_000

# PV/NkT. The fluid has 12.1 here and the crystal about 9.5, and a perfect lattice starts with no collisions at all.
COMPRESSIBILITY = (7, 12.5)


class Size(TypedDict):
    bodies: int
    seconds_a_collision: float
    bytes_a_body: float
    void: str


def measure(bench: Bench) -> list[Size]:
    return [_size(bench, 4 * cells**3) for cells in states.lattice_cells(4 if bench.quick else 6)]


def _size(bench: Bench, count: int) -> Size:
    # By the virial theorem, Z = 1 + √π/3 × collisions a body in unit time, for unit spheres at temperature 1.
    virial = math.sqrt(math.pi) / 3 / count
    time = max(LEAST_TIME, 0 if bench.quick else virial * LEAST_COLLISIONS / (COMPRESSIBILITY[0] - 1))
    scene = bench.scene("hard", "hard", states.unit_spheres(count))
    run = partial(bench.carom, scene, *states.cube_options(count, FRACTION), f"--until={time}")
    (outcome,) = bench.for_size(count).quickest(run)

    collisions, error = outcome.summary["collisions"], outcome.summary["energy"]["error"]
    compressibility = 1 + virial * collisions / time
    sound = COMPRESSIBILITY[0] < compressibility < COMPRESSIBILITY[1] and error < 1e-10
    return Size(
        bodies=count,
        seconds_a_collision=outcome.seconds / max(collisions, 1),
        bytes_a_body=outcome.peak_bytes / count,
        void="" if sound else f"PV/NkT is {compressibility:.3g} and the energy error {error:.1g}",
    )


def report(sizes: list[Size]) -> Report:
    method = f"""Equal spheres start on a lattice at packing fraction {FRACTION}. Debian has no event-driven program to
        race. A row counts if energy is kept to 1e-10, and the rate of collisions gives a PV/NkT of {COMPRESSIBILITY[0]}
        to {COMPRESSIBILITY[1]}, which spans a fresh lattice, the crystal and the fluid."""
    blocks = [paragraph(method), table(["bodies", "µs a collision", "bytes a body"], map(_row, sizes))]
    voids = [f"{size['bodies']:,} bodies: {size['void']}" for size in sizes if size["void"]]
    times = {size["bodies"]: size["seconds_a_collision"] for size in sizes if not size["void"]}
    losses = []
    if times and (fastest := min(times, key=times.__getitem__)) != (largest := max(times)):
        factor = rounded(times[largest] / times[fastest])
        losses.append(f"A hard collision takes {factor} times as long among {largest:,} spheres as among {fastest:,}.")
    return Report(blocks, losses, voids)


def _row(size: Size) -> list[str]:
    if size["void"]:
        return [f"{size['bodies']:,}", "void", ""]
    return [f"{size['bodies']:,}", rounded(1e6 * size["seconds_a_collision"]), rounded(size["bytes_a_body"])]
