"""Figures of the Models page."""
