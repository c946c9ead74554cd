"""What a part of the suite is, and what it hands to the page."""

import math
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from matplotlib.figure import Figure

from bench.programs import Bench

Figures = TypeVar("Figures")


@dataclass(frozen=True)
class Report:
    """`blocks` are Markdown, `losses` say where Carom falls short, and `voids` why rows do not count."""

    blocks: Sequence[str]
    losses: Sequence[str] = ()
    voids: Sequence[str] = ()
    plot: Figure | None = None


@dataclass(frozen=True)
class Part(Generic[Figures]):
    """The figures pass through JSON on their way from `measure` to `report`."""

    measure: Callable[[Bench], Figures]
    report: Callable[[Figures], Report]


def paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 120, break_on_hyphens=False, break_long_words=False)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head, *body = [f"| {' | '.join(cells)} |" for cells in (headings, *rows)]
    return "\n".join([head, "|---" * len(headings) + "|", *body])


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def rounded(value: float) -> str:
    """To two digits, but with all of the whole part: more would be noise."""
    return f"{value:,.{max(0, 1 - math.floor(math.log10(float(f'{value:.2g}'))))}f}"


def millions(value: float) -> str:
    return rounded(value / 1e6)
