"""Between Python's values and the engine's."""

import numbers
import os
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from carom import _core
from carom.errors import InputError

Array: TypeAlias = NDArray[np.float64]
File: TypeAlias = str | os.PathLike[str]


def to_engine(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, list | tuple):
        return [to_engine(item) for item in value]
    raise InputError(f"a {type(value).__name__} will not do as a value. Give a number, a text, or a list of those.")


def checked_time(name: str, time: object) -> float:
    if not isinstance(time, numbers.Real):
        raise InputError(f"{name} = {time!r} will not do: it must be a number.")
    return float(time)


def checked_path(path: object) -> str:
    if not isinstance(path, str):
        raise InputError(f'{path!r} will not do as a path. Give a text, such as "block1.mass".')
    return path


def from_engine(value: Any) -> Any:
    """Lists come back frozen, since a change to one would reach nothing. On a track a vector is a number."""
    if not isinstance(value, list):
        return value
    if not value or isinstance(value[0], str):
        return tuple(value)
    array = np.array(value)
    array.flags.writeable = False
    return array.item() if array.shape == (1,) else array


def rows_of(data: bytes, *row: int) -> Array:
    """A read-only array, which keeps its own bytes alive."""
    return np.frombuffer(data, np.float64).reshape(-1, *row)


def checked_rows(name: str, given: ArrayLike | None, shape: tuple[int, ...], least: float | None = None) -> Array:
    """The array in that shape, from a row for each body or one for all; or an empty one for None."""
    if given is None:
        return np.empty(0)
    array = real_array(name, given)
    if shape[1:] == (1,) and array.ndim == 1:
        array = array[:, np.newaxis]
    if array.shape not in (shape, shape[1:], ()):
        raise InputError(f"{name} has the shape {array.shape}. Give a row for each body, {shape}, or one for all.")
    array = np.ascontiguousarray(np.broadcast_to(array, shape))

    allowed = (array >= (-_core.largest_number if least is None else least)) & (array <= _core.largest_number)
    if not allowed.all():
        place = np.argwhere(~allowed)[0]
        words = "a number" if least is None else "a number above 0"
        raise InputError(f"{name}{place.tolist()} = {array[tuple(place)]} will not do: it must be {words}.")
    return array


def real_array(name: str, given: ArrayLike) -> Array:
    try:
        if not np.iscomplexobj(given):
            return np.asarray(given, np.float64)
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} will not do: it must be an array of real numbers, with rows of one length.")
