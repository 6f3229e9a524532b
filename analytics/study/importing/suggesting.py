"""Where the pages should open on an imported study."""

import re
from collections.abc import Mapping

from analytics.errors import unknown
from analytics.study.about import Suggestions
from analytics.study.condition import Condition, OneOf
from analytics.study.event import Event
from analytics.study.importing.categories import yes_among
from analytics.study.importing.names import words
from analytics.study.importing.variables import Read
from analytics.study.study import FEW_CATEGORIES
from analytics.study.variable import AT_ENTRY

KEY_VARIABLES = 12
_OUTCOMES = ("target|outcome|class|label", "diagnosis|cath|cvd|heart disease.*", "cad|chd|mi|death.*")
_SEX = "sex|gender|male|female"
_GIVEN = re.compile(rf"(.* )?({_SEX}|age|race|ethnicity|group|arm|treatment|site|centre|center|visit)( .*)?")
_RISK_FACTORS = ("systolic", "diastolic", "bmi", "cholesterol", "triglycerides", "hdl", "ldl", "glucose", "cigarettes")


def suggestions(
    outcome: str, variables: Mapping[str, Read], measurements: Mapping[str, Read], events: Mapping[str, Event]
) -> Suggestions:
    if outcome and outcome not in events and outcome not in variables:
        raise unknown("event or variable", outcome, [*events, *variables])
    categorical = [name for name, read in variables.items() if len(read.variable.categories) > 1]
    outcome = outcome or _likeliest(list(events) or categorical) or next(iter(events), "") or _leading_class(variables)
    others = [name for name, read in measurements.items() if read.variable.is_numeric and read.measure != "age"]
    disorders = {
        name: yes
        for name, read in measurements.items()
        if read.measure != "smoker" and (yes := yes_among(read.variable.categories))
    }
    affected: dict[str, Condition] = {
        name: OneOf(name, (yes,))
        for name, yes in disorders.items()
        if name in variables and yes in variables[name].variable.categories
    }
    return Suggestions(
        outcome=outcome,
        key_variables=_key_variables(variables, outcome),
        trends=tuple(_measuring(measurements, *_RISK_FACTORS) or others[:KEY_VARIABLES]),
        disorders=tuple(disorders),
        affected_at_entry=affected,
    )


def names_target(name: str) -> bool:
    return any(re.fullmatch(pattern, words(name)) for pattern in _OUTCOMES)


def _likeliest(names: list[str]) -> str:
    return next((name for pattern in _OUTCOMES for name in names if re.fullmatch(pattern, words(name))), "")


def _leading_class(variables: Mapping[str, Read]) -> str:
    """Tables keep their class at one end, so the first column is the outcome if it could be and the last could not."""
    names = list(variables)
    first, last = (_could_be_a_class(variables[names[end]]) for end in (0, -1))
    return names[0] if first and not last else ""


def _could_be_a_class(read: Read) -> bool:
    """It has a few categories, and is not named as a risk factor or a part of the study's design is."""
    variable = read.variable
    given = read.measure or _GIVEN.fullmatch(words(variable.name))
    return 2 <= len(variable.categories) <= FEW_CATEGORIES and not given


def _measuring(found: Mapping[str, Read], *measures: str) -> list[str]:
    first = {read.measure: name for name, read in reversed(list(found.items()))}
    return [first[measure] for measure in measures if measure in first]


def _key_variables(variables: Mapping[str, Read], outcome: str) -> tuple[str, ...]:
    """Of a wide table: age, sex and the usual risk factors, and then the first of the rest."""
    usable = {name: read for name, read in variables.items() if read.variable.known_at == AT_ENTRY and name != outcome}
    known = _measuring(usable, *_RISK_FACTORS, "smoker")
    if len(usable) <= KEY_VARIABLES or len(known) < 2:
        return ()
    sex = [name for name in usable if re.fullmatch(_SEX, words(name))]
    rest = [name for name, read in usable.items() if read.measure not in ("weight", "height")]
    return tuple(dict.fromkeys([*_measuring(usable, "age"), *sex, *known, *rest]))[:KEY_VARIABLES]
