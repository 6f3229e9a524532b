"""Errors whose message is a sentence for the user, shown without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_CHOICES_LISTED = 12


class UserError(ValueError):
    """The question, file or setting is wrong, and the message says how to mend it."""


class NotEnoughData(UserError):
    """The question is sound, but this subgroup can't answer it."""


def unknown(what: str, name: object, choices: Iterable[str]) -> UserError:
    """The error for a name that isn't among the choices, with the nearest one or a list of them."""
    names = list(choices)
    if nearest := get_close_matches(str(name), names, n=1, cutoff=0.7):
        advice = f"Did you mean “{nearest[0]}”?"
    elif names:
        more = " and others" if len(names) > MOST_CHOICES_LISTED else ""
        advice = f"Choose from {', '.join(names[:MOST_CHOICES_LISTED])}{more}."
    else:
        advice = "There are none to choose from."
    return UserError(f"There is no {what} called “{name}”. {advice}")
