"""A message counts as delivered only when a channel took it, and it arrives once."""

import logging

from homeassistant.components import persistent_notification
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component
import pytest
from pytest_homeassistant_custom_component.common import async_fire_time_changed_exact

from tests.helpers.bot_api import ANN, FAMILY
from tests.helpers.panel import open_panel

RING = "Reminder: Buy a ring"
BOBS_PHONE = "notify.mobile_app_bob_phone"


@pytest.mark.parametrize("trouble", ["offline", 429, 500])
async def test_a_failed_push_is_tried_again_with_its_tag(
    home, bobs, remind, clock, trouble
):
    bobs.trouble = trouble
    await remind(home.bob)
    assert (len(bobs.tries), bobs.texts) == (1, [])
    bobs.trouble = None
    await clock.tick(step=1, minutes=30)
    assert bobs.texts == [RING]
    first, second = (push["data"]["tag"] for push in bobs.tries)
    assert first == second
    assert not home.repairs("delivery_failed")


async def test_a_failure_is_seen_however_quiet_the_log_is(home, bobs, remind, clock):
    logger = logging.getLogger("homeassistant.components.mobile_app")
    logger.setLevel(logging.CRITICAL)
    try:
        bobs.trouble = 429
        await remind(home.bob)
        bobs.trouble = None
        await clock.tick(minutes=1)
    finally:
        logger.setLevel(logging.NOTSET)
    assert bobs.texts == [RING]


async def test_a_hanging_push_holds_nobody_up_and_shows_once(
    home, anns, bobs, clock, freezer
):
    anns.trouble = "hanging"
    await home.call("alert_test", home.ann)
    messages = home.entry.runtime_data.outbox.messages
    # Bob's answer has to be in, or the jump of the clock would time his push out too.
    await home.until(
        lambda: (
            anns.tries and any(d.sent_by for m in messages.all() for d in m.deliveries)
        )
    )
    anns.trouble = None
    freezer.tick(11)
    async_fire_time_changed_exact(home.hass)
    await home.settle()
    await clock.tick(step=1, minutes=5)
    assert (len(anns.tries), len(anns.screen), len(bobs.tries)) == (2, 1, 1)


async def test_an_hour_offline_and_a_restart(home, bobs, remind, clock):
    bobs.trouble = "offline"
    await remind(home.bob)
    await clock.tick(step=1, minutes=30)
    await home.restart()
    await clock.tick(step=1, minutes=30)
    assert len(home.repairs("delivery_failed")) == len(home.notifications) == 1

    bobs.trouble = None
    await clock.tick(step=1, minutes=5)
    assert bobs.texts == [RING]
    await home.restart()
    await clock.tick(step=5, minutes=30)
    assert bobs.texts == [RING]
    assert home.repairs("delivery_failed") == home.notifications == []


async def test_one_phones_failure_is_not_anothers(home, anns, bobs, clock):
    anns.trouble = 500
    await home.call("alert_test", home.ann)
    await home.settle()
    anns.trouble = None
    await clock.tick(step=1, minutes=3)
    assert (len(anns.texts), len(bobs.tries)) == (1, 1)


async def test_a_dead_phone_gives_way_to_ones_own_chat(home, anns, chat, remind, clock):
    anns.trouble = 500
    await remind(home.ann)
    assert not chat(ANN)
    await clock.tick(step=1, minutes=3)
    anns.trouble = None
    await clock.tick(step=5, minutes=30)
    assert (anns.texts, chat(ANN), chat(FAMILY)) == ([], [RING], [])


@pytest.mark.parametrize("targets", [[], [BOBS_PHONE]])
async def test_a_dead_group_gives_way_to_its_members_phones(
    home, anns, bobs, chat, telegram, remind, clock, targets
):
    await home.restart(notify_targets=targets)
    telegram.down = True
    await remind()
    await clock.tick(step=1, minutes=6)
    assert anns.texts == [RING]
    telegram.down = False
    await clock.tick(step=5, minutes=30)
    assert (anns.texts, chat(ANN), chat(FAMILY)) == ([RING], [], [])
    assert bobs.texts == [RING]


async def test_a_dead_satellite_gives_way_to_the_households_targets(
    home, kitchen, remind, clock
):
    family = home.add_notifier("family")
    await home.restart(notify_targets=["notify.family"])
    home.put(kitchen.entity_id, "unavailable")
    await remind(device_id=kitchen.device_id)
    await clock.tick(step=1, minutes=3)
    home.put(kitchen.entity_id, "idle")
    await clock.tick(step=5, minutes=30)
    assert ([sent["message"] for sent in family], kitchen.said) == ([RING], [])


async def test_a_phone_is_offered_once_and_its_entity_has_buttons(home, bobs, remind):
    flows = home.hass.config_entries.subentries
    form = await flows.async_init(
        (home.entry.entry_id, "member"), context={"source": "user"}
    )
    offered = form["data_schema"].schema["notify"].config["options"]
    assert len([option for option in offered if "bob" in option["value"]]) == 1

    (entity_id,) = home.hass.states.async_entity_ids("notify")
    home.add_member(home.bob, notify=entity_id)
    await home.restart(notify_targets=[entity_id, BOBS_PHONE])
    await remind(home.bob)
    await remind(message="Dinner")
    assert bobs.texts == [RING, "Reminder: Dinner"]
    assert [b["title"] for b in bobs.pushes[0]["data"]["actions"]] == ["Done", "Snooze"]


async def test_an_answered_approval_leaves_every_phone(home, anns, sign_in):
    cy = await home.hass.auth.async_create_user("Cy", group_ids=["system-admin"])
    cys = await sign_in(cy, "Cy phone")
    home.put("lock.front", "locked", friendly_name="Front")
    home.device_action("lock.unlock")
    await home.tool("action_run", home.bob, action="lock.unlock", target="Front")
    await home.settle()
    assert len(anns.screen) == len(cys.screen) == 1
    await home.press(cy, cys.pushes[0], "Approve")
    assert home.acted == [("lock.unlock", "lock.front")]
    assert anns.screen == cys.screen == []


async def test_the_sidebar_keeps_a_reminder_until_it_is_dismissed(home, remind):
    async def restart():
        await home.hass.config_entries.async_unload(home.entry.entry_id)
        home.hass.data["persistent_notification"].clear()
        await home.restart()

    await remind()
    await restart()
    assert home.notifications == [RING]
    (key,) = home.hass.data["persistent_notification"]
    persistent_notification.async_dismiss(home.hass, key)
    await home.settle()
    await restart()
    assert home.notifications == []


@pytest.mark.parametrize("change", ["renamed", "given an account"])
async def test_a_reminder_follows_its_person(home, clock, connect, change):
    hass, pager = home.hass, home.add_notifier("pager")
    assert await async_setup_component(hass, "person", {})
    send = await connect(home.ann)
    cy = (await send("person/create", name="Cy"))["result"]
    flows = hass.config_entries.subentries
    form = await flows.async_init(
        (home.entry.entry_id, "member"), context={"source": "user"}
    )
    await flows.async_configure(
        form["flow_id"], {"person": "person.cy", "notify": "notify.pager"}
    )
    await home.settle()
    await home.tool(
        "task_schedule", home.ann, delay_seconds=60, message="Piano", recipient="Cy"
    )
    if change == "renamed":
        er.async_get(hass).async_update_entity("person.cy", new_entity_id="person.c")
    else:
        user = await hass.auth.async_create_user("Cy")
        assert (await send("person/update", person_id=cy["id"], user_id=user.id))[
            "success"
        ]
    await home.settle()
    await clock.tick(minutes=1)
    assert [sent["message"] for sent in pager] == ["Reminder from Ann: Piano"]
    assert not home.notifications


async def test_waiting_messages_make_one_notice_and_can_be_dismissed(
    home, remind, connect
):
    for number in range(17):
        await remind(home.bob, message=f"Chore {number}")
    assert len(home.notifications) == 1

    async def waiting():
        status = await home.call("status", home.bob, topic="tasks")
        return status.get("undelivered", [])

    assert len(await waiting()) == 17
    panel = await open_panel(connect, home.bob)
    for row in await waiting():
        await panel("message_dismiss", id=row["id"])
    assert (await waiting(), home.notifications) == ([], [])
