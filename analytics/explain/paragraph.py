"""The explanation in plain words."""

from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core.records import records
from analytics.explain.case import Case
from analytics.explain.wording import FIRM, chance_text


def from_rules(case: Case, rules: pd.DataFrame, conditions: pd.DataFrame | None) -> str:
    says = f"The model says “{case.verdict}”"
    if conditions is None:
        return f"{says} of everyone: it found no rule worth keeping."
    listed, tests = records(rules), records(conditions)
    deciding = next((rule for rule in listed if rule["decides"]), None)
    if deciding is None:
        return f"{says}. No single rule decides, because a value that the rules test is unknown."
    if met := [test for test in tests if test["rule"] == deciding["rule"]]:
        reason = f"{says} because rule {deciding['rule']} holds: {_tests(met)}."
    else:
        reason = f"{says} because none of its rules holds."
    rivals = [rule for rule in listed if rule["outcome"] != case.verdict and rule["failing"]]
    rival: dict = min(rivals, key=lambda rule: (-np.nan_to_num(round(rule["chance"], 6)), rule["failing"]), default={})
    unmet = [test for test in tests if test["rule"] == rival.get("rule") and not test["holds"]]
    if unmet and (not met or rival["chance"] > 1 - FIRM):
        reason += f" The nearest to “{rival['outcome']}” is rule {rival['rule']}, which needs {_tests(unmet)}."
    return reason


def from_influence(case: Case, influence: pd.DataFrame) -> str:
    says = f"The model says “{case.verdict}”, and has no rules to read."
    leading = [row for row in records(influence.head(3)) if abs(row["influence"]) >= 0.001]
    if not leading:
        return f"{says} No single value sways it."
    pushes: dict[str, list[str]] = {}
    for row in leading:
        way = "raised" if row["influence"] > 0 else "lowered"
        pushes.setdefault(way, []).append(f"{wording.in_sentence(row['label'])} ({row['shown']})")
    ways = ", and ".join(f"{way} by {wording.listing(values)}" for way, values in pushes.items())
    return f"{says} Its score for “{leading[0]['towards']}” is {ways}."


def on_noise(case: Case, classes: pd.DataFrame) -> str:
    chances = dict(zip(classes["class"], classes["chance"], strict=True))
    own, unknown = chances.pop(case.verdict), _unknown(case)
    rivals = [f"“{name}” {chance_text(chance)}" for name, chance in chances.items() if chance >= 1 - FIRM]
    text = f"If everything were measured again, the verdict would stand {chance_text(own)} of the time"
    text += f" (and be {wording.listing(rivals)})." if rivals and len(chances) > 1 else "."
    if len(unknown):
        named = wording.listing(map(case.label, unknown)) if len(unknown) <= 3 else f"{len(unknown)} values"
        text += f" That allows for not knowing {named}."
    return text


def on_risk(case: Case, classes: pd.DataFrame) -> str:
    facts, about = case.trained.facts, case.study.about
    name, row = case.judge.classes[case.watched], records(classes)[case.watched]
    if not row["peers"]:
        return f"No other {about.person} got this verdict, so there is no record of what follows it."
    label = wording.in_sentence(facts["target_label"])
    had = f"had {label}" if name == "yes" else f"had “{name}” as their {label}"
    doubts = "" if facts["beats_guessing"] else " The model does not beat guessing, so any difference may be luck."
    if len(_unknown(case)) and classes["chance"].iloc[case.scores.argmax()] < FIRM:
        doubts += " With values unknown, that may not fit this case."
    alike = "this verdict" if case.judge.rules else "this verdict and a similar score"
    risk, low, high, base = (wording.percent(row[each], 1) for each in ("risk", "risk_low", "risk_high", "base_rate"))
    others = wording.count(row["peers"], f"other {about.person}", f"other {about.people}")
    return (
        f"That is about measurement, not risk. Of the {others} with {alike}, {risk} {had} "
        f"(95% CI {low} to {high}), against {base} in the whole {case.question.learn_from}.{doubts}"
    )


def on_ruling_out(case: Case, classes: pd.DataFrame) -> str:
    limit = f"{100 * case.question.rule_out:g}%"
    if not (names := [f"“{name}”" for name in classes["class"][classes["ruled_out"]]]):
        return f"No outcome can be ruled out at the {limit} level."
    return f"{wording.listing(names)} can be ruled out at the {limit} level."


def _unknown(case: Case) -> np.ndarray:
    return np.flatnonzero(np.isnan(case.row) & case.used)


def _tests(tests: list[dict[Any, Any]]) -> str:
    def with_value(test: dict[Any, Any]) -> str:
        doubt = f", met {chance_text(test['chance'])} of the time" if 1 - FIRM <= test["chance"] < FIRM else ""
        is_obvious = test["condition"].endswith(f" is {test['shown']}")
        return test["condition"] + ("" if is_obvious else f" (here {test['shown']}{doubt})")

    return wording.listing(map(with_value, tests))
