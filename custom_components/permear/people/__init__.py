"""The household's members: who is asking, and who can hear."""
