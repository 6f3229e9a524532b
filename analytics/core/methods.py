"""Phrases that several methods paragraphs share."""

from collections.abc import Iterable

from analytics import wording
from analytics.study import AT_ENTRY, Study


def paragraph(*sentences: str) -> str:
    """Without the sentences that are empty, because they don't apply."""
    return " ".join(filter(None, sentences))


def labelled(study: Study, names: Iterable[str]) -> str:
    """Events and variables, as a list within a sentence."""
    found = (study.events.get(name) or study.variable(name) for name in names)
    return wording.listing(wording.in_sentence(each.label) for each in found)


def when_measured(study: Study, names: Iterable[str]) -> str:
    """Says that these variables hold values at entry. A study with no follow-up has no other time to tell it from."""
    if not (study.measurements or study.events):
        return ""
    known_at = {name: study.variable(name).known_at for name in names}
    later = [name for name, years in known_at.items() if years > AT_ENTRY]
    if len(later) == len(known_at):
        return ""
    return f"Values are those at entry{f', except for {labelled(study, later)}' if later else ''}."


def clock_start(start: float) -> str:
    return f"year {start:g}" if start else "entry"
