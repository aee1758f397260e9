"""Form fields that more than one form has."""

from collections.abc import Iterable
from typing import Any, override

from homeassistant.core import HomeAssistant
from homeassistant.helpers import selector
import probatio

from ..outbox.phones import as_action


def choice(
    options: Iterable[str], key: str | None = None, *, multiple: bool = False
) -> selector.SelectSelector:
    """Offer fixed choices, translated under `key`."""
    config = selector.SelectSelectorConfig(
        options=list(map(str, options)), multiple=multiple
    )
    if key:
        config["translation_key"] = key
    return selector.SelectSelector(config)


def labelled(options: dict[str, str], *, multiple: bool) -> selector.SelectSelector:
    """Offer values under labels of their own."""
    return selector.SelectSelector(
        selector.SelectSelectorConfig(
            options=[
                selector.SelectOptionDict(value=v, label=text)
                for v, text in options.items()
            ],
            multiple=multiple,
            mode=selector.SelectSelectorMode.DROPDOWN,
        )
    )


class Number(selector.NumberSelector):
    """A box for a number. The form checks its range, to show the error where it is seen."""

    def __init__(self, lowest: int, highest: int) -> None:
        super().__init__(
            selector.NumberSelectorConfig(
                min=lowest, max=highest, mode=selector.NumberSelectorMode.BOX
            )
        )
        self.lowest, self.highest = lowest, highest

    @override
    def __call__(self, data: Any) -> float:
        return float(probatio.Coerce(float)(data))


def notify_targets(hass: HomeAssistant, chosen: Iterable[str]) -> dict[str, str]:
    """List notify entities and the older notify actions, and what was chosen before."""
    actions = hass.services.async_services_for_domain("notify").keys() - {
        "send_message"
    }
    names = {
        target: target
        for target in (*chosen, *(f"notify.{a}" for a in sorted(actions)))
    }
    return names | {
        s.entity_id: f"{s.name} ({s.entity_id})"
        for s in hass.states.async_all("notify")
        if as_action(hass, s.entity_id)
        == s.entity_id  # A phone is listed by its action.
    }


def clearable(key: str, current: Any) -> probatio.Optional:
    """Mark a field that is filled in with its value, and can be emptied."""
    return probatio.Optional(key, description={"suggested_value": current})
