"""Grades a given list of rules, wherever they came from."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from analytics.rules.attributes import Attribute
from analytics.rules.evidence import retest
from analytics.rules.literals import Cedent, Literal
from analytics.rules.table import Grading, measures, rule_table
from analytics.rules.vocabulary import Found, Vocabulary, padded
from analytics.stats.multiplicity import holm
from analytics.study import EVERYONE, AllOf, AnyOf, Condition, Study


def grade_rules(
    study: Study,
    rules: Sequence[tuple[Condition, ...]],
    *,
    tried: int | None = None,
    confirmable: bool = True,
    productive: bool = True,
    lower: bool = False,
) -> pd.DataFrame:
    """The rule table for (antecedent, consequent) or (antecedent, consequent, condition) tuples, in their order.

    Each is counted on the patients for whom all its variables are known. p is adjusted by Holm's method over the list,
    which is right for rules fixed before these patients were seen; or by Bonferroni's over `tried` candidates. Rules
    that an adaptive search found on these same patients are not `confirmable`, and their adjusted p is undefined.
    With `productive`, each literal must pass too. `lower` tests for a rarer consequent.
    """
    vocabulary, found = _encode(study, rules)
    tested = study.once_each()
    found = retest(vocabulary, found, productive, lower, tested)

    def adjust(p: np.ndarray) -> np.ndarray:
        if not confirmable:
            return np.full(len(p), np.nan)
        return holm(p) if tried is None else p * float(tried)

    columns = measures(vocabulary, found, Grading(adjust, lower, tested, counts_every_row=bool(study.repeated_rows)))
    table = rule_table(vocabulary, found, {**columns, "cover": np.arange(1, len(found) + 1)})
    return table.replace({"antecedent": {"": "everyone"}, "antecedent_where": {"": str(EVERYONE)}})


def clauses_of(antecedent: Condition) -> list[tuple[Condition, ...]]:
    """The conjuncts, each as its options. A disjunction on one variable is a single literal."""
    conjuncts = antecedent.parts if isinstance(antecedent, AllOf) else (antecedent,)
    return [each.parts if isinstance(each, AnyOf) and len(each.variables) > 1 else (each,) for each in conjuncts]


def _encode(study: Study, rules: Sequence[tuple[Condition, ...]]) -> tuple[Vocabulary, Found]:
    @cache
    def literal(condition: Condition) -> Literal:
        return Literal(Attribute.meeting(study, condition), (1,), condition)

    def whole(condition: Condition) -> Cedent:
        return ((literal(condition),),)

    def terms(antecedent: Condition, _: Condition, condition: Condition = EVERYONE) -> list[Cedent]:
        clauses = clauses_of(antecedent)
        return [() if condition == EVERYONE else whole(condition), *((tuple(map(literal, each)),) for each in clauses)]

    lefts = [terms(*rule) for rule in rules]
    rights = {consequent: number for number, consequent in enumerate(dict.fromkeys(rule[1] for rule in rules))}
    vocabulary = Vocabulary(study, (term for left in lefts for term in left), list(map(whole, rights)))
    numbers = padded([[vocabulary.number[term] for term in left] for left in lefts], width=2)
    consequent = np.array([rights[rule[1]] for rule in rules], np.int32)
    return vocabulary, Found.of(numbers, consequent, np.zeros((len(rules), 4), np.int64))
