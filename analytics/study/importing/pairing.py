"""Finds the columns of time and status that make an event, such as TIMECVD and CVD."""

import re
from collections.abc import Iterable

from analytics.study.importing.names import words

_TIME = re.compile(r"futime|followup|time|days?|weeks?|months?|years?|date|datum")
_FILLER = re.compile(r"\b(to|of|at|until|fu|follow|up|event|status|flag|occurred|surv|survival)\b")
_FOLLOW_UP = re.compile(
    r"futime|(fu|follow ?up|surv|survival|os)( ?(time|days?|weeks?|months?|years?))?"
    r"|(time|days?|months?|years?) (of )?follow ?up"
)
_LAST_SEEN = re.compile(
    r"(.* )?(last (contact|seen|visit|follow ?up|known)|end(?! (dia|sys|stage))|censor(ed|ing)?|exit|follow ?up)( .*)?"
)
_OUTCOME = re.compile(r"cvd|(hosp)?mi|(any|mif)?chd|hyperten|death|stroke|infarction|angina|relapse|recurrence")
_STATUS = re.compile(r"(vital |fu |os )?status|event|death( event)?|died|dead")
_HISTORY = re.compile(r"prev|prior|hist|hx")
_SPELLED_OUT = {"ap": "angina", "dth": "death", "died": "death", "dead": "death", "strk": "stroke"}


def names_follow_up(name: str) -> bool:
    return bool(_FOLLOW_UP.fullmatch(words(name)) or _LAST_SEEN.fullmatch(words(name)))


def names_outcome(name: str) -> bool:
    return bool(_OUTCOME.fullmatch(stem(name)) or _STATUS.fullmatch(words(name)))


def names_time(name: str) -> bool:
    text = words(name)
    return text.startswith("time") or any(map(_TIME.fullmatch, text.split())) or bool(_FOLLOW_UP.fullmatch(text))


def stem(name: str) -> str:
    """What is left of a name without its words for time and status."""
    kept = [word for word in _FILLER.sub("", words(name)).split() if not _TIME.fullmatch(word)]
    joined = "".join(kept).removeprefix("time")
    return _SPELLED_OUT.get(joined, joined)


def paired(times: Iterable[str], statuses: Iterable[str]) -> dict[str, str]:
    """The time column of each status column. The closest names are paired first."""
    times = [name for name in times if names_time(name)]
    statuses = [name for name in statuses if not _HISTORY.match(words(name))]
    fits = [(fit, status, time) for time in times for status in statuses if (fit := _fit(time, status))]
    pairs: dict[str, str] = {}
    for _, status, time in sorted(fits, key=lambda each: -each[0]):
        if status not in pairs and time not in pairs.values():
            pairs[status] = time
    return {status: pairs[status] for status in statuses if status in pairs}


def _fit(time: str, status: str) -> float:
    of_time, of_status = stem(time), stem(status)
    if not of_time:
        return 0.01 * bool(_STATUS.fullmatch(words(status)))
    if len(of_time) > 1 and (of_status.endswith(of_time) or of_status.startswith(of_time)):
        # HOSPMI is nearer to MI than MI_FCHD is: a qualifier comes first.
        return len(of_time) + of_status.endswith(of_time) / 2 + 1 / len(of_status)
    return 0
