"""The calendar and the to-do list."""

import json

from homeassistant.core import Context
from homeassistant.helpers import intent

from tests.helpers.home import shown


async def ask(home, action, user=None, *, reads=True, **data):
    domain, name = action.split(".")
    await home.settle()
    response = await home.hass.services.async_call(
        domain,
        name,
        {"entity_id": f"{domain}.permear", **data},
        blocking=True,
        return_response=reads,
        context=Context(user_id=user and user.id),
    )
    await home.settle()
    return response and response[f"{domain}.permear"]


async def to_do(home):
    return [item["summary"] for item in (await ask(home, "todo.get_items"))["items"]]


async def test_the_calendar_shows_each_time_and_nothing_private(home, phone):
    await home.call("task_schedule", message="Bins", repeat="daily", at="7:00")
    await home.call("task_schedule", home.bob, message="Secret", at="19:00")
    await home.call(
        "task_schedule",
        home.bob,
        message="Secret",
        at="20:00",
        action="light.turn_off",
        target="Lamp",
    )
    events = (await ask(home, "calendar.get_events", duration={"days": 2}))["events"]
    assert [(event["start"][5:16], event["summary"]) for event in events] == [
        ("03-01T20:00", "Turn off Lamp"),
        ("03-02T07:00", "Bins"),
        ("03-03T07:00", "Bins"),
    ]
    assert await to_do(home) == []
    assert "Secret" not in str(home.hass.states.async_all())


async def test_ticking_off_ends_the_nag_and_the_reverse(home, clock, phone):
    for message in ("Bins", "Plants"):
        await home.call("task_schedule", message=message, at="19:00", nag=True)
    await clock.until("19:00")
    assert await to_do(home) == ["Bins", "Plants"]
    await ask(home, "todo.update_item", reads=False, item="Bins", status="completed")
    await home.call("task_change", id="plants", done=True)
    assert await to_do(home) == []
    await clock.tick(hours=1, step=15)
    assert len(home.told("reminder")) == 2
    assert home.notifications == []


async def test_a_pending_item_is_closed_everywhere(home, phone):
    home.write(
        "insights.json", json.dumps({"pending_items": ["Fix the gate", "Buy salt"]})
    )
    await home.restart()
    assert await to_do(home) == ["Fix the gate", "Buy salt"]
    await ask(
        home, "todo.update_item", reads=False, item="Buy salt", status="completed"
    )
    await home.call("task_change", id="gate", done=True)
    assert await to_do(home) == home.read("insights.json")["pending_items"] == []


async def test_an_owner_hears_what_a_guest_ticked_off_by_voice(home, clock, phone):
    await home.call(
        "task_schedule", home.bob, message="Bins", at="19:00", recipient="everyone"
    )
    await home.settle()
    await intent.async_handle(
        home.hass,
        "test",
        "HassListCompleteItem",
        {"name": {"value": "todo.permear"}, "item": {"value": "Bins"}},
        assistant="conversation",
    )
    await clock.until("19:30", step=10)
    (told,) = shown(phone)
    assert "Bins" in told
    assert "guest" in told
