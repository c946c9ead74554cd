"""How a run came to be where it is."""

import dataclasses
from collections.abc import Callable
from typing import Any

from carom import _core


@dataclasses.dataclass
class History:
    """A run's start and its edits. The same history always gives the same bits, so it stands in for a list of
    collisions, which would slow every run and could fill the memory."""

    start: _core.Scene | bytes
    edits: list[tuple[float, str, Any]] = dataclasses.field(default_factory=list)

    def begin(self, threads: int, events: bool) -> _core.Simulation:
        if isinstance(self.start, bytes):
            return _core.restore(self.start, threads, events)
        return _core.Simulation(self.start, threads, events)

    def replay(self, engine: _core.Simulation, end: float, advance_to: Callable[[float], None]) -> None:
        for time, path, value in self.edits:
            advance_to(time)
            engine.set(path, value)
        advance_to(end)

    def copy(self) -> "History":
        return History(self.start, list(self.edits))
