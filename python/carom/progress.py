"""A progress bar for terminals and notebooks."""

import datetime
import sys
from collections.abc import Callable
from time import monotonic

WIDTH = 28
QUIET_SECONDS = 0.4


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def repeat(step: Callable[[], bool], clock: Callable[[], float], end: float, shown: bool | None) -> None:
    """Calls `step` until it returns true. Ctrl-C gets its turn between the calls."""
    start, started = clock(), monotonic()
    line = ""
    try:
        while not step():
            elapsed, done = monotonic() - started, (clock() - start) / (end - start)
            if elapsed < QUIET_SECONDS or not (is_watched() if shown is None else shown):
                continue
            line = describe(done, clock(), elapsed).ljust(len(line))
            print("\r" + line, end="", file=sys.stderr, flush=True)
    finally:
        if line:
            print("\r" + " " * len(line) + "\r", end="", file=sys.stderr, flush=True)


def describe(done: float, time: float, elapsed: float) -> str:
    line = f"[{'#' * int(done * WIDTH):-<{WIDTH}}] {done:4.0%}  time {time:.4g}"
    if done < 1e-6:
        return line
    return f"{line}, {datetime.timedelta(seconds=round(elapsed * (1 - done) / done))} left"
