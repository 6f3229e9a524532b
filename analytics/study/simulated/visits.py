"""When the men come back, and the Contr table of what is found then."""

from typing import Any

import numpy as np
import pandas as pd

from analytics.study.simulated.chance import Chance
from analytics.study.simulated.fates import OTHER_DIAGNOSES
from analytics.study.simulated.layout import as_text, month, short_year, yes_no
from analytics.study.simulated.men import CONTROL, INTERVENED, NORMAL, NORMAL_YEARLY, NOT_ALLOCATED, PATHOLOGICAL
from analytics.study.stulong.events import CVD_DIAGNOSES, END_OF_FOLLOW_UP
from analytics.study.stulong.examination import CHOLESTEROL_IN_MMOL, TRIGLYCERIDES_IN_MMOL

RISE_BEFORE_ONSET = 18
"""A planted effect: the mmHg that systolic pressure gains in the years before the onset of CVD."""
YEARS_OF_RISE = 4

_YEARS = 21
_ATTENDANCE = {NORMAL: 0.01, NORMAL_YEARLY: 0.8, INTERVENED: 0.9, CONTROL: 0.8, PATHOLOGICAL: 0.5, NOT_ALLOCATED: 0.4}


def draw_visits(chance: Chance, men: pd.DataFrame) -> pd.DataFrame:
    """One row for each visit, in order, with its `years` from entry and all that is true of the man."""
    recall = np.repeat(chance.code({10: 55, 11: 45}), _YEARS)
    quits = np.repeat(chance.wait(0.03), _YEARS)
    invited = men.loc[men.index.repeat(_YEARS)].reset_index(drop=True).assign(quits=quits)
    anniversary = np.tile(np.arange(1, _YEARS + 1), len(men))
    each = chance.of(len(invited))
    years = anniversary + each.whole(-3, 3) / 12
    # Most of the normal group is called back only once, after about ten years.
    recalled = (invited["group"] == NORMAL) & (anniversary == recall) & each.happens(0.9)
    comes = each.happens(invited["group"].map(_ATTENDANCE)) & (years < invited["drop_out"])
    possible = (years < invited["death"]) & (invited["entered"] + years < END_OF_FOLLOW_UP)
    return invited.assign(years=years)[(comes | recalled) & possible].reset_index(drop=True)


def visit_table(chance: Chance, visits: pd.DataFrame) -> pd.DataFrame:
    date = visits["entered"] + visits["years"]
    return pd.DataFrame(
        {
            "ICO": visits["id"],
            "ROKVYS": short_year(date).astype(int),
            "MESVYS": chance.omit(month(date), 0.001),
            "PORADK": visits.groupby("id").cumcount() + 1,
            **_interview(chance, visits),
            **_diagnoses(visits),
            **_build(chance, visits),
            **_pressure(chance, visits),
            **_blood(chance, visits),
        }
    )


def _interview(chance: Chance, visits: pd.DataFrame) -> dict[str, Any]:
    leisure = np.where(chance.happens(0.7), visits["leisure_activity"], chance.code({1: 20, 2: 70, 3: 10}))
    cigarettes = chance.spread(visits["cigarettes"], 0.2).round() * (visits["years"] < visits["quits"])
    angina = (visits["diagnosis"] == 1) & (visits["years"] >= visits["onset"])
    return {
        "AKTPOZAM": chance.omit(leisure, 0.01, 4),
        "POCCIG": chance.omit(cigarettes, 0.02),
        "BOLHR": chance.omit(np.where(angina, 3, chance.code({1: 88, 2: 10, 4: 2})), 0.005, 6),
        "BOLDK": chance.omit(np.where(visits["years"] >= visits["onset_12"], 3, chance.code({1: 93, 2: 7})), 0.005, 4),
        "DUSN": chance.omit(chance.code({1: 85, 2: 12, 3: 2.5, 4: 0.5}), 0.005, 6),
        "MOC": chance.omit(chance.code({1: 96, 2: 1.5, 3: 2.5}), 0.1, 4),
    }


def _diagnoses(visits: pd.DataFrame) -> dict[str, Any]:
    """Each is written down once, at the first visit after it was made."""
    onsets = {code: visits["onset"].where(visits["diagnosis"] == code) for code in CVD_DIAGNOSES}
    onsets |= {code: visits[f"onset_{code}"] for code in OTHER_DIAGNOSES}
    previous = visits.groupby("id")["years"].shift(fill_value=0)
    columns = {}
    for code, onset in sorted(onsets.items()):
        new = (previous < onset) & (onset <= visits["years"])
        columns[f"HODN{code}"] = as_text(np.where(new, code, np.nan))
        columns[f"ROK{code}"] = as_text(short_year((visits["entered"] + onset).where(new)))
    return columns


def _build(chance: Chance, visits: pd.DataFrame) -> dict[str, Any]:
    weight = chance.normal(visits["weight"] + 0.12 * visits["years"] + _drift(chance, visits, 1.0), 1.0)
    return {
        "HMOT": chance.omit(weight.round(), 0.01),
        "TRIC": chance.omit(chance.spread(visits["triceps"], 0.15).round(), 0.2),
        "SUBSC": chance.omit(chance.spread(visits["subscapular"], 0.15).round(), 0.2),
    }


def _pressure(chance: Chance, visits: pd.DataFrame) -> dict[str, Any]:
    # Someone who is diagnosed early starts to rise at entry, not before it.
    span = np.fmin(visits["onset"], YEARS_OF_RISE)
    rise = RISE_BEFORE_ONSET * (1 - (visits["onset"] - visits["years"]) / span).clip(0, 1)
    shared = chance.normal(_drift(chance, visits, 1.5), 6)
    systolic = chance.normal(_settled(visits["systolic"], 132) + 0.35 * visits["years"] + rise + shared, 5).round()
    diastolic = chance.normal(_settled(visits["diastolic"], 83) + 0.5 * shared, 4.5).round()
    unmeasured = chance.happens(0.005)
    high_systolic, high_diastolic = (systolic >= 160) & ~unmeasured, (diastolic >= 95) & ~unmeasured
    return {
        "SYST": np.where(unmeasured, np.nan, systolic),
        "DIAST": np.where(unmeasured, np.nan, diastolic),
        "HYPERSD": yes_no(_ever(visits, high_systolic & high_diastolic)),
        "HYPERS": np.where(unmeasured, np.nan, yes_no(high_systolic & ~high_diastolic)),
        "HYPERD": np.where(unmeasured, np.nan, yes_no(high_diastolic & ~high_systolic)),
    }


def _blood(chance: Chance, visits: pd.DataFrame) -> dict[str, Any]:
    usual = _settled(visits["cholesterol"], 232) + _drift(chance, visits, 3)
    cholesterol = chance.omit(chance.spread(usual, 0.08).round(), 0.02)
    triglycerides = chance.omit(chance.spread(_settled(visits["triglycerides"], 140), 0.25).round(), 0.04)
    # The laboratory took up HDL some years into the study.
    hdl = chance.omit(chance.spread(visits["hdl"], 0.1).round(), 0.05)
    hdl[visits["entered"] + visits["years"] < 1981.5] = np.nan
    ldl = np.where(triglycerides < 400, (cholesterol - hdl - triglycerides / 5).clip(30), np.nan)
    glucose = chance.spread(np.where(visits["years"] >= visits["onset_4"], 8.5, 5.2), 0.12)
    return {
        "HYPCHL": yes_no(_ever(visits, cholesterol >= 260)),
        "HYPTGL": yes_no(_ever(visits, triglycerides >= 200)),
        "CHLST": (cholesterol * CHOLESTEROL_IN_MMOL[1]).round(2),
        "CHLSTMG": cholesterol,
        "TRIGL": (triglycerides * TRIGLYCERIDES_IN_MMOL[1]).round(2),
        "TRIGLMG": triglycerides,
        "HDL": as_text((hdl * CHOLESTEROL_IN_MMOL[1]).round(2)),
        "HDLMG": as_text(hdl),
        "LDL": as_text((ldl * CHOLESTEROL_IN_MMOL[1]).round(2)),
        "GLYKEMIE": as_text(chance.omit(glucose.round(1), 0.9)),
        "KYSMOC": as_text(chance.omit(chance.spread(330, 0.2).round(), 0.7)),
    }


def _settled(at_entry: pd.Series, mean: float) -> pd.Series:
    """Regression to the mean: an extreme value at entry was partly luck."""
    return mean + 0.8 * (at_entry - mean)


def _drift(chance: Chance, visits: pd.DataFrame, step: float) -> pd.Series:
    """A random walk for each man, with a step at each visit."""
    return pd.Series(chance.normal(0, step)).groupby(visits["id"]).cumsum()


def _ever(visits: pd.DataFrame, flags: np.ndarray) -> pd.Series:
    return pd.Series(flags).groupby(visits["id"]).cummax()
