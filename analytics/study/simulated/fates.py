"""What becomes of the men, in years from entry, and the Death and Letter tables that record it."""

import numpy as np
import pandas as pd

from analytics.study.simulated.chance import Chance
from analytics.study.simulated.layout import as_text, month, short_year
from analytics.study.simulated.men import NOT_ALLOCATED, PATHOLOGICAL

CONJUNCTION_HAZARD_RATIO = 7
"""A planted effect: heavy smoking with high cholesterol. Neither raises the hazard of CVD without the other."""
LAST_RECORD = 2000.3
OTHER_DIAGNOSES = {4: 0.004, 12: 0.003, 15: 0.003}
"""The yearly rates of diabetes, claudication and cancer, by their codes."""

_CARDIOVASCULAR_CAUSES = {5: 42, 6: 18, 7: 16, 9: 12, 17: 12}
_OTHER_CAUSES = {16: 56, 8: 39, 10: 5}


def draw_fates(chance: Chance, men: pd.DataFrame) -> pd.DataFrame:
    ageing = np.exp(0.06 * (men["age"] - 46))
    ill = men["group"] == PATHOLOGICAL
    both = men["smoking_risk"] & men["cholesterol_risk"]
    hazard = 0.011 * ageing * np.exp(0.012 * (men["systolic"] - 132)) * CONJUNCTION_HAZARD_RATIO**both * 2**ill
    onset = 0.5 + chance.wait(hazard)
    of_the_heart = np.fmin(onset + chance.wait(0.03), _late_wait(chance, 0.001 * ageing * 4**ill))
    of_the_rest = _late_wait(chance, 0.0042 * ageing * 1.7 ** men["smoking_risk"])
    causes = chance.code(_CARDIOVASCULAR_CAUSES), chance.code(_OTHER_CAUSES)
    return pd.DataFrame(
        {
            "onset": onset,
            "diagnosis": chance.code({1: 30, 2: 24, 3: 10, 11: 8, 13: 20, 14: 8}),
            **{f"onset_{code}": chance.wait(rate) for code, rate in OTHER_DIAGNOSES.items()},
            "death": 0.2 + np.fmin(of_the_heart, of_the_rest),
            "cause": np.where(of_the_heart < of_the_rest, *causes),
            "drop_out": chance.wait(np.select([ill, men["group"] == NOT_ALLOCATED], [0.22, 0.3], 0.034)),
        }
    )


def _late_wait(chance: Chance, yearly_rate: pd.Series) -> np.ndarray:
    """Years until something whose hazard starts at this rate and grows by 4% a year."""
    return np.log1p(0.04 * chance.wait(yearly_rate)) / 0.04


def death_table(chance: Chance, men: pd.DataFrame) -> pd.DataFrame:
    date = men["entered"] + men["death"]
    table = pd.DataFrame(
        {
            "ICO": men["id"],
            "DENUMR": as_text(chance.omit(chance.whole(1, 28), 0.05)),
            "MESUMR": as_text(month(date)),
            "ROKUMR": short_year(date).astype(int),
            "PRICUMR": men["cause"],
        }
    )
    return table[date < LAST_RECORD].reset_index(drop=True)


def letter_table(chance: Chance, men: pd.DataFrame) -> pd.DataFrame:
    """Most drop-outs who are still alive reply, and name a diagnosis of CVD if they have had one."""
    date = 1999 + (chance.whole(6, 27) + 0.5) / 12
    years = date - men["entered"]
    diagnosed = men["onset"] < years
    nothing = as_text(np.full(chance.rows, np.nan))
    table = pd.DataFrame(
        {
            "ICO": men["id"],
            "MESDOT": as_text(month(date)),
            "ROKDOT": short_year(date).astype(int),
            "NEMOC1": chance.omit(men["diagnosis"].where(diagnosed, 0), 0.03),
            "ROK1": chance.omit(np.where(diagnosed, short_year(men["entered"] + men["onset"]), np.nan), 0.1),
            **{f"{column}{slot}": nothing for slot in range(2, 6) for column in ("NEMOC", "ROK")},
        }
    )
    return table[(men["drop_out"] < 18) & (men["death"] > years) & chance.happens(0.7)].reset_index(drop=True)
