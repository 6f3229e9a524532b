"""Figures that explain one patient."""
