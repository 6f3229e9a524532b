"""Findings as slides: for the Report page, for presenting, and for one HTML file."""
