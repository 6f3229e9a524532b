"""What each method finds on everyone, and how its rules fare on patients whom it did not see."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from analytics.core import Context
from analytics.followup.trees.contest import Contest
from analytics.followup.trees.paths import grow
from analytics.rules.grading import grade_rules
from analytics.rules.validation import half, held_out
from analytics.study import Condition


@dataclass(frozen=True, eq=False)
class Entry:
    rules: pd.DataFrame
    """A rule table, counted on everyone, with `usable` for those that meet all the search's thresholds."""
    found: int
    """More than the table holds if a search had to cut its list."""
    halves: pd.DataFrame
    """For the rules that were reliable on a random half: `train_confidence`, and held-out `confidence` and `holds`."""
    is_tree: bool = False
    thresholds: list[tuple[str, str, float]] = field(default_factory=list)


def searched(contest: Contest, context: Context, *, keep: str) -> Entry:
    """Not through the cache: the full lists are large, and only their summary is wanted."""
    whole = contest.search(keep=keep).answer(context)
    halves = contest.search(keep=keep, validation="holdout").answer(context).tables["rules"]
    return Entry(whole.tables["rules"].assign(usable=True), whole.facts["found"], _retested(contest, halves))


def from_trees(contest: Contest, _: Context, *, binned: bool, depth: int | None) -> Entry:
    study = contest.study

    def counted(paths: list[tuple[Condition, Condition]], patients: np.ndarray) -> pd.DataFrame:
        table = grade_rules(study.take(patients), paths, confirmable=False, productive=False)
        return table.assign(reliable=contest.reliable(table, int(patients.sum())))

    everyone, train = np.ones(len(study), bool), half(study, contest.question.seed)
    whole, halved = (grow(contest, patients, binned=binned, depth=depth) for patients in (everyone, train))
    seen, unseen = counted(halved.paths, train), counted(halved.paths, held_out(study, contest.question.seed))
    halves = _retested(contest, unseen.assign(train_confidence=seen["confidence"])[seen["reliable"]])
    rules = counted(whole.paths, everyone)
    rules["usable"] = rules["reliable"] & (rules["length"] <= contest.question.max_length)
    rules = rules.sort_values(["usable", "p"], ascending=[False, True], kind="stable")
    return Entry(rules, len(rules), halves, is_tree=True, thresholds=whole.thresholds)


def _retested(contest: Contest, unseen: pd.DataFrame) -> pd.DataFrame:
    return unseen[["train_confidence", "confidence"]].assign(holds=contest.strong(unseen))
