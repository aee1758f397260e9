"""Measurements. Each module runs with `python -m`; docs/performance.md has the results."""

# They borrow the test plugin's helpers, which need this first.
import tests.helpers.plugin_compat  # noqa: F401
