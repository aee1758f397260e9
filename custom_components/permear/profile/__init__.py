"""The soul, the users, the insights and the monitored entities, as JSON files."""
