"""Times checking and replaying a proposal over a week with 100,000 recorded changes."""

import asyncio
import gc
import logging
import random
import sqlite3
import time

from homeassistant.helpers import recorder
from homeassistant.setup import async_setup_component

from .harness import empty_home, loop_holds, median_ms

_CHANGES = 100_000
_WEEK_SECONDS = 7 * 86400
_TRIGGERS = {
    "numeric state, held": {"trigger": "numeric_state", "above": 20, "for": 30},
    "state": {"trigger": "state", "to": "20"},
    "any update": {"trigger": "state"},
}


def _record_week(database: str) -> None:
    start = time.time() - _WEEK_SECONDS
    with sqlite3.connect(database) as connection:
        query = "SELECT metadata_id FROM states_meta WHERE entity_id = 'sensor.power'"
        (entity,) = connection.execute(query).fetchone()
        rows = (
            (
                entity,
                str(n % 2 + 2 * random.randrange(15)),
                start + n * _WEEK_SECONDS / _CHANGES,
            )
            for n in range(_CHANGES)
        )
        connection.executemany(
            "INSERT INTO states (metadata_id, state, last_updated_ts) VALUES (?, ?, ?)",
            rows,
        )
    connection.close()


async def main() -> None:
    """Print the median time and the longest hold of the loop, for each kind of trigger."""
    logging.disable(logging.WARNING)
    async with empty_home() as home:
        hass, database = home.hass, home.hass.config.path("history.db")
        recorder.async_initialize_recorder(hass)
        await async_setup_component(
            hass,
            "recorder",
            {"recorder": {"db_url": f"sqlite:///{database}", "commit_interval": 0}},
        )
        await hass.async_start()
        home.put("sensor.power", "1")
        home.add_notifier("phone")
        await home.start(max_automations=100)
        await recorder.get_instance(hass).async_block_till_done()
        await hass.async_add_executor_job(_record_week, database)
        gc.collect()
        gc.freeze()
        for name, trigger in _TRIGGERS.items():
            counts = []

            async def propose(
                run: int,
                name: str = name,
                trigger: dict[str, object] = trigger,
                counts: list[int] = counts,
            ) -> None:
                config = {
                    "alias": f"{name} {run}",
                    "triggers": [trigger | {"entity_id": "sensor.power"}],
                    "conditions": [{"condition": "time", "after": "06:00"}],
                    "actions": [
                        {"action": "notify.phone", "data": {"message": "Hello"}}
                    ],
                }
                counts.append(
                    (await home.call("automation_propose", config=config))["runs"]
                )

            async with loop_holds() as holds:
                took = await median_ms(propose, 5)
            print(
                f"{name}: {took:.0f} ms for {counts[0]} runs; longest hold {max(holds):.0f} ms"
            )


if __name__ == "__main__":
    asyncio.run(main())
