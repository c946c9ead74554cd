"""Pictures and films, with Matplotlib. Nothing imports this until one is asked for."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carom import _core
from carom.errors import InputError
from carom.values import Array, rows_of

try:
    from matplotlib import pyplot
    from matplotlib.animation import FuncAnimation
    from matplotlib.axes import Axes
    from matplotlib.collections import EllipseCollection, LineCollection, PolyCollection
except ImportError as error:
    raise ImportError("Carom draws with Matplotlib. Install it with: pip install matplotlib") from error

WALL_COLOR = "#59626e"
MOST_LABELS = 12


@dataclasses.dataclass
class Picture:
    time: float
    positions: Array
    diameters: Array
    scenery: "_core._Scenery"
    angles: Array | None = None  # both are None unless angles are followed
    outlines: list[Array] | None = None

    @property
    def is_round(self) -> NDArray[np.bool_]:
        if self.outlines is None:
            return np.ones(len(self.positions), bool)
        return np.array([len(points) == 0 for points in self.outlines], bool)

    @property
    def dimensions(self) -> int:
        return int(self.positions.shape[1])

    @property
    def centres(self) -> Array:
        """With three components, as the scenery has."""
        return np.pad(self.positions, ((0, 0), (0, 3 - self.dimensions)))

    @property
    def axes(self) -> list[int]:
        """Those that run across the page and up it. In 3D gravity points down the page."""
        up = int(np.argmax(np.abs(self.scenery["gravity"]))) if self.dimensions == 3 else 1
        return [0, 2 if up == 2 else 1]


class Film(FuncAnimation):  # type: ignore[misc]
    def _repr_html_(self) -> str:
        return str(self.to_jshtml())


def placed(wall: "_core._Wall", points: Array) -> Array:
    """Where points of a wall at rest have moved to, by Rodrigues' formula."""
    axis, cos, sin = np.array(wall["turning_axis"]), np.cos(wall["angle"]), np.sin(wall["angle"])
    arms = points - wall["pivot"]
    turned = cos * arms + sin * np.cross(axis, arms) + (1 - cos) * np.multiply.outer(arms @ axis, axis)
    return np.asarray(turned + wall["pivot"] + wall["shift"])


def outline(wall: "_core._Wall", axes: list[int], reach: float) -> Array:
    """Polylines of a wall at rest. Planes and cylinders run on for `reach`, and are drawn where they are edge-on."""
    point, toward = np.array(wall["point"]), np.cross(*np.eye(3)[axes])
    if wall["triangles"]:
        return rows_of(wall["triangles"], 3, 3)[:, [0, 1, 2, 0]]
    if wall["radius"] == 0:
        along = np.cross(wall["normal"], toward)
        is_edge_on = abs(toward @ wall["normal"]) < 1e-9
        return np.array([[point - reach * along, point + reach * along]]) if is_edge_on else np.empty((0, 2, 3))
    axis = np.array(wall["axis"])
    side = np.cross(axis, toward)
    if np.linalg.norm(side) < 1e-9:
        angles = np.linspace(0, 2 * np.pi, 121)
        return np.array([point + wall["radius"] * np.column_stack([np.cos(angles), np.sin(angles)]) @ np.eye(3)[axes]])
    side *= wall["radius"] / np.linalg.norm(side)
    return np.array([[point + sign * side + end * axis for end in (-reach, reach)] for sign in (-1, 1)])


def bounds_of(pictures: list[Picture]) -> Array:
    """The low and the high corner of a view of the box, and of the bodies and walls where it has no side."""
    first = pictures[0]
    points = [rows_of(first.scenery["springs"] + first.scenery["pins"] + first.scenery["ropes"], 3)]
    points += [placed(wall, outline(wall, first.axes, 0)).reshape(-1, 3) for wall in first.scenery["walls"]]
    for picture in pictures:
        points += [
            (picture.centres + side * picture.diameters[:, np.newaxis])[picture.is_round] for side in (-0.5, 0.5)
        ]
        if picture.outlines:
            points.append(np.pad(np.concatenate(picture.outlines), ((0, 0), (0, 1))))
    seen = np.concatenate(points)
    span = [seen.min(axis=0), seen.max(axis=0)] if len(seen) else [np.zeros(3), np.ones(3)]
    box = np.array([first.scenery["min"], first.scenery["max"]])
    low, high = np.where(np.isfinite(box), box, span)[:, first.axes]
    if first.dimensions == 1:
        high[1] = max(first.diameters.max(initial=0), (high[0] - low[0]) / 20)
        low[1] = -high[1]
    margin = 0.03 * (np.max(high - low) or 1)
    return np.array([low - margin, high + margin])


def style_of(colors: Array) -> dict[str, Any]:
    return {"facecolors": colors, "edgecolors": 0.6 * colors, "linewidths": 0.3, "zorder": 2}


def draw_bodies(picture: Picture, ax: Axes) -> None:
    centres, sizes = picture.centres[:, picture.axes], picture.diameters
    colors = np.frombuffer(picture.scenery["colors"], np.uint8).reshape(-1, 3) / 255
    if picture.dimensions == 1:
        square = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
        blocks = centres[:, np.newaxis] + np.multiply.outer(sizes, square)
        ax.add_collection(PolyCollection(list(blocks), facecolors=colors, zorder=2))
        return
    if picture.dimensions == 3:
        # Far bodies go first, and are darker.
        order = np.argsort(picture.positions @ np.cross(*np.eye(3)[picture.axes]))
        centres, sizes = centres[order], sizes[order]
        colors = colors[order] * np.linspace(0.55, 1, len(order))[:, np.newaxis]
    is_round = picture.is_round
    if picture.outlines and not is_round.all():
        outlines = [points for points in picture.outlines if len(points)]
        ax.add_collection(PolyCollection(outlines, **style_of(colors[~is_round])))
    centres, sizes, colors = centres[is_round], sizes[is_round], colors[is_round]
    ax.add_collection(
        EllipseCollection(
            sizes, sizes, 0, units="xy", offsets=centres, offset_transform=ax.transData, **style_of(colors)
        )
    )
    if picture.angles is not None:
        # A spoke shows how far a disc has turned.
        angles = picture.angles[is_round]
        rims = centres + (sizes / 2 * np.array([np.cos(angles), np.sin(angles)])).T
        spokes = list(np.stack([centres, rims], axis=1))
        ax.add_collection(LineCollection(spokes, colors=0.6 * colors, linewidths=0.5, zorder=2))


def draw_joints(picture: Picture, ax: Axes) -> None:
    scenery = picture.scenery
    for lines, width in ((scenery["rods"], 1.5), (scenery["ropes"], 0.8)):
        if lines:
            segments = list(rows_of(lines, 2, 3)[..., picture.axes])
            ax.add_collection(LineCollection(segments, colors=WALL_COLOR, linewidths=width, zorder=3))
    if scenery["pins"]:
        x, y = rows_of(scenery["pins"], 3)[:, picture.axes].T
        ax.scatter(x, y, s=12, color=WALL_COLOR, zorder=3)


def draw(picture: Picture, ax: Axes | None, bounds: Array | None = None) -> Axes:
    ax = ax or pyplot.subplots()[1]
    bounds = bounds_of([picture]) if bounds is None else bounds
    axes = picture.axes
    for wall in picture.scenery["walls"]:
        reach = 4 * float(np.abs(bounds).max() + np.abs(wall["point"]).max() + np.abs(wall["shift"]).max())
        lines = placed(wall, outline(wall, axes, reach))[..., axes]
        is_mesh = picture.dimensions == 3 and wall["triangles"]
        ax.add_collection(LineCollection(list(lines), colors=WALL_COLOR, linewidths=0.3 if is_mesh else 1.5))
    springs = rows_of(picture.scenery["springs"], 2, 3)[..., axes]
    ax.add_collection(LineCollection(list(springs), colors=WALL_COLOR, linestyles=":", zorder=1))
    draw_bodies(picture, ax)
    draw_joints(picture, ax)
    ax.set(xlim=bounds[:, 0], ylim=bounds[:, 1], aspect="equal", title=f"time {picture.time:.4g}", xlabel="x")
    if picture.dimensions == 1:
        ax.set_yticks([])
    else:
        ax.set_ylabel("xyz"[axes[1]])
    return ax


def film(pictures: list[Picture]) -> FuncAnimation:
    figure, ax = pyplot.subplots()
    if "inline" in pyplot.get_backend():
        pyplot.close(figure)  # or a notebook would show it as a still too
    bounds = bounds_of(pictures)

    def show(picture: Picture) -> list[Any]:
        ax.clear()
        draw(picture, ax, bounds)
        return []

    return Film(figure, show, pictures, interval=40)


def draw_columns(columns: Mapping[str, NDArray[Any]], x: str, ax: Axes | None) -> Axes:
    if x not in columns:
        raise InputError(f"there is no column {x}. Choose from {', '.join(columns)}.")
    ax = ax or pyplot.subplots()[1]
    names = [name for name, column in columns.items() if name != x and column.dtype != object]
    lines = [ax.plot(columns[x], columns[name])[0] for name in names]
    ax.set_xlabel(x, parse_math=False)
    if len(names) == 1:
        ax.set_ylabel(names[0], parse_math=False)
    elif 0 < len(names) <= MOST_LABELS:
        for text in ax.legend(lines, names).get_texts():
            text.set_parse_math(False)
    return ax
