"""The two decks that the page offers, and waiting for their slides."""

import uuid

from dash import dcc

from components.address import Address
from components.report.deck import Entry, pinned
from components.report.tour import tour


def deck_named(name: str, scope: str) -> list[Entry]:
    """The "pins", or the "tour" of the study in the address."""
    return pinned() if name == "pins" else tour(Address(scope).source())


def once_more(kind: str) -> dcc.Interval:
    """Ticks once, so that a callback runs again after it has returned, never while it is running."""
    return dcc.Interval({"type": kind, "tick": uuid.uuid4().hex}, interval=600, max_intervals=1)
