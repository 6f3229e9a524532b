"""The baseline table: each variable in each compared set, with the size of the difference and a test."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.cohort.choosing import key_variables
from analytics.cohort.comparison import MOST_SETS, Comparison, compared, group_labels
from analytics.core import Answer, Context, Names, Question
from analytics.core.methods import paragraph, when_measured
from analytics.errors import UserError
from analytics.stats.multiplicity import ALPHA, holm
from analytics.study import Study, Variable
from analytics.study.recipes import within

MOST_ROWS = 1_000
_COLUMNS = ("variable", "set", "category", "known", "missing", "count", "share", "mean", "sd", "median", "q1", "q3")


class Baseline(Question):
    kind = "baseline"
    quick = True

    variables: Names = ()
    compare: str = "auto"

    def answer(self, context: Context) -> Answer:
        study, comparison = context.cohort, self._comparison(context)
        variables = [study.variables[name] for name in key_variables(study, self.variables)]
        if sum(len(variable.categories) + 1 for variable in variables) > MOST_ROWS:
            raise UserError(f"A baseline table holds at most {MOST_ROWS:,} rows. Choose fewer variables.")
        values: list[dict[str, Any]] = []
        tests, independent = [], comparison.once_each(study)
        for variable in variables:
            column = study.patients[variable.name]
            for name, members in comparison.sets.items():
                values += _describe(variable, name, column[members])
            circular = comparison.is_circular(study, variable.name)
            tests.append({**_compare(variable, [column[each] for each in independent]), "defines_the_sets": circular})
        differences = pd.DataFrame(tests)
        differences["p_adjusted"] = holm(differences["p"])
        table = pd.DataFrame(values, columns=_COLUMNS).merge(differences, on="variable")
        sizes = {name: int(members.sum()) for name, members in comparison.sets.items()}
        headline = f"{_headline(study, comparison, differences)} {comparison.remark}".strip()
        tables = {"baseline": table, "differences": differences}
        facts = {"sets": sizes, "labels": group_labels(study)}
        return Answer(tables, headline, comparison.cautions, facts, across_groups=comparison.across_groups)

    def _comparison(self, context: Context) -> Comparison:
        """A whole study with no groups has no rest to stand against, so it is shown by its outcome."""
        study = context.cohort
        if self.compare != "auto" or not context.subgroup.is_everyone or study.main_groups:
            return compared(context, self.compare)
        if event := study.events.get(outcome := study.default_outcome):
            variable, values = within(study, outcome, event.usual_horizon, event.start)
            study, outcome = study.with_variable(variable, values), variable.name
        splits = len(study.variable(outcome).categories) <= MOST_SETS and not study.variable(outcome).is_numeric
        splits = splits and study.patients[outcome].nunique() > 1
        return compared(replace(context, cohort=study), outcome if splits else "none")

    def methods(self, study: Study) -> str:
        return paragraph(
            when_measured(study, key_variables(study, self.variables)),
            "Numbers are given as mean (SD) and compared by Welch's test or, where skewness within the sets exceeds 1 "
            "either way, as median [quartiles] and compared by ranks (Mann–Whitney or Kruskal–Wallis). Ranks also "
            "serve where a set has no spread, and for three or more ordered categories. Other categories are compared "
            "by chi-squared without continuity correction, or by Fisher's or a Monte Carlo test where an expected "
            "count is below 5. Missing values are left out of percentages and tests. The standardised difference is "
            "the largest between any two sets, by Yang and Dalton's distance for categories. P-values are two-sided, "
            "and adjusted across the table by Holm's method.",
        )


def _describe(variable: Variable, name: str, sample: pd.Series) -> Iterator[dict[str, Any]]:
    known = int(sample.count())
    row = {"variable": variable.name, "set": name, "category": "", "known": known, "missing": len(sample) - known}
    if variable.is_numeric:
        quartiles = dict(zip(("q1", "median", "q3"), sample.quantile([0.25, 0.5, 0.75]), strict=True))
        yield {**row, "mean": sample.mean(), "sd": sample.std(), **quartiles}
    else:
        for category, count in sample.value_counts(sort=False).items():
            yield {**row, "category": category, "count": count, "share": count / known if known else np.nan}


def _compare(variable: Variable, samples: list[pd.Series]) -> dict[str, Any]:
    from analytics.stats import differences

    known = [sample.dropna() for sample in samples]
    skewed = False
    if variable.is_numeric:
        arrays = [sample.to_numpy() for sample in known]
        skewed = differences.is_skewed(arrays)
        test = differences.by_ranks(arrays) if skewed else differences.by_means(arrays)
        size = differences.standardised_means(arrays)
    else:
        counts = np.array([sample.value_counts(sort=False) for sample in known])
        ranked = variable.kind == "ordinal" and len(variable.categories) > 2
        test = differences.by_ranks([each.array.codes for each in known]) if ranked else differences.by_counts(counts)
        size = differences.standardised_shares(counts)
    described = {"variable": variable.name, "label": variable.label, "unit": variable.unit, "skewed": skewed}
    return {**described, "standardised_difference": size, "test": test.name, "p": test.p}


def _headline(study: Study, comparison: Comparison, differences: pd.DataFrame) -> str:
    if len(comparison.sets) < 2:
        (members,) = comparison.sets.values()
        return (
            f"{study.count(members.sum())}, with nobody to compare. Choose a group, a filter or a variable to split by."
        )
    if differences["p"].isna().all():
        return "There are too few known values to test any difference."
    clear = differences[differences["p_adjusted"] < ALPHA].sort_values("standardised_difference", ascending=False)
    if clear.empty:
        return "No variable differs by more than chance allows. Small sets can hide real differences."
    verb = "differs" if len(clear) == 1 else "differ"
    start = f"{len(clear)} of {wording.count(len(differences), 'variable')} {verb} beyond chance"
    free = [wording.in_sentence(label) for label in clear["label"][~clear["defines_the_sets"]]]
    if not free:
        return f"{start}, but only among those that define the sets."
    apart = "" if len(free) == len(clear) else "apart from those that differ by design, "
    largest = f"the largest {'difference is' if len(free) == 1 else 'differences are'} in {wording.listing(free[:3])}"
    return f"{start}. {wording.capitalised(apart + largest)}."
