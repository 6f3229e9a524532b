"""What a study says of itself: its named groups, its credit and where exploring should start."""

from pydantic import BaseModel, ConfigDict

from analytics.study.condition import Condition


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Group(_Frozen):
    name: str
    label: str
    condition: Condition
    description: str = ""
    parent: str = ""
    """Set on a finer group. The groups without a parent are the ones compared side by side."""


class Suggestions(_Frozen):
    """Where pages open. All are optional: a page falls back on what the study holds."""

    outcome: str = ""
    """The event or variable of most interest."""
    key_variables: tuple[str, ...] = ()
    trends: tuple[str, ...] = ()
    disorders: tuple[str, ...] = ()
    """Yes-or-no measurements worth predicting years ahead."""
    associations: dict[str, tuple[str, ...]] = {}
    """For a block, the variables that it might predict."""
    diagnoses: tuple[str, ...] = ()
    """Events worth predicting beside them."""
    affected_at_entry: dict[str, Condition] = {}
    """For a disorder, who already had it. An event knows its own prevalent cases."""
    cause_of_death: str = ""
    arms: tuple[str, ...] = ()
    """The intervened group and its control."""


class About(_Frozen):
    title: str
    description: str = ""
    person: str = "patient"
    people: str = "patients"
    simulated: bool = False
    credit: str = ""
    assumptions: tuple[str, ...] = ()
    visit_repairs: dict[str, int] = {}
    """What the reader mended, as in “were out of order”, and in how many visits."""
    age: str = ""
    """The variable that holds age at entry, in years."""
    entry_year: str = ""
    """The variable that holds the date of entry, as a decimal year."""
    suggested: Suggestions = Suggestions()
