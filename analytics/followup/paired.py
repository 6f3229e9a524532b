"""Do two measurements of the same patients differ, or are they equivalent?"""

from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer, Context, Note
from analytics.errors import NotEnoughData
from analytics.followup.differences import amount, findings, paired_test, verdict
from analytics.followup.histogram import histogram
from analytics.followup.pairs import YEARS_EITHER_SIDE, Pair, pairs_of
from analytics.followup.questions import Paired
from analytics.stats.multiplicity import ALPHA, holm
from analytics.study import EVERYONE, Study


def compare_pairs(question: Paired, context: Context) -> Answer:
    study, margin = context.study, question.margin
    pairs = pairs_of(study, question.first, question.second, question.year)
    tests = pd.DataFrame(_test(pair, margin) for pair in pairs)
    if tests["pairs"].max() < 2:
        raise NotEnoughData(
            f"{pairs[0].first} and {wording.in_sentence(pairs[0].second)} are both known for "
            f"{study.count(tests['pairs'][0])} here, and a paired test needs at least two."
        )
    tests = tests.assign(p_adjusted=holm(tests["p"]), p_equivalence_adjusted=holm(tests["p_equivalence"]))
    tests["verdict"] = list(map(verdict, tests["p_adjusted"], tests["p_equivalence_adjusted"]))
    unit = pairs[0].unit
    tables = {"tests": tests}
    if len(pairs) == 1:
        tables["histogram"] = histogram(
            {"difference": pd.Series(pairs[0].differences.round(10), name=pairs[0].name)}, [EVERYONE]
        )
    return Answer(
        tables=tables,
        headline=_one(study, tests.iloc[0].to_dict(), unit, margin) if len(pairs) == 1 else _many(tests, unit, margin),
        notes=(question.hindsight(context), *_notes(question, study, pairs)),
        facts={
            "unit": unit,
            "margin": margin,
            "patients": int(np.any([pair.complete for pair in pairs], axis=0).sum()),
        },
    )


def _test(pair: Pair, margin: float | None) -> dict[str, Any]:
    complete = pair.complete
    return {
        "first": pair.first,
        "second": pair.second,
        "pairs": int(complete.sum()),
        "incomplete": int((~complete).sum()),
        "first_mean": pd.Series(pair.before[complete]).mean(),
        "second_mean": pd.Series(pair.after[complete]).mean(),
        **paired_test(pair.differences, margin),
        **dict(zip(("q1", "median", "q3"), pd.Series(pair.differences).quantile([0.25, 0.5, 0.75]), strict=True)),
    }


def _one(study: Study, test: dict[str, Any], unit: str, margin: float | None) -> str:
    difference = amount(test["difference"], unit, test["high"] - test["low"])
    return (
        f"In {study.count(test['pairs'])}, {wording.in_sentence(test['second'])} minus "
        f"{wording.in_sentence(test['first'])} averages {difference}{findings(test, unit, margin)}"
    )


def _many(tests: pd.DataFrame, unit: str, margin: float | None) -> str:
    different = (tests["p_adjusted"] < ALPHA).sum()
    text = f"After adjustment, {different} of {len(tests)} pairs {'differs' if different == 1 else 'differ'}"
    if margin is None:
        return f"{text}; only a margin can show that a pair is equivalent."
    within = f"±{wording.exact(margin)} {unit}".strip()
    return f"{text}, and equivalence within {within} is shown for {(tests['p_equivalence_adjusted'] < ALPHA).sum()}."


def _notes(question: Paired, study: Study, pairs: list[Pair]) -> list[Note]:
    notes = []
    if pairs[0].year:
        text = (
            f"The later value is from a visit within {wording.count(YEARS_EITHER_SIDE, 'year')} of the stated year, so "
            f"only {study.about.people} who were alive and still attending count. Those chosen for a high or low value "
            "at entry drift back towards the mean even if nothing changes."
        )
        notes.append(Note(text=text, level="caution"))
    if incomplete := max(int((~pair.complete).sum()) for pair in pairs):
        most = "up to " if len(pairs) > 1 else ""
        notes.append(Note(text=f"Left out for lack of one of the two values: {most}{study.count(incomplete)}."))
    if not question.first and not pairs[0].year:
        notes.append(Note(text="The pairs were matched by their names. Check that each measures one thing twice."))
    if len(pairs) > 1:
        notes.append(Note(text="Verdicts are adjusted for the number of pairs; the intervals are not."))
    return notes
