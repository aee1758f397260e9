from homeassistant.helpers import area_registry as ar, entity_registry as er
from homeassistant.setup import async_setup_component
import pytest

ENTITIES = {
    "switch.heater": ("Heater", "on", {}),
    "switch.tv": ("TV", "on", {}),
    "fan.fan": ("Fan", "off", {}),
    "light.porch": ("Porch", "off", {}),
    "light.ceiling": ("Ceiling", "off", {}),
    "cover.blind": ("Blind", "open", {}),
    "lock.front": ("Front door", "locked", {}),
    "vacuum.robot": ("Vacuum", "docked", {}),
    "binary_sensor.front": ("Front door", "off", {"device_class": "door"}),
    "binary_sensor.washer": ("Washer", "on", {"device_class": "running"}),
    "sensor.dishwasher": (
        "Dishwasher",
        "run",
        {"options": ["ready", "run", "finished"]},
    ),
    "sensor.freezer": ("Freezer", "-18", {"unit_of_measurement": "°C"}),
    "sensor.kitchen": (
        "Kitchen temperature",
        "20",
        {"device_class": "temperature", "unit_of_measurement": "°C"},
    ),
    "switch.heizung": ("Heizung", "on", {}),
    "binary_sensor.tuer": ("Haustür", "off", {"device_class": "door"}),
    "switch.aquecedor": ("Aquecedor", "on", {}),
    "binary_sensor.porta": ("Porta", "off", {"device_class": "door"}),
}


@pytest.fixture
async def home(clock, bare_home):
    """A furnished home with the sentences on."""
    home, hass = bare_home, bare_home.hass
    for domain in ("binary_sensor", "person"):
        assert await async_setup_component(hass, domain, {})
    registry = er.async_get(hass)
    registry.async_get_or_create("light", "test", "1", suggested_object_id="ceiling")
    kitchen = ar.async_get(hass).async_create("Kitchen")
    registry.async_update_entity("light.ceiling", area_id=kitchen.id)
    for entity_id, (name, state, attributes) in ENTITIES.items():
        home.put(entity_id, state, friendly_name=name, **attributes)
    home.put("switch.pump", "off", friendly_name="Pump", exposed=False)
    home.device_action(
        *(f"{d}.turn_{s}" for d in ("fan", "switch", "light") for s in ("on", "off")),
        *("lock.lock", "lock.unlock", "cover.close_cover", "vacuum.start"),
    )
    await home.start(sentences=True)
    for user in (home.ann, home.bob):
        home.add_member(user)
    await home.settle()
    return home
