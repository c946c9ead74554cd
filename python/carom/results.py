"""What a run gives back."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from carom.values import rows_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

EventBatch: TypeAlias = tuple[bytes, list[str]]  # a row of numbers and two names for each event


class Summary(dict[str, Any]):
    """What `carom run --json` prints. Keys are attributes too: `summary.energy.kinetic`."""

    __slots__ = ()

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(f"the summary has no {key} here. It has {', '.join(self)}.")
        return self[key]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Columns(dict[str, NDArray[Any]]):
    """Arrays of one length, by name. `pandas.DataFrame(columns)` takes them as they are."""

    def plot(self, x: str = "time", ax: "Axes | None" = None) -> "Axes":
        """Draws every other column of numbers against `x`, with Matplotlib."""
        from carom import drawing

        return drawing.draw_columns(self, x, ax)


def columns_of_series(series: dict[str, bytes | list[Any]]) -> Columns:
    """A column that is not of numbers has an object in each row, even where that is a list."""
    return Columns(
        (path, rows_of(column).copy() if isinstance(column, bytes) else np.fromiter(column, object, len(column)))
        for path, column in series.items()
    )


def columns_of_events(batches: list[EventBatch], dimensions: int, has_shapes: bool, has_bonds: bool) -> Columns:
    """In the order of `--events`, where the point comes before the bonds' columns only with shapes."""
    width = 7 + 2 * has_bonds
    time, impulse, duration, overlap, *rest = rows_of(b"".join(numbers for numbers, _ in batches), width).T.copy()
    a, b = np.array([name for _, names in batches for name in names], object).reshape(-1, 2).T
    columns = Columns(time=time, a=a, b=b, impulse=impulse, duration=duration, overlap=overlap)
    point = dict(zip("xyz"[:dimensions], rest, strict=False))
    if has_shapes:
        columns.update(point)
    if has_bonds:
        columns.update(broke=np.array(["", "tension", "shear"], object)[rest[-2].astype(int)], released=rest[-1])
    columns.update(point)
    return columns
