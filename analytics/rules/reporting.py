"""What a search says of itself: its headline, its caveats and its facts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer, Note
from analytics.rules import quantifiers
from analytics.rules.evidence import PRODUCTIVE
from analytics.rules.language import Language
from analytics.rules.literals import as_condition
from analytics.rules.outcomes import TimedOutcome
from analytics.rules.search import CONFIDENCE, KEPT, SUPPORT, Funnel
from analytics.rules.sentences import finding
from analytics.rules.settings import Search
from analytics.rules.validation import held_out
from analytics.stats.multiplicity import ALPHA

if TYPE_CHECKING:
    from analytics.rules.questions import Rules


def rules_answer(question: Rules, language: Language, table: pd.DataFrame, funnel: Funnel) -> Answer:
    facts = search_facts(question, language, table, funnel)
    facts |= {"holdout_seed": question.seed} if question.validation == "holdout" else {}
    if len(table):
        best = {name: table[name].iloc[0] for name in ("antecedent", "consequent", "condition", "risk", "risk_without")}
        covered = language.study.count(table["a"].iloc[0] + table["b"].iloc[0])
        opening = "The strongest" if facts["confirmed"] else "The best lead"
        headline = f"{verdict(facts)}. {opening} rests on {covered}: {wording.in_sentence(finding(best))}."
    else:
        reason = f"shows each of its conditions earning its place at p ≤ {ALPHA}; keep all rules to see them"
        headline = why_empty(question, facts, funnel, {**quantifier_steps(question), PRODUCTIVE: reason})
    notes = (*search_notes(question, language, facts), *_check_notes(question, language, table))
    return Answer({"rules": table, "cuts": cuts_table(language)}, headline, notes, facts)


def search_facts(question: Search, language: Language, table: pd.DataFrame, funnel: Funnel) -> dict[str, Any]:
    study = language.study
    return {
        "candidates": sum(language.layers.values()),
        "candidates_by_size": {str(size): n for size, n in language.layers.items()},
        "found": funnel[KEPT],
        "kept": len(table),
        "confirmed": int((table["p_adjusted"].to_numpy() <= ALPHA).sum()),
        "lower": question.lower,
        "labels": {each.name: study.variables[each.name].label for each in language.attributes},
        "timed": bool(study.events) and any(TimedOutcome.behind(study, as_condition(c)) for c in language.consequents),
    }


def verdict(facts: Mapping[str, Any]) -> str:
    confirmed, exploratory = facts["confirmed"], facts["kept"] - facts["confirmed"]
    return (
        f"Of {wording.count(facts['candidates'], 'rule')} tried, "
        f"{f'{confirmed:,}' if confirmed else 'none'} {'are' if confirmed > 1 else 'is'} confirmed"
        + (f" and {exploratory:,} {'are' if exploratory > 1 else 'is'} exploratory" if exploratory else "")
    )


def why_empty(question: Search, facts: Mapping[str, Any], funnel: Funnel, later: Mapping[str, str]) -> str:
    """Names the first threshold that no rule passed. `later` are the steps after the confidence."""
    steps = {
        SUPPORT: f"reaches the minimum support of {100 * question.min_support:g}% (min_support)",
        CONFIDENCE: f"reaches the minimum confidence of {100 * question.min_confidence:g}% (min_confidence)",
        **later,
    }
    step = next(step for step in steps if not funnel[step])
    step = SUPPORT if step == CONFIDENCE and not question.min_confidence else step
    others = "" if step == SUPPORT else " that passed the other thresholds"
    return f"Of {wording.count(facts['candidates'], 'rule')} tried, none{others} {steps[step]}."


def quantifier_steps(question: Search) -> dict[str, str]:
    return {name: f"meets {quantifiers.describe(name, value)}" for name, value in question.quantifiers.items()}


def search_notes(question: Search, language: Language, facts: Mapping[str, Any]) -> Iterator[Note]:
    study = language.study
    if facts["found"] > facts["kept"]:
        text = f"The list was cut to the best {facts['kept']:,} of {facts['found']:,} rules, by grade and then by p."
        yield Note(text=text, level="caution")
    for target, leaks in language.leaks.items():
        if (known := study.patients[target].count()) < len(study) / 2:
            text = f"“{study.variables[target].label}” is known for only {known:,} of {study.count(len(study))}."
            yield Note(text=text, level="caution")
        if leaks:
            labels = [wording.in_sentence(study.variables[name].label) for name in study.variables if name in leaks]
            yield Note(
                text=f"Left out of rules for “{study.variables[target].label}”, which they define or follow: "
                f"{wording.listing(labels)}."
            )
    if question.allow_leaks:
        yield Note(text="Variables that define the consequent, or follow it, were allowed in.", level="caution")
    if facts["timed"]:
        yield Note(
            text="Risks of an event are cumulative incidence at the horizon, and count those lost earlier for as long "
            "as they were followed. The four-fold table, confidence and lift leave them out, so confidence overstates "
            "the risk."
        )
    yield Note(text="A rule is an association, not a cause. It is counted only where all its variables are known.")


def cuts_table(language: Language) -> pd.DataFrame:
    variables, unused = language.study.variables, frozenset.intersection(*language.leaks.values())
    usable = [each for each in language.attributes if each.name not in unused]
    rows = [(each.name, variables[each.name].title, cut) for each in usable for cut in each.cuts]
    names, labels, cuts = zip(*rows, strict=True) if rows else ((), (), ())
    return pd.DataFrame({"variable": np.array(names, str), "label": np.array(labels, str), "cut": np.array(cuts)})


def _check_notes(question: Rules, language: Language, table: pd.DataFrame) -> Iterator[Note]:
    if not question.productive:
        yield Note(text="All rules are kept, so a confirmed one may hold a condition that adds nothing.")
    if question.validation == "holdout":
        study = language.study
        once = ", each by their first row" if study.repeated_rows else ""
        yield Note(
            text=f"The rules were found on half the {study.about.people}. Every count and test shown is from the "
            f"other {held_out(study, question.seed).sum():,}{once}, with Holm's correction over the list."
        )
    if question.validation == "repeated":
        yield Note(
            text=f"{(table['splits_survived'] == question.repeats).sum():,} of {len(table):,} rules held in both "
            f"halves of all {question.repeats} splits. They overlap, so this shows stability and confirms nothing."
        )
    if question.permutations:
        yield Note(
            text=f"{(table['p_permutation'] <= ALPHA).sum():,} of {len(table):,} rules pass the Westfall–Young test on "
            f"{question.permutations:,} permutations. It tests the whole rule, not each of its conditions."
        )
