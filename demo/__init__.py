"""A real Home Assistant on loopback, for `scripts/demo` and `tests/e2e`."""
