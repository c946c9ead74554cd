"""Writes docs/validation.md, a section at a time."""

import re
import textwrap

from validation import ROOT, plots
from validation.report import Report
from validation.studies import STUDIES

PAGE = ROOT / "docs" / "validation.md"

HEAD = """\
# Validation

Each study runs the `carom` command on a scene from `validation/scenes/`, and compares the result with a closed form,
published data or another program. Error bars and ± are one standard error. `validation/run` writes this page, and fails
if a tolerance is missed:

```
validation/run                  # the studies below: about a quarter of an hour on one core
validation/run endurance        # add a run of a billion collisions, which takes longer than all of them
validation/run haff maxwell     # only these; the other sections are kept
validation/run --program FILE   # test that program instead of building one
validation/run --keep FOLDER    # keep the runs' outputs, and reuse those of identical runs
```
"""


def section(name: str, report: Report) -> str:
    """The study's Markdown. Its figure is saved on the way."""
    blocks = [f"## {report.title}", *map(_wrapped, re.split(r"\n\s*\n", report.method.strip()))]
    if report.figure:
        plots.save(report.figure, PAGE.with_suffix("") / f"{name}.svg")
        blocks.append(f"![{report.caption}](validation/{name}.svg)")
    rows = [f"| {check.quantity} | {check.measured} | {check.wanted} | {check.verdict} |" for check in report.checks]
    blocks.append("\n".join(["| quantity | measured | wanted | |", "|---|---|---|---|", *rows]))
    blocks.append(_wrapped(report.sources))
    return "\n\n".join(blocks)


def failure(name: str) -> str:
    """Stands in for a study that did not finish, so that its old figures do not pass for new ones."""
    return f"## {name}\n\nMISSED: a run of this study did not finish."


def update(name: str, text: str) -> None:
    """Replaces one study's section and keeps the others."""
    parts = re.split(r"^<!-- study: (\S+) -->$", PAGE.read_text("utf-8") if PAGE.exists() else "", flags=re.MULTILINE)
    found = dict(zip(parts[1::2], parts[2::2], strict=True)) | {name: text}
    sections = {study: found[study].strip() for study in STUDIES if study in found}
    contents = "".join(_contents_row(study, body) for study, body in sections.items())
    bodies = "".join(f"\n<!-- study: {study} -->\n{body}\n" for study, body in sections.items())
    PAGE.write_text(f"{HEAD}\n| study | subject | tolerances |\n|---|---|---|\n{contents}{bodies}", "utf-8")


def _contents_row(name: str, body: str) -> str:
    title = body.splitlines()[0].removeprefix("## ")
    anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
    return f"| `{name}` | [{title}](#{anchor}) | {'MISSED' if 'MISSED' in body else 'met'} |\n"


def _wrapped(paragraph: str) -> str:
    """A paragraph at the docs' width. One that starts with `>>` is a formula, and is set apart."""
    text = " ".join(paragraph.split())
    if text.startswith(">>"):
        return "    " + text.removeprefix(">> ")
    return textwrap.fill(text, 120, break_on_hyphens=False, break_long_words=False)
