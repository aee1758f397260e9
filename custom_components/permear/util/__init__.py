"""Text, times, YAML and translations. Nothing here knows the rest of PERMEAR."""
