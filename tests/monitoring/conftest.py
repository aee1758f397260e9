"""A house with two doors, a freezer and a smoke detector, at nine in the morning."""

import pytest


@pytest.fixture(autouse=True)
async def house(clock, bare_home):
    clock.jump("09:00")
    put = bare_home.put
    put("binary_sensor.front", "off", device_class="door", friendly_name="Front")
    put("binary_sensor.back", "off", device_class="door", friendly_name="Back")
    put("sensor.freezer", "-18", device_class="temperature", friendly_name="Freezer")
    put("binary_sensor.smoke", "off", device_class="smoke", friendly_name="Hall")


@pytest.fixture
async def family(home):
    """What the household's target is sent."""
    received = home.add_notifier("family")
    await home.restart(notify_targets=["notify.family"])
    return received


@pytest.fixture
def anns(home):
    return home.add_phone(home.ann)


@pytest.fixture
def bobs(home):
    return home.add_phone(home.bob)
