"""The confirmed rules as a table for a paper."""

from functools import partial

import pandas as pd

from analytics import wording
from analytics.rules.sentences import CONFIRMED, Row, estimate, sentence

MOST_ROWS = 20


def quotable(rules: pd.DataFrame) -> pd.DataFrame:
    """The best of them, without their near-copies. Every cell is text, as it would be printed."""
    confirmed = rules[(rules["evidence"] == CONFIRMED) & (rules["cover"] == rules["rule"])]
    return pd.DataFrame(map(_line, confirmed.head(MOST_ROWS).to_dict("records")))


def _line(rule: Row) -> dict[str, str]:
    percent = partial(wording.percent, digits=1)
    a, b, c, d = (rule.get(f"{cell}_tested", rule[cell]) for cell in "abcd")
    return {
        "Rule": sentence(rule),
        "Cases / n": f"{a:,} / {a + b:,}",
        "Risk (95% CI)": estimate(rule, "risk", percent),
        "Others: cases / n": f"{c:,} / {c + d:,}",
        "Others: risk (95% CI)": estimate(rule, "risk_without", percent),
        "Risk ratio (95% CI)": estimate(rule, "ratio", partial(wording.number, digits=2)),
        "Adjusted p": wording.p_value(rule["p_adjusted"], "").removeprefix(" =").strip(),
    }
