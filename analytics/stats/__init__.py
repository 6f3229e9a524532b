"""Tests, intervals, multiplicity and survival, on plain arrays."""
