import sqlite3

import numpy as np
import pandas as pd
import pytest

from analytics import Subgroup, UserError, ask
from analytics.study.simulated import simulated_tables
from analytics.study.stulong import read_stulong


@pytest.mark.parametrize(
    ("group", "men", "known", "mean"), [("NG", 276, 276, 211.19), ("RG", 859, 849, 241.46), ("PG", 114, 112, 246.60)]
)
def test_groups_and_their_cholesterol(stulong, group, men, known, mean):
    row = ask(stulong, {"kind": "summary"}, group).tables["variables"].set_index("variable").loc["cholesterol"]
    assert (row["known"] + row["missing"], row["known"], round(row["mean"], 2)) == (men, known, mean)


def test_events_and_visits_equal_counts_made_in_sql(stulong, real_data):
    def count(query):
        return database.execute(f"select count(distinct ICO) from {query}").fetchone()[0]

    database = sqlite3.connect(f"file:{real_data / 'stulong.db'}?mode=ro", uri=True)
    cvd, death = stulong.events["cvd"], stulong.events["death"]
    flagged = "Contr where coalesce(HODN1, HODN2, HODN3, HODN11, HODN13, HODN14) is not null"
    assert cvd.incident.sum() == count(flagged) == 259
    assert np.isnan(cvd.time).sum() == count("Entry") - count("Contr") == 191
    assert death.incident.sum() == count("Death where ROKUMR > 1")
    assert stulong.patients["smoking"].str.startswith("stopped").sum() == count("Entry where BYVKURAK is not null")
    assert stulong.patients["education"].isna().sum() == count("Entry where VZDELANI = 5")
    assert stulong.patients["beer"].isna().sum() == count("Entry where PIVOMN = 10")
    assert list(stulong.about.visit_repairs.values()) == [2, 12]


@pytest.mark.parametrize(
    ("name", "code", "at_entry"),
    [
        ("angina", 1, "BOLHR = 3"),
        ("infarction", 2, "IM = 1"),
        ("stroke", 3, "ICT = 1"),
        ("diabetes", 4, "DIABET = 1"),
        ("claudication", 12, "BOLDK = 3"),
        ("cancer", 15, "false"),
    ],
)
def test_a_diagnosis_held_at_entry_is_never_a_new_case(stulong, real_data, name, code, at_entry):
    def men(query):
        return {str(row[0]) for row in database.execute(f"select ICO from {query}")}

    database = sqlite3.connect(f"file:{real_data / 'stulong.db'}?mode=ro", uri=True)
    had, event, ids = men(f"Entry where {at_entry}"), stulong.events[name], stulong.patients.index
    assert set(ids[event.prevalent]) == had
    assert set(ids[event.at_risk]) == men("Contr") - had
    assert set(ids[event.incident]) == men(f"Contr where HODN{code} is not null") - had


def test_a_flag_is_related_to_the_measurement_that_defines_it(stulong):
    related = {name: each.related for name, each in stulong.measurements.items()}
    assert related["high_triglycerides"] == related["high_cholesterol"] == related["triglycerides"] != ""
    assert {tag for name, tag in related.items() if name.endswith("hypertension")} == {related["systolic"]}


def test_lipids_have_one_unit_at_entry_and_at_visits(stulong):
    for name in ("cholesterol", "triglycerides"):
        assert stulong.visits[name].median() == pytest.approx(stulong.patients[name].median(), rel=0.1)


def test_twenty_year_cvd_in_the_normal_group(stulong):
    answer = ask(stulong, {"kind": "survival", "event": "cvd", "horizon": 20}, "NG")
    assert answer.tables["sets"]["risk"][0] == pytest.approx(0.15, abs=0.005)
    assert len(Subgroup(group="NGS").select(stulong)) == 40


@pytest.fixture(scope="module")
def tables():
    return simulated_tables()


def one_man(tables, visits, death=None):
    """A man who entered in June 1976, with visits given as (year, month, year of an infarction)."""
    entry = tables["Entry"].head(1).assign(ICO=1, ROKVSTUP=76, MESVSTUP=6)
    contr = tables["Contr"].head(len(visits)).assign(ICO=1, PORADK=range(len(visits)))
    contr[[column for column in contr if column.startswith("HODN")]] = None
    contr[["ROKVYS", "MESVYS", "ROK2"]] = np.array(visits, dtype=float)
    contr["HODN2"] = contr["ROK2"] * 0 + 2
    deaths = pd.DataFrame([(1, *death)] if death else [], columns=["ICO", "ROKUMR", "MESUMR", "PRICUMR"])
    return read_stulong({"Entry": entry, "Contr": contr, "Death": deaths, "Letter": tables["Letter"].head(0)})


@pytest.mark.parametrize(
    ("visits", "death", "event", "years", "status"),
    [
        ([(80, 6, None), (86, 6, 86)], None, "cvd", 10, 1),
        ([(80, 6, None), (86, 6, 83)], None, "cvd", 7 + 13 / 24, 1),
        ([(86, 6, None), (80, 6, None)], None, "cvd", 10, 0),
        ([(80, 6, None)], (82, 6, 5), "cvd", 6, 2),
        ([(80, 6, None)], (82, 7, 5), "cvd", 4, 0),
        ([(80, 6, None)], (82, 6, 5), "cvd_or_death", 6, 1),
        ([(80, 6, None)], (82, 6, 16), "cvd_or_death", 6, 2),
        ([(80, 6, None)], (99, 6, 16), "death", 23, 1),
        ([(80, 6, None)], (0, 6, 16), "death", 23 + 13 / 24, 0),
        ([(80, 6, None)], None, "death", 23 + 13 / 24, 0),
    ],
)
def test_onset_and_censoring(tables, visits, death, event, years, status):
    found = one_man(tables, visits, death).events[event]
    assert (found.time[0], found.status[0]) == (pytest.approx(years), status)


def test_a_damaged_table_is_named(tables):
    entry = tables["Entry"]
    for damaged, complaint in [
        (entry.drop(columns="CHLST"), "Entry table lacks the column CHLST"),
        (entry.assign(VAHA="heavy"), "VAHA .* must hold numbers"),
        (pd.concat([entry, entry.head(1)]), "missing or repeated"),
        (entry.head(10), "Contr table but not in Entry"),
    ]:
        with pytest.raises(UserError, match=complaint):
            read_stulong({**tables, "Entry": damaged})
