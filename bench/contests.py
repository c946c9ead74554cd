"""The scenes on which Carom meets a peer, and how each peer is tuned for them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from bench import clumps, states
from bench.programs import LAMMPS, LIGGGHTS, Bench, Outcome, Peer, step_of

Run = Callable[[], Outcome]


@dataclass(frozen=True)
class Contest:
    """`setting` names a file of bench/scenes, and `state` a starting state, if that is not called `name`.

    The programs' kinetic energies must end within the share `tolerance` of each other. Where their dashpots differ, a
    quick run needs a wider `quick_tolerance`, since it ends while the bodies still ring from the start.

    The newer LAMMPS takes part if it has a tuning: `as_points` to run without sizes or spins, or `as_peer`, which
    amends that of `peer`, to run the same deck.
    """

    name: str
    about: str
    setting: str
    steps: int
    tolerance: float
    peer: Peer
    as_points: dict[str, float | str] | None = None
    as_peer: dict[str, float | str] | None = None
    state: str | None = None
    spheres_a_body: int = 1
    quick_tolerance: float | None = None

    def tolerance_on(self, bench: Bench) -> float:
        return self.quick_tolerance if bench.quick and self.quick_tolerance else self.tolerance

    def carom(self, bench: Bench, threads: int = 1, ranks: int = 1) -> Run:
        """Its outcome counts spheres, as the peers' do."""
        bodies, box = states.for_carom(bench, self._state)
        scene = bench.scene(self.name, self.setting, bodies)
        until = f"--until={self._steps(bench) * step_of(self.setting)}"

        def run() -> Outcome:
            outcome = bench.carom(scene, *box, until, threads=threads, ranks=ranks)
            return replace(outcome, bodies=outcome.bodies * self.spheres_a_body)

        return run

    def rival(self, bench: Bench, ranks: int = 1) -> Run:
        return self._run(bench, self.peer, states.data_file(bench, self._state), ranks)

    def newer_rival(self, bench: Bench) -> Run | None:
        if bench.newer_lammps and self.as_points is not None:
            peer = Peer(bench.newer_lammps, "points", self.as_points)
            return self._run(bench, peer, states.points_file(bench, self._state), 1)
        if bench.newer_lammps and self.as_peer is not None:
            peer = Peer(bench.newer_lammps, self.peer.deck, {**self.peer.tuning, **self.as_peer})
            return self._run(bench, peer, states.data_file(bench, self._state), 1)
        return None

    @property
    def _state(self) -> str:
        return self.state or self.name

    def _run(self, bench: Bench, peer: Peer, data: str, ranks: int) -> Run:
        return partial(
            bench.peer, peer, {"data": data, "step": step_of(self.setting), "steps": self._steps(bench)}, ranks
        )

    def _steps(self, bench: Bench) -> int:
        return self.steps // 20 if bench.quick else self.steps


# The LAMMPS of 2021 takes a wall's E* to be E / 2(1 - ν), not E / 2(1 - ν²), so it is given a modulus that makes up.
MODULUS, POISSON_RATIO = 5.5e7, 0.3
OLD_FLOOR = {"floor_modulus": MODULUS / (1 + POISSON_RATIO)}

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
        as_peer={},
    ),
    Contest(
        "flow",
        "the same grains, flowing down that slope",
        "slope",
        steps=800,
        tolerance=1e-4,
        peer=Peer(LAMMPS, "slope", {"skin": 0.05, "sort": 1000, "newton": "off"}),
        as_peer={},
    ),
    Contest(
        "hertz",
        "the packed grains under the Hertz–Mindlin law, with rolling resistance",
        "hertz",
        steps=400,
        tolerance=0.005,
        peer=Peer(LAMMPS, "hertz", {"skin": 0.03, "sort": 1000, "newton": "off", **OLD_FLOOR}),
        as_peer={"floor_modulus": MODULUS},
        state="bed",
        quick_tolerance=0.06,
    ),
    Contest(
        "powder",
        "the same with JKR adhesion",
        "powder",
        steps=300,
        tolerance=0.02,
        peer=Peer(LAMMPS, "powder", {"skin": 0.03, "sort": 1000, "newton": "off", **OLD_FLOOR}),
        as_peer={"floor_modulus": MODULUS},
        state="bed",
        quick_tolerance=0.06,
    ),
    Contest(
        "clumps",
        "the spheres of 9,000 packed clumps of three, just tilted to 26°",
        "slope",
        steps=400,
        tolerance=0.02,
        peer=Peer(LAMMPS, "clumps", {"skin": 0.03, "sort": 1000, "newton": "off"}),
        as_peer={},
        spheres_a_body=len(clumps.CENTRES),
        quick_tolerance=0.06,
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
