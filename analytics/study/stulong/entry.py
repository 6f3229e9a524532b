"""The entry examination, decoded."""

from typing import Any

from analytics.study.stulong import examination
from analytics.study.stulong.columns import NO_YES, Decoded, RawTable, levels

ALLOCATIONS = levels(
    "normal", "normal, examined yearly", "risk, intervened", "risk, control", "pathological", "not allocated"
)
_RISK_FLAGS = {
    "RARISK": ("family_risk", "Family history risk", (), ""),
    "OBEZRISK": ("overweight_risk", "Overweight risk", ("weight", "height"), "build"),
    "KOURRISK": ("smoking_risk", "Smoking risk", ("smoking",), "tobacco"),
    "HTRISK": ("hypertension_risk", "Hypertension risk", ("systolic", "diastolic", "past_hypertension"), "pressure"),
    "CHOLRISK": ("cholesterol_risk", "Cholesterol risk", ("cholesterol",), "lipids"),
}
_HISTORY = {
    "IM": "infarction",
    "HT": "hypertension",
    "ICT": "stroke",
    "DIABET": "diabetes",
    "HYPLIP": "hyperlipidaemia",
}


def decode_entry(raw: RawTable) -> Decoded:
    into = Decoded()
    _social(into, raw)
    _activity(into, raw)
    _tobacco(into, raw)
    _drinks(into, raw)
    examination.decode_build(into, raw, raw["VAHA"], raw["VYSKA"])
    into.number("height", "Height", raw["VYSKA"], "cm", block="body")
    systolic, diastolic = ((raw[f"{x}1"] + raw[f"{x}2"].fillna(raw[f"{x}1"])) / 2 for x in ("SYST", "DIAST"))
    examination.decode_pressure(into, systolic, diastolic)
    examination.decode_lipids(into, raw["CHLST"], raw["TRIGL"])
    examination.decode_symptoms(into, raw, raw["DUSNOST"])
    for column, disease in _HISTORY.items():
        into.nominal(f"past_{disease}", f"History of {disease}", raw[column], NO_YES, block="history")
    _allocation(into, raw)
    return into


def _social(into: Decoded, raw: RawTable) -> None:
    age = raw["ROKVSTUP"] - raw["ROKNAR"]
    into.number("age", "Age", age, "years", block="social", description="Year of entry minus year of birth.")
    social: dict[str, Any] = {"block": "social", "unconfirmed": True}
    schooling = levels("basic", "apprentice", "secondary", "university")
    into.ordinal("education", "Education", raw["VZDELANI"], schooling, **social)
    status = levels("married", "divorced", "single", "widower")
    into.nominal("marital_status", "Marital status", raw["STAV"], status, **social)
    jobs = levels("managerial", "partly independent", "other", "pensioned for heart disease", "other pensioner")
    into.nominal("job", "Job", raw["ZODPOV"], jobs, **social)


def _activity(into: Decoded, raw: RawTable) -> None:
    activity: dict[str, Any] = {"block": "activity", "unconfirmed": True}
    at_work = levels("mainly sitting", "standing", "walking", "carrying heavy loads")
    into.ordinal("work_activity", "Activity at work", raw["TELAKTZA"], at_work, **activity)
    examination.decode_leisure(into, raw)
    ways = levels("on foot", "by bicycle", "by public transport", "by car")
    into.nominal("commute", "Way to work", raw["DOPRAVA"], ways, **activity)
    durations = levels("half an hour", "one hour", "two hours", "longer", first=5)
    into.ordinal("commute_time", "Time to work", raw["DOPRATRV"], durations, **activity)


def _tobacco(into: Decoded, raw: RawTable) -> None:
    tobacco: dict[str, Any] = {"block": "tobacco", "related": "tobacco", "unconfirmed": True}
    amounts = {6: "cigars or pipe", **levels("1–4 a day", "5–14 a day", "15–20 a day", "over 20 a day", first=2)}
    stopped = {12: "stopped over a year ago", 11: "stopped under a year ago"}
    into.ordinal(
        "smoking",
        "Smoking",
        raw["BYVKURAK"].fillna(raw["KOURENI"]),
        {1: "never", **stopped, **amounts},
        derived_from=("smoking_ever",),
        description="Smoking at entry, with ex-smokers apart. Ordered by cigarettes smoked then.",
        **tobacco,
    )
    into.ordinal(
        "smoking_ever",
        "Smoking, now or formerly",
        raw["KOURENI"],
        {1: "never", **amounts},
        description="Ex-smokers count under the amount that they used to smoke.",
        **tobacco,
    )
    durations = {0: "none", **levels("up to 5", "6–10", "11–20", "over 20", first=7)}
    years = raw["DOBAKOUR"].mask(raw["KOURENI"] == 1, 0)
    into.ordinal("years_smoked", "Years smoked", years, durations, derived_from=("smoking_ever",), **tobacco)


def _drinks(into: Decoded, raw: RawTable) -> None:
    habit = levels("never", "occasionally", "regularly")
    into.ordinal("alcohol", "Alcohol", raw["ALKOHOL"], habit, block="drinking")
    # Abstainers were not asked about each drink, so these give the habit away.
    drink: dict[str, Any] = {"block": "drinking", "derived_from": ("alcohol",), "unconfirmed": True}
    for column, name, none, amount in (
        ("PIVOMN", "beer", 1, "1 L"),
        ("VINOMN", "wine", 4, "0.5 L"),
        ("LIHMN", "spirits", 7, "100 mL"),
    ):
        amounts = levels("none", f"up to {amount} a day", f"over {amount} a day", first=none)
        into.ordinal(name, name.capitalize(), raw[column].mask(raw["ALKOHOL"] == 1, none), amounts, **drink)
    for column, strength in (("PIVO7", 7), ("PIVO10", 10), ("PIVO12", 12)):
        into.nominal(f"beer_{strength}", f"Drinking {strength}° beer", raw[column].isna() + 1, NO_YES, **drink)
    diet: dict[str, Any] = {"block": "diet", "unconfirmed": True}
    cups = ("none", "1–2 cups a day", "3 or more cups a day")
    into.ordinal("coffee", "Coffee", raw["KAVA"], levels(*cups), **diet)
    into.ordinal("tea", "Tea", raw["CAJ"], levels(*cups, first=4), **diet)
    into.number("sugar", "Sugar", raw["CUKR"], "lumps a day", **diet)


def _allocation(into: Decoded, raw: RawTable) -> None:
    for column, (name, label, sources, related) in _RISK_FLAGS.items():
        into.nominal(
            name,
            label,
            raw[column],
            {0: "no", 1: "yes"},
            block="risk_factors",
            related=related,
            derived_from=sources,
            description="One of the risk factors that define the groups.",
            unconfirmed=column == "RARISK",
        )
    defining = (
        *(name for name, *_ in _RISK_FLAGS.values()),
        *("triglycerides", "past_infarction", "past_stroke", "past_diabetes", "chest_pain", "leg_pain"),
    )
    design: dict[str, Any] = {"block": "design", "administrative": True}
    into.nominal("group", "Study group", raw["KONSKUP"], ALLOCATIONS, derived_from=defining, **design)
    into.number("entry_year", "Date of entry", raw.decimal_year("ROKVSTUP", "MESVSTUP"), **design)
