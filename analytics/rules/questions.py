"""The questions about rules. The work is imported when one is asked, since numba is slow to load."""

from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from analytics import wording
from analytics.core import Answer, Context
from analytics.errors import UserError
from analytics.rules import quantifiers
from analytics.rules.settings import Search
from analytics.study import Study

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
                f"Risks of an event are Aalen–Johansen cumulative incidence at {self.horizon:g} years, and a confirmed "
                "rule also passed a one-sided log-rank test up to then, at the same adjusted level."
            )
        if self.validation == "holdout":
            sentences.append(f"Rules were found on a random half (seed {self.seed}) and tested on the other half.")
            sentences.append("Those with a Holm-adjusted p ≤ 0.05 are called confirmed.")
        else:
            sentences.append(
                f"P-values were adjusted for every candidate by {CORRECTIONS[self.correction]}, and rules with an "
                "adjusted p ≤ 0.05 are called confirmed."
            )
        if self.validation == "repeated":
            sentences.append(f"Stability was measured on {self.repeats} random splits in half (seed {self.seed}).")
        if self.permutations:
            sentences.append(
                f"Westfall–Young p-values come from {self.permutations:,} permutations (seed {self.seed})."
            )
        return " ".join(sentences)


def _searched(question: Search, study: Study) -> str:
    thresholds = [f"a support of at least {100 * question.min_support:g}%"]
    if question.min_confidence:
        thresholds.append(f"a confidence of at least {100 * question.min_confidence:g}%")
    thresholds += [quantifiers.describe(name, value) for name, value in question.quantifiers.items()]
    return (
        f"Association rules (GUHA's 4ft) with up to {wording.count(question.max_length, 'condition')} were searched "
        f"exhaustively, requiring {wording.listing(thresholds)}. Numbers were cut at chosen or clinical thresholds, or "
        f"else into {question.bins} bins of about equal count. A rule was counted on the {study.about.people} for whom "
        "all its variables were known."
    )
