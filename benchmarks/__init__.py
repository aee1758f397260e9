"""Measurements. Each module runs with `python -m`; docs/performance.md has the results."""
