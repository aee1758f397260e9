"""The only way to act on the house: the guard, approvals and the runner."""
