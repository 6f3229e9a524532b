"""Plain answers to “did it rise more in the cases, and was it higher?”"""

import pandas as pd

from analytics import wording
from analytics.stats.multiplicity import CHANCE, HINT, HOLDS, UNTESTED
from analytics.stats.rounding import decimals
from analytics.trends.courses import CHANGE, LEVEL

_WAYS = {CHANGE: ("a more downward trend in", "a more upward trend in"), LEVEL: ("lower", "higher")}
_SIGN = {HOLDS: "clear evidence", HINT: "only a hint", CHANCE: "no clear sign"}
_BELIEF = {
    HOLDS: "is more than chance explains",
    HINT: "may be chance among so many tests",
    CHANCE: "could well be chance",
}


def headline(comparison: pd.DataFrame, span: str, *, by_age: bool) -> str:
    """The first measurement in full, then whatever else holds."""
    change, level = (comparison[comparison["measure"] == measure].iloc[0] for measure in (CHANGE, LEVEL))
    others = comparison[(comparison["variable"] != change["variable"]) & (comparison["evidence"] == HOLDS)]
    more = [f"{_WAYS[row.measure][row.difference > 0]} {wording.in_sentence(row.label)}" for row in others.itertuples()]
    also = f"Cases also clearly had {wording.listing(more)}." if more else ""
    same_age = "at the same age, " if by_age else ""
    return " ".join(filter(None, [_change(change, span, same_age), _level(level, same_age), also]))


def _change(row: pd.Series, span: str, same_age: str) -> str:
    label = wording.in_sentence(row["label"])
    if row["evidence"] == UNTESTED:
        return f"{wording.capitalised(span)}, too few had changing values of {label} to show whether it rose."
    rising = row["cases_mean"] > 0
    way = f"{'rose' if rising else 'fell'} {'more' if rising == (row['difference'] > 0) else 'less'}"
    if row["evidence"] == CHANCE:
        way = "rose more" if rising else "fell more"
    cases, others = _moved(row["cases_mean"], f"{row['unit']} each year".strip()), _moved(row["others_mean"])
    return (
        f"There is {_SIGN[row['evidence']]} that {label} {way} in those who had the event than in others. "
        f"{wording.capitalised(span)} it {cases} in these cases, and {others} in the others; {same_age}the "
        f"difference {_BELIEF[row['evidence']]}."
    )


def _moved(change: float, unit: str = "") -> str:
    if abs(change) < 1e-9:
        return "stayed level"
    return f"{'rose' if change > 0 else 'fell'} by {_size(change)} {unit}".strip()


def _level(row: pd.Series, same_age: str) -> str:
    if row["evidence"] == UNTESTED:
        return ""
    level = wording.capitalised(f"{same_age}its average level")
    if row["evidence"] == CHANCE:
        return f"{level} did not clearly differ."
    gap = " ".join(filter(None, [_size(row["difference"]), row["unit"], _WAYS[LEVEL][int(row["difference"] > 0)]]))
    return f"{level} was {gap} in the cases, which {_BELIEF[row['evidence']]}."


def _size(value: float) -> str:
    return wording.number(abs(value), decimals(value))
