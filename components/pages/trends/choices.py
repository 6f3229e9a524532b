"""The controls that several Trends panels share."""

from analytics import Study
from analytics.trends.measurements import trendable
from components.widgets import Choice, Choices, Number, options
from components.widgets.controls import Settings


def _measurements(study: Study, _: Settings) -> dict[str, str]:
    return options.labels(trendable(study))


MEASUREMENTS = Choices("variables", "Measurements", _measurements, placeholder="The usual ones")
EVENT = Choice("event", "Event", options.events)
LAG = Number(
    "lag",
    "Lag (months)",
    help="Leaves out the last months before onset, when early illness may already be changing the measurement.",
)
