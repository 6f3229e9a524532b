"""Limits that both the learners and the wording of the questions need."""

MOST_CONDITIONS = 20
"""In all the rules of a list together. Past that, nobody checks them by eye."""
MOST_ROWS = 10_000
MOST_ROWS_FOR_SIMILARITY = 1_500
