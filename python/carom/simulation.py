"""A scene in motion."""

import contextlib
import json
import math
import operator
import os
import re
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from carom import _core, audit, progress
from carom.errors import InputError, RunError, RunWarning
from carom.history import History
from carom.measuring import Fields, fields_of, network_of
from carom.results import Columns, EventBatch, Summary, columns_of_events, columns_of_series
from carom.scene import Scene, load
from carom.values import Array, File, checked_path, checked_time, from_engine, rows_of, to_engine
from carom.wording import for_python

if TYPE_CHECKING:
    from matplotlib.animation import FuncAnimation
    from matplotlib.axes import Axes

    from carom.drawing import Picture

MOST_THREADS = 1024


class Simulation:
    """A scene in motion. Looking at it, and advancing in pieces, never change the result.

    `scene` may also be a file or a built-in scene's name. `threads` is the most to use; 0 is every core. `events=True`
    keeps collisions from the start. `progress` shows a bar during long runs: by default, in terminals and notebooks.

    Its arrays are read-only copies, with a row for each body that is present. Threads that share one take turns.
    """

    __slots__ = (
        *("__weakref__", "_batches", "_engine", "_failed_before", "_history", "_lock", "_said", "_threads"),
        *("_audit_due", "progress", "recorded"),
    )
    recorded: Columns
    """The rows of the last `record`."""
    _failed_before: float | None  # where it was going when it failed; its time stops short of the failure
    _audit_due: float  # the time from which `advance` judges the books again
    _engine: _core.Simulation
    _history: History
    _batches: list[EventBatch] | None  # None while events are not kept
    _said: set[str]
    _lock: threading.RLock

    def __init__(
        self, scene: Scene | File, *, threads: int = 0, events: bool = False, progress: bool | None = None
    ) -> None:
        start = scene if isinstance(scene, Scene) else load(scene)
        self._begin(History(start._engine.copy()), threads, events, progress)
        self._warn(self._engine.warnings())

    def advance(self, duration: float) -> None:
        """Moves on by `duration`. After Ctrl-C it can go on from where it stopped."""
        with self._lock:
            self._advance_to(self.time + checked_time("duration", duration))
            self._report(self._audit())

    def advance_to(self, time: float) -> None:
        """Moves on to the moment `time`."""
        with self._lock:
            self._advance_to(checked_time("time", time))
            self._report(self._audit())

    def run(self) -> Summary:
        """Moves on to the scene's `run.duration` or the end of its stages, and gives the summary there."""
        with self._lock:
            self._advance_to(self._end_after(None))
            summary = self._summarise()
            self._report(summary)
            return summary

    def record(self, paths: str | Sequence[str], every: float | None = None, duration: float | None = None) -> Columns:
        """Moves on by `duration`, or to the scene's end, and gives `time` and the paths: now, and after each `every`.

        A vector has a column for each axis. `every` is a hundredth of the whole if left out. If Ctrl-C or a failure
        cuts it short, the rows so far are in `recorded`.
        """
        wanted = ["time", *map(checked_path, [paths] if isinstance(paths, str) else paths)]
        with self._lock:
            end = self._end_after(duration)
            series = _core.Series(self._engine, wanted, None if every is None else checked_time("every", every), end)
            try:
                self._repeat(lambda: series.advance(self._engine), end)
            finally:
                self.recorded = columns_of_series(series.columns())
            self._report(self._audit())
            return self.recorded

    @property
    def time(self) -> float:
        with self._lock:
            return self._engine.time()

    @property
    def positions(self) -> Array:
        """Of shape (bodies, dimensions)."""
        return self._vectors(_core.Simulation.positions)

    @property
    def velocities(self) -> Array:
        """Of shape (bodies, dimensions)."""
        return self._vectors(_core.Simulation.velocities)

    @property
    def spins(self) -> Array:
        """A vector for each body in 3D, and else a number."""
        with self._lock:
            if self._engine.dimensions() == 3:
                return self._vectors(_core.Simulation.spins)
            return rows_of(self._engine.spins(2, 3))

    @property
    def angles(self) -> Array:
        """In radians anticlockwise, and never wrapped. Only a plane with a shape, a thrust or an angle follows them."""
        with self._lock:
            if not self._engine.has_angles():
                raise InputError(
                    "this scene does not follow angles. In 2D, give a body an angle to have them followed."
                )
            return rows_of(self._engine.angles())

    @property
    def outlines(self) -> list[Array]:
        """Each body's boundary where it is now, anticlockwise and of shape (points, 2). A round body has no points."""
        with self._lock:
            points, counts = self._engine.outlines()
        return np.split(rows_of(points, 3)[:, :2], np.frombuffer(counts, np.int64).cumsum())[:-1]

    @property
    def orientations(self) -> Array:
        """Quaternions as rows of w, x, y and z. Only a scene with a clump follows them."""
        with self._lock:
            if not self._engine.has_orientations():
                raise InputError("this scene does not follow orientations, since it has no clump.")
            return rows_of(self._engine.orientations(), 4)

    @property
    def spheres(self) -> list[Array]:
        """In 3D, each body's spheres where they are now, as rows of x, y, z and radius. A round body has one."""
        with self._lock:
            if self._engine.dimensions() != 3:
                raise InputError("only bodies in 3D are made of spheres. Use outlines, or positions and diameters.")
            spheres, counts = self._engine.spheres()
        return np.split(rows_of(spheres, 4), np.frombuffer(counts, np.int64).cumsum())[:-1]

    @property
    def bonds(self) -> NDArray[np.int64]:
        """For each bond that holds, the numbers of its two bodies, as `indices` has them."""
        with self._lock:
            return np.frombuffer(self._engine.bonds()[0], np.int64).reshape(-1, 2)

    @property
    def wall_maps(self) -> dict[str, Columns]:
        """By name, the load on each facet of the walls that have `map`, `refine` or a `wear_coefficient`.

        `corners` has three points for each facet, or two in 2D. Then come `area`, the mean `pressure` and `shear`, and
        the total `impact_energy` and `wear`.
        """
        with self._lock:
            maps, axes = self._engine.wall_maps(), self._engine.dimensions()
        names = ("area", "pressure", "shear", "impact_energy", "wear")
        return {
            wall: Columns(
                corners=rows_of(corners).reshape(-1, 3, 3)[:, :axes, :axes],
                **{name: rows_of(column) for name, column in zip(names, columns, strict=True)},
            )
            for wall, corners, columns in maps
        }

    @property
    def inertias(self) -> Array:
        """The moment of inertia of each, about its centre of mass. With clumps, a row of three principal moments."""
        with self._lock:
            if self._engine.has_orientations():
                return self._vectors(_core.Simulation.principal_inertias)
            return rows_of(self._engine.inertias())

    @property
    def diameters(self) -> Array:
        """That of a shape is of the disc with its area, or the sphere with its volume."""
        with self._lock:
            return rows_of(self._engine.diameters())

    @property
    def masses(self) -> Array:
        with self._lock:
            return rows_of(self._engine.masses())

    @property
    def names(self) -> list[str]:
        """Of the body in each row."""
        with self._lock:
            return self._engine.names()

    @property
    def materials(self) -> list[str]:
        """The name of each body's."""
        with self._lock:
            return self._engine.materials()

    @property
    def indices(self) -> NDArray[np.int64]:
        """The number of the body in each row, which it keeps while others are poured or removed."""
        with self._lock:
            return np.frombuffer(self._engine.indices(), np.int64)

    @property
    def summary(self) -> Summary:
        """The ledgers, the counts and the walls' forces, now."""
        with self._lock:
            summary = self._summarise()
            self._warn(summary.warnings)
            return summary

    @property
    def events(self) -> Columns:
        """Every collision so far: `time`, `a`, `b`, `impulse`, `duration`, `overlap`, and its place: `x`, `y`, `z`.

        With bonds, those that broke are among them, and have `broke` and `released`.

        Unless it was made with `events=True`, the first look repeats the run to find them. They are kept from then on.
        """
        with self._lock:
            if self._batches is None:
                again = self._of(self._history, self._threads, True, self.progress)
                with contextlib.suppress(RunError):  # it fails again if it failed before
                    self._history.replay(again._engine, self._failed_before or self.time, again._advance_to)
                self._engine, self._batches = again._engine, again._batches
            self._collect_events()
            batches = list(self._batches or [])
            with contextlib.suppress(RunError):  # a run that has failed still tells of the collisions that ended
                batches.append(self._engine.open_events())
            engine = self._engine
            return columns_of_events(batches, engine.dimensions(), engine.has_shapes(), engine.has_bonds())

    @property
    def forces(self) -> Columns:
        """Every force now on a body that can move: its `body`, its `kind`, what it is `by`, and `x`, `y` and `z`.

        A body's add up to its mass times its acceleration. A hard hit is an impulse, and is not among them.
        """
        with self._lock:
            rows = self._engine.forces()
        types = {"body": str, "kind": str, "by": str, "x": float, "y": float, "z": float}
        return Columns((name, np.array([row[i] for row in rows], kind)) for i, (name, kind) in enumerate(types.items()))

    @property
    def network(self) -> Columns:
        """Every contact, bond and weld that carries a force now, with the columns of `--network`.

        They are `a`, `b` and `kind`; the point `x`, the normal `nx` and the force on b `fx`, for each axis; and
        `normal_force`.
        """
        with self._lock:
            return network_of(self._engine)

    def fields(self, cell: float | None = None) -> Fields:
        """The packing, velocity, temperature and stress now, on cells of about that size or of three mean diameters."""
        with self._lock:
            return fields_of(self._engine, cell)

    def rdf(self, reach: float | None = None, shells: int = 200) -> Columns:
        """The radial distribution function now, out to `reach` or five mean diameters: `r`, `g` and `neighbours`."""
        if operator.index(shells) < 1:
            raise InputError(f"shells = {shells} will not do: it must be 1 or more.")
        with self._lock:
            columns = self._engine.rdf(reach, shells)
        return Columns(zip(("r", "g", "neighbours"), map(rows_of, columns), strict=True))

    def __getitem__(self, path: str) -> Any:
        """The present value at a path, such as `block1.velocity` or `energy.kinetic`."""
        with self._lock:
            return from_engine(self._engine.get(checked_path(path)))

    def __setitem__(self, path: str, value: object) -> None:
        """Changes a value now, or with None leaves its key out. The ledger books the change as work."""
        path, plain = checked_path(path), to_engine(value)
        with self._lock:
            self._history.edits.append((self.time, path, plain))  # first, so that Ctrl-C cannot come between the two
            try:
                self._engine.set(path, plain)
            except Exception:
                self._history.edits.pop()
                raise
            if path.lower() == "run.duration":
                self._audit_due = 0
            self._warn(self._engine.warnings())

    def copy(self) -> Self:
        """A snapshot, which goes on with the same bits."""
        with self._lock:
            return self._from_state(self._state(), self._engine.copy())

    def save(self, file: File, *, overwrite: bool = False) -> None:
        """Writes a checkpoint, for `carom.resume` or the command `carom resume`.

        It replaces a file that is no checkpoint only if told to `overwrite`.
        """
        with self._lock:
            self._engine.save_checkpoint(os.fsencode(file), overwrite)

    def write(self, file: File, *, overwrite: bool = False) -> None:
        """Writes the bodies as they are now, like `--final`: .csv, .data, .dump, .xyz, .vtp or .toml.

        It replaces a checkpoint, or a scene that someone wrote, only if told to `overwrite`.
        """
        with self._lock:
            self._engine.write_bodies(os.fsencode(file), overwrite)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws the bodies, walls, springs, joints and bonds now, with Matplotlib. 3D is seen from the side."""
        from carom import drawing

        return drawing.draw(self._picture(), ax)

    def animate(self, duration: float | None = None, frames: int = 100) -> "FuncAnimation":
        """Films a copy for `duration`, or to the scene's end. A notebook plays it, and its `save` writes a file."""
        from carom import drawing

        if frames < 2:
            raise InputError(f"frames = {frames} will not do: it must be 2 or more.")
        actor = self.copy()
        end = actor._end_after(duration)
        if end == math.inf:
            scout = self.copy()
            scout._advance_to(end)
            end = scout.time
        times = iter(np.linspace(actor.time, end, frames))
        pictures = []

        def take_picture() -> bool:
            actor._advance_to(next(times))
            pictures.append(actor._picture())
            return len(pictures) == frames

        actor.progress = False
        progress.repeat(take_picture, actor._engine.time, end, self.progress)
        return drawing.film(pictures)

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[object, ...]:
        with self._lock:
            return self._from_state, (self._state(), self._engine.to_bytes())

    def __repr__(self) -> str:
        with self._lock:
            if self._failed_before is not None:
                return "<carom.Simulation that has failed>"
            return f"<carom.Simulation of {len(self.indices)} bodies at time {self.time:g}>"

    def _begin(
        self, history: History, threads: int, events: bool, shown: bool | None, engine: _core.Simulation | None = None
    ) -> None:
        if not 0 <= operator.index(threads) <= MOST_THREADS:
            raise InputError(f"threads = {threads} will not do: it must be from 1 to {MOST_THREADS}, or 0 for all.")
        self.progress = shown
        self._threads = threads
        self._history = history
        self._engine = engine or history.begin(threads, events)
        self._batches = [] if events else None
        self._said = set()
        self._failed_before = None
        self._audit_due = 0
        self.recorded = Columns()
        self._lock = threading.RLock()

    @classmethod
    def _of(
        cls, history: History, threads: int, events: bool, shown: bool | None, engine: _core.Simulation | None = None
    ) -> Self:
        simulation = cls.__new__(cls)
        simulation._begin(history, threads, events, shown, engine)
        return simulation

    def _state(self) -> dict[str, Any]:
        """All but the engine. Take it first, since it moves the engine's events into the batches."""
        self._collect_events()
        return {
            "history": self._history.copy(),
            "threads": self._threads,
            "batches": None if self._batches is None else list(self._batches),
            "said": set(self._said),
            "progress": self.progress,
            "failed_before": self._failed_before,
        }

    @classmethod
    def _from_state(cls, state: dict[str, Any], engine: _core.Simulation | bytes) -> Self:
        events = state["batches"] is not None
        if isinstance(engine, bytes):
            engine = _core.restore(engine, state["threads"], events)
        simulation = cls._of(state["history"], state["threads"], events, state["progress"], engine)
        simulation._batches, simulation._said = state["batches"], state["said"]
        simulation._failed_before = state["failed_before"]
        return simulation

    def _end_after(self, duration: float | None) -> float:
        """The engine takes infinity for the end of the stages, which may not be known yet."""
        if duration is None and self._engine.has_stages():
            return math.inf
        end = self._engine.duration() if duration is None else self.time + checked_time("duration", duration)
        if end is None:
            raise InputError("the scene has no run.duration. Set it, or say how long to go on, as in advance(10).")
        if not self.time <= end < math.inf:
            raise InputError(f"cannot advance from time {self.time:g} to {end:g}. Give a later time.")
        return end

    def _advance_to(self, time: float) -> None:
        self._repeat(lambda: self._engine.advance_toward(time), time)

    def _repeat(self, step: Callable[[], bool], end: float) -> None:
        def step_and_collect() -> bool:
            is_there = step()
            self._collect_events()
            return is_there

        try:
            progress.repeat(step_and_collect, self._engine.time, self._engine.time_of(end), self.progress)
        except RunError:
            self._failed_before = self._failed_before or self._engine.time_of(end)
            raise

    def _collect_events(self) -> None:
        if self._batches is not None:
            self._engine.take_events_into(self._batches)

    def _summarise(self) -> Summary:
        summary: Summary = json.loads(self._engine.summary_json(), object_hook=Summary)
        return summary

    def _audit(self) -> Summary | None:
        """The summary, if the books are due to be judged, unless they are out for a moment only."""
        if self.time < self._audit_due:
            return None
        summary = self._summarise()
        duration = self._engine.duration()
        if summary.balanced:
            self._audit_due = audit.next_due(summary, duration)
        elif (recovery := audit.time_of_recovery(self._engine, summary)) is not None:
            self._audit_due = min(recovery, audit.next_due(summary, duration))
            return None
        return summary

    def _report(self, judged: Summary | None) -> None:
        """Gives the warnings, and raises if the books do not balance. The engine's advice is its last warning."""
        if judged is None or judged.balanced:
            self._warn(self._engine.warnings() if judged is None else judged.warnings, depth=4)
            return
        self._warn(judged.warnings[:-1], depth=4)
        self._audit_due = 0
        raise RunError(for_python(judged.warnings[-1]))

    def _warn(self, texts: list[str], depth: int = 3) -> None:
        """Says each thing once, though its figures may change as the run goes on."""
        gists = {re.sub(r"\b\d[\d.e+-]*", "", text): text for text in texts}
        for gist in [gist for gist in gists if gist not in self._said]:
            self._said.add(gist)
            warnings.warn(for_python(gists[gist]), RunWarning, stacklevel=depth)

    def _vectors(self, read: Callable[[_core.Simulation, int, int], bytes]) -> Array:
        with self._lock:
            dimensions = self._engine.dimensions()
            return rows_of(read(self._engine, 0, dimensions), dimensions)

    def _picture(self) -> "Picture":
        from carom.drawing import Picture

        with self._lock:
            picture = Picture(self.time, self.positions, self.diameters, self._engine.scenery())
            if self._engine.has_angles():
                picture.angles, picture.outlines = self.angles, self.outlines
            if self._engine.has_orientations():
                picture.show_as_spheres(self.spheres)
            picture.bonds = rows_of(self._engine.bonds()[1], 2, 3)
            return picture


def resume(checkpoint: File, *, threads: int = 0, events: bool = False, progress: bool | None = None) -> Simulation:
    """Goes on from a file that `Simulation.save` or `--checkpoint` wrote. Its `events` begin there."""
    return Simulation._of(History(_core.checkpoint_bytes(os.fsencode(checkpoint))), threads, events, progress)
