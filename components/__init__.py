"""The front end: turns answers into pages, and computes no statistics."""
