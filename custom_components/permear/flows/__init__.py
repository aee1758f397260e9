"""The forms behind the config flow: options and members."""
