"""Findings, and the Markdown page that lists them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from textwrap import fill

from benchmarks.reproduction.shared import FOLDS, REPEATS
from benchmarks.reproduction.verdicts import RULES, Verdict

WIDTH = 120
FAILURES = (Verdict.DIFFERS, Verdict.GUESSING)
INTRODUCTION = f"""\
# The published results beside ours

`python -m benchmarks.reproduction STULONG_PATH` writes this page, verdicts included, so don't edit it. It reads
`mushroom.csv`, `wisconsin.csv` and `ljubljana.csv` from `COHORTLENS_TEST_DATA`, or else from the folder of that file.
The papers leave details open, so a result that does not replicate here may hold under their authors' own choices.
Our predictions on STULONG come from {FOLDS}-fold cross-validation, repeated {REPEATS} times."""


@dataclass(frozen=True)
class Finding:
    subject: str
    published: str
    ours: str
    verdict: Verdict | None
    """None where nothing was published and nothing is predicted."""
    column: str = ""
    """Its place in a section that is laid out as a grid."""


@dataclass(frozen=True)
class Section:
    title: str
    method: str
    findings: Sequence[Finding]


def render(sections: Sequence[Section]) -> str:
    parts = [INTRODUCTION, "## In short", _tally(sections), *(_named(sections, each) for each in FAILURES)]
    parts += ["## How a verdict is reached", RULES]
    for section in sections:
        table = _grid if section.findings[0].column else _list
        parts += [f"## {section.title}", fill(section.method, WIDTH, break_on_hyphens=False), table(section.findings)]
    return "\n\n".join(parts) + "\n"


def _tally(sections: Sequence[Section]) -> str:
    counts = {each.title: Counter(finding.verdict for finding in each.findings) for each in sections}
    rows = ([title, *(str(count[verdict] or "") for verdict in Verdict)] for title, count in counts.items())
    return _table(["Results", *(verdict.capitalize() for verdict in Verdict)], rows)


def _named(sections: Sequence[Section], verdict: Verdict) -> str:
    """Every result with this verdict, a section to a line."""
    lines = []
    for section in sections:
        given = [each for each in section.findings if each.verdict is verdict]
        others = [each for each in section.findings if each.verdict is not verdict]
        if len(others) < len(given) / 2:
            lines.append(f"- {section.title}: all{' but ' if others else ''}{_subjects(others)}.")
        elif given:
            lines.append(f"- {section.title}: {_subjects(given)}.")
    filled = (fill(line, WIDTH, subsequent_indent="  ", break_on_hyphens=False) for line in lines)
    return f"**{verdict.capitalize()}**\n\n" + ("\n".join(filled) or "Nothing.")


def _subjects(findings: Iterable[Finding]) -> str:
    return "; ".join(each.subject + (each.column and f" in {each.column}") for each in findings)


def _list(findings: Sequence[Finding]) -> str:
    rows = ([each.subject, each.published, each.ours, _marked(each.verdict)] for each in findings)
    return _table(["Result", "Published", "Ours", "Verdict"], rows)


def _grid(findings: Sequence[Finding]) -> str:
    cells: dict[str, dict[str, str]] = {}
    for each in findings:
        cells.setdefault(each.subject, {})[each.column] = f"{each.ours}: {_marked(each.verdict)}"
    columns = list(dict.fromkeys(each.column for each in findings))
    return _table(["Result", *columns], ([subject, *map(row.__getitem__, columns)] for subject, row in cells.items()))


def _marked(verdict: Verdict | None) -> str:
    return f"**{verdict}**" if verdict in FAILURES else verdict or ""


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
