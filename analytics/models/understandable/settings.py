"""Limits that both the learners and the wording of the questions need."""

MOST_CONDITIONS = 20
"""In all the rules of a list together. Past that, nobody checks them by eye."""
FEWEST_RIGHT = 5
"""Training patients whom a rule must decide rightly when classes weigh equally, since then one could pay for it."""
MOST_ROWS = 10_000
MOST_ROWS_FOR_SIMILARITY = 1_500
RULE_LEARNERS = ("ssv", "mlp2ln", "fsm_rectangular")
ERROR_COSTS = (1, 1.5, 2, 3, 5, 10, 20, 50)
"""What a wrong answer may cost, where a right one earns 1 and “don't know” nothing."""
QUOTED_COST = 3
SAME_PATIENTS = 0.75
"""Two rules are the same if they share this much of the patients whom either holds for."""
