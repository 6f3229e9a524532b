"""The methods paragraphs of the questions about rules."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING

from analytics import wording
from analytics.core.methods import clock_start, labelled, paragraph, when_measured
from analytics.rules import quantifiers
from analytics.rules.attributes import FEW_VALUES
from analytics.rules.language import MOST_CATEGORIES_UNASKED
from analytics.rules.outcomes import YES, TimedOutcome
from analytics.rules.settings import Search, Side
from analytics.study import Condition, OneOf, Study

if TYPE_CHECKING:
    from analytics.rules.questions import OneRule, RuleContrast, Rules

_CORRECTIONS = {
    "layered": "the layered Bonferroni correction",
    "benjamini_yekutieli": "Benjamini and Yekutieli's method",
}
_DIRECTIONS = {"first_higher": ", with the first group's higher", "second_higher": ", with the second group's higher"}


def of_search(question: Rules, study: Study) -> str:
    productive = (
        "A rule was kept only if each condition was associated with the consequent, at p ≤ 0.05, among those whom "
        "the others left undecided, and the largest of its p-values was used."
    )
    timed = _timed(study, _targets(question, study), question.horizon)
    permuted = f"Westfall–Young p-values come from {question.permutations:,} permutations (seed {question.seed})."
    return paragraph(
        _searched(question, study),
        _tested(question.lower),
        productive if question.productive else "",
        _risks(timed),
        "A confirmed rule for an event also passed a one-sided log-rank test up to then, at the same adjusted level."
        if timed
        else "",
        _confirmed(question, study),
        permuted if question.permutations else "",
    )


def of_contrast(question: RuleContrast, study: Study) -> str:
    ratio = f" and by a ratio of {question.min_ratio:g}" if question.min_ratio > 1 else ""
    timed = _timed(study, _targets(question, study), question.horizon)
    return paragraph(
        _searched(question, study),
        "The thresholds had to hold in each of two groups (GUHA's SD4ft), and the two confidences had to differ by at "
        f"least {100 * question.min_difference:g} points{ratio}{_DIRECTIONS.get(question.direction, '')}. They were "
        "compared by Fisher's exact test, doubling the smaller tail, with the layered Bonferroni correction for "
        "every candidate. Differences with an adjusted p ≤ 0.05 are called confirmed.",
        _risks(timed),
        "A confirmed difference for an event also passed a two-sided log-rank test at the same adjusted level."
        if timed
        else "",
        "Woolf's test, unadjusted, compared the rule's two odds ratios.",
        _once_each(study),
    )


def of_one_rule(question: OneRule, study: Study) -> str:
    unseen = "" if question.holdout_seed is None else f"held-out (seed {question.holdout_seed}) "
    timed = _timed(study, [question.consequent or study.default_outcome], question.horizon)
    covariates = study.expand(question.covariates)
    adjusted = f", alone and adjusted for {labelled(study, covariates)}" if covariates else ""
    among = question.condition.variables if question.condition else ()
    return paragraph(
        f"The rule was counted on the {unseen}{study.about.people} for whom all its variables were known.",
        when_measured(study, [*question.antecedent.variables, *among, *covariates]),
        _tested(question.lower),
        "Each condition was tested among those whom the others left undecided.",
        _risks(timed),
        "The risks were also compared by a one-sided log-rank test up to then." if timed else "",
        f"The odds ratio comes from logistic regression{adjusted}, with Wald's interval, on those with every value "
        "known.",
        "The rule was fixed in advance, and is called confirmed if all its tests have p ≤ 0.05."
        if question.prespecified
        else "No p-value is adjusted for how the rule was found, so it is exploratory.",
        _once_each(study),
    )


def _searched(question: Search, study: Study) -> str:
    targets, splitting = _targets(question, study), _side(question, study, "condition")
    named = _side(question, study, "antecedent")
    used = [
        name
        for name in named or study.predictors()
        if name not in study.events
        and (question.allow_leaks or not all(study.leaks(name, target) for target in targets))
    ]
    every = f"all variables with at most {MOST_CATEGORIES_UNASKED} categories, other than the study's design"
    every += "" if question.allow_leaks else " and those that could give it away"
    thresholds = [f"a support of at least {100 * question.min_support:g}%"]
    if question.min_confidence:
        thresholds.append(f"a confidence of at least {100 * question.min_confidence:g}%")
    thresholds += [quantifiers.describe(name, value) for name, value in question.quantifiers.items()]
    return paragraph(
        f"Association rules (GUHA's 4ft) with up to {wording.count(_longest(question), 'condition')} were searched "
        f"exhaustively for {labelled(study, targets)}, from {labelled(study, used) if named else every}, requiring "
        f"{wording.listing(thresholds)}.",
        when_measured(study, used),
        f"Each rule was also sought within the categories of {labelled(study, splitting)}." if splitting else "",
        _forms(question),
        f"Numbers were cut at chosen or clinical thresholds, or else into {question.bins} bins of about equal count; "
        f"one with at most {max(question.bins, FEW_VALUES)} values kept them.",
        f"A rule was counted on the {study.about.people} for whom all its variables were known.",
    )


def _longest(question: Search) -> int:
    return min(question.max_length, question.max_size - 1) if question.max_size else question.max_length


def _forms(question: Search) -> str:
    """How the rules could differ from a plain conjunction of single categories."""
    literals = question.literals.values()
    coefficients = {question.ordered, question.nominal, *(each.coefficient for each in literals)}
    forms = {
        "cover several categories": coefficients - {"category", None},
        "be negated": question.negate or any(each.sign in ("negated", "both") for each in literals),
        "be joined by “or”": "or" in (question.connective, *(part.connective for part in question.parts.values())),
    }
    constrained = question.one_per_related or question.related
    allowed = wording.listing(form for form, is_allowed in forms.items() if is_allowed)
    return paragraph(
        f"Conditions could {allowed}." if allowed else "",
        "A rule held at most one of each group of related variables." if constrained else "",
    )


def _side(question: Search, study: Study, side: Side) -> list[str]:
    """Its events and variables, with blocks spelt out."""
    members = ([name] if name in study.events else study.expand([name]) for name in question.named_on(side))
    return list(dict.fromkeys(chain.from_iterable(members)))


def _targets(question: Search, study: Study) -> list[str]:
    return _side(question, study, "consequent") or [study.default_outcome]


def _timed(study: Study, consequents: Iterable[str | Condition], horizon: float) -> TimedOutcome | None:
    """The first consequent that is an event, whether it is named as one or by a `within` recipe."""
    for each in consequents:
        if isinstance(each, str) and each in study.events:
            return TimedOutcome(study.events[each], horizon)
        if timed := TimedOutcome.behind(study, OneOf(each, (YES,)) if isinstance(each, str) else each):
            return timed
    return None


def _tested(lower: bool) -> str:
    way = "rarer" if lower else "commoner"
    return f"Fisher's one-sided exact test asked whether the consequent was {way} under the rule."


def _risks(timed: TimedOutcome | None) -> str:
    contrasts = "The interval of a risk ratio is on the log scale, and that of a difference is Newcombe's."
    if not timed:
        return f"Risks have Wilson's 95% intervals. {contrasts}"
    return (
        f"Risks of an event are Aalen–Johansen cumulative incidence {wording.years(timed.horizon)} after "
        f"{clock_start(timed.event.start)}, among those then free of it, with any earlier death that the study records "
        f"as a competing risk, and have 95% intervals on the log(−log) scale. {contrasts} Counts and Fisher's test "
        "leave out those lost before the horizon."
    )


def _confirmed(question: Rules, study: Study) -> str:
    if question.validation == "holdout":
        return paragraph(
            f"Rules were found on a random half of the {study.about.people} (seed {question.seed}) and tested on the "
            "other half. Those with a Holm-adjusted p ≤ 0.05 are called confirmed.",
            "A person's rows stayed in one half, and only the first was tested." if study.repeated_rows else "",
        )
    stability = f"Stability was measured on {question.repeats} random splits in half (seed {question.seed})."
    return paragraph(
        f"P-values were adjusted for every candidate by {_CORRECTIONS[question.correction]}, and rules with an "
        "adjusted p ≤ 0.05 are called confirmed.",
        _once_each(study),
        stability if question.validation == "repeated" else "",
    )


def _once_each(study: Study) -> str:
    return "Counts are of rows; risks and tests rest on each person's first row." if study.repeated_rows else ""
