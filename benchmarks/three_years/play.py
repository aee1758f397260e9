"""Lives the script in a Home Assistant with a real recorder, on a clock that takes long steps."""

from collections import deque
from collections.abc import Iterator
from datetime import date, datetime
from itertools import pairwise
from typing import Any

from homeassistant.components.recorder import get_instance
from homeassistant.components.recorder.models import StatisticMeanType
from homeassistant.components.recorder.statistics import async_import_statistics
from homeassistant.helpers import recorder
from homeassistant.setup import async_setup_component

from tests.helpers.clock import Clock
from tests.helpers.home import Home

from .life import END, HOUR, Deed, Life, on

DATABASE = "history.db"
_THERMOMETER, _METER = "sensor.garden_temperature", "sensor.energy"
_STATES = {"vacuum.robot": ("cleaning", "docked")}
_ATTRIBUTES: dict[str, dict[str, str]] = {
    "vacuum.robot": {"friendly_name": "Vacuum"},
    "switch.heating": {"friendly_name": "Heating"},
    "switch.sprinkler": {"friendly_name": "Sprinkler"},
    "binary_sensor.front_door": {"friendly_name": "Front door", "device_class": "door"},
    "binary_sensor.cellar_leak": {
        "friendly_name": "Cellar leak",
        "device_class": "moisture",
    },
    _THERMOMETER: {
        "friendly_name": "Garden temperature",
        "device_class": "temperature",
        "state_class": "measurement",
        "unit_of_measurement": "°C",
    },
    _METER: {
        "friendly_name": "Energy",
        "device_class": "energy",
        "state_class": "total_increasing",
        "unit_of_measurement": "kWh",
    },
}
_RELOAD_EVERY = 100


class Family:
    """The people and devices of a home, who do what the script says."""

    def __init__(self, home: Home, clock: Clock, life: Life) -> None:
        self.people = {"ann": home.ann, "bob": home.bob, "guest": None}
        self._home = home
        self._clock = clock
        self._life = life
        self._changes = deque(sorted(_changes(life)))
        self._hours = {
            _THERMOMETER: deque(_degrees(life)),
            _METER: deque(_totals(life)),
        }

    async def move_in(self, **options: str) -> None:
        """Start the recorder, the devices and PERMEAR."""
        home, hass = self._home, self._home.hass
        recorder.async_initialize_recorder(hass)
        config = {
            "db_url": f"sqlite:///{hass.config.path(DATABASE)}",
            "commit_interval": 3600,
        }
        await async_setup_component(hass, "recorder", {"recorder": config})
        await hass.async_start()
        self.people["cy"] = await hass.auth.async_create_user(
            "Cy", group_ids=["system-users"]
        )
        for entity_id in self._life.runs:
            home.put(
                entity_id,
                _STATES.get(entity_id, ("on", "off"))[1],
                **_ATTRIBUTES[entity_id],
            )
        for entity_id, state in ((_THERMOMETER, "15.0"), (_METER, "0.0")):
            home.put(entity_id, state, **_ATTRIBUTES[entity_id])
        home.put("light.hall", "off", friendly_name="Hall light")
        home.device_action("light.turn_on")
        await home.start(**options)

    async def live(self, day: date) -> None:
        """Live one day. Timers, the purge among them, fire at 00:15 and at 21:00."""
        await self._until(on(day, 0.25))
        if on(day, 18) > END:
            await self._until(END)
            return
        await self._change_until(on(day, 18))
        for deed in self._life.deeds[day]:
            await self._do(deed)
        await self._until(on(day, 21))
        if day.toordinal() % _RELOAD_EVERY == 0:
            await self._home.restart()
        for collected in (
            self._home.agent.turns,
            self._home.messages,
            self._home.calls,
        ):
            collected.clear()

    async def _change_until(self, end: datetime) -> None:
        while self._changes and self._changes[0][0] < end:
            moment, entity_id, state = self._changes.popleft()
            self._clock.jump(moment)
            await self._home.change(entity_id, state)
        self._clock.jump(end - HOUR / 3600)

    async def _until(self, end: datetime) -> None:
        await self._change_until(end)
        if end == END or self._hours[_METER][0]["start"] < end - 24 * HOUR:
            self._import_statistics(end)
        instance = get_instance(self._home.hass)
        await instance.async_block_till_done()
        await self._clock.until(end)
        await instance.async_block_till_done()

    def _import_statistics(self, end: datetime) -> None:
        """Give the recorder the hours that it would have compiled, five minutes at a time."""
        for entity_id, hours in self._hours.items():
            rows = []
            while hours and hours[0]["start"] + HOUR <= end:
                rows.append(hours.popleft())
            is_meter, attributes = entity_id == _METER, _ATTRIBUTES[entity_id]
            about = {
                "statistic_id": entity_id,
                "source": "recorder",
                "name": None,
                "unit_of_measurement": attributes["unit_of_measurement"],
                "unit_class": attributes["device_class"],
                "mean_type": StatisticMeanType.NONE
                if is_meter
                else StatisticMeanType.ARITHMETIC,
                "has_sum": is_meter,
            }
            async_import_statistics(self._home.hass, about, rows)

    async def _do(self, deed: Deed) -> None:
        user = self.people[deed.who]
        if deed.kind == "note":
            await self._home.call("journal_add", user, text=deed.text)
            return
        calls = {
            "talk": [],
            "command": [
                ("action_run", {"action": "light.turn_on", "target": "light.hall"})
            ],
            "reminder": [("reminder_set", {"message": deed.text, "at": "20:59"})],
            "fact": [("memory_save", {"name": deed.name, "content": deed.text})],
        }[deed.kind]
        if deed.kind == "fact":
            # A model has to look at a memory before it may replace it.
            calls.insert(0, ("memory_search", {"query": deed.text}))
        said = {"reminder": "Remind me: ", "fact": "Remember: "}.get(deed.kind, "")
        turn = await self._home.say(said + deed.text, *calls, user=user)
        if any(result.error for result in turn.results):
            raise RuntimeError(deed, turn.results)


def _changes(life: Life) -> Iterator[tuple[datetime, str, str]]:
    for entity_id, runs in life.runs.items():
        for run in runs:
            for moment, state in zip(
                run, _STATES.get(entity_id, ("on", "off")), strict=True
            ):
                yield moment, entity_id, state
    yield from ((t, _THERMOMETER, str(value)) for t, value in life.temperatures.items())
    yield from ((t, _METER, str(shown)) for t, shown, _ in life.readings())


def _each_hour[T](values: dict[datetime, T]) -> Iterator[tuple[datetime, T]]:
    for since, until in pairwise([*values, END]):
        for number in range((until - since) // HOUR):
            yield since + number * HOUR, values[since]


def _degrees(life: Life) -> Iterator[dict[str, Any]]:
    for start, value in _each_hour(life.temperatures):
        yield {"start": start, "mean": value, "min": value, "max": value}


def _totals(life: Life) -> Iterator[dict[str, Any]]:
    readings = {moment: rest for moment, *rest in life.readings()}
    for start, (shown, total) in _each_hour(readings):
        yield {"start": start, "state": shown, "sum": total}
