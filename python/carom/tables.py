"""The tables of a scene as objects. Their keys are the engine's, so none is listed here."""

import functools
import keyword
import re
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, overload

from carom import _core
from carom.errors import InputError, UnknownKeyError
from carom.values import from_engine, to_engine
from carom.wording import for_python

# For each kind of table, and each of its keys: what it expects, and its line of help.
FIELDS = {
    kind: {key: (expects, for_python(text)) for key, expects, text in fields}
    for kind, _, fields in _core.describe_tables()
}
SINGLE_KINDS = [kind for kind, form, _ in _core.describe_tables() if kind and form == "single"]
PLURALS = {re.sub("y$", "ie", kind) + "s": kind for kind in FIELDS if kind and kind not in SINGLE_KINDS}


def attribute_of(key: str) -> str:
    return key + "_" if keyword.iskeyword(key) else key


def entries_of(keys: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Keywords as a file's entries: `rotate={"rate": 1}` is `rotate.rate`, and a table stands for its name."""
    for attribute, value in keys.items():
        key = prefix + attribute.removesuffix("_")
        if isinstance(value, Mapping) and key == "set":
            yield key, [[path, given] for path, given in entries_of(value)]
        elif isinstance(value, Mapping):
            yield from entries_of(value, key + ".")
        elif isinstance(value, list | tuple):
            yield key, to_engine([item.name if isinstance(item, Table) else item for item in value])
        else:
            yield key, to_engine(value.name if isinstance(value, Table) else value)


def set_all(scene: _core.Scene, kind: str, index: int, entries: list[tuple[str, Any]]) -> None:
    """Several are tried on a copy first, so that a refusal changes nothing."""
    for target in [scene.copy(), scene] if len(entries) > 1 else [scene]:
        for key, value in entries:
            target.set_key(kind, index, key, value)


class Table:
    """One table of a scene, such as `scene.world` or a body. Its keys are attributes, which `help` lists."""

    __slots__ = ("_index", "_kind", "_prefix", "_scene")
    _scene: _core.Scene
    _kind: str
    _index: int
    _prefix: str  # of an inline table, such as "rotate."

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        key = self._prefix + attribute.removesuffix("_")
        if any(known.startswith(key + ".") for known in FIELDS[self._kind]):
            return table_of(self._scene, self._kind, self._index, key + ".")
        try:
            value = self._scene.get_key(self._kind, self._index, key)
        except InputError as error:
            raise UnknownKeyError(str(error)) from None
        if key == "set":
            return MappingProxyType({path: from_engine(given) for path, given in value or []})
        expects, _ = FIELDS[self._kind].get(key, ("", ""))
        return int(value) if "whole" in expects or key == "dimensions" else from_engine(value)

    def __setattr__(self, attribute: str, value: object) -> None:
        if attribute in Table.__slots__:
            object.__setattr__(self, attribute, value)
            return
        set_all(self._scene, self._kind, self._index, list(entries_of({attribute: value}, self._prefix)))

    def __dir__(self) -> list[str]:
        keys = (key.removeprefix(self._prefix) for key in FIELDS[self._kind] if key.startswith(self._prefix))
        return sorted({attribute_of(key.partition(".")[0]) for key in keys})

    def __reduce__(self) -> tuple[object, ...]:
        return table_of, (self._scene, self._kind, self._index, self._prefix)

    def __repr__(self) -> str:
        entries = self._scene.given_entries(self._kind, self._index)
        shown = (f"{attribute_of(key)}={value!r}" for key, value in entries if key.startswith(self._prefix))
        return f"{type(self).__name__}({', '.join(shown)})"


@functools.cache
def class_of(kind: str) -> type[Table]:
    """Each kind has a class of its own, to carry its help."""
    lines = (f"{attribute_of(key)}: {expects}\n    {text}" for key, (expects, text) in FIELDS[kind].items())
    return type(kind.capitalize(), (Table,), {"__doc__": "\n".join(lines), "__slots__": ()})


def table_of(scene: _core.Scene, kind: str, index: int = 0, prefix: str = "") -> Table:
    table = class_of(kind)()
    table._scene, table._kind, table._index, table._prefix = scene, kind, index, prefix
    return table


class Tables(Sequence[Table]):
    """All the tables of one kind, by place or by name: `scene.bodies[0]`, `scene.bodies["block1"]`."""

    def __init__(self, scene: _core.Scene, kind: str) -> None:
        self._scene = scene
        self._kind = kind

    def __len__(self) -> int:
        return self._scene.count(self._kind)

    @overload
    def __getitem__(self, place: int | str) -> Table: ...
    @overload
    def __getitem__(self, place: slice) -> list[Table]: ...
    def __getitem__(self, place: int | str | slice) -> Table | list[Table]:
        if isinstance(place, slice):
            return [self[index] for index in range(len(self))[place]]
        if not isinstance(place, str):
            if not -len(self) <= place < len(self):
                raise IndexError(f"there is no {self._kind} at place {place}: the scene has {len(self)}.")
            return table_of(self._scene, self._kind, range(len(self))[place])
        for table in self:
            if table.name == place:
                return table
        raise InputError(f"the scene has no {self._kind} called {place}.")

    def __repr__(self) -> str:
        return repr(list(self))
