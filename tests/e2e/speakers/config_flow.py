"""Asks for the room."""

from homeassistant.config_entries import ConfigFlow
import probatio


class Flow(ConfigFlow, domain="speakers"):
    async def async_step_user(self, user_input=None):
        if user_input is None:
            return self.async_show_form(data_schema=probatio.Schema({"room": str}))
        return self.async_create_entry(title=user_input["room"], data={})
