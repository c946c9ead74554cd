"""Rewrites what lies between `<!-- NAME -->` and `<!-- end -->` in docs/performance.md. The rest is left alone."""

import re
from collections.abc import Mapping

from bench.parts import PARTS
from bench.report import Report, paragraph, table
from validation import ROOT, plots

PAGE = ROOT / "docs" / "performance.md"
HEADINGS = {
    "races": "Against LAMMPS and LIGGGHTS",
    "polygons": "Soft polygons",
    "tumbling": "Hard polygons",
    "threads": "Two cores",
    "ranks": "Ranks",
    "growth": "Many bodies",
    "hard": "Hard spheres",
    "lasting": "Lasting contact",
    "small": "Small scenes",
}


class PageError(Exception):
    """The page lacks a marker."""


def section(report: Report) -> str:
    return "\n\n".join([*report.blocks, *(paragraph(f"Void: {void}.") for void in report.voids)])


def update(reports: Mapping[str, Report], machines: Mapping[str, str]) -> None:
    """`machines` says where each part ran. The page's own machine changes only when all of its figures do."""
    text = PAGE.read_text("utf-8")
    measured_on = {name: paragraph(f"Measured on {machine}.") for name, machine in machines.items()}
    if reports.keys() == PARTS.keys():
        text = _replaced(text, "machine", measured_on[next(iter(PARTS))])
    usual = text[_span(text, "machine")].strip()
    for name, report in reports.items():
        note = "" if measured_on[name] == usual else f"\n\n{measured_on[name]}"
        text = _replaced(text, name, section(report) + note)
    text = _replaced(text, "losses", _losses(text[_span(text, "losses")], reports))

    for name, report in reports.items():
        if report.plot:
            plots.save(report.plot, PAGE.with_suffix("") / f"{name}.svg")
    partial = PAGE.with_suffix(".partial")
    partial.write_text(text, "utf-8")
    partial.replace(PAGE)


def _losses(old: str, reports: Mapping[str, Report]) -> str:
    """A table of all parts' losses. Those that were not measured keep their rows."""
    rows = []
    for name, heading in HEADINGS.items():
        kept = re.findall(rf"^\| {heading} \| (.*) \|$", old, re.MULTILINE)
        rows += [[heading, loss] for loss in (reports[name].losses if name in reports else kept)]
    return table(["where", "how"], rows)


def _span(text: str, marker: str) -> slice:
    found = re.search(rf"^<!-- {marker} -->\n((?:(?!<!--).)*)^<!-- end -->$", text, re.MULTILINE | re.DOTALL)
    if not found:
        raise PageError(f"{PAGE} needs the lines <!-- {marker} --> and <!-- end -->. Add them, and use --saved.")
    return slice(*found.span(1))


def _replaced(text: str, marker: str, content: str) -> str:
    span = _span(text, marker)
    # A table would swallow a marker on the line after it.
    return text[: span.start] + (f"\n{content}\n\n" if content else "") + text[span.stop :]
