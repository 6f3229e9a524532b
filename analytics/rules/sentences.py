"""One row of a rule table as a sentence, and as a set of patients."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from analytics import wording
from analytics.study import EVERYONE, AllOf, AnyOf, Condition, Known, Not
from analytics.study.condition import OnVariable

CONFIRMED, EXPLORATORY = "confirmed", "exploratory"

Row = Mapping[str, Any]


def sentence(rule: Row) -> str:
    among = f"Where {rule['condition']}: if" if rule["condition"] else "If"
    return f"{among} {rule['antecedent']}, then {rule['consequent']}"


def finding(rule: Row) -> str:
    """The sentence with its risks, and no full stop."""
    if math.isnan(rule["risk"]):
        return f"{sentence(rule)}, with a risk that can't be estimated here"
    against = "" if math.isnan(rule["risk_without"]) else f", against {wording.percent(rule['risk_without'])} otherwise"
    return f"{sentence(rule)} in {wording.percent(rule['risk'])}{against}"


def estimate(row: Row, name: str, write: Callable[[float], str]) -> str:
    """A figure with its interval, where it has one."""
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    return write(row[name]) + ("" if math.isnan(low) else f" ({write(low)} to {write(high)})")


def rule_patients(rule: Row, *, outcome_known: bool = True) -> Condition:
    """Exactly the rule's a + b patients; or also those whose consequent is unknown, as an event curve needs."""
    left = AllOf.of(*(Condition.parse(rule[side] or EVERYONE) for side in ("condition_where", "antecedent_where")))
    right = Condition.parse(rule["consequent_where"]).variables if outcome_known else ()
    # A test on one variable is true only where it is known, but a disjunction can be true with a value missing.
    parts = left.parts if isinstance(left, AllOf) else (left,)
    implied = {part.variables[0] for part in parts if _needs_its_value(part)}
    return AllOf.of(left, *(Known(name) for name in dict.fromkeys([*left.variables, *right]) if name not in implied))


def _needs_its_value(part: Condition) -> bool:
    if isinstance(part, Not):
        return _needs_its_value(part.part)
    if isinstance(part, AnyOf):
        return len(part.variables) == 1 and all(map(_needs_its_value, part.parts))
    return isinstance(part, OnVariable) and not isinstance(part, Known)
