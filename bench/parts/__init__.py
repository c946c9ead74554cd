"""The parts of the suite. To add one, list it here and in page.py, and mark its place in docs/performance.md."""

from typing import Any

from bench.parts import growth, hard, lasting, polygons, races, ranks, small, threads, tumbling
from bench.report import Part

PARTS: dict[str, Part[Any]] = {
    "races": Part(races.measure, races.report),
    "polygons": Part(polygons.measure, polygons.report),
    "threads": Part(threads.measure, threads.report),
    "ranks": Part(ranks.measure, ranks.report),
    "growth": Part(growth.measure, growth.report),
    "hard": Part(hard.measure, hard.report),
    "lasting": Part(lasting.measure, lasting.report),
    "tumbling": Part(tumbling.measure, tumbling.report),
    "small": Part(small.measure, small.report),
}
