"""The scenes on which Carom meets a peer, and how each peer is tuned for them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bench import states
from bench.programs import LAMMPS, LIGGGHTS, Bench, Outcome, Peer, step_of

Run = Callable[[], Outcome]


@dataclass(frozen=True)
class Contest:
    """`name` is that of a starting state, and `setting` of a file of bench/scenes.

    The programs' kinetic energies must end within the share `tolerance` of each other. `as_points` tunes the newer
    LAMMPS, on the scenes that it can run without sizes or spins.
    """

    name: str
    about: str
    setting: str
    steps: int
    tolerance: float
    peer: Peer
    as_points: dict[str, float | str] | None = None

    def carom(self, bench: Bench, threads: int = 1, ranks: int = 1) -> Run:
        scene = bench.scene(self.name, self.setting, states.imported(states.data_file(bench, self.name)))
        until = f"--until={self._steps(bench) * step_of(self.setting)}"
        return partial(bench.carom, scene, until, threads=threads, ranks=ranks)

    def rival(self, bench: Bench, ranks: int = 1) -> Run:
        return self._run(bench, self.peer, states.data_file(bench, self.name), ranks)

    def newer_rival(self, bench: Bench) -> Run | None:
        if not (bench.newer_lammps and self.as_points):
            return None
        return self._run(
            bench, Peer(bench.newer_lammps, "points", self.as_points), states.points_file(bench, self.name), 1
        )

    def _run(self, bench: Bench, peer: Peer, data: str, ranks: int) -> Run:
        return partial(
            bench.peer, peer, {"data": data, "step": step_of(self.setting), "steps": self._steps(bench)}, ranks
        )

    def _steps(self, bench: Bench) -> int:
        return self.steps // 20 if bench.quick else self.steps


# Without friction the programs follow one trajectory. With it, their laws differ in small ways that chaos magnifies.
CONTESTS = [
    Contest(
        "dense",
        "equal spheres at packing fraction 0.55",
        "spheres",
        steps=300,
        tolerance=1e-8,
        peer=Peer(LAMMPS, "spheres", {"skin": 0.3, "sort": 1000, "newton": "on"}),
        as_points={"skin": 0.3, "sort": 1000, "newton": "on"},
    ),
    Contest(
        "dilute",
        "equal spheres at packing fraction 0.01",
        "spheres",
        steps=1000,
        tolerance=1e-8,
        peer=Peer(LAMMPS, "spheres", {"skin": 1, "every": 10, "sort": 1000, "newton": "on"}),
        as_points={"skin": 1, "every": 10, "sort": 1000, "newton": "on"},
    ),
    Contest(
        "mixed",
        "discs of sizes 1 to 10 at area fraction 0.7",
        "discs",
        steps=500,
        tolerance=1e-8,
        peer=Peer(LAMMPS, "discs", {"skin": 0.35, "sort": 1000, "classes": "3 2 4.5 10.01"}),
    ),
    Contest(
        "powerlaw",
        "discs of sizes 1 to 150 at area fraction 0.9",
        "discs",
        steps=2000,
        tolerance=1e-6,
        peer=Peer(LAMMPS, "discs", {"skin": 0.6, "sort": 1000, "classes": "4 2 6 25 200"}),
    ),
    Contest(
        "bed",
        "packed grains with friction, just tilted to 26°",
        "slope",
        steps=600,
        tolerance=0.01,
        peer=Peer(LAMMPS, "slope", {"skin": 0.03, "sort": 1000, "newton": "off"}),
    ),
    Contest(
        "flow",
        "the same grains, flowing down that slope",
        "slope",
        steps=800,
        tolerance=1e-4,
        peer=Peer(LAMMPS, "slope", {"skin": 0.05, "sort": 1000, "newton": "off"}),
    ),
    Contest(
        "hopper",
        "Hertzian grains draining from a mesh of 1,536 triangles",
        "hopper",
        steps=500,
        tolerance=0.03,
        peer=Peer(LIGGGHTS, "hopper", {"skin": 0.001, "sort": 1000}),
    ),
    Contest(
        "pile",
        "Hertzian grains with rolling resistance, falling on their heap",
        "pile",
        steps=500,
        tolerance=0.005,
        peer=Peer(LIGGGHTS, "pile", {"skin": 0.001, "sort": 1000}),
    ),
]
