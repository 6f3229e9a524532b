"""Sentences that both an answer and a page's options need."""

import pandas as pd

from analytics import wording


def trade_off(curve: pd.DataFrame, cost: float, facts: dict) -> str:
    """What “don't know” buys at one cost of an error."""
    before, after = curve.iloc[0], curve[curve["cost"] == cost].iloc[0]
    start = f"If an error costs {cost:g} {'right answer' if cost == 1 else 'right answers'}, the rules"
    if not after["answered"]:
        return f"{start} are never sure enough to answer."
    weighed = ", with classes weighted equally" if facts["balanced"] else ""
    errors = f"wrong for {wording.percent(after['error'], 1)}"
    result = (
        f"say “don't know” of {wording.percent(after['dont_know'], 1)} of unseen {facts['people']} and are {errors} of "
        "the rest"
        if after["dont_know"]
        else f"always answer, and are {errors} of unseen {facts['people']}"
    )
    return f"{start} {result}, against {wording.percent(before['error'], 1)} as first learned{weighed}."


def among_answered(curve: pd.DataFrame, cost: float, facts: dict) -> str:
    row = curve.set_index("cost").loc[cost]
    if not row["answered"]:
        return f"No unseen {facts['people']} get an answer at this cost."
    sensitivity, specificity = (wording.percent(row[name]) for name in ("sensitivity", "specificity"))
    return (
        f"Among the {row['answered']:,.0f} unseen {facts['people']} who get an answer, sensitivity for "
        f"“{facts['focus']}” is {sensitivity} and specificity {specificity}."
    )
