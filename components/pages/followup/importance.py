"""Which predictors matter most, by two methods."""

from analytics import wording
from analytics.followup.questions import Importance
from components.figures.followup.importance import MOST_BARS, importance_bars
from components.widgets import Chart, Choice, Choices, Number, Panel, options

IMPORTANCE = Panel(
    name="importance",
    question=Importance,
    defaults=lambda study: {"target": study.default_outcome},
    controls=[
        Choice("target", "Target", options.outcomes),
        Number("horizon", "Within (years)", when=lambda study, settings: str(settings["target"]) in study.events),
        Choices("predictors", "Predictors", options.predictors, placeholder="All that can't give it away"),
    ],
    expert=[
        Number("alternatives", "Splits tried at each node"),
        Number("depth", "Depth of the trees"),
        Number("trees", "Trees kept"),
        Number("seed", "Seed"),
    ],
    views=[
        Chart(
            name="bars",
            title=lambda answer: f"What matters most for {wording.in_sentence(answer.facts['target'])}?",
            table="importance",
            draw=importance_bars,
            hint="Two unrelated methods rank the predictors: ETree by many small decision trees, and LASSO by a "
            "regression that drops weak ones. Grey bars come from a method that does not clearly beat guessing. At "
            f"most {MOST_BARS} are drawn. Click a bar to see that variable's spread.",
        )
    ],
)
