"""The figures of the Trends page."""
