"""The parts of a running PERMEAR, and how they are built."""
