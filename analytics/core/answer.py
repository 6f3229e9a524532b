"""What a question returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel, ConfigDict


class Note(BaseModel):
    """A caveat that travels with the numbers. A caution changes how far to trust them; info only explains."""

    model_config = ConfigDict(frozen=True)

    text: str
    level: Literal["info", "caution"] = "info"


class Provenance(BaseModel):
    """Where an answer came from: enough to quote it, and to ask it again."""

    model_config = ConfigDict(frozen=True)

    study: str = ""
    fingerprint: str = ""
    """Empty when the cache was off, since hashing a large study can take longer than answering."""
    simulated: bool = False
    group: str = ""
    where: tuple[str, ...] = ()
    subgroup: str = ""
    patients: int = 0
    people: str = "patients"
    groups: tuple[str, ...] = ()
    """The study’s named groups, in order."""
    question: dict[str, Any] = {}
    methods: str = ""
    versions: dict[str, str] = {}


@dataclass(frozen=True, eq=False)
class Answer:
    """Holds all that its figures need, labels and units included, so that it can be drawn without the study."""

    tables: dict[str, pd.DataFrame]
    """Flat tables, with no meaningful index. An undefined number is NaN."""
    headline: str = ""
    """The finding in one plain sentence."""
    notes: tuple[Note, ...] = ()
    facts: dict[str, Any] = field(default_factory=dict)
    """Single JSON values, such as a count or a label."""
    models: Mapping[str, Any] = field(default_factory=dict)
    """Fitted scikit-learn estimators."""
    patient_level: tuple[str, ...] = ()
    """The tables that have a row for each patient or visit. Reports leave them out."""
    across_groups: bool = False
    """Named groups took the place of the chosen one, so the provenance must not name it."""
    provenance: Provenance = field(default_factory=Provenance)
    cached: bool = False
