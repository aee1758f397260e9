"""An integration for tests: each entry is a room's voice satellite.

It also brings in `mobile_app`, which the demo house does without.
"""


async def async_setup_entry(hass, entry):
    await hass.config_entries.async_forward_entry_setups(entry, ["assist_satellite"])
    return True
