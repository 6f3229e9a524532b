"""The line under every card, slide and picture: whose figures they are, and how many patients they rest on."""

from collections.abc import Callable, Iterable, Sequence

from analytics import Answer, wording
from analytics.core import Provenance

Counts = Callable[[Answer], Iterable[float]]
"""How many patients were analysed: one number, one for each row where they differ, or none if the answer can't say."""


def stated(answer: Answer) -> list[int]:
    return [answer.facts["patients"]] if "patients" in answer.facts else []


def unstated(_: Answer) -> list[int]:
    return []


def in_each_row(table: str, *columns: str) -> Counts:
    """For rows that are separate analyses, each of the patients in these columns."""
    return lambda answer: answer.tables[table].filter(columns).sum(axis="columns")


def in_all_rows(table: str, *columns: str) -> Counts:
    """For rows that divide the patients among them."""
    return lambda answer: [sum(in_each_row(table, *columns)(answer))]


def fewest_and_most(counts: Iterable[float]) -> tuple[int, ...]:
    """One number if they are the same. A row that analysed nobody shows no figure, so it doesn't count."""
    known = sorted({int(count) for count in counts if count})
    return (*known[:1], *known[1:][-1:])


def source_line(source: Provenance, analysed: Sequence[int] | None) -> str:
    """`analysed` is None for a card about one patient, to whom a count does not apply."""
    study = "simulated data (for the real cohort: cohortlens fetch stulong)" if source.simulated else source.study
    return " · ".join([source.subgroup, *([] if analysed is None else [_sizes(source.patients, analysed)]), study])


def _sizes(subgroup: int, analysed: Sequence[int]) -> str:
    if not analysed:
        return f"{subgroup:,} in the subgroup, before any exclusions"
    span = " to ".join(wording.number(count, 0) for count in analysed)
    others = ", counting those compared with it" if max(analysed) > subgroup else ""
    return f"{subgroup:,} in the subgroup · {span} analysed{others}"
