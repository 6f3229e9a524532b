"""The choices that turn tables into a study, as `study.toml` holds them."""

import tomllib
from collections.abc import Mapping, Sequence
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from analytics import wording
from analytics.errors import UserError
from analytics.study.importing.limits import LONGEST_DESCRIPTION

VERSION = 1
DAYS_IN = {"days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}


def as_text(value: Any) -> Any:
    """A cell as it is compared and shown, so that 2, 2.0 and “2” are one code."""
    if isinstance(value, float):
        return wording.exact(value)
    return str(value) if isinstance(value, int | date) else value


Code = Annotated[str, BeforeValidator(as_text)]
Codes = Annotated[tuple[Code, ...], BeforeValidator(lambda each: each if isinstance(each, list | tuple) else [each])]
TimeUnit = Literal["", "days", "weeks", "months", "years"]
ColumnKind = Literal["", "numeric", "ordinal", "nominal", "date", "ignored"]
DateOrder = Literal["", "day-first", "month-first"]
DecimalMark = Literal["", ".", ","]


class Choices(BaseModel):
    """A field left empty is worked out from the data."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Source(Choices):
    file: str = ""
    table: str = ""
    """A sheet, a table of a database, a member of a zip or a repeating instrument. By default the first."""


class Patients(Source):
    id: str = ""
    entry: str = ""
    """The column of dates from which other dates count. By default the first visit."""


class Visits(Source):
    """With no file or table of their own, visits are the rows of the patients' table: one long table."""

    id: str = ""
    time: str
    time_unit: TimeUnit = ""
    name: str = ""
    value: str = ""
    """With `name`, the two columns of a table that has a row for each measurement."""
    look_back: float = 2.0
    """How many years before entry a measurement may be and still give the value at entry."""


class EventChoices(Source):
    """Columns of the patients' table, or of a table of dated rows."""

    id: str = ""
    label: str = ""
    time: str
    time_unit: TimeUnit = ""
    status: str = ""
    """Without it, the event happened wherever it has a time."""
    value: Codes = ()
    until: Code = ""
    """The end of follow-up for those with no time: a column of the patients' table, or one date for everyone."""
    until_unit: TimeUnit = ""


class Column(Choices):
    kind: ColumnKind = ""
    label: str = ""
    unit: str = ""
    categories: Codes = ()
    missing: Codes = ()
    recode: dict[str, Code] = {}
    """What to read in place of a cell: a label for a code, or a number for “<5”."""
    decimal: DecimalMark = ""
    dates: DateOrder = ""
    block: str = ""
    cuts: tuple[float, ...] = ()
    measures: str = ""
    """Which of the known clinical measures this is, or “nothing”."""
    afterwards: bool | None = None
    """Known only after entry, and so never a predictor."""
    part_of: str = ""
    """The outcome that was made from it, and that it therefore may not predict; or “nothing”."""

    def over(self, declared: "Column") -> "Column":
        """These choices on top of what the file declares. A file's missing codes stay missing."""
        merged = {"missing": (*declared.missing, *self.missing), "recode": declared.recode | self.recode}
        return declared.but(**self.model_dump(exclude_defaults=True) | merged)


class Derived(Choices):
    formula: str
    """Arithmetic on variables, or a condition."""


class Groups(Choices):
    column: str = ""
    where: dict[str, str] = {}
    adapted: bool = False
    """NG, RG and PG, from the published risk factors that the study has."""
    ignoring: tuple[str, ...] = ()


class Description(Choices):
    version: int = VERSION
    title: str = ""
    credit: str = ""
    outcome: str = ""
    encoding: str = "utf-8"
    decimal: DecimalMark = ""
    dates: DateOrder = ""
    missing: Codes = ()
    patients: Patients = Patients()
    visits: Visits | None = None
    events: dict[str, EventChoices] = {}
    columns: dict[str, Column] = {}
    derived: dict[str, Derived] = {}
    groups: Groups = Groups()

    def column(self, name: str) -> Column:
        """The choices for a column, with those made for the whole study filled in."""
        own = self.columns.get(name, NO_CHOICES)
        if not (self.missing or self.decimal or self.dates):
            return own
        return own.over(Column(missing=self.missing, decimal=self.decimal, dates=self.dates))

    def located(self, source: Source) -> Source:
        """Where a part's rows are: by default in the patients' file and table."""
        if source.file and (source.table or source.file != self.patients.file):
            return Source(file=source.file, table=source.table)
        return Source(file=self.patients.file, table=source.table or self.patients.table)

    @property
    def is_long(self) -> bool:
        return self.visits is not None and self.located(self.visits) == self.located(self.patients)

    @property
    def files(self) -> list[str]:
        parts = [self.patients, self.visits, *self.events.values()]
        return list(dict.fromkeys(part.file for part in parts if part and part.file))

    def for_files(self, names: Sequence[str]) -> Self:
        """The same choices for a newer export, in which a file may have another name, such as one with a new date."""
        gone = [name for name in self.files if name not in names]
        new = [name for name in names if name not in self.files]
        renamed = {}
        for name in gone:
            nearest = get_close_matches(name, new, n=1, cutoff=0 if len(gone) == len(new) == 1 else 0.6)
            renamed[name] = new.pop(new.index(nearest[0])) if nearest else "" if list(names) == [""] else name

        def moved(part: Any) -> Any:
            return part and part.but(file=renamed.get(part.file, part.file))

        events = {name: moved(event) for name, event in self.events.items()}
        return self.but(patients=moved(self.patients), visits=moved(self.visits), events=events)

    def fields(self) -> dict[str, Any]:
        return {"version": VERSION, **self.model_dump(mode="json", exclude_defaults=True)}

    def as_toml(self) -> str:
        return tomli_w.dumps(self.fields())

    @classmethod
    def of(cls, fields: Mapping[str, Any], origin: str = "the description") -> Self:
        if isinstance(version := fields.get("version"), int) and version > VERSION:
            raise UserError(f"A newer CohortLens wrote {origin}. Upgrade to read it.")
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            fault = error.errors()[0]
            reason = "There is no such setting" if fault["type"] == "extra_forbidden" else fault["msg"]
            raise UserError(f"“{'.'.join(map(str, fault['loc']))}” in {origin} is wrong. {reason}.") from None

    @classmethod
    def read(cls, path: Path) -> Self:
        if path.stat().st_size > LONGEST_DESCRIPTION:
            raise UserError(f"{path.name} is over the limit of {LONGEST_DESCRIPTION:,} bytes for a description.")
        try:
            return cls.of(tomllib.loads(path.read_text(encoding="utf-8-sig")), path.name)
        except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
            raise UserError(f"{path.name} is not valid TOML: {error}.") from None


NO_CHOICES = Column()
