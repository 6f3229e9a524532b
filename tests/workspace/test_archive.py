import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import FunctionTransformer

from analytics.core import Answer, Note, Provenance
from analytics.models.catalogue import LEARNERS, make_learner
from analytics.workspace import archive, estimators

EVERY_TYPE = pd.DataFrame(
    {
        "float": [0.1, np.nan, -np.inf],
        "small": np.array([1, 2, 3], np.int8),
        "single": np.array([0.1, 2, 3], np.float32),
        "flag": [True, False, True],
        "nullable": pd.array([1, None, 3], "Int64"),
        "maybe": pd.array([True, None, False], "boolean"),
        "text": ["≥ 48", None, "=1+1"],
        "ordinal": pd.Categorical(["b", None, "a"], ["c", "b", "a"], ordered=True),
        "nothing": pd.Categorical([None] * 3, ["x", "y"]),
        "codes": pd.Categorical([3, 1, 3]),
        "mixed": pd.Series([1, "a", None], dtype=object),
        "objects": pd.Series([True, np.nan, False], dtype=object),
        "date": pd.to_datetime(["1976-01-01", None, "1999-12-31"]),
    }
)


def round_trip(answer):
    return archive.decode(archive.encode(answer, "key"), "key")


@pytest.mark.parametrize(
    "table", [EVERY_TYPE, EVERY_TYPE.iloc[:0], EVERY_TYPE.iloc[[2, 0]], pd.DataFrame(), pd.DataFrame(columns=["a"])]
)
def test_a_table_comes_back_exactly(table):
    pd.testing.assert_frame_equal(round_trip(Answer({"a/b": table})).tables["a/b"], table, check_exact=True)


def test_everything_else_comes_back():
    answer = Answer(
        {"t": EVERY_TYPE},
        headline="Příliš",
        notes=(Note(text="Few", level="caution"),),
        facts={"n": np.int64(3), "p": float("nan"), "share": 0.1 + 0.2, "names": ["a"]},
        patient_level=("t",),
        provenance=Provenance(study="S", where=("age > 1",), question={"kind": "k"}),
    )
    again = round_trip(answer)
    assert np.isnan(again.facts.pop("p"))
    assert again.facts == {"n": 3, "share": 0.1 + 0.2, "names": ["a"]}
    for part in ("headline", "notes", "patient_level", "provenance"):
        assert getattr(again, part) == getattr(answer, part)


@given(st.data())
def test_a_changed_byte_never_changes_a_number(data):
    content = bytearray(archive.encode(Answer({"t": EVERY_TYPE}), "key"))
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    try:
        table = archive.decode(bytes(content), "key").tables["t"]
    except Exception:
        return
    pd.testing.assert_frame_equal(table, EVERY_TYPE, check_exact=True)


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_is_stored_without_a_pickle_and_predicts_the_same(name):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"x": random.normal(size=60), "g": pd.Categorical(random.choice(["a", "b", None], 60))})
    learner = make_learner(name, 0)
    classes = pd.Series(pd.Categorical(np.where(table["x"] > 0, "high", "low")))
    model = learner.fit(table, classes if learner.classifies else 2 * table["x"])
    content = archive.encode(Answer({}, models={name: model}), "key")
    assert zipfile.ZipFile(io.BytesIO(content)).namelist() == ["answer.json", "0.skops"]
    assert list(archive.decode(content, "key").models[name].predict(table)) == list(model.predict(table))


def test_an_untrusted_type_is_neither_stored_nor_loaded():
    import skops.io

    model = FunctionTransformer(print)
    with pytest.raises(TypeError, match="not trusted"):
        estimators.store({"model": model})
    planted = estimators.StoredModels({"model": (skops.io.dumps(model), ["builtins.print"])})
    with pytest.raises(TypeError, match="Untrusted"):
        planted["model"]
