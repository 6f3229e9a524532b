"""The controls that several Trends panels share."""

from analytics import Study, wording
from analytics.cohort.choosing import main_event
from analytics.trends.measurements import AGGREGATE_LABELS, MOST_BY_DEFAULT, chosen_measurements, trendable
from components.widgets import Choice, Choices, Number, options
from components.widgets.controls import Settings


def usual_settings(study: Study, most: int = MOST_BY_DEFAULT) -> Settings:
    """The question's own defaults, spelled out so that the form shows them."""
    variables = [each.name for each in chosen_measurements(study, (), most)]
    return {"variables": variables} | ({"event": main_event(study)} if study.events else {})


def _measurements(study: Study, _: Settings) -> dict[str, str]:
    return options.labels(trendable(study))


AGGREGATES = {name: wording.capitalised(label) for name, label in AGGREGATE_LABELS.items()}
MEASUREMENTS = Choices("variables", "Measurements", _measurements, placeholder="The usual ones")
EVENT = Choice("event", "Event", options.events)
LAG = Number(
    "lag",
    "Skip the last (months)",
    help="A lag: it leaves out the last months before onset, when early illness may already be changing the "
    "measurement, as when someone who feels unwell smokes less.",
)
