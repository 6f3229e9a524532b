import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics import UserError, open_study
from analytics.opening import read_source
from analytics.study.importing import limits
from analytics.study.importing.formats import delimited
from analytics.study.importing.numbers import read_numbers

CLEAN = "id,ratio,sex\n007,0.435,male\n012,1.25,female\n103,2.125,male\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n"),
        "Lipid clinic, 2021\n\n" + CLEAN,
        "Lipid clinic,,\n,,\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("012", "\n,,\n   \n012") + "\n\n",
        CLEAN + "Total,3.81,\n",
        CLEAN.replace("sex\n", "sex\n,%,\n"),
        CLEAN.replace("2.125,male", "2.125, MALE ").replace("1.25", '"1,25"').replace("2.125", "2.1250"),
    ],
)
def test_the_same_table_however_it_was_saved(table, text):
    patients = table(text).patients
    assert patients.to_dict("split") == {
        "index": ["007", "012", "103"],
        "columns": ["ratio", "sex"],
        "data": [[0.435, "male"], [1.25, "female"], [2.125, "male"]],
    }


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0,435", "1,250"], [0.435, 1.25]),
        (["1.234,5", "1.500"], [1234.5, 1500]),
        (["1,234.5", "1,500"], [1234.5, 1500]),
        (["1 234,5", "−2"], [1234.5, -2]),
        (["72 kg", "80.5kg", "-"], [72, 80.5, np.nan]),
    ],
)
def test_numbers_as_people_write_them(cells, expected):
    np.testing.assert_equal(read_numbers(cells), expected)


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1), st.sampled_from([".,", ",.", ", ", ".'"]))
def test_any_formatted_number_is_read_back(cents, marks):
    texts = [f"{each / 100:,.2f}".translate(str.maketrans(".,", marks)) for each in cents]
    assert read_numbers(texts).tolist() == [each / 100 for each in cents]


def test_a_number_with_two_readings_is_asked_about(write):
    path = write("t.csv", 'dose,age\n"1,250",50\n"2,500",61\n900,47\n')
    with pytest.raises(UserError, match=r"“dose”.*“1,250” in row 2.*1250 or 1\.25"):
        open_study(path)
    assert read_source(path, decimal=".")[0].patients["dose"].tolist() == [1250, 2500, 900]
    assert read_source(path, decimal=",")[0].patients["dose"].tolist() == [1.25, 2.5, 900]


def test_a_chosen_decimal_mark_overrules_the_look_of_the_file(write):
    path = write("t.csv", "dose;age\n1.250;50\n2.500;61\n900;47\n")
    assert read_source(path, decimal=",")[0].patients["dose"].tolist() == [1250, 2500, 900]


@pytest.mark.parametrize("row", [1, 4000])
@pytest.mark.parametrize("cell", ["<5", "None", "12 or 13", "inf"])
def test_a_word_among_numbers_is_named(table, cell, row):
    cells = [f"{n / 7:.2f},{n % 2}" for n in range(5000)]
    cells[row] = f"{cell},1"
    with pytest.raises(UserError, match=f"“crp”.*“{cell}” in row {row + 2}"):
        table("\n".join(["crp,ill", *cells]))


def test_such_a_word_can_be_recoded_or_made_missing(described):
    toml = '[patients]\nfile = "t.csv"\n[columns.crp]\nrecode = { "<5" = 2.5 }\nmissing = ["not done", 999]'
    study = described(toml, t="crp,x\n12.5,a\n<5,a\nNot done,b\n999,b\n30,a\n")
    np.testing.assert_equal(study.patients["crp"].to_numpy(), [12.5, 2.5, np.nan, np.nan, 30])


def test_none_is_an_answer_and_a_question_mark_is_not(table):
    study = table("medication,urine\nNone,+\nstatin,-\n?,-\nNA,+\nnone,\nNone,-\n")
    assert study.patients["medication"].value_counts().to_dict() == {"None": 3, "statin": 1}
    assert study.patients["urine"].value_counts().to_dict() == {"-": 3, "+": 2}
    assert "“none” as “None”" in study.about.assumptions[0]


@pytest.mark.parametrize("encoding", ["cp1250", "iso-8859-2", "utf-16"])
def test_another_encoding_is_asked_for_and_then_read(write, encoding):
    path = write("t.csv", "vek;kouření\n50;kuřák\n61;nekuřák\n47;kuřák\n", encoding)
    with pytest.raises(UserError, match=r"column \d has .* in row 1.*encoding"):
        open_study(path)
    assert read_source(path, encoding=encoding)[0].variables["kouření"].categories == ("kuřák", "nekuřák")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("age,sex\n", "no rows"),
        ("50,1,2\n61,0,3\n", "Add a row of names"),
        ('age,sex\n50,"m\n51,f\n52,m\n', "“sex” .* quote in row 2 that is not closed"),
        ("age,age\n50,51\n", "More than one column of table.csv is called “age”"),
        ("age,sex\n50,m\n51,f\n52,m,x\n53,f\n", "Row 4 .* 3 cells"),
    ],
)
def test_a_broken_table_gets_a_sentence(table, text, message):
    with pytest.raises(UserError, match=message):
        table(text)


def test_what_only_looks_like_padding_is_data(table):
    assert table("dose\n1,5\n0,435\n").patients["dose"].tolist() == [1.5, 0.435]
    assert len(table("health,crp,urine\ngood,-,-\npoor,2.5,+\ngood,3,-\naverage,4.5,+\n")) == 4
    assert list(table("id,2019,2020\n1,5.5,6.1\n2,4.4,3.9\n").variables) == ["2019", "2020"]


def test_line_breaks_in_quotes_far_down_a_large_file(table):
    rows = [f"{n},{n % 90},plain" for n in range(300)] + [f'{n},{n % 90},"a\nb\nc\nd"' for n in range(300, 150_000)]
    study = table("\n".join(["id,age,kind", *rows]))
    assert study.patients["kind"].value_counts().to_dict() == {"a b c d": 149_700, "plain": 300}


@pytest.mark.parametrize(
    ("values", "kind", "categories"),
    [
        ([0, 1] * 10, "nominal", ("0", "1")),
        (["50+", "40-49", "<40", "?"] * 10, "ordinal", ("<40", "40-49", "50+")),
        (["1.5–2", "0", "1.25–1.5", ">2"] * 10, "ordinal", ("0", "1.25–1.5", "1.5–2", ">2")),
        (["120-80", "140-90", "130-85"] * 10, "nominal", ("120-80", "130-85", "140-90")),
        (["10-30", "20-40", "50-60"] * 10, "nominal", ("10-30", "20-40", "50-60")),
        ([1.0, 2.0, 3.0, None] * 10, "ordinal", ("1", "2", "3")),
        ([3, 6, 7] * 10, "nominal", ("3", "6", "7")),
        ([110, 120, 130] * 10, "numeric", ()),
        (["0", "1", "2", "3+"] * 10, "ordinal", ("0", "1", "2", "3+")),
        (["10-14", "5-9", "<5"] * 10, "ordinal", ("<5", "5-9", "10-14")),
        (["severe", "mild", "none"] * 10, "nominal", ("none", "mild", "severe")),
        (["01", "02", "07"] * 10, "nominal", ("01", "02", "07")),
        (pd.array([1, 2, None] * 10, dtype="Int64"), "nominal", ("1", "2")),
        (pd.array([True, False, None] * 10, dtype="boolean"), "nominal", ("False", "True")),
        ([1, "2", 2.5, None, *range(10)], "numeric", ()),
        ([True, False] * 10, "nominal", ("False", "True")),
        (pd.Categorical(["b", "a"] * 10, ["b", "z", "a"], ordered=True), "ordinal", ("b", "z", "a")),
    ],
)
def test_kinds(values, kind, categories):
    variable = open_study(pd.DataFrame({"x": values})).variables["x"]
    assert (variable.kind, variable.categories) == (kind, categories)


def test_identifiers_dates_and_free_text_are_no_variables():
    rows = range(60)
    frame = pd.DataFrame({"age": [40 + n for n in rows], "patient_id": [f"P{n}" for n in rows]})
    frame = frame.assign(story=[f"seen in room {n}" for n in rows], seen=pd.date_range("2020-01-01", periods=60))
    study = open_study(frame.assign(site_id=[n % 3 for n in rows], No=[n + 1 for n in rows]))
    assert (list(study.variables), study.patients.index[3]) == (["age", "site_id"], "P3")


def test_a_study_does_not_follow_later_changes_to_its_frame():
    frame = pd.DataFrame({"x": np.arange(20.0)})
    study = open_study(frame)
    frame.loc[0, "x"] = 99
    assert study.patients["x"].iloc[0] == 0


def test_a_unit_is_taken_from_the_values_only_where_they_fit():
    def unit(name, middle):
        return open_study(pd.DataFrame({name: middle * np.linspace(0.8, 1.2, 30)})).variables[name].unit

    assert [unit("chol", 220), unit("chol", 5.5), unit("age", 7), unit("weight (lb)", 90)] == [
        "mg/dL",
        "mmol/L",
        "",
        "lb",
    ]


def test_a_zip_is_read_in_place_unless_it_unpacks_past_the_limit(tmp_path, monkeypatch):
    for name, text in {"small": CLEAN, "large": CLEAN + "\n" * 100_000}.items():
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("../../table.csv", text)
    monkeypatch.setattr(limits, "MOST_BYTES", 10_000)
    assert len(open_study(tmp_path / "small.zip")) == 3
    with pytest.raises(UserError, match="unpacks to over the limit"):
        open_study(tmp_path / "large.zip")


def test_too_many_columns_rows_or_categories_are_refused(table, described, monkeypatch):
    with pytest.raises(UserError, match="5,000 columns"):
        table(",".join(f"c{n}" for n in range(5001)) + "\n" + ",".join("1" * 5001))
    with pytest.raises(UserError, match="1,000 categories"):
        described('patients.file = "t.csv"\ncolumns.x.kind = "nominal"', t="x\n" + "\n".join(map(str, range(1001))))
    for module in (limits, delimited):
        monkeypatch.setattr(module, "MOST_ROWS", 1000)
    monkeypatch.setattr(delimited, "_read", lambda *_: pytest.fail("parsed before refusing"))
    with pytest.raises(UserError, match="1,000 rows"):
        table("a,b\n" + "1,2\n" * 5000)


@pytest.mark.parametrize(
    ("cells", "counts"),
    [
        (
            ["Statin", "Statin", "Ｓｔａｔｉｎ", " STATIN ", "ﬁbrate", "fibrate", "fibrate", "ＮＡ"],  # noqa: RUF001
            {"fibrate": 3, "Statin": 4},
        ),
        (["1", "1", "１", "0", "0"], {"0": 2, "1": 3}),  # noqa: RUF001
        (["10³ a day", "103 a day", "103 a day"], {"10³ a day": 1, "103 a day": 2}),
    ],
)
def test_compatibility_forms_are_one_category(table, cells, counts):
    study = table("age,drug\n" + "".join(f"50,{cell}\n" for cell in cells))
    assert study.patients["drug"].value_counts().to_dict() == counts
