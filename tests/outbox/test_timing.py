"""A message comes at the right moment, once for each person, or not at all."""

import logging

from homeassistant.helpers import area_registry as ar
import pytest

from tests.helpers.agent import cite
from tests.helpers.bot_api import ANN, FAMILY
from tests.helpers.home import refused

LAMP = "light.floor"
PHONES = ["notify.mobile_app_ann_phone", "notify.mobile_app_bob_phone"]


@pytest.fixture(autouse=True)
def lamp(clock, bare_home):
    bare_home.put(LAMP, "on", friendly_name="Floor lamp")
    bare_home.device_action("light.turn_off", "light.turn_on")


def lamp_off(**more):
    fields = {"delay_seconds": 2700, "action": "light.turn_off", "target": "Floor lamp"}
    return "task_schedule", fields | more


async def test_a_task_that_went_well_is_recorded_and_silent(home, anns, bedroom, clock):
    await clock.until("23:40")
    anns.pushes.clear()
    shown = home.notifications
    await home.say("Lamp off in 45 minutes", lamp_off(), device_id=bedroom.device_id)
    await clock.until("00:25")
    assert home.acted == [("light.turn_off", LAMP)]
    await clock.until("07:30", step=60)
    assert (bedroom.said, anns.texts, home.notifications) == ([], [], shown)
    assert "Floor lamp turned off" in str(await home.status("today"))


async def test_four_actions_make_one_message_for_whoever_asks_for_it(home, bobs, clock):
    home.put("climate.heating", "heat", friendly_name="Heating")
    home.device_action("climate.set_temperature", fields={"temperature": int})
    heating = lamp_off(
        action="climate.set_temperature",
        target="Heating",
        data="temperature: 17",
        recipient="me",
    )
    others = [lamp_off(delay_seconds=seconds) for seconds in (60, 120, 180)]
    await home.say("Good night, and tell me", *others, heating, user=home.bob)
    await clock.tick(step=1, minutes=45)
    assert len(home.acted) == 4
    assert bobs.texts == ["Heating set to 17 °C."]


async def test_what_was_asked_for_breaks_the_quiet_hours(home, bobs, remind, clock):
    await clock.until("02:00")
    await remind(home.bob)
    await home.say("Lamp off", lamp_off(), user=home.bob)
    home.put(LAMP, "unavailable")
    await home.say("Lamp on", lamp_off(action="light.turn_on"), user=home.bob)
    await clock.tick(minutes=45)
    assert bobs.texts == [
        "Reminder: Buy a ring",
        "Failed: turn on Floor lamp (02:46). Floor lamp is unavailable.",
    ]
    assert bobs.pushes[0]["data"]["priority"] == "high"


@pytest.mark.parametrize(
    ("options", "arrives"),
    [({}, "07:00"), ({"quiet_start": "00:00:00", "quiet_end": "09:30:00"}, "09:30")],
)
async def test_the_sunday_report_waits_for_the_morning(
    home, model, bobs, kitchen, clock, options, arrives
):
    clock.jump("2027-03-06 23:00+01:00")
    await home.restart(notify_targets=PHONES[1:], cycles=["compile"], **options)
    await home.say("Please keep your answers short")
    model.answers["compile"] = lambda prompt: {
        "changes": [
            {
                "kind": "rule",
                "text": "Keep answers short",
                "evidence": cite(prompt, "answers short"),
            }
        ]
    }
    await clock.until("00:05")
    assert home.told("compile")
    await home.restart()
    await clock.until(f"{int(arrives[:2]) - 1:02}:59", step=30)
    assert not bobs.texts
    await clock.until(arrives)
    assert (bobs.texts, kitchen.said) == (home.told("compile"), [])


async def test_an_outage_does_not_move_the_briefing_into_the_night(home, bobs, clock):
    await home.restart(notify_targets=PHONES[1:], cycles=["briefing"])
    await home.call("journal_add", text="The plumber came")
    bobs.trouble = "offline"
    await clock.until("20:59")
    await clock.until("23:00", step=5)
    bobs.trouble = None
    await home.restart()
    await clock.until("06:59", step=60)
    assert not bobs.texts
    await clock.until("07:00")
    assert bobs.texts == home.told("briefing") != []


async def test_a_briefing_comes_at_its_hour_even_if_that_is_quiet(home, bobs, clock):
    await home.restart(notify_targets=PHONES[1:], briefing_time="22:30:00")
    await home.call("journal_add", text="The plumber came")
    await clock.until("22:29")
    bobs.pushes.clear()
    await clock.until("22:31")
    assert len(bobs.texts) == 1


async def test_each_person_gets_an_alert_once(home, anns, bobs, sign_in, chat, kitchen):
    tablet = await sign_in(home.bob, "Bob tablet")
    await home.restart(notify_targets=[*PHONES, "notify.mobile_app_bob_tablet"])
    home.put("binary_sensor.bell", "on", device_class="battery", friendly_name="Bell")
    await home.cycle("prebriefing")
    assert chat(FAMILY) == bobs.texts + tablet.texts == ["Low battery: Bell."]
    assert anns.texts == chat(ANN) == kitchen.said == []


async def test_a_room_is_a_recipient(home, bobs, kitchen, bedroom):
    await home.tool("task_schedule", home.bob, message="Dinner", recipient="kitchen")
    await home.settle()
    assert (kitchen.said, bedroom.said, bobs.texts) == (["From Bob: Dinner"], [], [])
    ar.async_get(home.hass).async_create("Attic")
    with refused("room_silent", "Attic"):
        await home.call("task_schedule", message="Dinner", recipient="the attic")


@pytest.mark.parametrize("has_model", [False, True])
async def test_only_admins_are_briefed_on_the_system(
    home, anns, bobs, clock, has_model
):
    model = await home.add_model()
    await home.restart(
        notify_targets=PHONES, ai_task_entity=model.entity_id if has_model else None
    )
    await home.call("journal_add", text="The plumber came")
    home.put("switch.pump", "unavailable", friendly_name="Pond pump")
    home.put("binary_sensor.bell", "on", device_class="battery", friendly_name="Bell")
    await home.call("alert_mute", home.bob, topic="batteries")
    logging.getLogger("homeassistant.components.ollama").error("No such model")
    await clock.tick(step=30, hours=1)
    await home.cycle("briefing")
    assert all(word in anns.texts[-1] for word in ("ollama", "Pond pump"))
    assert len(bobs.texts) == 1
    assert len(model.prompts("briefing")) == has_model
    for_all = str(
        [
            bobs.texts,
            model.prompts("briefing"),
            home.told("briefing"),
            home.sensor("briefing").attributes,
            await home.call("status", home.bob, topic="briefing"),
        ]
    )
    assert not [word for word in ("ollama", "Pond pump", "Bell") if word in for_all]
