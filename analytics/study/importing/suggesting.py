"""Where the pages should open on an imported study."""

import re
from collections.abc import Mapping

from analytics.errors import unknown
from analytics.study.about import Suggestions
from analytics.study.event import Event
from analytics.study.importing.categories import yes_among
from analytics.study.importing.clinical import MEASURES
from analytics.study.importing.names import words
from analytics.study.importing.variables import Read

_OUTCOMES = tuple(
    map(re.compile, ("target|outcome|class|label", "diagnosis|cath|cvd|heart disease.*", "cad|chd|mi|death.*"))
)
_NOT_TRENDS = ("age", "height")


def suggestions(
    outcome: str, variables: Mapping[str, Read], measurements: Mapping[str, Read], events: Mapping[str, Event]
) -> Suggestions:
    if outcome and outcome not in events and outcome not in variables:
        raise unknown("event or variable", outcome, [*events, *variables])
    categorical = [name for name, read in variables.items() if len(read.variable.categories) > 1]
    numeric = {name: read for name, read in measurements.items() if read.variable.is_numeric}
    known = [
        name for key in MEASURES if key not in _NOT_TRENDS for name, read in numeric.items() if read.measure == key
    ]
    return Suggestions(
        outcome=outcome or _likeliest(list(events) or categorical) or next(iter(events), ""),
        trends=(*known, *(name for name, read in numeric.items() if not read.measure and not known)),
        disorders=tuple(name for name, read in measurements.items() if yes_among(read.variable.categories)),
    )


def _likeliest(names: list[str]) -> str:
    return next((name for pattern in _OUTCOMES for name in names if pattern.fullmatch(words(name))), "")
