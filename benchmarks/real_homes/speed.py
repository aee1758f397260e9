"""Times the looks at a large house, and a critical alert, on the real clock."""

from collections.abc import Iterator
import gc

from ..harness import empty_home, loop_holds, median_ms
from .play import furnish
from .timeline import DOOR, TEMPERATURE, Thing

_RUNS = 15


def _things(size: int) -> Iterator[Thing]:
    """Make a fortieth thermometers, as many doors, and as many lights that are away."""
    kinds = (
        ("sensor", 21, TEMPERATURE),
        ("binary_sensor", "off", DOOR),
        ("light", "unavailable", {}),
    )
    for number in range(size):
        domain, state, attributes = (
            kinds[number % 40] if number % 40 < len(kinds) else ("number", 1, {})
        )
        yield Thing(
            f"{domain}.thing_{number}",
            f"Thing {number}",
            {0: state},
            attributes,
            f"Room {number % 30}",
        )


async def measure(size: int) -> str:
    """Time pre-briefings that each send a message, briefings, and smoke alerts."""
    async with empty_home() as home:
        home.hass.loop.set_debug(False)
        furnish(home, _things(size))
        phone = home.add_phone(home.ann)
        await home.start(cycles=["discovery"])
        gc.collect()
        gc.freeze()  # Collecting the house's own objects is not PERMEAR's time.

        async def look(number: int) -> None:
            home.put(f"sensor.battery_{number}", "5", device_class="battery")
            await home.cycle("prebriefing")

        async def smoke(number: int) -> None:
            home.put(f"binary_sensor.smoke_{number}", "on", device_class="smoke")
            await home.settle()

        async with loop_holds() as holds:
            looks = await median_ms(look, _RUNS)
            briefings = await median_ms(lambda _: home.cycle("briefing"), _RUNS)
            alarms = await median_ms(smoke, _RUNS)
        gc.unfreeze()
        assert len(phone) == _RUNS
        return (
            f"{size} entities, {home.sensor('monitored').state} monitored: pre-briefing {looks:.0f} ms,"
            f" briefing {briefings:.0f} ms, smoke alert {alarms:.0f} ms, longest hold {max(holds):.1f} ms"
        )
