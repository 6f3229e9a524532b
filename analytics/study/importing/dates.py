"""Dates as days since 1970. One way of writing them must fit a whole column, and the time of day is dropped."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from analytics.study.importing.description import DAYS_IN
from analytics.study.importing.numbers import Unreadable

_CLOCK = re.compile(r"[ T:,]+\d{1,2}:\d{2}(:\d{2}([.,]\d+)?)? ?([AP]M)? ?(Z|UTC|[-+]\d{2}:?\d{2})?$", re.IGNORECASE)
_PART = re.compile(r"\d+|[^\W\d]+")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    r"\d{4}([-/.]) ?\d{1,2}\1 ?\d{1,2}|\d{1,2}([-/.]) ?\d{1,2}\2 ?(\d{4}|\d{2})"
    rf"|\d{{1,2}}[-/. ]*{_MONTH}[-/., ]*\d{{2,4}}|{_MONTH}\.? \d{{1,2}},? \d{{4}}",
    re.IGNORECASE,
)
_FORMATS = {
    "": ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%d %b %y"),
    "day-first": ("%d %m %Y", "%d %m %y"),
    "month-first": ("%m %d %Y", "%m %d %y"),
}
_EXCEL_AT_1970 = 25569
_EXCEL_DAYS = (3000, 80000)
"""From 1908 to 2119. A smaller number is more likely a year or an elapsed time."""


def looks_like_date(text: str) -> bool:
    return bool(_DATE.fullmatch(_CLOCK.sub("", text)))


def days_of(moments: pd.Series | pd.DatetimeIndex) -> np.ndarray:
    days = pd.DatetimeIndex(moments).tz_localize(None).to_numpy().astype("datetime64[D]")
    return np.where(np.isnat(days), np.nan, days.astype(float))


def decimal_years(days: np.ndarray) -> np.ndarray:
    """At midday, which keeps every date from 1901 to 2099 within its own calendar year."""
    return 1970 + (days + 0.5) / DAYS_IN["years"]


def read_dates(texts: Sequence[str], order: str = "") -> np.ndarray:
    """The distinct texts of one column as days, and NaN for an empty one."""
    given = np.array([bool(text) for text in texts], dtype=bool)
    parts = pd.Series([_parts(text) for text in texts], dtype="str")
    orders = ("", order) if order else tuple(_FORMATS)
    readings = [_with_format(parts, form) for each in orders for form in _FORMATS[each]] + [_as_serial(parts)]
    complete = [days for days in readings if not np.isnan(days[given]).any()]
    if not complete:
        best = min(readings, key=lambda days: np.isnan(days).sum())
        wanted = f"a {order} date" if order else "a date written like the others"
        odd = texts[int(np.argmax(given & np.isnan(best)))]
        raise Unreadable(odd, f"is not {wanted}. Correct it or list it as missing")
    if len(differing := np.flatnonzero(given & (complete[0] != complete[-1]))):
        advice = 'Say which: dates = "day-first" or "month-first"'
        raise Unreadable(texts[differing[0]], f"could have the day or the month first. {advice}")
    return complete[0]


def _parts(text: str) -> str:
    parts = _PART.findall(_CLOCK.sub("", text))
    if len(parts) == 1 and len(text) == 8 and text.isdigit():
        parts = [text[:4], text[4:6], text[6:]]
    return " ".join(part if part.isdigit() else part[:3] for part in parts)


def _with_format(parts: pd.Series, form: str) -> np.ndarray:
    moments = pd.to_datetime(parts, format=form, errors="coerce")
    if "%y" in form:
        # A year of two digits is the latest that is not in the future.
        moments = moments.where(moments.dt.year <= pd.Timestamp.now().year, moments - pd.DateOffset(years=100))
    return days_of(moments)


def _as_serial(parts: pd.Series) -> np.ndarray:
    """Excel's count of days, which shows where a cell has lost its format."""
    serial = parts.str.extract(r"^(\d{4,5})(?: \d+)?$")[0].astype(float)
    return serial.where(serial.between(*_EXCEL_DAYS)).to_numpy() - _EXCEL_AT_1970
