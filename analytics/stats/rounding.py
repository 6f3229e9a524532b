"""How many digits a number deserves."""

import math


def decimals(size: float) -> int:
    """The decimal places that show two significant digits of a number of this size. One, where it has none."""
    return max(1 - math.floor(math.log10(abs(size))), 0) if 1e-12 < abs(size) < math.inf else 1
