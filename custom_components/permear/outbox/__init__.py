"""The only way to reach a person."""
