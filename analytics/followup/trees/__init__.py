"""Ordonez's comparison of constrained association rules with decision trees."""
