"""Briefings lead with what needs doing, and say nothing when there is nothing."""

import json
from pathlib import Path

from homeassistant.core import SupportsResponse
import pytest


@pytest.fixture(autouse=True)
def _clock(clock):
    """Every home here runs on the stopped clock."""


def answer(home, action, key, items):
    """Stand in for the service behind a calendar, a list or a forecast."""

    async def respond(call):
        return {call.data["entity_id"]: {key: items}}

    home.hass.services.async_register(
        *action.split("."), respond, supports_response=SupportsResponse.ONLY
    )


async def test_a_quiet_day_sends_nothing_and_asks_no_model(home, model, clock):
    for text in (
        "Could you turn off the lights in the kitchen and in the hall",
        "what is the weather like tomorrow",
    ):
        await home.say(text, user=home.bob)
    await clock.tick(days=2, step=180)
    assert (home.told("briefing"), model.tasks) == ([], [])


async def test_talk_is_learned_from_even_then(home, model, clock):
    await home.say("My sister is called Maren")
    memory = {
        "fact": "The sister is called Maren",
        "quote": "My sister is called Maren",
    }
    model.answers["briefing"] = {"text": "Nothing.", "memories": [memory]}
    await clock.until("21:00")
    assert home.told("briefing") == ["Learned today: The sister is called Maren."]


async def test_the_plain_one_leads_with_what_needs_doing(home, clock):
    home.put(
        "binary_sensor.window", "on", device_class="window", friendly_name="Loft window"
    )
    home.put("lock.back", "unlocked", friendly_name="Back door")
    home.put("calendar.family", "off")
    home.put("calendar.secret", "off", exposed=False)
    home.put("todo.chores", "2")
    home.put("weather.home", "cloudy", supported_features=2, temperature_unit="°C")
    await home.cycle("discovery")
    await home.call("task_schedule", message="Gym bag", at="tomorrow 7:30")
    await home.call("task_schedule", home.bob, message="Ring", at="tomorrow 7:30")
    await home.call("task_schedule", message="Tax", at="Friday 7:30")
    await home.call("journal_add", text="The plumber came")
    answer(
        home,
        "calendar.get_events",
        "events",
        [{"start": "2027-03-02T08:15:00+01:00", "summary": "Dentist"}],
    )
    answer(
        home,
        "todo.get_items",
        "items",
        [{"summary": "Pay rent", "due": "2027-03-02"}, {"summary": "Paint"}],
    )
    forecast = {
        "datetime": "2027-03-02T03:00:00+00:00",
        "condition": "rainy",
        "temperature": -2,
    }
    answer(home, "weather.get_forecasts", "forecast", [forecast])
    assert (await home.cycle("briefing"))["text"].splitlines() == [
        "Open now: Loft window.",
        "Not locked: Back door.",
        "Rain is coming, so close Loft window.",
        "Tomorrow: 08:15 Dentist.",
        "Coming up: Gym bag (Tuesday 07:30); Pay rent.",
        "Frost is forecast, down to -2 °C.",
        "Along the way: The plumber came.",
    ]


async def test_an_update_is_worth_one_briefing(home, clock):
    home.put("update.core", "on", title="Core", latest_version="2")
    await clock.tick(days=3, step=180)
    assert home.told("briefing") == ["Updates available: Core 2."]


async def test_a_morning_briefing_is_set_by_asking(home, clock):
    await home.restart(sentences=True, cycles=[])
    await home.call("task_schedule", message="Gym bag", at="tomorrow 7:30")
    await home.call("task_schedule", message="Bins", at="Thursday 7:30")
    assert "07:00" in await home.hear("Give me a morning briefing at 7 am", home.bob)
    await home.restart()
    await clock.until("2027-03-03 12:00+01:00", step=60)
    assert home.told("briefing") == ["Coming up: Gym bag (07:30)."]
    assert not (await home.tool("briefing_set", at="off")).error
    await clock.tick(days=1, step=60)
    assert len(home.told("briefing")) == 1


async def test_none_switches_the_morning_briefing_off(home):
    assert not (await home.tool("briefing_set", at="7 am")).error
    off = await home.tool("briefing_set", at="off")
    assert (await home.tool("briefing_set", at="none")).data == off.data


async def test_the_first_evening_after_an_upgrade_learns_from_last_nights_talk(
    home, model, clock
):
    await home.say("We bought a tandem", user=home.ann)
    await clock.until("22:00", step=60)
    await home.say("We adopted a tortoise", user=home.ann)
    records = Path(home.hass.config.path(".storage/permear"))
    # The first release noted the time with the briefing, and nowhere else.
    (records / "mentioned/evening.json").unlink()
    (records / "briefing").mkdir(exist_ok=True)
    last = {"id": "last", "time": "2027-03-01T20:00:00+00:00", "text": "A calm day."}
    (records / "briefing/last.json").write_text(
        json.dumps({"version": 1, "data": last})
    )
    await home.restart()
    model.tasks.clear()
    await clock.until("21:30", step=60)
    assert "tortoise" in str(model.prompts())
    assert "tandem" not in str(model.prompts())


@pytest.mark.parametrize(
    ("at", "due"),
    [("at 5:30", "05:30"), ("six", "06:00"), ("1 pm", "13:00"), ("12:30", "12:30")],
)
async def test_the_morning_briefing_takes_a_bare_hour_for_the_morning(home, at, due):
    assert due in (await home.tool("briefing_set", at=at)).data["due"]
