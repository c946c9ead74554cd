"""When a run that is advanced in pieces has its books judged."""

import math

from carom import _core
from carom.errors import RunError
from carom.results import Summary

# A summary costs about as much as a step, and under hard contacts as much as a collision for each body.
STEPS_BETWEEN = 50
GROWTH_BETWEEN = 17 / 16
LOOKS_AHEAD = 6


def next_due(summary: Summary, duration: float | None) -> float:
    """The time from which books that balance now are worth another look."""
    times = [summary.time * GROWTH_BETWEEN, summary.time + STEPS_BETWEEN * (summary.get("step") or math.inf)]
    if duration is not None and duration > summary.time:
        times.append(duration)
    return float(min(times))


def time_of_recovery(engine: _core.Simulation, summary: Summary) -> float | None:
    """When the books will balance again, if that is within a few contacts: a soft step's error swells during one."""
    if not summary.get("contact_time") or summary.time == engine.duration():
        return None
    ahead = engine.copy()
    stride = max(summary.contact_time / 2, summary.step)
    try:
        for look in range(LOOKS_AHEAD):
            while not ahead.advance_toward(summary.time + stride * 2**look):
                pass
            if ahead.is_balanced():
                return ahead.time()
    except RunError:
        pass
    return None
