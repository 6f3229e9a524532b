"""The questions about rules. The work is imported when one is asked, since numba is slow to load."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from analytics import wording
from analytics.core import Answer, Context, Names, Question
from analytics.errors import UserError
from analytics.rules import quantifiers
from analytics.rules.settings import Length, Search, Share, Years
from analytics.study import Condition, Study

CORRECTIONS = {
    "layered": "the layered Bonferroni correction",
    "benjamini_yekutieli": "Benjamini and Yekutieli's method",
}


class Rules(Search):
    """Which combinations go with the outcome, and which of them hold up?"""

    kind: ClassVar[str] = "rules"

    keep: Literal["productive", "all"] = "productive"
    correction: Literal["layered", "benjamini_yekutieli"] = "layered"
    validation: Literal["none", "holdout", "repeated"] = "none"
    repeats: int = Field(10, ge=1, le=100)
    permutations: int = Field(0, ge=0, le=10_000)
    seed: int = Field(0, ge=0)

    @model_validator(mode="after")
    def _one_kind_of_test(self) -> Self:
        if self.permutations and self.validation == "holdout":
            raise UserError("Choose either a holdout or permutations: a holdout tests a fixed list, and needs none.")
        return self

    @property
    def productive(self) -> bool:
        return self.keep == "productive"

    def answer(self, context: Context) -> Answer:
        from analytics.rules.mining import mine

        return mine(self, context)

    def methods(self, study: Study) -> str:
        sentences = [_searched(self, study), "Each was tested by Fisher's one-sided exact test."]
        if self.productive:
            sentences.append(
                "A rule was kept only if each condition was associated with the consequent, at p ≤ 0.05, among "
                "those who met the others, and the largest of its p-values was used."
            )
        if any(name in study.events for name in self.consequent or [study.default_outcome]):
            sentences.append(
                f"Risks of an event are Aalen–Johansen cumulative incidence at {wording.years(self.horizon)}, among "
                "those free of it at the start, with any earlier death that the study records as a competing risk. A "
                "confirmed rule also passed a one-sided log-rank test up to then, at the same adjusted level."
            )
        if self.validation == "holdout":
            sentences.append(
                f"Rules were found on a random half of the {study.about.people} (seed {self.seed}) and tested on the "
                "other half."
            )
            sentences.append("Those with a Holm-adjusted p ≤ 0.05 are called confirmed.")
        else:
            sentences.append(
                f"P-values were adjusted for every candidate by {CORRECTIONS[self.correction]}, and rules with an "
                "adjusted p ≤ 0.05 are called confirmed."
            )
            sentences += _once_each(study)
        if self.validation == "repeated":
            sentences.append(f"Stability was measured on {self.repeats} random splits in half (seed {self.seed}).")
        if self.permutations:
            sentences.append(
                f"Westfall–Young p-values come from {self.permutations:,} permutations (seed {self.seed})."
            )
        return " ".join(sentences)


Named = Annotated[Condition | str, Field(union_mode="left_to_right")]
"""A condition, or the name of an event or a group."""


class RuleContrast(Search):
    """GUHA's SD4ft: where does a rule differ between two groups?"""

    kind: ClassVar[str] = "rule_contrast"

    first: Named | None = None
    second: Named | None = None
    """By default everyone outside the first."""
    max_length: Length = 2
    min_difference: Share = 0.05
    """In confidence."""
    min_ratio: float = Field(1, ge=1)
    direction: Literal["either", "first_higher", "second_higher"] = "either"

    def answer(self, context: Context) -> Answer:
        from analytics.rules.contrast import contrast

        return contrast(self, context)

    def methods(self, study: Study) -> str:
        text = (
            f"{_searched(self, study)} The thresholds had to hold in each of two groups (GUHA's SD4ft), and the two "
            f"confidences had to differ by {100 * self.min_difference:g} points or more. They were compared by "
            "Fisher's exact test, doubling the smaller tail, with the layered Bonferroni correction for every "
            "candidate. For an event, risks are cumulative incidence, and a confirmed difference also passed a "
            "log-rank test at the same adjusted level. Woolf's test compared the rule's two odds ratios."
        )
        return " ".join([text, *_once_each(study)])


class OneRule(Question):
    """How far does this one rule hold, and what does it rest on?"""

    kind: ClassVar[str] = "rule"
    quick: ClassVar[bool] = True

    antecedent: Condition
    consequent: Named | None = None
    condition: Condition | None = None
    horizon: Years = 10
    covariates: Names = ()
    lower: bool = False
    """Tests whether the consequent is rarer under the rule."""
    prespecified: bool = False
    """The rule was fixed before these data were seen, so its own p can confirm it."""
    holdout_seed: int | None = Field(None, ge=0)
    """Leaves out the half of the subgroup that a holdout search with this seed saw."""

    def answer(self, context: Context) -> Answer:
        from analytics.rules.one_rule import examine

        return examine(self, context)

    def methods(self, study: Study) -> str:
        unseen = "" if self.holdout_seed is None else f"held-out (seed {self.holdout_seed}) "
        return (
            f"The rule was counted on the {unseen}{study.about.people} for whom all its variables were known, and "
            "tested by Fisher's one-sided exact test. Each condition was tested among those who met the others. Risks "
            "have Wilson's 95% intervals; those of an event are Aalen–Johansen cumulative incidence. Odds ratios come "
            "from logistic regression, with Wald's intervals, on those whose consequent and covariates were all known."
        )


def _once_each(study: Study) -> list[str]:
    text = "Counts are of rows; risks, intervals and tests rest on each person's first row."
    return [text] if study.repeated_rows else []


def _named(study: Study, names: Sequence[str]) -> str:
    events = [study.events[name].label for name in names if name in study.events]
    variables = study.expand(name for name in names if name not in study.events)
    return wording.listing(map(wording.in_sentence, [*events, *(study.variables[name].label for name in variables)]))


def _searched(question: Search, study: Study) -> str:
    thresholds = [f"a support of at least {100 * question.min_support:g}%"]
    if question.min_confidence:
        thresholds.append(f"a confidence of at least {100 * question.min_confidence:g}%")
    thresholds += [quantifiers.describe(name, value) for name, value in question.quantifiers.items()]
    return (
        f"Association rules (GUHA's 4ft) with up to {wording.count(question.max_length, 'condition')} were searched "
        f"exhaustively for {_named(study, question.consequent or [study.default_outcome])}, from "
        f"{_named(study, question.antecedent) or 'all variables that could not give it away'}, requiring "
        f"{wording.listing(thresholds)}. Numbers were cut at chosen or clinical thresholds, or "
        f"else into {question.bins} bins of about equal count. A rule was counted on the {study.about.people} for whom "
        "all its variables were known."
    )
