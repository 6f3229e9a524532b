"""Answers the `rule` question: one rule, examined from every side."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import pandas as pd

from analytics import wording
from analytics.cohort import Survival
from analytics.cohort.choosing import chosen_event
from analytics.cohort.comparison import REST
from analytics.core import Answer, Context, Note
from analytics.errors import NotEnoughData, UserError, unknown
from analytics.rules.attributes import Attribute
from analytics.rules.grading import clauses_of, grade_rules
from analytics.rules.odds import odds_ratios
from analytics.rules.outcomes import TimedOutcome, event_consequent
from analytics.rules.sentences import CONFIRMED, finding
from analytics.rules.validation import held_out
from analytics.study import EVERYONE, AllOf, AnyOf, Condition, OneOf, Study, Subgroup, Variable

if TYPE_CHECKING:
    from analytics.rules.questions import OneRule

MOST_LITERALS = 30
MET = "Meet the “if”"
SIDE = Variable(name="the rule", label="Rule", kind="nominal", categories=("holds", "does not hold"))
RISKS = ["a", "b", "c", "d", "risk", "risk_low", "risk_high", "risk_without", "risk_without_low", "risk_without_high"]
COMPARED = [*RISKS, "ratio", "ratio_low", "ratio_high", "p"]

Sides = tuple[Condition, Condition, Condition]


def examine(question: OneRule, context: Context) -> Answer:
    cohort, consequent = _consequent(question, context.cohort)
    if question.holdout_seed is not None:
        cohort = _unseen(cohort, context.subgroup, question.holdout_seed)
    study, condition = context.subgroup.select(cohort), question.condition or EVERYONE
    rule = question.antecedent, consequent, condition
    steps = list(islice(_steps(*rule), MOST_LITERALS + 1))
    if not 0 < len(steps) <= MOST_LITERALS:
        raise UserError(f"A rule needs between 1 and {MOST_LITERALS} conditions, such as age >= 48.")
    table = grade_rules(study, [rule], confirmable=question.prespecified, lower=question.lower)
    row = table.iloc[0].to_dict()
    if not row["a"] + row["b"]:
        raise NotEnoughData(
            f"Nobody in this subgroup, with all of the rule's variables known, meets: {row['antecedent']}."
        )
    parts = grade_rules(study, steps, productive=False, lower=question.lower)
    people = study.take(study.first_rows)
    odds, odds_notes = odds_ratios(people, *rule, study.expand(question.covariates))
    tables = {"rules": table, "conditions": parts[["antecedent", *COMPARED]], "odds": odds}
    if groups := _by_group(cohort, context.subgroup, rule, question.lower):
        tables["groups"] = pd.concat(groups, ignore_index=True)[["group", "label", *COMPARED]]
    timed = TimedOutcome.behind(study, consequent)
    facts: dict[str, Any] = {
        "timed": bool(timed),
        "lower": question.lower,
        "held_out": question.holdout_seed is not None,
    }
    facts["left_out"] = _left_out(study, row["left_out"], timed)
    notes = [Note(text=facts["left_out"]), *_notes(question, study, rule, timed), *odds_notes]
    if curves := _curves(context, people, rule):
        tables |= curves.tables
        facts |= {**curves.facts, "curves": curves.headline, "labels": {MET: wording.capitalised(row["antecedent"])}}
    among = "" if question.holdout_seed is None else f", among the {study.count(len(study))} held out"
    return Answer(tables, f"{finding(row)}{among}. {_verdict(question, row)}", tuple(notes), facts)


def _consequent(question: OneRule, study: Study) -> tuple[Study, Condition]:
    """A bare variable stands for its last category."""
    named = question.consequent or study.default_outcome
    if named in study.events:
        return event_consequent(study, str(named), question.horizon)
    if named in study.variables and (categories := Attribute.of(study, str(named)).categories):
        return study, categories[-1]
    if isinstance(named, str) and named.isidentifier():
        raise unknown("event or variable", named, [*study.events, *study.variables])
    return study, Condition.parse(named)


def _unseen(cohort: Study, subgroup: Subgroup, seed: int) -> Study:
    """The subgroup's held-out half, and the other groups whole, since the search never saw them."""
    inside = subgroup.members(cohort)
    unseen = ~inside
    unseen[inside] = held_out(cohort.take(inside), seed)
    return cohort.take(unseen)


def _left_out(study: Study, uncounted: int, timed: TimedOutcome | None) -> str:
    counts = timed.left_out() if timed else {}
    counts["lacked a value that the rule needs"] = uncounted - sum(counts.values())
    reasons = wording.listing(f"{n:,} {reason}" for reason, n in counts.items() if n)
    if not uncounted:
        return f"The table counts all {study.count(len(study))}."
    return f"The table leaves out {uncounted:,} of {study.count(len(study))}: {reasons}."


def _steps(antecedent: Condition, consequent: Condition, condition: Condition) -> Iterator[Sides]:
    """Each literal as a rule of its own, among those whose place in the whole rule it decides."""
    clauses = clauses_of(antecedent)
    for i, options in enumerate(clauses):
        met = [AnyOf.of(*other) for other in clauses[:i] + clauses[i + 1 :]]
        for j, option in enumerate(options):
            yield option, consequent, AllOf.of(condition, *met, *(~other for other in options[:j] + options[j + 1 :]))


def _by_group(cohort: Study, subgroup: Subgroup, rule: Sides, lower: bool) -> list[pd.DataFrame]:
    return [
        grade_rules(members, [rule], productive=False, lower=lower).assign(group=group.name, label=group.label)
        for group in cohort.main_groups
        if len(members := subgroup.in_group(group.name).select(cohort))
    ]


def _curves(context: Context, study: Study, rule: Sides) -> Answer | None:
    """With and without the rule, among everyone at risk. Its own event, or else the study's main one."""
    if not study.events:
        return None
    antecedent, consequent, condition = rule
    timed = TimedOutcome.behind(study, consequent)
    event = timed.event if timed else chosen_event(study)
    codes = Attribute.meeting(study, antecedent).codes
    counted = (Attribute.meeting(study, condition).codes == 1) & (codes >= 0)
    sides = pd.Categorical.from_codes((1 - codes) * counted - ~counted, SIDE.categories)
    marked = replace(study.with_variable(SIDE, sides), events={event.name: event})
    horizon = min(timed.horizon, 150) if timed else 10
    survival = Survival(event=event.name, compare=SIDE.name, method="cumulative_incidence", horizon=horizon)
    try:
        answer = survival.answer(replace(context, cohort=marked, subgroup=Subgroup()))
    except NotEnoughData:
        return None
    met, others = (f"{SIDE.label}: {category}" for category in SIDE.categories)
    tables = {name: answer.tables[name].replace({"set": {met: MET, others: REST}}) for name in ("curves", "at_risk")}
    headline = answer.headline.replace(met, "those who meet it").replace(others, "the others")
    return replace(answer, tables=tables, headline=headline)


def _verdict(question: OneRule, row: dict[str, Any]) -> str:
    if row["difference"] > 0 if question.lower else row["difference"] < 0:
        sought, seen = ("lower", "higher") if question.lower else ("higher", "lower")
        return f"The tests here look for a {sought} risk, so they say nothing of this {seen} one."
    if not question.prespecified:
        others = "a search" if question.holdout_seed is None else "the other rules tested on them"
        return f"Alone it has {wording.p_value(row['p'])}, which makes no allowance for {others}."
    grade = "is confirmed" if row["evidence"] == CONFIRMED else "is not confirmed"
    return f"As a rule fixed in advance it {grade}: its weakest test has {wording.p_value(row['p_adjusted'])}."


def _notes(question: OneRule, study: Study, rule: Sides, timed: TimedOutcome | None) -> Iterator[Note]:
    antecedent, consequent, condition = rule
    for name in dict.fromkeys([*antecedent.variables, *condition.variables, *study.expand(question.covariates)]):
        late = timed and study.variables[name].known_at > timed.event.start
        if late or any(study.leaks(name, target) for target in consequent.variables):
            label = study.variables[name].label
            yield Note(text=f"“{label}” defines the outcome or follows it, so this predicts nothing.", level="caution")
    if timed:
        yield Note(
            text="Risks count those lost before the horizon. The four-fold table and odds ratios leave them out."
        )
    elif any(TimedOutcome.behind(study, OneOf(name, ("yes",))) for name in consequent.variables):
        text = "This outcome joins an event to something else, so its risk leaves out those lost early."
        yield Note(text=text, level="caution")
