import numpy as np
import pandas as pd
import pytest

from analytics import UserError, open_study
from analytics.study import CENSORED, COMPETING, HAPPENED
from analytics.study.importing.dates import read_dates
from analytics.study.importing.numbers import Unreadable
from analytics.study.importing.quality import findings

PATIENTS = '[patients]\nfile = "baseline.csv"\nid = "id"\n'
VISITS = '[visits]\nfile = "visits.csv"\ntime = "day"\ntime_unit = "days"\n'
DEATH = '[events.death]\ntime = "futime"\ntime_unit = "days"\nstatus = "status"\nvalue = 2\n'
BASELINE = "id,age,height,futime,status\n1,50,180,400,2\n2,61,160,900,1\n3,47,170,1000,0\n4,55,175,300,\n"


def days(years):
    return np.round(np.asarray(years) * 365.25).tolist()


def test_patients_with_visits_and_an_event(described):
    visits = "id,day,weight\n2,365,70\n1,500,82\n2,0,64\n9,10,99\n1,,81\n3,-30,75\n"
    study = described(PATIENTS + VISITS + DEATH, baseline=BASELINE, visits=visits)
    assert (study.visits["patient"].tolist(), days(study.visits["time"])) == ([0, 1, 1], [500, 0, 365])
    np.testing.assert_equal(study.patients["weight"].to_numpy(), [np.nan, 64, 75, np.nan])
    assert list(study.about.visit_repairs.values()) == [1, 1, 1]
    death = study.events["death"]
    np.testing.assert_equal(days(death.time), [400, 900, 1000, np.nan])
    assert death.incident.tolist() == [True, False, False, False]
    assert list(study.variables) == ["age", "height", "weight"]
    assert "no patient: 1 row of visits.csv, from row 5" in " ".join(study.about.assumptions)
    assert "after the patient's death: 1 visit" in findings(study)[0].text


def test_columns_that_the_visits_only_repeat_are_no_measurements(described):
    visits = "id,day,age,futime,status,sbp\n1,0,50,400,2,140\n1,90,50,400,2,150\n2,0,61,900,1,120\n"
    study = described(PATIENTS + VISITS + DEATH, baseline=BASELINE, visits=visits)
    assert (list(study.measurements), list(study.variables)) == (["sbp"], ["age", "height", "sbp"])


def test_one_long_table_needs_no_description(table):
    study = table("""
        id,months,sex,sbp,hdl,stroke,stroke_months
        a,12,f,150,55,1,30
        a,0,f,140,,1,30
        b,0,m,120,,0,60
        b,24,m,125,41,0,60
        c,0,m,170,,1,0
    """)
    assert study.patients[["sex", "sbp"]].to_numpy().tolist() == [["f", 140], ["m", 120], ["m", 170]]
    assert (list(study.measurements), "hdl" in study.variables) == (["sbp", "hdl"], False)
    stroke = study.events["stroke"]
    assert (stroke.time.tolist(), stroke.at_risk.tolist()) == ([2.5, 5, 0], [True, True, False])
    assert study.safe_predictors("stroke") == ["sex", "sbp"]


def test_a_unit_of_time_is_not_guessed_from_small_numbers(table):
    with pytest.raises(UserError, match=r"“time”.*days, weeks, months or years"):
        table("id,time,sbp\n1,0,140\n1,12,150\n2,0,120\n2,24,122\n")


def test_measurements_and_events_as_rows(write):
    write("baseline.csv", "id,age,futime,death\n1,50,3000,1\n2,61,900,0\n3,47,1000,1\n")
    write("labs.csv", "id,days,test,value\n1,0,hdl,40\n1,0,hdl,50\n1,0,smokes,yes\n1,90,hdl,52\n2,5,smokes,no\n")
    folder = write("events.csv", "id,days,event\n1,200,MI\n1,100,MI\n2,-5,MI\n3,20,stroke\n").parent
    study = open_study(folder)
    np.testing.assert_equal(study.visits["hdl"].to_numpy(), [45, 52, np.nan])
    assert study.visits["smokes"].cat.codes.tolist() == [1, -1, 0]
    infarction = study.events["mi"]
    assert (days(infarction.time), infarction.status.tolist()) == ([100, -5, 1000], [HAPPENED, HAPPENED, COMPETING])
    assert study.patients["prior_mi"].tolist() == ["no", "yes", "no"]
    assert study.events["stroke"].status.tolist() == [COMPETING, CENSORED, HAPPENED]


DATED = (
    "id,age,enrolled,died,seen\n1,50,01/02/2020,03/02/2020,\n2,61,01/03/2020,,11/03/2020\n3,47,01/01/2020,05/05/2021,\n"
)
BY_DATES = PATIENTS + 'entry = "enrolled"\n[events.death]\ntime = "died"\n'


def test_events_as_dates(described):
    with pytest.raises(UserError, match=r"“03/02/2020” in row 2.*day or the month first"):
        described(BY_DATES + 'until = "seen"', baseline=DATED)
    with pytest.raises(UserError, match="needs an end of follow-up"):
        described('dates = "day-first"\n' + BY_DATES, baseline=DATED)
    death = described('dates = "day-first"\n' + BY_DATES + 'until = "seen"', baseline=DATED).events["death"]
    assert (days(death.time), death.status.tolist()) == ([2, 10, 490], [1, 0, 1])
    death = described('dates = "day-first"\n' + BY_DATES + "until = 2020-12-31", baseline=DATED).events["death"]
    assert (days(death.time), death.status.tolist()) == ([2, 305, 365], [1, 0, 0])


@pytest.mark.parametrize(
    "texts",
    [
        ["2020-02-01", "1950-03-25 14:30"],
        ["1. 2. 2020", "25.03.1950"],
        ["2/1/20", "3/25/50"],
        ["01FEB2020", "25 March 1950"],
        ["20200201", "19500325"],
        ["43862", "18347"],
    ],
)
def test_one_way_of_writing_dates_is_found_for_a_whole_column(texts):
    assert read_dates(texts).astype("datetime64[D]").astype(str).tolist() == ["2020-02-01", "1950-03-25"]


@pytest.mark.parametrize("texts", [["25/03/2020", "03/25/2020"], ["2020-02-01", "31/02/2020"], ["1998", "2001"]])
def test_dates_that_fit_no_one_way_are_refused(texts):
    with pytest.raises(Unreadable):
        read_dates(texts)


def test_the_columns_of_an_event_that_was_not_chosen_never_predict(described):
    baseline = "id,age,futime,status,stroke,stroke_days\n" + "".join(
        f"{n},{40 + n},{99 * n + 9},{n % 3},{n % 2},{50 * n}\n" for n in range(20)
    )
    assert described(PATIENTS + DEATH, baseline=baseline).safe_predictors("death") == ["age"]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        (PATIENTS + DEATH.replace("2", "7"), "no value of “status” called “7”"),
        (PATIENTS + DEATH.replace('"days"', '"years"'), "400 years from entry"),
        (PATIENTS + DEATH.replace("futime", "fu_time"), "Did you mean “futime”"),
        (PATIENTS + 'colour = "red"', "patients.colour.* no such setting"),
        (PATIENTS.replace('"id"', '"status"'), "Row 5 .* has no “status”"),
        (PATIENTS.replace("baseline", "absent"), "no file called"),
        ("version = 99\n" + PATIENTS, "newer CohortLens"),
        (PATIENTS + "[groups.where]\nold = 'years > 60'", "no variable called “years”"),
        *(
            (f"{PATIENTS}[derived.x]\nformula = '{formula}'", "not a formula|no variable")
            for formula in ['__import__("os").getcwd()', "age.real", "[age][0]", "lambda: age", "2 + 2"]
        ),
    ],
)
def test_a_wrong_description_gets_a_sentence(described, toml, message):
    with pytest.raises(UserError, match=message):
        described(toml, baseline=BASELINE)


def test_duplicate_identifiers_are_refused_if_chosen_and_reported_if_not(described, table):
    with pytest.raises(UserError, match="“1” in row 6, which is a duplicate"):
        described(PATIENTS, baseline=BASELINE + "1,70,150,10,0\n")
    assert "duplicate identifiers: 1 row" in table(BASELINE + "1,70,150,10,0\n").about.assumptions[-1]


def test_derived_variables_at_entry_and_at_visits(described):
    formulas = "[derived]\nbmi.formula = '`body mass` / (height / 100) ^ 2'\nobese.formula = 'bmi >= 25'\n"
    study = described(
        PATIENTS + VISITS + formulas, baseline=BASELINE, visits="id,day,body mass\n1,0,81\n1,9,64.8\n2,0,51.2\n"
    )
    np.testing.assert_allclose(study.patients["bmi"], [25, 20, np.nan, np.nan])
    np.testing.assert_allclose(study.visits["bmi"], [25, 20, 20])
    assert study.patients["obese"].cat.codes.tolist()[1:] == [0, -1, -1]
    assert study.variables["bmi"].cuts == (25, 30)
    assert study.leaks("height", "obese")


def test_groups_adapted_from_the_published_definitions(described):
    baseline = """
        id,sbp,chol,weight,height,prior_mi,site
        healthy,159,6.6,92,180,no,north
        pressure,160,5,70,180,no,north
        cholesterol,120,6.7,70,180,no,south
        overweight,120,,93,180,no,south
        unknown,120,,70,180,no,south
        ill,170,5,70,180,yes,south
    """
    study = described(
        PATIENTS + "[groups]\nadapted = true\ncolumn = 'site'\nwhere.tall = 'height > 190'", baseline=baseline
    )
    members = {
        name: study.patients.index[group.condition.holds(study.patients)].tolist()
        for name, group in study.groups.items()
    }
    assert members == {
        "NG": ["healthy"],
        "RG": ["pressure", "cholesterol", "overweight"],
        "PG": ["ill"],
        "north": ["healthy", "pressure"],
        "south": ["cholesterol", "overweight", "unknown", "ill"],
        "tall": [],
    }
    assert "adapted" in study.groups["RG"].label
    assert "lacks high triglycerides, smoking and family history" in study.about.assumptions[0]


def test_the_quality_report_finds_planted_faults_and_no_others():
    random = np.random.default_rng(1)
    outcome = random.integers(0, 2, 2000)
    clean = pd.DataFrame({"sbp": random.normal(135, 15, 2000).round(), "pulse": random.integers(50, 100, 2000) * 1.0})
    clean = clean.assign(score=random.integers(1, 4, 2000), crp=random.gamma(2, 2, 2000), outcome=outcome)
    clean.loc[random.random(2000) < 0.2, "crp"] = np.nan
    assert findings(open_study(clean)) == []
    faulty = clean.copy()
    faulty.loc[:2, "sbp"], faulty.loc[:20, "score"] = [999, 999, 13], 9
    faulty.loc[(outcome == 1) & (random.random(2000) < 0.2), "crp"] = np.nan
    found = [(each.column, each.codes) for each in findings(open_study(faulty))]
    assert found == [("sbp", ("999",)), ("sbp", ("13",)), ("score", ("9",)), ("crp", ())]
    leaking = clean.assign(stented=outcome * random.integers(0, 4, 2000).clip(max=1))
    assert [(each.column, each.gives_away) for each in findings(open_study(leaking))] == [("stented", True)]


def test_days_are_recognised_among_numbers_written_as_text(table):
    study = table("id;time;sbp\n1;0;140\n1;3 653;150\n2;0;120\n2;2 922;125\n")
    assert days(study.visits["time"]) == [0, 3653, 0, 2922]


def test_a_date_of_entry_stays_in_its_calendar_year(described):
    dates = [f"{year}-{day}" for year in range(1998, 2006) for day in ("01-01", "12-31")]
    rows = "".join(f"{number},{date},50\n" for number, date in enumerate(dates))
    study = described(PATIENTS + 'entry = "seen"\n', baseline="id,seen,age\n" + rows)
    assert np.floor(study.patients["entry_year"]).tolist() == [int(date[:4]) for date in dates]
