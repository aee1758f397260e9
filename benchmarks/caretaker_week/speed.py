"""Times the pre-briefing on the real clock."""

from dataclasses import replace
import gc

from custom_components.permear.journal.entries import Event

from ..harness import empty_home, loop_holds, median_ms
from .house import Thing, things
from .play import furnish

_RUNS = 15


def _busy(size: int) -> list[Thing]:
    """Make a twentieth of the meters monitored thermometers, and one hub's unavailable."""
    return [
        replace(thing, state="unavailable")
        if thing.hub == "hue"
        else replace(thing, exposed=True, attributes={"device_class": "temperature"})
        if number % 20 == 0 and thing.entity_id.startswith("sensor.meter")
        else thing
        for number, thing in enumerate(things(size))
    ]


async def prebriefing(size: int) -> str:
    """Time one with no model, on a day whose journal is nearly full."""
    async with empty_home() as home:
        furnish(home, _busy(size))
        await home.start(monitor_people=True, cycles=["discovery"])
        journal = home.entry.runtime_data.journal
        for number in range(4900):
            journal.async_add(Event(type="note", detail=f"Note {number}"))
        await journal.async_flush()
        gc.collect()
        gc.freeze()  # Collecting the house's own objects is not PERMEAR's time.

        async def run(number: int) -> None:
            # Something new each time, so that a message goes out and is logged.
            home.put(f"sensor.battery_{number}", "5")
            await home.cycle("prebriefing")
            await journal.async_flush()

        async with loop_holds() as holds:
            took = await median_ms(run, _RUNS)
        gc.unfreeze()
        return (
            f"{size} entities, {home.sensor('monitored').state} monitored: {took:.0f} ms "
            f"(median of {_RUNS}, {len(home.told())} messages), "
            f"longest hold of the loop {max(holds):.1f} ms"
        )
