import pytest


@pytest.fixture
async def phone(clock, home):
    """What Bob, who is no admin, is sent in a house with a few devices."""
    home.put("fan.bedroom", "off", friendly_name="Fan")
    home.put("switch.heater", "on", friendly_name="Heater")
    home.put("switch.tv", "on", friendly_name="TV")
    home.put("light.lamp", "on", friendly_name="Lamp")
    home.put("lock.front", "locked", friendly_name="Front door")
    home.put("cover.blind", "open", friendly_name="Blind", device_class="blind")
    home.put("binary_sensor.washer", "on", friendly_name="Washer")
    home.put("sensor.hall", "20", friendly_name="Hall", unit_of_measurement="°C")
    home.device_action(
        *(f"{d}.turn_{s}" for d in ("fan", "switch", "light") for s in ("on", "off")),
        *("lock.lock", "lock.unlock", "cover.close_cover", "cover.open_cover"),
    )
    home.add_member(home.bob)
    await home.settle()
    return home.add_phone(home.bob)
