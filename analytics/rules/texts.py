"""Rules in words, and as conditions that can be read back."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from analytics.rules.literals import as_condition
from analytics.rules.outcomes import describe_consequent
from analytics.rules.vocabulary import Found, Vocabulary
from analytics.study import AnyOf, Condition

TEXT = pd.StringDtype("pyarrow", na_value=np.nan)


def sides(vocabulary: Vocabulary, found: Found) -> tuple[dict[str, pd.Series], dict[str, pd.Series]]:
    """The columns in words, and the `_where` columns. An absent condition is an empty text."""
    clauses = found.terms[:, 1:]
    present = clauses > 0
    widths = sum(present.T, np.zeros(len(found), np.int32))
    offsets = pa.array(np.concatenate([[0], np.cumsum(widths)]))
    used = np.flatnonzero(np.bincount(found.terms.ravel(), minlength=len(vocabulary.terms))[1:]) + 1
    terms = {number: as_condition(vocabulary.terms[number]) for number in used.tolist()}
    # A disjunction needs brackets only beside another clause, so each term has a second, bare spelling.
    spellings = 2 * clauses[present]
    if any(isinstance(term, AnyOf) for term in terms.values()):
        spellings += np.repeat(widths == 1, widths)
    consequents = [as_condition(cedent) for cedent in vocabulary.consequents]

    def columns(write: Callable[[Condition], str], right: list[str], suffix: str) -> dict[str, pd.Series]:
        words = [""] * (2 * len(vocabulary.terms))
        for number, term in terms.items():
            text = write(term)
            words[2 * number : 2 * number + 2] = f"({text})" if isinstance(term, AnyOf) else text, text
        lists = pa.LargeListArray.from_arrays(offsets, pa.array(words, pa.large_string()).take(spellings))
        return {
            f"antecedent{suffix}": TEXT.__from_arrow__(pc.binary_join(lists, pa.scalar(" and ", pa.large_string()))),
            f"consequent{suffix}": chosen(right, found.consequent),
            f"condition{suffix}": chosen(words[1::2], found.terms[:, 0]),
        }

    study = vocabulary.study
    return (
        columns(lambda term: term.describe(study.variables), [describe_consequent(study, c) for c in consequents], ""),
        columns(str, list(map(str, consequents)), "_where"),
    )


def chosen(words: Sequence[str], numbers: np.ndarray) -> pd.Series:
    return TEXT.__from_arrow__(pa.array(words, pa.large_string()).take(numbers))
