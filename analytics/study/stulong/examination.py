"""What was recorded in the same way at entry and at every visit."""

from typing import Any

import pandas as pd

from analytics.study.stulong.columns import Decoded, RawTable, levels

CHOLESTEROL_IN_MMOL = ("mmol/L", 1 / 38.67)
TRIGLYCERIDES_IN_MMOL = ("mmol/L", 1 / 88.57)


def decode_pressure(into: Decoded, systolic: pd.Series, diastolic: pd.Series) -> None:
    pressure: dict[str, Any] = {"unit": "mmHg", "block": "pressure", "related": "pressure"}
    into.number("systolic", "Systolic pressure", systolic, cuts=(140, 160), **pressure)
    into.number("diastolic", "Diastolic pressure", diastolic, cuts=(90, 95), **pressure)


def decode_lipids(into: Decoded, cholesterol: pd.Series, triglycerides: pd.Series) -> None:
    lipid: dict[str, Any] = {"unit": "mg/dL", "block": "lipids", "related": "lipids"}
    into.number("cholesterol", "Cholesterol", cholesterol, cuts=(200, 260), other_unit=CHOLESTEROL_IN_MMOL, **lipid)
    into.number(
        "triglycerides", "Triglycerides", triglycerides, cuts=(150, 200), other_unit=TRIGLYCERIDES_IN_MMOL, **lipid
    )


def decode_build(into: Decoded, raw: RawTable, weight: pd.Series, height: pd.Series) -> None:
    build: dict[str, Any] = {"block": "body", "related": "build"}
    bmi = weight / (height / 100) ** 2
    into.number("bmi", "BMI", bmi, "kg/m²", cuts=(25, 30), derived_from=("weight", "height"), **build)
    into.number("weight", "Weight", weight, "kg", **build)
    for column, site in (("TRIC", "triceps"), ("SUBSC", "subscapular")):
        measured = raw[column].where(raw[column] > 0)
        into.number(f"{site}_skinfold", f"{site.capitalize()} skinfold", measured, "mm", **build)


def decode_symptoms(into: Decoded, raw: RawTable, dyspnoea: pd.Series) -> None:
    symptom: dict[str, Any] = {"block": "symptoms", "unconfirmed": True}
    chest = levels("none", "non-ischaemic", "angina", "other", "possible infarction")
    into.nominal("chest_pain", "Chest pain", raw["BOLHR"], chest, **symptom)
    into.nominal("leg_pain", "Leg pain", raw["BOLDK"], levels("none", "non-ischaemic", "claudication"), **symptom)
    grades = levels("none", "grade I", "grade II", "grade III", "grade IV")
    into.ordinal("dyspnoea", "Dyspnoea", dyspnoea, grades, **symptom)
    into.ordinal("urine", "Urine test", raw["MOC"], levels("normal", "sugar", "protein"), **symptom)


def decode_leisure(into: Decoded, raw: RawTable) -> None:
    activity = levels("mainly sitting", "moderate", "great")
    into.ordinal(
        "leisure_activity", "Activity after work", raw["AKTPOZAM"], activity, block="activity", unconfirmed=True
    )
