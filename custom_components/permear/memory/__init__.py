"""The files in the memory folder. Everything here blocks and knows no `hass`."""
