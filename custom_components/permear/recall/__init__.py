"""Ranking memories and fitting them into a prompt. It blocks and knows no `hass`."""
