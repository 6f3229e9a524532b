"""Caveats that several questions about trends share."""

from analytics.core import Context, Note
from analytics.study import AFTERWARDS

ASSOCIATION = "A trend is an association, not a cause: early illness can itself change a measurement."
AGELESS = "This study names no variable for age, so the tests can't allow for it."


def trend_cautions(context: Context) -> tuple[Note, ...]:
    texts = [ASSOCIATION] if context.study.about.age else [ASSOCIATION, AGELESS]
    return *chosen_afterwards(context), *(Note(text=text, level="caution") for text in texts)


def chosen_afterwards(context: Context) -> tuple[Note, ...]:
    """A filter on what happened later, such as on the cases alone, distorts every rate and test."""
    study = context.cohort
    deciding = map(study.variable, context.subgroup.condition(study).variables)
    return tuple(
        Note(
            text=f"These {study.about.people} were chosen by “{variable.label}”, which is known only afterwards, so "
            "nothing here foretells an event. Remove that filter before you quote a rate or a test.",
            level="caution",
        )
        for variable in deciding
        if variable.known_at == AFTERWARDS
    )
