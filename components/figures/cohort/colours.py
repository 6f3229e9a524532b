"""The colour of each set that a Cohort question compares."""

from collections.abc import Iterable

from analytics import Answer
from analytics.cohort.comparison import REST
from components.figures.style import ACCENT, OTHERS, PALETTE, group_colour, subgroup_colour

# Categories take the palette from its far end, so that they are not mistaken for the main groups.
_CATEGORIES = (ACCENT, PALETTE[4], PALETTE[3], PALETTE[7], PALETTE[6], *PALETTE[:3])


def set_colours(answer: Answer, names: Iterable[str]) -> dict[str, str]:
    groups = answer.provenance.groups
    fixed = {name: group_colour(name, groups) for name in groups} | {REST: OTHERS, "Subgroup": subgroup_colour(answer)}
    return {name: fixed.get(name, _CATEGORIES[i % len(_CATEGORIES)]) for i, name in enumerate(dict.fromkeys(names))}
