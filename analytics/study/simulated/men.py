"""Who the men are at entry. Categories carry STULONG's codes, and nothing is missing yet."""

import numpy as np
import pandas as pd

from analytics.study.simulated.chance import Chance

NORMAL, NORMAL_YEARLY, INTERVENED, CONTROL, PATHOLOGICAL, NOT_ALLOCATED = range(1, 7)
RISKS = ("family_risk", "overweight_risk", "smoking_risk", "hypertension_risk", "cholesterol_risk")

_JOB_BY_EDUCATION = {
    1: {1: 3, 2: 15, 3: 79, 5: 3},
    2: {1: 8, 2: 25, 3: 65, 5: 2},
    3: {1: 25, 2: 45, 3: 29, 5: 1},
    4: {1: 45, 2: 45, 3: 9, 5: 1},
}
# A planted effect: the longer the schooling, the more sedentary the work.
_WORK_BY_EDUCATION = {
    1: {1: 8, 2: 12, 3: 15, 4: 65},
    2: {1: 14, 2: 16, 3: 62, 4: 8},
    3: {1: 68, 2: 18, 3: 12, 4: 2},
    4: {1: 90, 2: 6, 3: 3, 4: 1},
}


def draw_men(chance: Chance) -> pd.DataFrame:
    men = pd.DataFrame({"id": 10_001 + np.arange(chance.rows), **_lives(chance)})
    men = men.assign(**_bodies(chance, men))
    men = men.assign(**_illnesses(chance, men))
    men = men.assign(**_risks(chance, men))
    return men.assign(group=_allocation(chance, men))


def _lives(chance: Chance) -> dict[str, np.ndarray]:
    education = chance.code({1: 13, 2: 29, 3: 32, 4: 26})
    smoking = chance.code({1: 29, 2: 4, 3: 14, 4: 27, 5: 24, 6: 2})
    stopped = np.where(smoking > 1, chance.code({0: 84, 11: 3, 12: 13}), 0)
    return {
        "entered": 1975 + (chance.whole(8, 52) + 0.5) / 12,
        "age": chance.generator.binomial(15, chance.generator.beta(2.5, 2.2, chance.rows)) + 38,
        "education": education,
        "job": chance.code_given(education, _JOB_BY_EDUCATION),
        "work_activity": chance.code_given(education, _WORK_BY_EDUCATION),
        "leisure_activity": chance.code({1: 20, 2: 70, 3: 10}),
        "smoking": smoking,
        "stopped": stopped,
        "cigarettes": np.array([0, 3, 10, 18, 28, 0])[smoking - 1] * (stopped == 0),
        "alcohol": chance.code({1: 10, 2: 55, 3: 35}),
    }


def _bodies(chance: Chance, men: pd.DataFrame) -> dict[str, np.ndarray]:
    height = chance.normal(175, 6.5).round()
    bmi = chance.spread(26, 0.11)
    stoutness = bmi - 26
    systolic = chance.spread(131 + 1.2 * stoutness + 0.6 * (men["age"] - 46), 0.125)
    cholesterol = chance.spread(231 + 1.2 * stoutness, 0.18)
    return {
        "height": height,
        "weight": (bmi * (height / 100) ** 2).round(),
        "triceps": chance.spread(9.5 * np.exp(0.06 * stoutness), 0.3),
        "subscapular": chance.spread(18 * np.exp(0.08 * stoutness), 0.28),
        "systolic": (systolic / 5).round() * 5,
        "diastolic": (chance.normal(23 + 0.45 * systolic, 6.5) / 5).round() * 5,
        "cholesterol": cholesterol.round(),
        "triglycerides": chance.spread(135 * np.exp(0.04 * stoutness) * (cholesterol / 231) ** 0.7, 0.4).round(),
        "hdl": chance.spread(50 - 0.9 * stoutness, 0.2),
    }


def _illnesses(chance: Chance, men: pd.DataFrame) -> dict[str, np.ndarray]:
    return {
        "past_infarction": chance.happens(0.022),
        "past_stroke": chance.happens(0.003),
        "past_diabetes": chance.happens(0.02),
        "past_hypertension": chance.happens(np.where(men["systolic"] >= 150, 0.4, 0.04)),
        "past_hyperlipidaemia": chance.happens(np.where(men["cholesterol"] >= 260, 0.12, 0.01)),
        "chest_pain": chance.code({1: 80, 2: 14, 3: 3, 4: 2.5, 5: 0.5}),
        "leg_pain": chance.code({1: 91, 2: 7.7, 3: 1.3}),
    }


def _risks(chance: Chance, men: pd.DataFrame) -> dict[str, pd.Series | np.ndarray]:
    """The study's published definitions."""
    return {
        "family_risk": chance.happens(0.17),
        "overweight_risk": men["weight"] > 1.15 * (men["height"] - 100),
        "smoking_risk": men["smoking"].isin((4, 5)) & (men["stopped"] != 12),
        "hypertension_risk": (men["systolic"] >= 160) | (men["diastolic"] >= 95) | men["past_hypertension"],
        "cholesterol_risk": men["cholesterol"] >= 260,
    }


def _allocation(chance: Chance, men: pd.DataFrame) -> np.ndarray:
    diseased = men[["past_infarction", "past_stroke", "past_diabetes"]].any(axis=1)
    diseased |= men["chest_pain"].isin((3, 5)) | (men["leg_pain"] == 3)
    at_risk = men[list(RISKS)].any(axis=1) | (men["triglycerides"] >= 200)
    return np.select(
        [diseased, at_risk],
        [PATHOLOGICAL, chance.code({INTERVENED: 44, CONTROL: 44, NOT_ALLOCATED: 12})],
        chance.code({NORMAL: 78, NORMAL_YEARLY: 22}),
    )
