"""Figures of short rules: what simplicity costs, what “don't know” buys, and what comes back."""
