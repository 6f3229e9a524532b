"""STULONG's four raw tables, put together as a Study."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from analytics.errors import UserError
from analytics.study import AFTERWARDS, About, Between, Group, OneOf, Study, Suggestions
from analytics.study.stulong.columns import Decoded, RawTable
from analytics.study.stulong.entry import ALLOCATIONS, decode_entry
from analytics.study.stulong.events import FollowUp
from analytics.study.stulong.tables import TABLES
from analytics.study.stulong.visits import DISORDERS, decode_visits

_SMOKING = ("smoking", "years_smoked")
_DRINKING = ("alcohol", "beer", "wine", "spirits")
_ACTIVITY = ("work_activity", "leisure_activity", "commute", "commute_time")
_MEASURED = ("bmi", "systolic", "diastolic", "cholesterol", "triglycerides")


ABOUT = About(
    title="STULONG",
    description="A twenty-year study of risk factors for atherosclerosis in middle-aged men of Prague, who entered in "
    "1975–79.",
    person="man",
    people="men",
    credit="Collected at the 2nd Department of Medicine, First Faculty of Medicine of Charles University and General "
    "University Hospital, Prague (F. Boudík, M. Tomečková, J. Bultas; head M. Aschermann), and put into electronic "
    "form by EuroMISE (head J. Zvárová).",
    assumptions=(
        "Dates are taken as the middle of their month, or of their year where the month is missing.",
        "Visits are ordered by date, not by their number.",
        "Pressure at entry is the mean of two readings.",
        "“Not stated”, and any code whose meaning is unknown, is a missing value.",
        "A skinfold of 0 mm was not measured, and an HDL given in only one of its two units is not trusted.",
        "A death competes with a diagnosis only within two years of the last visit.",
    ),
    age="age",
    entry_year="entry_year",
    suggested=Suggestions(
        outcome="cvd",
        key_variables=("age", *_MEASURED, "smoking", "alcohol", "education", "leisure_activity", "family_risk"),
        trends=("systolic", "diastolic", "bmi", "cholesterol", "triglycerides", "hdl", "ldl", "cigarettes", "urine"),
        disorders=tuple(name for name, *_ in DISORDERS.values()),
        associations={
            "social": (*_ACTIVITY, *_DRINKING, *_SMOKING, *_MEASURED),
            "activity": (*_DRINKING, *_SMOKING, *_MEASURED),
            "drinking": (*_SMOKING, *_MEASURED),
        },
        diagnoses=("angina", "infarction", "stroke"),
        affected_at_entry={
            **{
                f"{kind}_hypertension": OneOf("hypertension_risk", ("yes",))
                for kind in ("combined", "systolic", "diastolic")
            },
            "high_cholesterol": Between("cholesterol", low=260),
            "high_triglycerides": Between("triglycerides", low=200),
        },
        cause_of_death="cause_of_death",
        arms=("RGI", "RGC"),
    ),
)


def _group(name: str, label: str, codes: tuple[int, ...], description: str = "", parent: str = "") -> Group:
    condition = OneOf("group", tuple(ALLOCATIONS[code] for code in codes))
    return Group(name=name, label=label, condition=condition, description=description, parent=parent)


_GROUPS = (
    _group("NG", "Normal group", (1, 2), "No risk factor and no manifest disease at entry"),
    _group("RG", "Risk group", (3, 4), "At least one risk factor, but no manifest disease"),
    _group("PG", "Pathological group", (5,), "Manifest cardiovascular or other serious disease at entry"),
    _group("NGS", "Normal, examined yearly", (2,), parent="NG"),
    _group("RGI", "Risk, intervened", (3,), "Randomised to intervention", parent="RG"),
    _group("RGC", "Risk, control", (4,), "Randomised to control", parent="RG"),
)
_CAUSES = {
    16: "tumour",
    5: "infarction",
    6: "coronary disease",
    7: "stroke",
    17: "general atherosclerosis",
    9: "sudden death",
    8: "other",
}


def read_stulong(tables: Mapping[str, pd.DataFrame], about: About = ABOUT) -> Study:
    entry, visits, deaths, letters = (RawTable(name, tables[name]) for name in TABLES)
    identifiers = _identifiers(entry, visits, deaths, letters)
    patients = decode_entry(entry)
    follow_up = FollowUp(patients.values["entry_year"].set_axis(identifiers), visits, deaths, letters)
    row_of_visit = identifiers.get_indexer(visits["ICO"])
    _add_hindsight(patients, follow_up, row_of_visit)
    measured = decode_visits(visits, pd.Series(entry["VYSKA"].to_numpy()[row_of_visit]))
    dated = pd.DataFrame({"patient": row_of_visit, "time": follow_up.visit_years, **measured.values})
    at_entry = pd.DataFrame(patients.values).set_axis(identifiers.astype(int).astype(str).rename("id"))
    return Study(
        about=about.model_copy(update={"visit_repairs": _repairs(visits, dated)}),
        patients=at_entry,
        variables=patients.variables,
        visits=dated.iloc[np.lexsort((visits["PORADK"], dated["time"], row_of_visit))].reset_index(drop=True),
        measurements=measured.variables,
        events=follow_up.events(at_entry),
        groups={group.name: group for group in _GROUPS},
    )


def _identifiers(entry: RawTable, *others: RawTable) -> pd.Index:
    identifiers = pd.Index(entry["ICO"])
    if identifiers.hasnans or identifiers.has_duplicates:
        raise UserError("Every row of STULONG's Entry table needs an ICO of its own, and some are missing or repeated.")
    for table in others:
        if len(strangers := table["ICO"][~table["ICO"].isin(identifiers)]):
            raise UserError(f"ICO {strangers.iloc[0]:.0f} is in STULONG's {table.name} table but not in Entry.")
    return identifiers


def _repairs(visits: RawTable, dated: pd.DataFrame) -> dict[str, int]:
    as_numbered = dated.iloc[np.argsort(visits["PORADK"], kind="stable")]
    repairs = {
        "were out of order, and were sorted by date": (as_numbered.groupby("patient")["time"].diff() < 0).sum(),
        "had no month, and were placed in mid-year": visits["MESVYS"].isna().sum(),
    }
    return {repair: int(count) for repair, count in repairs.items() if count}


def _add_hindsight(patients: Decoded, follow_up: FollowUp, row_of_visit: np.ndarray) -> None:
    patients.nominal(
        "cause_of_death",
        "Cause of death",
        follow_up.cause_of_death.reset_index(drop=True),
        _CAUSES,
        block="follow_up",
        known_at=AFTERWARDS,
        derived_from=("death",),
        description="Missing for survivors, and where the cause is unknown.",
        unconfirmed=True,
    )
    visit_count = pd.Series(np.bincount(row_of_visit, minlength=len(follow_up.entry)))
    patients.number("visit_count", "Number of visits", visit_count, block="follow_up", known_at=AFTERWARDS)
