"""The Entry table: what the men answered and what was measured, with some of it not stated."""

from typing import Any

import numpy as np
import pandas as pd

from analytics.study.simulated.chance import Chance
from analytics.study.simulated.layout import as_text, month, short_year, yes_no
from analytics.study.simulated.men import RISKS

_HISTORY = {
    "IM": "past_infarction",
    "HT": "past_hypertension",
    "ICT": "past_stroke",
    "DIABET": "past_diabetes",
    "HYPLIP": "past_hyperlipidaemia",
}
_RISK_COLUMNS = ("RARISK", "OBEZRISK", "KOURRISK", "HTRISK", "CHOLRISK")


def entry_table(chance: Chance, men: pd.DataFrame) -> pd.DataFrame:
    year = short_year(men["entered"]).astype(int)
    return pd.DataFrame(
        {
            "ICO": men["id"],
            "KONSKUP": men["group"],
            "ROKNAR": year - men["age"],
            "ROKVSTUP": year,
            "MESVSTUP": month(men["entered"]).astype(int),
            **_circumstances(chance, men),
            **_tobacco(chance, men),
            **_drinks(chance, men),
            **{column: chance.omit(yes_no(men[name]), 0.01, 6) for column, name in _HISTORY.items()},
            **_examination(chance, men),
            **{column: chance.omit(men[name], 0.005, 6) for column, name in zip(_RISK_COLUMNS, RISKS, strict=True)},
        }
    )


def _circumstances(chance: Chance, men: pd.DataFrame) -> dict[str, Any]:
    return {
        "STAV": chance.omit(chance.code({1: 84, 2: 8, 3: 7, 4: 1}), 0.003, 5),
        "VZDELANI": chance.omit(men["education"], 0.01, 5),
        "ZODPOV": chance.omit(men["job"], 0.015, 6),
        "TELAKTZA": chance.omit(men["work_activity"], 0.03, 5),
        "AKTPOZAM": chance.omit(men["leisure_activity"], 0.005, 4),
        "DOPRAVA": chance.omit(chance.code({1: 22, 2: 2, 3: 62, 4: 14}), 0.05, 9),
        "DOPRATRV": chance.omit(chance.code({5: 62, 6: 30, 7: 6, 8: 2}), 0.05, 9),
    }


def _tobacco(chance: Chance, men: pd.DataFrame) -> dict[str, Any]:
    silent = chance.happens(0.01)
    years_smoked = chance.code({7: 4, 8: 8, 9: 24, 10: 64})
    return {
        "KOURENI": np.where(silent, 13, men["smoking"]),
        "DOBAKOUR": as_text(np.where((men["smoking"] > 1) & ~silent, years_smoked, np.nan)),
        "BYVKURAK": as_text(men["stopped"].where((men["stopped"] > 0) & ~silent)),
    }


def _drinks(chance: Chance, men: pd.DataFrame) -> dict[str, Any]:
    habit = men["alcohol"]

    def amount(occasional: tuple[int, ...], regular: tuple[int, ...]) -> np.ndarray:
        """None, some or much as 0, 1 or 2. Abstainers are not asked."""
        weights = {2: dict(enumerate(occasional)), 3: dict(enumerate(regular))}
        return np.where(habit > 1, chance.code_given(habit, weights), np.nan)

    beer, wine, spirits = (
        amount((25, 70, 5), (4, 52, 44)),
        amount((45, 53, 2), (55, 39, 6)),
        amount((62, 36, 2), (55, 37, 8)),
    )
    strength = np.where(beer > 0, chance.code({7: 2, 10: 70, 12: 28}), 0)
    return {
        "ALKOHOL": chance.omit(habit, 0.02, 13),
        "PIVO7": as_text(np.where(strength == 7, 8, np.nan)),
        "PIVO10": np.where(strength == 10, 9, np.nan),
        "PIVO12": as_text(np.where(strength == 12, 10, np.nan)),
        "PIVOMN": chance.omit(beer + 1, 0.02, 10),
        "VINOMN": chance.omit(wine + 4, 0.02, 10),
        "LIHMN": chance.omit(spirits + 7, 0.02, 10),
        "KAVA": chance.omit(chance.code({1: 33, 2: 47, 3: 20}), 0.015, 7),
        "CAJ": chance.omit(chance.code({4: 40, 5: 52, 6: 8}), 0.015, 7),
        "CUKR": chance.omit(chance.generator.negative_binomial(2, 0.3, chance.rows), 0.03),
    }


def _examination(chance: Chance, men: pd.DataFrame) -> dict[str, Any]:
    once = chance.happens(0.1)
    # The first of two readings is the higher, and their mean is the man's pressure.
    nerves = np.where(once, 0, chance.code({0: 70, 5: 30}))
    return {
        "BOLHR": chance.omit(men["chest_pain"], 0.003, 6),
        "BOLDK": chance.omit(men["leg_pain"], 0.003, 4),
        "DUSNOST": chance.omit(chance.code({1: 84, 2: 12, 3: 3, 4: 0.7, 5: 0.3}), 0.003, 6),
        "VYSKA": chance.omit(men["height"], 0.003),
        "VAHA": chance.omit(men["weight"], 0.003),
        "SYST1": (men["systolic"] + nerves).astype(int),
        "DIAST1": men["diastolic"].astype(int),
        "SYST2": as_text((men["systolic"] - nerves).mask(once)),
        "DIAST2": as_text(men["diastolic"].mask(once)),
        "TRIC": chance.omit(men["triceps"].round(), 0.08),
        "SUBSC": chance.omit(men["subscapular"].round(), 0.08),
        "CHLST": chance.omit(men["cholesterol"], 0.01),
        "TRIGL": chance.omit(men["triglycerides"], 0.12),
        "MOC": chance.omit(chance.code({1: 96, 2: 1.5, 3: 2.5}), 0.02, 4),
    }
