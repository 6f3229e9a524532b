"""What the name of a column suggests."""

import re
from functools import lru_cache

from analytics.study.importing.description import DAYS_IN

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_UNIT = re.compile(r"(?P<label>.+?) *[(\[](?!a\))(?P<unit>[^()\[\]]{1,15})[)\]]")
_OF_PATIENT = re.compile(
    r"id|identifier|mrn|ssn|ico|seqn|randid"
    r"|(pat|patient|pt|subj|subject|usubj|participant|record|study|case|person) ?(id|no|nr|num|number|code)"
)
_OF_ANYTHING = re.compile(
    r".* (id|identifier)|id .*|[pe]id|rownames|row (no|number)|patient|pacient|subject|participant|person"
)
_FREE_TEXT = re.compile(
    r"(.* )?(surname|e ?mail|phone|address|notes?|comments?|remarks?)|((first|last|full|patient) ?)name"
)


def word_list(name: str) -> list[str]:
    return _WORD.findall(name)


@lru_cache(maxsize=10_000)
def words(name: str) -> str:
    """“SysBP_1” as “sys bp 1”."""
    return " ".join(word_list(name)).casefold()


def label_and_unit(name: str) -> tuple[str, str]:
    """“Weight (kg)” has both, and “Lp(a)” has no unit."""
    match = _UNIT.fullmatch(name)
    return (match["label"], match["unit"]) if match else (name, "")


def names_identifier(name: str) -> bool:
    return bool(_OF_PATIENT.fullmatch(words(name)))


def may_name_identifier(name: str) -> bool:
    """A column called “site_id” or “patient” may also hold a few categories."""
    return names_identifier(name) or bool(_OF_ANYTHING.fullmatch(words(name)))


def names_free_text(name: str) -> bool:
    return bool(_FREE_TEXT.fullmatch(words(name)))


def named_time_unit(name: str) -> str:
    return next((unit for unit in DAYS_IN if {unit, unit[:-1]} & set(words(name).split())), "")


def names_date(name: str) -> bool:
    return bool({"date", "datum", "dob"} & set(words(name).split()))
