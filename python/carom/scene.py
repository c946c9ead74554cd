"""A scene: what is there at the start, and the rules."""

import html
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from carom import _core, program
from carom.errors import Error, InputError
from carom.tables import PLURALS, SINGLE_KINDS, Table, Tables, entries_of, set_all, table_of
from carom.values import Array, File, checked_path, checked_rows, from_engine, real_array, to_engine


class Answer(NamedTuple):
    """What the engine measures for a question, and when. A reply is right if it is `within` so much of the `value`."""

    value: float
    within: float
    time: float


class Scene:
    """A scene file as an object. Each table and key is an attribute, and each path is an item.

    >>> scene = Scene(dimensions=2, world={"gravity": [0, -9.81]})
    >>> scene.contact.restitution = 0.9
    >>> ball = scene.add_body(name="ball", position=[0, 1], diameter=0.1)
    >>> scene["ball.position.y"]
    1.0
    """

    __slots__ = ("_engine",)
    _engine: _core.Scene

    def __init__(self, dimensions: int, **keys: object) -> None:
        self._engine = _core.Scene()
        self.dimensions = dimensions
        for key, value in keys.items():
            if value is not None or key not in SINGLE_KINDS:
                setattr(self, key, value)

    @classmethod
    def from_toml(cls, text: str) -> Self:
        """The scene that a file with this text would give."""
        return cls._of(_core.parse_scene(text))

    def to_toml(self) -> str:
        """The text of a scene file."""
        if any(table.file == _core.arrays_file for table in self.imports):
            raise InputError('bodies from arrays need a file of their own. Use Simulation(scene).write("scene.toml").')
        return self._engine.to_toml()

    def copy(self) -> Self:
        return self._of(self._engine.copy())

    def add_body(self, **keys: object) -> Table:
        """Adds a `[[body]]`. It needs `position`, and `diameter`, `radius` or a `shape` of the scene's."""
        return self._add("body", keys)

    def add_shape(self, name: str, **keys: object) -> Table:
        """Adds a `[shape.NAME]`: a rectangle's `size`, or an outline's `points`, a row of two for each, and `radii`.

        In 3D it is a clump: `spheres`, a row of x, y, z and radius for each; a `file` of them; or a closed `mesh`.

        >>> scene = Scene(dimensions=2)
        >>> wedge = scene.add_shape("wedge", points=[[0, 0], [4, 0], [0, 3]])
        >>> scene.add_body(shape=wedge, position=[0, 0], angle=0.5).shape
        'wedge'
        """
        return self._add("shape", keys, name)

    def add_bodies(
        self,
        position: ArrayLike,
        diameter: ArrayLike | None = None,
        *,
        velocity: ArrayLike | None = None,
        spin: ArrayLike | None = None,
        mass: ArrayLike | None = None,
        angle: ArrayLike | None = None,
        orientation: ArrayLike | None = None,
        shape: str | Table | Iterable[str | Table] | None = None,
        **keys: object,
    ) -> Table:
        """Adds a body for each row of `position`. The other arrays have a row for each body, or one for all.

        The arrays are copied. The bodies count as an `[[import]]`, and take its keys, such as `material`. Those with
        a `shape` of the scene's need no `diameter`.
        """
        dimensions = self.dimensions
        position = real_array("position", position)
        if position.shape[1:] != (dimensions,) and not position.ndim == dimensions == 1:
            raise InputError(f"position has the shape {position.shape}. Give a row of {dimensions} for each body.")
        if spin is not None and dimensions == 1:
            raise InputError("nothing turns on a track. Leave spin out.")
        if angle is not None and dimensions != 2:
            raise InputError("only bodies in a plane have an angle. Leave angle out.")
        if orientation is not None and (dimensions != 3 or shape is None):
            raise InputError("only clumps have an orientation. Leave orientation out, or give a shape in 3D.")
        if diameter is None and shape is None:
            raise InputError("these bodies have no size. Give a diameter, or a shape.")
        count = len(position)
        is_shared = shape is None or isinstance(shape, str | Table)
        names, numbers = ([], np.empty(0)) if is_shared else numbered_shapes(shape, count)
        arrays = {
            "position": checked_rows("position", position, (count, dimensions)),
            "velocity": checked_rows("velocity", velocity, (count, dimensions)),
            "spin": checked_rows("spin", spin, (count, 3) if dimensions == 3 else (count,)),
            "diameter": checked_rows("diameter", diameter, (count,), _core.smallest_positive),
            "mass": checked_rows("mass", mass, (count,), _core.smallest_positive),
            "angle": checked_rows("angle", angle, (count,)),
            "orientation": checked_rows("orientation", orientation, (count, 4)),
            "shape": numbers,
        }
        entries = given({**keys, "shape": shape if is_shared else None})
        return table_of(self._engine, "import", self._engine.add_arrays(entries, arrays, names))

    def add_spring(self, from_: object, to: object, **keys: object) -> Table:
        """Adds a `[[spring]]`. Each end is a body, its name, or a point. It needs `stiffness` and `length`."""
        return self._add("spring", {"from": from_, "to": to, **keys})

    def add_joint(self, kind: str, from_: object, to: object, **keys: object) -> Table:
        """Adds a `[[joint]]`: a "pin", "rod", "rope", "bead" or "weld". Its ends are a spring's, or from a wall."""
        return self._add("joint", {"kind": kind, "from": from_, "to": to, **keys})

    def add_bond(self, **keys: object) -> Table:
        """Adds a `[[bond]]`: beams between the bodies that start close. It needs `youngs_modulus`."""
        return self._add("bond", keys)

    def add_wall(self, **keys: object) -> Table:
        """Adds a `[[wall]]`: `point` and `normal`, `center` and `radius`, `points`, or `mesh`."""
        return self._add("wall", keys)

    def add_fill(self, **keys: object) -> Table:
        """Adds a `[[fill]]` of many bodies, none overlapping. It needs an amount, and a size or a `shape`."""
        return self._add("fill", keys)

    def add_import(self, file: File, **keys: object) -> Table:
        """Adds an `[[import]]`, and reads its file now."""
        return self._add("import", {"file": file, **keys})

    def add_sink(self, **keys: object) -> Table:
        """Adds a `[[sink]]`. It needs `min` and `max`."""
        return self._add("sink", keys)

    def add_probe(self, **keys: object) -> Table:
        """Adds a `[[probe]]`, which measures the bodies between `min` and `max`, or in a `cylinder`."""
        return self._add("probe", keys)

    def add_material(self, name: str, **keys: object) -> Table:
        """Adds a `[material.NAME]`."""
        return self._add("material", keys, name)

    def add_pair(self, between: object, **keys: object) -> Table:
        """Adds a `[[pair]]`: what differs from `contact` between two materials."""
        return self._add("pair", {"between": between, **keys})

    def add_stage(self, name: str | None = None, **keys: object) -> Table:
        """Adds a `[[stage]]`. It needs `duration`, and its `set` is a dict of paths.

        >>> scene = Scene(dimensions=2)
        >>> scene.add_stage("coast", duration=1, set={"world.drag": 0.5}).set["world.drag"]
        0.5
        """
        return self._add("stage", {"name": name, **keys})

    def add_question(self, ask: str, answer: str, **keys: object) -> Table:
        """Adds a `[[question]]`: what a student reads, and the path of the number to predict."""
        return self._add("question", {"ask": ask, "answer": answer, **keys})

    def add_range(self, path: str, **keys: object) -> Table:
        """Adds a `[[range]]`, by which a value differs from student to student. It needs `min`, `max` and `step`."""
        return self._add("range", {"path": path, **keys})

    def for_student(self, student: int) -> Self:
        """A copy with one student's values from the ranges."""
        return self._of(self._engine.for_student(student))

    def answers(self) -> list[Answer]:
        """Runs the scene to answer each of its questions."""
        return [Answer(*self._engine.answer(index)) for index in range(len(self.questions))]

    def unit_of(self, path: str) -> str:
        """The unit of the value at a path, such as "kg·m/s". It is empty if the scene's `units` do not give it."""
        return self._engine.unit_of(checked_path(path))

    def lab(self) -> str:
        """The lab with this scene in it, as a page of HTML that works offline. It is how a notebook shows a scene."""
        return program.lab_page(self._engine.portable_text())

    def __getitem__(self, path: str) -> Any:
        return from_engine(self._engine.get_path(checked_path(path)))

    def __setitem__(self, path: str, value: object) -> None:
        self._engine.set_path(checked_path(path), to_engine(value))

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        if attribute in SINGLE_KINDS:
            return table_of(self._engine, attribute)
        if attribute in PLURALS:
            return Tables(self._engine, PLURALS[attribute])
        return getattr(table_of(self._engine, ""), attribute)

    def __setattr__(self, attribute: str, value: object) -> None:
        if attribute in Scene.__slots__:
            object.__setattr__(self, attribute, value)
        elif attribute in PLURALS:
            raise InputError(f"{attribute} cannot be replaced. Use add_{PLURALS[attribute]}, or change one of them.")
        elif attribute in SINGLE_KINDS:
            if not isinstance(value, Mapping):
                raise InputError(f"{attribute} is a table. Set one of its keys, or give a dict of them.")
            set_all(self._engine, attribute, 0, list(entries_of(value)))
        else:
            setattr(table_of(self._engine, ""), attribute, value)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *SINGLE_KINDS, *PLURALS, *dir(table_of(self._engine, ""))]

    def __reduce__(self) -> tuple[object, ...]:
        return self._of, (self._engine,)

    def __copy__(self) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        counts = "".join(f", {name}: {count}" for name, kind in PLURALS.items() if (count := self._engine.count(kind)))
        return f"<carom.Scene{f' {self.title!r}' if self.title else ''} in {self.dimensions}D{counts}>"

    def _repr_html_(self) -> str:
        try:
            return program.framed(self.lab())
        except Error as error:
            return f"<pre>{html.escape(repr(self))}</pre><p>The lab cannot show it: {html.escape(str(error))}</p>"

    @classmethod
    def _of(cls, engine: _core.Scene) -> Self:
        scene = cls.__new__(cls)
        scene._engine = engine
        return scene

    def _add(self, kind: str, keys: Mapping[str, object], name: str = "") -> Table:
        return table_of(self._engine, kind, self._engine.add_table(kind, name, given(keys)))


def given(keys: Mapping[str, object]) -> list[tuple[str, Any]]:
    """None is a key left out."""
    return [(key, value) for key, value in entries_of(keys) if value is not None]


def numbered_shapes(shapes: object, count: int) -> tuple[list[str], Array]:
    """The names that are in use, and for each body the place of its own among them, from 1."""
    each = [item.name if isinstance(item, Table) else item for item in shapes] if isinstance(shapes, Iterable) else []
    if len(each) != count or not all(isinstance(name, str) for name in each):
        raise InputError(f"shape will not do. Give a shape or its name for each of the {count} bodies, or one for all.")
    names, places = np.unique(np.array(each, str), return_inverse=True)
    return names.tolist(), places + 1.0


def load(file_or_name: File, settings: Mapping[str, object] | None = None) -> Scene:
    """Reads a scene file, or the built-in scene of that name, and sets some paths: `load("pi", {"big.mass": 1e6})`."""
    scene = Scene._of(_core.load_scene(os.fsencode(file_or_name)))
    for path, value in (settings or {}).items():
        scene[path] = value
    return scene


def built_in_scenes() -> list[str]:
    """The names that `load` knows."""
    return _core.built_in_names()
