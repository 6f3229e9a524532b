"""Common cardiovascular measures: their usual names, units, thresholds and possible values."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analytics.study.importing.names import label_and_unit, words


class Scale(NamedTuple):
    unit: str
    typical: tuple[float, float]
    """Where the median of a cohort of adults lies. It tells one unit from another, and a measure from a code."""
    possible: tuple[float, float]
    cuts: tuple[float, ...] = ()
    risk: float | None = None
    """From here up it is a risk factor, as STULONG defined them."""


@dataclass(frozen=True)
class Measure:
    label: str
    names: str
    scales: tuple[Scale, ...] = ()
    """A yes-or-no finding has none."""
    block: str = ""
    related: str = ""

    def scale(self, values: np.ndarray, unit: str = "") -> Scale | None:
        """The scale with the stated unit, or without one the scale that the values are typical of."""
        if unit:
            return next((each for each in self.scales if _plain(each.unit) == _plain(unit)), None)
        sample = values[:: len(values) // 5000 + 1]
        sample = np.sort(sample[sample > 0])
        middle = sample[len(sample) // 2] if len(sample) else np.nan
        return next((each for each in self.scales if each.typical[0] <= middle <= each.typical[1]), None)


def _plain(unit: str) -> str:
    return unit.casefold().replace("²", "2").replace(" ", "").replace("^", "")


def _lipid(label: str, names: str, in_mg: Scale, in_mmol: Scale) -> Measure:
    return Measure(label, names, (in_mg, in_mmol), "lipids", "lipids")


def _mg(*details: tuple[float, ...], risk: float | None = None) -> Scale:
    return Scale("mg/dL", *details, risk=risk)  # type: ignore[arg-type, misc]


def _mmol(*details: tuple[float, ...], risk: float | None = None) -> Scale:
    return Scale("mmol/L", *details, risk=risk)  # type: ignore[arg-type, misc]


_HISTORY = "(prev|prevalent|prior|previous|history|historyof|hx)"
MEASURES = {
    "age": Measure("Age", "age(years|atentry|atbaseline)?|věk|vek", (Scale("years", (18, 95), (0, 120)),)),
    "systolic": Measure(
        "Systolic pressure",
        "sbp|sysbp|bpsys|syst|systolic(bp|pressure|bloodpressure)?|trestbps|rbp|bp",
        (Scale("mmHg", (100, 180), (40, 320), (140, 160), 160),),
        "pressure",
        "pressure",
    ),
    "diastolic": Measure(
        "Diastolic pressure",
        "dbp|diabp|bpdia|diast|diastolic(bp|pressure|bloodpressure)?",
        (Scale("mmHg", (55, 110), (20, 200), (90, 95), 95),),
        "pressure",
        "pressure",
    ),
    "heart_rate": Measure("Heart rate", "heartra?te|pulse(rate)?", (Scale("a minute", (50, 110), (20, 250)),)),
    "cholesterol": _lipid(
        "Cholesterol",
        "(tot|total|serum)?chol(esterol)?|tc",
        _mg((130, 300), (30, 1200), (200, 260), risk=260),
        _mmol((3.3, 8), (0.8, 31), (5.2, 6.7), risk=6.7),
    ),
    "hdl": _lipid(
        "HDL cholesterol",
        "hdl(c|chol|cholesterol)?",
        _mg((25, 85), (2, 250), (40,)),
        _mmol((0.6, 2.2), (0.05, 6.5), (1,)),
    ),
    "ldl": _lipid(
        "LDL cholesterol",
        "ldl(c|chol|cholesterol)?",
        _mg((60, 220), (5, 900), (130, 160)),
        _mmol((1.5, 5.7), (0.1, 23), (3.4, 4.1)),
    ),
    "triglycerides": _lipid(
        "Triglycerides",
        "tg|trigl?|triglycerides?",
        _mg((60, 300), (10, 15000), (150, 200), risk=200),
        _mmol((0.7, 3.4), (0.1, 170), (1.7, 2.2), risk=2.2),
    ),
    "glucose": Measure(
        "Glucose", "(fasting)?glucose|fbs", (_mg((65, 200), (10, 2000), (126,)), _mmol((3.6, 11), (0.5, 110), (7,)))
    ),
    "weight": Measure("Weight", "weight|váha|vaha", (Scale("kg", (45, 105), (20, 400)),), "body", "build"),
    "height": Measure(
        "Height",
        "height|length|výška|vyska",
        (Scale("cm", (145, 195), (90, 250)), Scale("m", (1.45, 1.95), (0.9, 2.5))),
        "body",
    ),
    "bmi": Measure("BMI", "bmi|bodymassindex", (Scale("kg/m²", (17, 45), (9, 120), (25, 30)),), "body", "build"),
    "cigarettes": Measure(
        "Cigarettes",
        "cigs?(p|per|a)?day|cigarettes(perday)?",
        (Scale("a day", (1, 40), (0, 150), (15,), 15),),
        "",
        "tobacco",
    ),
    "smoker": Measure("Smoker", "(cur|current)?smok(e|er|es|ing)", related="tobacco"),
    "hypertension": Measure("Hypertension", f"{_HISTORY}?(htn|hypertension)|prevhyp|highbp|bpmeds", related="pressure"),
    "high_cholesterol": Measure(
        "High cholesterol", f"{_HISTORY}?(highchol(esterol)?|dlp|(dys|hyper)lipida?emia)", related="lipids"
    ),
    "family_history": Measure("Family history", "fh|famhist|familyhistory"),
    "disease": Measure(
        "Manifest atherosclerotic disease", f"{_HISTORY}(cvd|chd|cad|mi|infarction|ap|angina|stroke|strk)|cva"
    ),
}
_NAMES = re.compile("|".join(f"(?P<{key}>{measure.names})" for key, measure in MEASURES.items()))


@lru_cache(maxsize=10_000)
def measure_named(name: str) -> str:
    """The key of the measure that usually has this name, if any."""
    match = _NAMES.fullmatch(words(label_and_unit(name)[0]).replace(" ", ""))
    return (match.lastgroup or "") if match else ""
