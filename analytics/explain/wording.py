"""Chances and values as they are written in an explanation."""

import numpy as np

from analytics.wording import percent

FIRM = 0.995


def chance_text(chance: float) -> str:
    """Rounding never turns a doubt into a certainty."""
    if chance < 1e-12 or chance > 1 - 1e-12 or 1 - FIRM < chance < FIRM:
        return percent(chance)
    return "over 99%" if chance > 0.5 else "under 1%"


def short(value: float) -> str:
    return np.format_float_positional(value, 5 if abs(value) < 1000 else 7, fractional=False, trim="-")
