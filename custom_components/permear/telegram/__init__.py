"""The household's chat with the house, on Home Assistant's own `telegram_bot`."""
