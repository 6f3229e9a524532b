"""Figures for the follow-up tests, and for rules against trees."""
