"""What a task does: on a condition, for a while, to several targets, or now."""

from homeassistant.core import Context
from homeassistant.helpers import entity_registry as er
import pytest

from tests.helpers.home import refused, shown

FAN_ON = {"action": "fan.turn_on", "target": "Fan"}
HEATER_OFF = {"action": "switch.turn_off", "target": "Heater"}


@pytest.mark.parametrize(
    ("only_if", "runs"),
    [
        ("nobody home", False),
        ("somebody home", True),
        ("Blind is open", True),
        ("the blind is still closed", False),
        ("Hall above 19.5", True),
        ("Hall below 19", False),
    ],
)
async def test_only_if_holds_back_the_message_too(home, clock, phone, only_if, runs):
    await home.tool(
        "task_schedule",
        home.bob,
        at="22:00",
        only_if=only_if,
        message="Switched",
        **HEATER_OFF,
    )
    assert len(await home.status("tasks", home.bob)) == 1
    await clock.until("22:00")
    assert len(home.acted) == len(shown(phone)) == runs


async def test_a_check_that_nobody_can_answer_is_told(home, clock, phone):
    await home.call(
        "task_schedule", home.bob, at="22:00", only_if="Blind is open", **HEATER_OFF
    )
    await home.change("cover.blind", "unavailable")
    await clock.until("22:00")
    assert home.acted == []
    assert "Heater" in shown(phone)[0]


async def test_on_for_a_while_ends_off_across_a_restart(home, clock, phone):
    result = await home.tool(
        "task_schedule", home.bob, undo_after="20 minutes", **FAN_ON
    )
    assert result.data["undo"]["summary"] == "turn off Fan (18:20)"
    await home.change("fan.bedroom", "on")
    (undo,) = await home.status("tasks", home.bob)
    assert undo["due"] == "2027-03-01T18:20:00+01:00"
    await home.restart()
    await clock.tick(minutes=30, step=5)
    assert home.acted == [
        ("fan.turn_on", "fan.bedroom"),
        ("fan.turn_off", "fan.bedroom"),
    ]
    assert phone == []


async def test_an_undo_is_dropped_once_a_person_steps_in(home, clock, phone):
    await home.call("task_schedule", home.bob, undo_after="20 minutes", **FAN_ON)
    await home.change("fan.bedroom", "on")
    for state in ("off", "on"):
        home.hass.states.async_set(
            "fan.bedroom", state, context=Context(user_id=home.ann.id)
        )
    await clock.tick(minutes=30, step=5)
    assert home.acted == [("fan.turn_on", "fan.bedroom")]


async def test_locking_for_a_while_needs_approval(home, clock, phone):
    task = await home.call(
        "task_schedule",
        home.bob,
        action="lock.lock",
        target="Front door",
        undo_after="20 min",
    )
    assert task["status"] == "awaiting_approval"
    await clock.tick(minutes=30, step=5)
    assert home.acted == []


async def test_several_targets_are_one_task(home, clock, phone):
    await home.tool(
        "task_schedule",
        home.bob,
        at="11 pm",
        action="turn_off",
        target="TV, Fan and Lamp",
    )
    assert len(await home.status("tasks", home.bob)) == 1
    await clock.until("23:00")
    assert sorted(home.acted) == [
        ("fan.turn_off", "fan.bedroom"),
        ("light.turn_off", "light.lamp"),
        ("switch.turn_off", "switch.tv"),
    ]


async def test_with_no_time_a_message_goes_now_and_an_action_is_refused(home, phone):
    await home.tool("task_schedule", home.ann, recipient="Bob", message="I'll be late")
    await home.settle()
    assert shown(phone) == ["From Ann: I'll be late"]
    with refused("time_missing"):
        await home.call("task_schedule", **FAN_ON)


async def test_turning_off_waits_for_its_device(home, clock, phone):
    await home.call("task_schedule", home.bob, at="19:00", **HEATER_OFF)
    await home.change("switch.heater", "unavailable")
    await clock.until("21:00", step=30)
    assert home.acted == []
    await home.change("switch.heater", "on")
    await clock.tick(seconds=10)
    assert home.acted == [("switch.turn_off", "switch.heater")]


@pytest.mark.parametrize(
    ("entity_id", "to", "states", "fires"),
    [
        ("person.bob", "not_home", ["home", "Work"], True),
        ("media_player.tv", "on", ["unavailable", "on"], True),
        ("media_player.tv", "off", ["on", "unavailable"], True),
        ("binary_sensor.washer", "off", ["on", "unavailable"], False),
    ],
)
async def test_changes_as_people_mean_them(
    home, clock, phone, entity_id, to, states, fires
):
    home.put(entity_id, states[0])
    watch = "me" if entity_id == "person.bob" else entity_id
    await home.call("task_watch", home.bob, watch=watch, to=to, message="Now")
    await home.change(entity_id, states[1])
    await clock.tick(minutes=3, step=1)
    assert len(phone) == fires


async def test_a_doorbell_rings(home, phone):
    home.put("event.doorbell", "unknown", event_types=["ring", "motion"])
    await home.call("task_watch", home.bob, watch="doorbell", to="ring", message="Door")
    for second, kind in enumerate(("motion", "ring")):
        assert phone == []
        home.put("event.doorbell", f"2027-03-01T17:00:0{second}+00:00", event_type=kind)
        await home.settle()
    assert shown(phone) == ["Reminder: Door"]


async def test_a_task_follows_a_rename_and_tells_of_a_removal(home, clock, phone):
    registry = er.async_get(home.hass)
    for name in ("pump", "kettle"):
        registry.async_get_or_create("switch", "test", name, suggested_object_id=name)
        home.put(f"switch.{name}", "on")
        await home.call(
            "task_schedule", home.bob, at="19:00", action="switch.turn_off", target=name
        )
    registry.async_update_entity("switch.pump", new_entity_id="switch.pond")
    home.put("switch.pond", "on")
    registry.async_remove("switch.kettle")
    await home.settle()
    assert "kettle" in shown(phone)[0]
    await clock.until("19:00")
    assert home.acted == [("switch.turn_off", "switch.pond")]
