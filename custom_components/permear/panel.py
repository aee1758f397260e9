"""The sidebar panel. Its files are public and hold no data."""

from pathlib import Path

from homeassistant.components import frontend, panel_custom
from homeassistant.components.http import StaticPathConfig
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.loader import async_get_loaded_integration

from .const import DOMAIN, NAME


async def async_serve_files(hass: HomeAssistant) -> None:
    """Serve the panel's modules. A route cannot be removed, so this happens once."""
    folder = str(Path(__file__).with_name("frontend"))
    await hass.http.async_register_static_paths(
        [StaticPathConfig(_address(hass), folder)]
    )


async def async_show_panel(hass: HomeAssistant, entry: ConfigEntry) -> None:
    """Put the panel into every user's sidebar. It outlives a reload, so that nobody is thrown out."""

    @callback
    def hide_if_disabled() -> None:
        if entry.disabled_by:
            async_hide_panel(hass)

    entry.async_on_unload(hide_if_disabled)
    if DOMAIN in hass.data.get(frontend.DATA_PANELS, ()):
        return
    await panel_custom.async_register_panel(
        hass,
        frontend_url_path=DOMAIN,
        webcomponent_name=f"{DOMAIN}-panel",
        module_url=f"{_address(hass)}/panel.js",
        sidebar_title=NAME,
        sidebar_icon="mdi:head-lightbulb-outline",
    )


@callback
def async_hide_panel(hass: HomeAssistant) -> None:
    """Take the panel out of the sidebar."""
    frontend.async_remove_panel(hass, DOMAIN, warn_if_unknown=False)


def _address(hass: HomeAssistant) -> str:
    """Return a path with the version in it, so that no browser mixes two releases."""
    return f"/{DOMAIN}_static/{async_get_loaded_integration(hass, DOMAIN).version}"
