"""Events as consequents: “within N years”, on the event's own clock."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from analytics import wording
from analytics.study import CENSORED, Condition, Event, Not, OneOf, Study
from analytics.study.recipes import CALL, derive, recipe_name, within

YES = "yes"


@dataclass(frozen=True)
class TimedOutcome:
    """The event behind a consequent such as `within(cvd, 10) == "yes"`."""

    event: Event
    horizon: float
    happens: bool = True

    @classmethod
    def behind(cls, study: Study, consequent: Condition) -> Self | None:
        if isinstance(consequent, Not) and (opposite := cls.behind(study, consequent.part)):
            return replace(opposite, happens=not opposite.happens)
        arguments = within_arguments(consequent)
        if not isinstance(consequent, OneOf) or not arguments or arguments[0] not in study.events:
            return None
        event, horizon, start = arguments
        return cls(replace(study.events[event], start=start), horizon, consequent.categories == (YES,))

    def left_out(self) -> dict[str, int]:
        """How many have an unknown outcome, for each reason that applies."""
        event = self.event
        start = f"year {event.start:g}"
        reasons = {
            f"had the event {f'by {start}' if event.start else 'before follow-up began'}": event.prevalent,
            f"had no follow-up{f' after {start}' if event.start else ''}": ~event.at_risk & ~event.prevalent,
            f"had under {wording.years(self.horizon)} of follow-up": event.at_risk & event.within(self.horizon).isna(),
        }
        return {reason: int(marked.sum()) for reason, marked in reasons.items() if marked.any()}

    def follow_up(self) -> tuple[np.ndarray, np.ndarray]:
        """The years and status of the patients at risk, censored at the horizon."""
        years, status = self.event.years[self.event.at_risk], self.event.status[self.event.at_risk]
        return np.minimum(years, self.horizon), np.where(years > self.horizon, CENSORED, status)


def within_arguments(consequent: Condition) -> tuple[str, float, float] | None:
    """The event, horizon and start, if the consequent is one category of a `within` recipe."""
    single = isinstance(consequent, OneOf) and len(consequent.categories) == 1
    call = CALL.fullmatch(consequent.variables[0]) if single else None
    if not call or call["recipe"] != "within" or not call["numbers"]:
        return None
    horizon, start, *_ = *map(float, call["numbers"].split(",")[1:]), 0
    return call["source"], horizon, start


def event_consequent(study: Study, event: str, horizon: float) -> tuple[Study, OneOf]:
    """“The event happens within the horizon”, and the study with the variable that says so."""
    source = study.event(event)
    source.check_reaches(horizon)
    start = source.start
    name = recipe_name("within", event, horizon, *([start] if start else []))
    return derive(study, [name], {"within": within}), OneOf(name, (YES,))


def describe_consequent(study: Study, consequent: Condition) -> str:
    """An event reads “CVD within 10 years”, not “… is yes”."""
    if not (outcome := TimedOutcome.behind(study, consequent)):
        return consequent.describe(study.variables)
    label = wording.in_sentence(study.variables[consequent.variables[0]].label)
    return label if outcome.happens else f"no {label}"
