"""A home whose automations are in files."""

from pathlib import Path

from homeassistant.setup import async_setup_component

DEFAULT_INSTALL = "automation: !include automations.yaml\n"


async def load_automations(home, text="[]\n", configuration=DEFAULT_INSTALL):
    """Start the automation integration on real files, and return automations.yaml."""
    file = home.write("../automations.yaml", text)
    home.write("../configuration.yaml", configuration)
    assert await async_setup_component(home.hass, "automation", {})
    await home.hass.services.async_call("automation", "reload", blocking=True)
    return Path(file)
