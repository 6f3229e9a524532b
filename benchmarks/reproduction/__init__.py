"""Sets the published results beside ours. `python -m benchmarks.reproduction STULONG_PATH` writes the page."""
