"""A hand-edited address gets a sentence, and never a fault."""

from urllib.parse import urlencode

import pytest
from flask import Flask
from plotly.io.json import to_json_plotly

from components.widgets.answering import FAULT, fill

NONSENSE = ["9" * 400, "9" * 30, "1e400", "NaN", '"\\ud800"', "[" * 300 + "]" * 300, "[" * 3000, '{"a": 1}', "<b>x</b>"]


@pytest.fixture(autouse=True)
def serving():
    server = Flask(__name__)
    server.config["STUDY"] = "simulated"
    with server.test_request_context():
        yield


def filled(panel, settings, **sent):
    query = urlencode({f"{panel}.{field}": value for field, value in settings.items()})
    return fill({"panel": panel, "query": query, "preset": {}, "serial": 1, **sent})


@pytest.mark.parametrize("field", ["uncertainty", "scale", "order", "rule_out"])
def test_nonsense_in_each_kind_of_control(field):
    for value in NONSENSE:
        text = to_json_plotly(filled("private-case", {field: value}))
        assert FAULT not in text
        assert "can't be" in text


def test_a_form_is_sent_only_when_it_differs_from_the_one_shown():
    shown = filled("private-case", {"scale": 9})[-1]["form"]
    assert not isinstance(filled("private-case", {"scale": 9, "patient": "1"}, form=shown)[0], dict)
    assert isinstance(filled("private-case", {"scale": 8}, form=shown)[0], dict)
    shown["values"]["private-case.scale"] = 8
    assert not isinstance(filled("private-case", {"scale": 8}, form=shown)[0], dict)
