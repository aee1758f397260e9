"""Replay agrees with what Home Assistant's real triggers do."""

import random

from homeassistant.setup import async_setup_component
import pytest
from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_purge_done,
    async_wait_recording_done,
)

MODES, NUMBERS = (
    ["a", "b", "c", "unavailable"],
    ["5", "10", "15", "25", "unknown", "text"],
)
TELL = {"action": "notify.count", "data": {"message": "x"}}


@pytest.fixture
def expected_lingering_timers():
    """Real automations keep their triggers' timers."""
    return True


@pytest.fixture
def mock_recorder_before_hass(async_test_recorder):
    """The recorder's fixtures have to come first."""


@pytest.fixture
async def house(recorder_mock, clock, home):
    home.put("sensor.mode", "a")
    home.put("sensor.other", "a")
    home.put("sensor.level", "10")
    home.put("sun.sun", "above_horizon")
    return home


def some(rng, **choices):
    return {
        key: value
        for key, values in choices.items()
        if (value := rng.choice(values)) is not ...
    }


def any_trigger(rng):
    held = [..., ..., "00:45:00", {"hours": 2, "minutes": 5}]
    kind = rng.choice(
        ["state", "state", "state", "numeric_state", "numeric_state", "time", "sun"]
    )
    if kind == "state":
        states = [..., None, "a", ["b", "c"], "unavailable"]
        keys = {rng.choice([key, key, f"not_{key}"]): states for key in ("to", "from")}
        fields = some(
            rng,
            entity_id=["sensor.mode", ["sensor.mode", "sensor.other"]],
            **keys,
            **{"for": held},
        )
    elif kind == "numeric_state":
        fields = rng.choice([{"above": 10}, {"below": 15}, {"above": 5, "below": 20}])
        fields = fields | some(rng, entity_id=["sensor.level"], **{"for": held})
    elif kind == "time":
        fields = some(
            rng,
            at=["07:12", ["02:37:10", "23:59"]],
            weekday=[..., "tue", ["mon", "wed"]],
        )
    else:
        fields = some(rng, event=["sunrise", "sunset"], offset=[..., "-00:40:00"])
    return {"trigger": kind} | fields


def any_condition(rng, depth=0):
    kind = rng.choice(
        ["state", "state", "time", "sun", *([] if depth else ["or", "not", "and"])]
    )
    if kind == "state":
        fields = some(rng, entity_id=["sensor.other"], state=["a", ["b", "c"]])
        fields |= (
            some(rng, **{"for": [..., "00:50:00"]}) if fields["state"] == "a" else {}
        )
    elif kind == "time":
        fields = some(
            rng, after=["06:07", "22:07"], before=[..., "09:07"], weekday=[..., ["tue"]]
        )
    elif kind == "sun":
        fields = some(
            rng, after=["sunrise", "sunset"], before=[..., "sunrise", "sunset"]
        )
    else:
        fields = {"conditions": [any_condition(rng, 1) for _ in range(2)]}
    return {"condition": kind} | fields


async def test_replay_counts_what_real_automations_did(house, clock):
    rng, hass = random.Random(0), house.hass
    hass.config.latitude, hass.config.longitude = 52.5, 13.4
    await house.restart(max_automations=100, cycles=[])
    runs = house.add_notifier("count")
    configs = [
        {
            "alias": f"Real {number}",
            "triggers": [any_trigger(rng) for _ in range(rng.choice([1, 1, 2]))],
            "conditions": [any_condition(rng) for _ in range(rng.choice([0, 0, 1]))],
            "actions": [TELL | {"data": {"message": f"n{number}"}}],
            "mode": "parallel",
        }
        for number in range(45)
    ]
    # Clock triggers need no history, so a week of them could not be compared with two days.
    for config in configs:
        config["conditions"].append(
            {
                "condition": "not",
                "conditions": [
                    {"condition": "state", "entity_id": "sensor.other", "state": "z"}
                ],
            }
        )
    assert await async_setup_component(hass, "automation", {"automation": configs})
    for _ in range(90):
        await clock.step_to_each_timer(minutes=rng.choice([11, 23, 67]), seconds=1)
        entity_id = rng.choice(["sensor.mode", "sensor.other", "sensor.level"])
        hass.states.async_set(
            entity_id,
            rng.choice(NUMBERS if "level" in entity_id else MODES),
            {"n": rng.randrange(2)},
        )
        await house.settle()
    await async_wait_recording_done(hass)

    for number, config in enumerate(configs):
        asked = await house.call(
            "automation_propose", config=config | {"alias": f"Proposed {number}"}
        )
        assert asked["runs"] == runs.count({"message": f"n{number}"}), config
    assert len(runs) > 200


async def test_the_wording_and_what_is_not_replayed(house, clock):
    house.add_notifier("count")
    house.put("sensor.hidden", "1", exposed=False)
    await clock.tick(days=8)
    for state in "bab":
        await clock.tick(hours=10)
        await house.change("sensor.mode", state)
    await clock.tick(days=1)
    await async_wait_recording_done(house.hass)

    async def replay(alias, **fields):
        trigger = {"trigger": "state", "entity_id": "sensor.mode", "to": "b"}
        config = {
            "alias": alias,
            "triggers": [trigger | fields.pop("trigger", {})],
            "actions": [TELL],
            **fields,
        }
        return (
            await house.tool("automation_propose", user=house.ann, config=config)
        ).data["replay"]

    assert (
        await replay("A")
        == "In the last seven days it would have run 2 times, last: Thursday 00:00."
    )
    held = {
        "condition": "state",
        "entity_id": "sensor.other",
        "state": "a",
        "for": {"days": 8},
    }
    assert "2 times" in await replay("Held", conditions=[held])
    assert "not replayed" in await replay("B", conditions=["{{ true }}"])
    assert "state (attribute)" in await replay("C", trigger={"attribute": "n"})
    assert "Only the approver" in await replay(
        "D", trigger={"entity_id": "sensor.hidden", "to": "2"}
    )


async def test_a_state_older_than_the_recorders_rows_covers_the_week(house, clock):
    house.add_notifier("count")
    await clock.tick(days=12)
    await async_wait_recording_done(house.hass)
    await house.hass.services.async_call(
        "recorder", "purge", {"keep_days": 10}, blocking=True
    )
    await async_wait_purge_done(house.hass)
    await async_wait_recording_done(house.hass)

    async def runs(alias, state):
        config = {
            "alias": alias,
            "triggers": [{"trigger": "time", "at": "07:00"}],
            "conditions": [
                {"condition": "state", "entity_id": "sensor.other", "state": state}
            ],
            "actions": [TELL],
        }
        return (await house.call("automation_propose", config=config))["runs"]

    assert await runs("Holds", "a") == 7
    assert await runs("Never holds", "b") == 0
