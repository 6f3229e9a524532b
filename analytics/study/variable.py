"""What a column of a study means."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Kind = Literal["numeric", "ordinal", "nominal"]

AT_ENTRY = 0.0
AFTERWARDS = float("inf")


class Variable(BaseModel):
    """One entry of the catalogue. A numeric column is float64; any other is a Categorical of `categories`."""

    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="constants")

    name: str
    label: str
    kind: Kind
    unit: str = ""
    categories: tuple[str, ...] = ()
    cuts: tuple[float, ...] = ()
    """Clinical thresholds. A value equal to a cut lies above it."""
    block: str = ""
    related: str = ""
    """Variables that share this tag measure nearly the same thing, as the two pressures do."""
    known_at: float = AT_ENTRY
    """Years after entry at which the value is known."""
    derived_from: tuple[str, ...] = ()
    """What it was computed from, or the outcome that it is a part of."""
    administrative: bool = False
    """It describes the study, not the patient, so it is a predictor only when named."""
    other_unit: tuple[str, float] | None = None
    """A unit for display, and the factor that converts to it."""
    description: str = ""
    unconfirmed: bool = False
    """The meaning was reconstructed from the data, and no source confirms it."""

    @property
    def is_numeric(self) -> bool:
        return self.kind == "numeric"

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label
