"""Runs every method, and sets what they found side by side."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from analytics import wording
from analytics.core import Answer, Context, Note
from analytics.followup.trees.contest import Contest
from analytics.followup.trees.entries import Entry, from_trees, searched
from analytics.followup.trees.question import SHALLOW, AgainstTrees
from analytics.followup.trees.splits import split_sentence, split_table
from analytics.rules.language import language_of
from analytics.rules.reporting import cuts_table

METHODS = {
    "Rules, productive": partial(searched, keep="productive"),
    "Rules, all (as published)": partial(searched, keep="all"),
    "C4.5, raw values": partial(from_trees, binned=False, depth=None),
    f"C4.5, raw values, depth {SHALLOW}": partial(from_trees, binned=False, depth=SHALLOW),
    "C4.5, bins": partial(from_trees, binned=True, depth=None),
    f"C4.5, bins, depth {SHALLOW}": partial(from_trees, binned=True, depth=SHALLOW),
}
MOST_LISTED = 200
_LISTED = ["antecedent", "consequent", "length", "a", "b", "c", "d", "support", "confidence", "lift", "usable"]


def compare(question: AgainstTrees, context: Context) -> Answer:
    contest = Contest.of(question, context.study)
    entries = {}
    for step, (method, run) in enumerate(METHODS.items()):
        entries[method] = run(contest, _at_step(context, step / len(METHODS), method))
    comparison = pd.DataFrame(_summary(contest, method, entry) for method, entry in entries.items())
    cuts = cuts_table(language_of(context.study, contest.search()))
    tables = {"comparison": comparison, "examples": _examples(entries), "cuts": cuts}
    splits = split_table(contest, entries)
    if len(splits):
        tables["splits"] = splits
    labels = [contest.study.variables[target.name].label for target in contest.targets.values()]
    return Answer(
        tables=tables,
        headline=_headline(contest, comparison),
        notes=_notes(contest, entries),
        facts={"targets": labels, "min_confidence": contest.min_confidence, "splits": split_sentence(contest, splits)},
    )


def _at_step(context: Context, share: float, doing: str) -> Context:
    """A search's own progress would run from 0 to 1 again; it still must hear of a cancellation."""
    context.progress(share, doing)
    return replace(context, progress=lambda *_, **__: context.progress(share, doing))


def _summary(contest: Contest, method: str, entry: Entry) -> dict[str, Any]:
    rules = entry.rules
    usable, tested = rules[rules["usable"]], entry.halves.dropna()
    explained = set(usable["consequent_where"].unique())
    return {
        "method": method,
        "is_tree": entry.is_tree,
        "runs": len(contest.targets) if entry.is_tree else 1,
        "rules": entry.found,
        "usable": len(usable) + entry.found - len(rules),
        "targets_with_usable": sum(
            not explained.isdisjoint(map(str, each.categories)) for each in contest.targets.values()
        ),
        "mean_length": rules["length"].mean(),
        "median_patients": (rules["a"] + rules["b"]).median(),
        "mean_confidence": rules["confidence"].mean(),
        "retested": len(tested),
        "train_confidence": tested["train_confidence"].mean(),
        "test_confidence": tested["confidence"].mean(),
        "held": tested["holds"].mean(),
    }


def _examples(entries: dict[str, Entry]) -> pd.DataFrame:
    """Every method's best rule, then every method's second, and so on."""
    columns = [*_LISTED, "antecedent_where", "consequent_where", "condition_where"]
    best = {method: entry.rules[columns].head(MOST_LISTED).reset_index(drop=True) for method, entry in entries.items()}
    table = pd.concat(best, names=["method", "rank"]).reset_index()
    return table.assign(rank=table["rank"] + 1).sort_values("rank", kind="stable", ignore_index=True)


def _headline(contest: Contest, comparison: pd.DataFrame) -> str:
    rules, paths = comparison.iloc[0], comparison["usable"][comparison["is_tree"]].max()
    text = (
        f"With at most {wording.count(contest.question.max_length, 'condition')} and a confidence of "
        f"{100 * contest.min_confidence:g}%, the search finds {wording.count(rules['usable'], 'productive rule')} "
        f"(C4.5 gives {f'at best {paths:,}' if paths else 'none'})"
    )
    if not rules["retested"]:
        return f"{text}."
    return f"{text}; of the rules that it finds on half the data, {wording.percent(rules['held'])} hold on the rest."


def _notes(contest: Contest, entries: dict[str, Entry]) -> tuple[Note, ...]:
    study, given = contest.study, contest.question.predictors
    cautions = [
        "More rules are not more findings. A search tries every combination, so its rules overlap and many are chance, "
        "while a tree's paths never overlap. The held-out figures come from one random split."
    ]
    cautions += [
        f"{study.variables[target.name].label} is known for {(target.codes >= 0).sum():,} of {study.count(len(study))}"
        + (". Confidence leaves out those lost earlier, so it overstates the risk." if name in study.events else ".")
        for name, target in contest.targets.items()
        if not target.complete
    ]
    cautions += [
        f"“{method}” was cut to its best {len(entry.rules):,} rules, and its averages describe those."
        for method, entry in entries.items()
        if entry.found > len(entry.rules)
    ]
    notes = [f"At most {MOST_LISTED} rules of each method are listed, the strongest first."]
    if unused := set(study.expand(given)) - {each.name for each in contest.predictors}:
        labels = sorted(wording.in_sentence(study.variables[name].label) for name in unused)
        notes.append(f"Left out as unwanted, constant, too varied or giving a target away: {wording.listing(labels)}.")
    return (*(Note(text=text, level="caution") for text in cautions), *(Note(text=text) for text in notes))
