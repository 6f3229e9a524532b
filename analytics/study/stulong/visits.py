"""The follow-up visits, decoded."""

from typing import Any

import pandas as pd

from analytics.study.stulong import examination
from analytics.study.stulong.columns import NO_YES, Decoded, RawTable

DISORDERS = {
    "HYPERSD": ("combined_hypertension", "Combined hypertension (ever)", "pressure"),
    "HYPERS": ("systolic_hypertension", "Isolated systolic hypertension", "pressure"),
    "HYPERD": ("diastolic_hypertension", "Isolated diastolic hypertension", "pressure"),
    "HYPCHL": ("high_cholesterol", "High cholesterol (ever)", "lipids"),
    "HYPTGL": ("high_triglycerides", "High triglycerides (ever)", "lipids"),
}


def decode_visits(raw: RawTable, height: pd.Series) -> Decoded:
    into = Decoded()
    examination.decode_pressure(into, raw["SYST"], raw["DIAST"])
    examination.decode_build(into, raw, raw["HMOT"], height)
    # Unlike at entry, CHLST and TRIGL are in mmol/L here.
    examination.decode_lipids(into, raw["CHLSTMG"], raw["TRIGLMG"])
    in_mmol = examination.CHOLESTEROL_IN_MMOL
    lipid: dict[str, Any] = {"unit": "mg/dL", "block": "lipids", "related": "lipids", "other_unit": in_mmol}
    # The few values in mg/dL that lack their twin in mmol/L run up to 391, so they are not HDL.
    into.number("hdl", "HDL cholesterol", raw["HDLMG"].where(raw["HDL"].notna()), cuts=(40,), **lipid)
    into.number("ldl", "LDL cholesterol", raw["LDL"] / in_mmol[1], cuts=(130, 160), **lipid)
    into.number("cigarettes", "Cigarettes", raw["POCCIG"], "a day", cuts=(15,), block="tobacco")
    into.number("glucose", "Glucose", raw["GLYKEMIE"], "mmol/L", cuts=(7,), block="chemistry")
    into.number("uric_acid", "Uric acid", raw["KYSMOC"], "µmol/L", block="chemistry", unconfirmed=True)
    examination.decode_leisure(into, raw)
    examination.decode_symptoms(into, raw, raw["DUSN"])
    for column, (name, label, related) in DISORDERS.items():
        remark = "No in a man who has ever had combined hypertension." if label.startswith("Isolated") else ""
        into.nominal(name, label, raw[column], NO_YES, block="disorders", related=related, description=remark)
    return into
