"""Conditions as trees and rule lists build them, one test after another."""

from dataclasses import replace

from analytics.study import AllOf, Between, Condition


def at_most(name: str, threshold: float) -> Between:
    return Between(name, high=float(threshold), includes_low=False, includes_high=True)


def more_than(name: str, threshold: float) -> Between:
    return Between(name, low=float(threshold), includes_low=False, includes_high=True)


def conjoin(*conditions: Condition) -> Condition:
    """All of the conditions, with the bounds on one number merged into a single range."""
    path = AllOf.of(*conditions)
    merged: dict[object, Condition] = {}
    for test in path.parts if isinstance(path, AllOf) else (path,):
        key = test.variable if isinstance(test, Between) else test
        earlier = merged.get(key)
        if isinstance(test, Between) and isinstance(earlier, Between):
            test = replace(test, low=max(test.low, earlier.low), high=min(test.high, earlier.high))
        merged[key] = test
    return AllOf.of(*merged.values())
