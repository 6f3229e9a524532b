"""What these figures share."""

from analytics import Answer
from analytics.explain.wording import short
from components.figures import svg
from components.figures.style import ACCENT, MUTED, PALETTE

FOCUS = "#d55e00"
DOTTED = "2 3"
QUARTERS = {share: f"{share:.0%}" for share in (0, 0.25, 0.5, 0.75, 1)}


def class_colours(answer: Answer) -> dict[str, str]:
    focus, others = answer.facts["focus"], [ACCENT, *(each for each in PALETTE if each != FOCUS)]
    rest = [name for name in answer.facts["classes"] if name != focus]
    return {focus: FOCUS} | {name: others[at % len(others)] for at, name in enumerate(rest)}


def marked(x: float, top: float, bottom: float, name: str) -> list[svg.Shape]:
    """A dotted upright line, with its name on top."""
    return [svg.line([(x, top), (x, bottom)], MUTED, dashes=DOTTED), svg.text(x, top - 9, name, fill=MUTED)]


def numbered(scale: svg.Scale, most: int = 6) -> dict[float, str]:
    return {tick: tick_text(tick) for tick in scale.ticks(most)}


def tick_text(value: float) -> str:
    """Short enough for an axis."""
    return (short(value + 0.0) if 1e-4 <= abs(value) < 1e7 or not value else f"{value:.3g}").replace("-", "−")
