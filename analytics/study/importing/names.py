"""What the name of a column suggests."""

import re
from functools import lru_cache

from analytics.study.importing.description import DAYS_IN

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_UNIT = re.compile(r"(?P<label>.+?) *[(\[](?P<unit>[^()\[\]]{1,15})[)\]]")
_IDENTIFIER = re.compile(
    r"(.* )?(id|identifier|mrn|ssn)|id .*|(rand|pat|patient|pt|subj|subject|usubj|record|study|case|person|p|e)id"
    r"|(patient|subject|participant|record|case|study|row) (no|nr|num|number|code)|ico|seqn|rownames"
)
_PERSON = re.compile(r"patient|pacient|subject|participant|person")
_FREE_TEXT = re.compile(
    r"(.* )?(surname|e ?mail|phone|address|notes?|comments?|remarks?)|((first|last|full|patient) ?)name"
)


@lru_cache(maxsize=10_000)
def words(name: str) -> str:
    """“SysBP_1” as “sys bp 1”."""
    return " ".join(_WORD.findall(name)).casefold()


def label_and_unit(name: str) -> tuple[str, str]:
    """“Weight (kg)” has both."""
    match = _UNIT.fullmatch(name)
    return (match["label"], match["unit"]) if match else (name, "")


def names_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(words(name)))


def may_name_identifier(name: str) -> bool:
    """A column called “patient” may also say who is a patient and who a control."""
    return names_identifier(name) or bool(_PERSON.fullmatch(words(name)))


def names_free_text(name: str) -> bool:
    return bool(_FREE_TEXT.fullmatch(words(name)))


def named_time_unit(name: str) -> str:
    return next((unit for unit in DAYS_IN if {unit, unit[:-1]} & set(words(name).split())), "")


def names_date(name: str) -> bool:
    return bool({"date", "datum", "dob"} & set(words(name).split()))
