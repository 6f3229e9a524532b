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
from analytics.rules.outcomes import YES, TimedOutcome
from analytics.rules.quoting import quotable
from analytics.rules.search import CONFIDENCE, KEPT, SUPPORT, Funnel
from analytics.rules.sentences import finding
from analytics.rules.settings import Search
from analytics.rules.validation import held_out
from analytics.stats.multiplicity import ALPHA
from analytics.study import OneOf

if TYPE_CHECKING:
    from analytics.rules.questions import Rules


def rules_answer(
    question: Rules, language: Language, table: pd.DataFrame, funnel: Funnel, too_rare: list[str]
) -> Answer:
    facts = search_facts(question, language, table, funnel)
    facts |= {"holdout_seed": question.seed} if question.validation == "holdout" else {}
    if len(table):
        best = {name: table[name].iloc[0] for name in ("antecedent", "consequent", "condition", "risk", "risk_without")}
        covered = language.study.count(sum(table.get(f"{cell}_tested", table[cell]).iloc[0] for cell in "ab"))
        opening = "The strongest" if facts["confirmed"] else "The best lead"
        headline = (
            f"{_tally(question, facts, table)}. {opening} rests on {covered}: {wording.in_sentence(finding(best))}."
        )
        if question.validation == "holdout":
            headline += " These figures are from the held-out half, which the search never saw."
        if question.validation == "repeated":
            headline += (
                f" {(table['splits_survived'] == question.repeats).sum():,} of the {len(table):,} point the same way "
                f"in both halves of all {question.repeats} splits, which shows stability but confirms nothing."
            )
    else:
        reason = f"shows each of its conditions earning its place at p ≤ {ALPHA}; keep all rules to see them"
        headline = why_empty(question, facts, funnel, {**quantifier_steps(question), PRODUCTIVE: reason})
    tables = {"rules": table, "cuts": cuts_table(language)}
    if question.productive and facts["confirmed"]:
        tables["quotable"] = quotable(table)
    notes = [*search_notes(question, language, facts), *_check_notes(question, language, table)]
    if too_rare:
        text = (
            f"Too rare for the least support of {100 * question.min_support:g}%, and so in no rule, although each "
            f"alone goes with the outcome at p ≤ {ALPHA}: {wording.listing(too_rare)}. A lower support admits them."
        )
        notes.append(Note(text=text, level="caution"))
    return Answer(tables, headline, (*notes, *_cuts_note(tables["cuts"])), facts)


def _tally(question: Rules, facts: Mapping[str, Any], table: pd.DataFrame) -> str:
    tally = verdict(facts)
    if question.validation == "holdout":
        tally = (
            f"Of {wording.count(facts['candidates'], 'rule')} tried on one half, {facts['kept']:,} went on to the "
            f"other, which confirms {f'{n:,}' if (n := facts['confirmed']) else 'none'}"
        )
    # The confirmed come first, and a list shows their near-copies only when asked.
    copies = (table["rule"].to_numpy() != table["cover"].to_numpy())[: facts["confirmed"]].sum()
    return tally + (f" ({wording.count(copies, 'near-copy', 'near-copies')} among the confirmed)" if copies else "")


def _cuts_note(cuts: pd.DataFrame) -> Iterator[Note]:
    if len(cuts):
        each = cuts.groupby("label", sort=False)["cut"].agg(lambda own: ", ".join(map(wording.exact, own)))
        yield Note(text=f"Numbers were cut as follows. {'; '.join(f'{label}: {at}' for label, at in each.items())}.")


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
        if (timed := TimedOutcome.behind(study, OneOf(target, (YES,)))) and (counts := timed.left_out()):
            reasons = wording.listing(f"{n:,} {reason}" for reason, n in counts.items())
            yield Note(text=f"{study.variables[target].label}: of {study.count(len(study))}, {reasons}.")
        if leaks:
            labels = [wording.in_sentence(study.variables[name].label) for name in study.variables if name in leaks]
            yield Note(
                text=f"Left out of rules for “{study.variables[target].label}”, which they define or follow: "
                f"{wording.listing(labels)}."
            )
    if question.allow_leaks:
        yield Note(text="Variables that define the outcome, or follow it, were allowed in.", level="caution")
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
        once = " (each by their first row)" if study.repeated_rows else ""
        yield Note(
            text=f"The rules were found on half the {study.about.people}. Every count and test shown is from "
            f"those of the other {held_out(study, question.seed).sum():,}{once} whose outcome and values are known, "
            f"with Holm's correction over the {wording.count(len(table), 'rule')} of the list."
        )
    if question.permutations:
        yield Note(
            text=f"{(table['p_permutation'] <= ALPHA).sum():,} of {len(table):,} rules pass the Westfall–Young test on "
            f"{question.permutations:,} permutations. It tests the whole rule, not each of its conditions."
        )
