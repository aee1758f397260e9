"""Times `entity_history` against core's own queries, and weighs the daily totals."""

import asyncio
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
import gc
from itertools import pairwise
import logging
from pathlib import Path
import random
import sqlite3
import time
from typing import Any

from homeassistant.components.recorder import history, statistics
from homeassistant.core import HomeAssistant
from homeassistant.helpers import recorder
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util

from tests.helpers.home import Home

from .harness import empty_home, loop_holds, median_ms

_DAY = 86400
_YEARS_DAYS = 3 * 365
_LIGHTS = 200
_CHANGES_A_DAY = 12
_METER = {"state_class": "total_increasing", "unit_of_measurement": "kWh"}
_LEVEL = {"state_class": "measurement", "unit_of_measurement": "W"}


def _record(database: str) -> None:
    """Write ten days of states, and three years of statistics."""
    now = time.time()
    changes = {f"light.l{n}": 10 * _CHANGES_A_DAY for n in range(_LIGHTS)}
    changes |= {"switch.busy": 100_000, "sensor.power": 86_400, "sensor.meter": 14_400}
    with sqlite3.connect(database) as connection:
        ids = dict(connection.execute("SELECT entity_id, metadata_id FROM states_meta"))
        for entity_id, count in changes.items():
            times = sorted(now - random.uniform(60, 10 * _DAY) for _ in range(count))
            is_number = entity_id.startswith("sensor")
            connection.executemany(
                "INSERT INTO states (metadata_id, state, last_updated_ts) VALUES (?, ?, ?)",
                (
                    (
                        ids[entity_id],
                        str(n) if is_number else ("on", "off")[n % 2],
                        when,
                    )
                    for n, when in enumerate(times)
                ),
            )
        for entity_id, unit, is_meter in (
            ("sensor.power", "W", 0),
            ("sensor.meter", "kWh", 1),
        ):
            meta = connection.execute(
                "INSERT INTO statistics_meta (statistic_id, source, unit_of_measurement,"
                " has_sum, mean_type) VALUES (?, 'recorder', ?, ?, ?)",
                (entity_id, unit, is_meter, 1 - is_meter),
            ).lastrowid
            hours = range(int(now // 3600) - 24 * _YEARS_DAYS, int(now // 3600))
            connection.executemany(
                "INSERT INTO statistics (metadata_id, start_ts, min, mean, max, state, sum)"
                " VALUES (?, ?, 1, 2, 3, ?, ?)",
                ((meta, hour * 3600, n, n) for n, hour in enumerate(hours)),
            )
    connection.close()


def _age(folder: Path) -> None:
    """Give the totals three years, by repeating the last day's."""
    lines = max(folder.glob("*/*")).read_text().partition("\n")[2]
    for ago in range(11, _YEARS_DAYS):
        day = dt_util.now().date() - timedelta(days=ago)
        start, end = (
            dt_util.start_of_local_day(day + timedelta(days=n)).timestamp()
            for n in (0, 1)
        )
        file = folder / str(day.year) / f"{day}.txt"
        file.parent.mkdir(exist_ok=True)
        file.write_text(f'{{"day":[{start},{end}],"down":[]}}\n{lines}')


def _seconds_on(hass: HomeAssistant, entity_id: str, start: datetime) -> float:
    rows: Any = history.get_significant_states(
        hass,
        start,
        entity_ids=[entity_id],
        minimal_response=True,
        no_attributes=True,
        compressed_state_format=True,
    )[entity_id]
    return float(sum(b["lu"] - a["lu"] for a, b in pairwise(rows) if a["s"] == "on"))


def _statistic(hass: HomeAssistant, entity_id: str, start: datetime) -> object:
    return statistics.statistic_during_period(hass, start, None, entity_id, None, None)


async def _compare(
    home: Home, entity_id: str, days: int, simple: Callable[..., object]
) -> None:
    start = dt_util.utcnow() - timedelta(days=days)
    query = partial(simple, home.hass, entity_id, start)
    run = recorder.get_instance(home.hass).async_add_executor_job
    theirs = await median_ms(lambda _: run(query), 7)
    async with loop_holds() as holds:
        ours = await median_ms(
            lambda _: home.call(
                "entity_history", target=entity_id, start=start.isoformat()
            ),
            7,
        )
    print(
        f"{entity_id}, {days} days: {ours:.1f} ms; core's query {theirs:.1f} ms;"
        f" longest hold {max(holds):.0f} ms"
    )


async def main() -> None:
    """Print the size of a day's totals, and each question's median time."""
    logging.disable(logging.WARNING)
    async with empty_home() as home:
        hass, database = home.hass, home.hass.config.path("history.db")
        recorder.async_initialize_recorder(hass)
        config = {"db_url": f"sqlite:///{database}", "commit_interval": 0}
        await async_setup_component(hass, "recorder", {"recorder": config})
        await hass.async_start()
        for entity_id in ("switch.busy", *(f"light.l{n}" for n in range(_LIGHTS))):
            home.put(entity_id, "off")
        home.put("sensor.power", "1", **_LEVEL)
        home.put("sensor.meter", "14400", **_METER)
        instance = recorder.get_instance(hass)
        await instance.async_block_till_done()
        await hass.async_add_executor_job(_record, database)
        # The recorder notes its oldest state only when it starts or purges.
        instance.states_manager._oldest_ts = time.time() - 10 * _DAY  # noqa: SLF001

        began = time.perf_counter()
        await home.start()
        print(f"Set-up, with ten days' totals: {time.perf_counter() - began:.1f} s")
        folder = Path(hass.config.path(".storage/permear/totals"))
        size = max(folder.glob("*/*")).stat().st_size
        print(f"A day of {_LIGHTS} lights, {_CHANGES_A_DAY} changes each: {size} bytes")
        await hass.async_add_executor_job(_age, folder)
        gc.collect()
        gc.freeze()
        for entity_id, lengths, simple in (
            ("light.l0", (1, 9, _YEARS_DAYS), _seconds_on),
            ("switch.busy", (1, 9), _seconds_on),
            ("sensor.power", (1, 30, _YEARS_DAYS), _statistic),
            ("sensor.meter", (1, 30, _YEARS_DAYS), _statistic),
        ):
            for days in lengths:
                await _compare(home, entity_id, days, simple)


if __name__ == "__main__":
    asyncio.run(main())
