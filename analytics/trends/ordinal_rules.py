"""Ordinal association rules over the trends of the first years."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from analytics import wording
from analytics.cohort.choosing import chosen_event
from analytics.core import Answer, Context, Names, Note, Question
from analytics.core.methods import clock_start, paragraph
from analytics.errors import NotEnoughData
from analytics.rules.sentences import CONFIRMED, finding
from analytics.study import Condition, Event, Study
from analytics.trends.cautions import ASSOCIATION, chosen_afterwards
from analytics.trends.landmark import landmark_recipe, usual_landmark
from analytics.trends.measurements import AGGREGATE_LABELS, Aggregate, chosen_measurements

FEWEST_PATIENTS = 40


class OrdinalRules(Question):
    kind = "ordinal_rules"

    variables: Names = ()
    aggregates: tuple[Aggregate, ...] = Field(("gradient", "mean"), min_length=1)
    landmark: float | None = Field(None, gt=0, le=200)
    """The first years, over which trends are measured and after which events count."""
    event: str = ""
    horizon: float = Field(10, gt=0, le=200)
    consequent: Literal["both", "event", "trends"] = "both"
    max_length: int = Field(2, ge=1, le=3)
    consequent_length: int = Field(1, ge=1, le=3)
    bins: int = Field(5, ge=2, le=7)
    screen: Literal["chi_squared", "inclination"] = "chi_squared"
    min_support: float = Field(0.03, ge=0, le=1)
    min_confidence: float = Field(0, ge=0, le=1)
    min_lift: float = Field(1.2, ge=1)
    most: int = Field(8, ge=1, le=200)
    """Rules of each kind that go on to the held-out test. More make its correction harsher."""
    seed: int = Field(0, ge=0)

    def answer(self, context: Context) -> Answer:
        from analytics.trends.ordinal_search import RELATED, find_and_validate

        years = self.landmark or usual_landmark(context.cohort)
        study, features = self._with_features(context.study, years)
        study, onset = self._with_onset(study, years)
        study = study.take(study.patients[features].notna().any(axis=1).to_numpy())
        if len(study) < FEWEST_PATIENTS:
            raise NotEnoughData(
                f"Trends over the first {wording.years(years)} are known for {study.count(len(study))} here. "
                f"Finding rules on one half and testing them on the other needs {FEWEST_PATIENTS}."
            )
        found = find_and_validate(self, study, features, onset, context)
        rules, related = (_ranked(found.rules[found.rules["kind"].eq(RELATED) == folded]) for folded in (False, True))
        halves = (
            f"Of {study.count(len(study))} with a trend{' and still at risk' if onset else ''} at year "
            f"{years:g}, {found.searched:,} were searched. The list's counts and tests are "
            f"from the other {found.held_out:,}."
        )
        facts: dict[str, Any] = {"pairs": found.pairs, "candidates": found.candidates, "held_out": found.held_out}
        facts |= {"kept": len(rules), "confirmed": _confirmed(rules), "lower": False, "timed": onset is not None}
        facts["holdout_seed"] = self.seed
        return Answer(
            {"rules": rules, "related_rules": related},
            headline=_headline(rules, found.candidates, sought_event=onset is not None),
            notes=(*chosen_afterwards(context), Note(text=halves), Note(text=ASSOCIATION)),
            facts=facts,
        )

    def methods(self, study: Study) -> str:
        labels = wording.listing(
            [wording.in_sentence(each.label) for each in chosen_measurements(study, self.variables)]
        )
        years = self.landmark or usual_landmark(study)
        screen = "a chi-squared test at 0.05" if self.screen == "chi_squared" else "an intensity of inclination of 0.95"
        event = self._event(study)
        others = f"sums of up to {self.consequent_length}" if self.consequent_length > 1 else "each"
        consequents = [] if self.consequent == "event" else [f"{others} of the others"]
        if event:
            consequents.append(
                f"{wording.in_sentence(event.label)} within {wording.years(self.horizon)} of "
                f"{clock_start(max(years, event.start))}, among those still at risk then"
            )
        return paragraph(
            f"The {wording.listing([AGGREGATE_LABELS[each] for each in self.aggregates])} of {labels} over the first "
            f"{wording.years(years)} were each cut into {self.bins} levels of about equal count on a random half of "
            f"the patients (seed {self.seed}). There, signed sums of up to {self.max_length} of these features were "
            f"screened by {screen} against {' and against '.join(consequents)}. Regions of raised association were "
            "decomposed into interval rules, after Karel. A rule needed a support of "
            f"{100 * self.min_support:g}%, a confidence of {100 * self.min_confidence:g}%, a lift of "
            f"{self.min_lift:g}, and p ≤ 0.05 by Fisher's one-sided test for itself and for each of its conditions. "
            f"The clearest for each set of features, and at most {self.most} of each kind, were tested likewise on "
            "the other half, and are called confirmed if their largest p is at most 0.05 after Holm's correction. "
            "Rules with the same or a related measurement on both sides are listed apart.",
            "For the event, risks are Aalen–Johansen cumulative incidence, and that largest p includes a one-sided "
            "log-rank test's."
            if event
            else "",
        )

    def _event(self, study: Study) -> Event | None:
        if self.consequent == "trends" or (self.consequent == "both" and not (study.events or self.event)):
            return None
        return chosen_event(study, self.event)

    def _with_features(self, study: Study, years: float) -> tuple[Study, list[str]]:
        names = []
        for measurement in chosen_measurements(study, self.variables):
            for aggregate in dict.fromkeys(self.aggregates):
                variable, values = landmark_recipe(aggregate)(study, measurement.name, years)
                study = study.with_variable(variable.model_copy(update={"cuts": ()}), values)  # for equal-count levels
                names.append(variable.name)
        return study, names

    def _with_onset(self, study: Study, years: float) -> tuple[Study, Condition | None]:
        from analytics.rules.outcomes import event_consequent

        if not (event := self._event(study)):
            return study, None
        study = study.from_landmark(max(years, event.start))
        return event_consequent(study.take(study.event(event.name).at_risk), event.name, self.horizon)


def _ranked(rules: pd.DataFrame) -> pd.DataFrame:
    """Rules for the event come first."""
    ranks = np.arange(1, len(rules) + 1)
    return rules.sort_values(["kind", "p_adjusted", "p"], ignore_index=True).assign(rule=ranks, cover=ranks)


def _confirmed(rules: pd.DataFrame) -> int:
    return int((rules["evidence"] == CONFIRMED).sum())


def _headline(rules: pd.DataFrame, candidates: int, *, sought_event: bool) -> str:
    if rules.empty:
        return (
            f"Of {wording.count(candidates, 'candidate rule')}, none links different kinds of measurement or the event."
        )
    for_event = rules[rules["kind"] == "event"]
    about_event = (
        f", {_confirmed(for_event) or 'none'} of them for the event" if sought_event and _confirmed(rules) else ""
    )
    verdict = f"Of {wording.count(len(rules), 'rule')} found, the held-out half confirms {_confirmed(rules) or 'none'}"
    confirmed = rules[rules["evidence"] == CONFIRMED]
    return f"{verdict}{about_event}." + (f" {finding(confirmed.iloc[0].to_dict())}." if len(confirmed) else "")
