"""The household's chat, through the real `telegram_bot` and a stand-in for Telegram."""

import asyncio

from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from hypothesis import given, strategies as st
import pytest

from custom_components.permear.telegram.markup import split
from tests.helpers.bot_api import (
    ANN,
    BOB,
    FAMILY,
    FORUM,
    STRANGER,
    Group,
    install_in_hass,
)

OTHER = Group(-77, "Neighbours")


@pytest.fixture(autouse=True)
def _stopped(clock):
    """Stop the clock before the bot starts."""


async def press(bot, message, label, user):
    edits, pressed = len(message.edits), bot.press(message, label, user)
    await bot.answer_to(pressed)
    if not pressed.alert:
        await bot.until(lambda: len(message.edits) > edits, "the edit")
    return pressed


async def test_each_turn_has_fresh_recall_and_the_thread_outlives_five_minutes(
    home, bot, ask, clock
):
    home.agent.reply = "**Lisbon** it is, `A<B`."
    reply = await ask(ANN, ANN, "Let us plan the trip")
    assert (reply.text, reply.parse_mode) == ("Lisbon it is, A<B.", "html")
    await home.call(
        "memory_save", home.ann, content="Ann is afraid of flying", private=True
    )
    await clock.tick(hours=2)
    await ask(ANN, ANN, "How do we get there?")
    assert all(
        text in home.agent.turns[-1].prompt
        for text in ("plan the trip", "Lisbon", "afraid of flying")
    )
    assert bot.actions


async def test_a_group_gets_nothing_private_and_members_take_turns(home, bot, ask):
    await home.call("memory_save", home.ann, content="Ann bought a ring", private=True)
    await ask(ANN, ANN, "My secret is the marker")
    first = await ask(
        FAMILY,
        ANN,
        "@House_Bot what did I buy?",
        ("memory_search", {"query": "ring secret marker"}),
    )
    turn = home.agent.turns[-1]
    assert turn.text == "what did I buy?"
    assert not any(
        word in str([turn.prompt, turn.results]) for word in ("a ring", "the marker")
    )
    assert "ring" not in (await ask(FAMILY, ANN, "/memories")).text
    assert "ring" in (await ask(ANN, ANN, "/memories")).text

    await ask(FAMILY, BOB, "And me?", reply_to=first)
    await ask(FAMILY, STRANGER, "@house_bot hello")
    assert 'Bob: "And me?"' in home.agent.turns[-1].prompt
    assert "speaker is unknown" in home.agent.turns[-1].prompt


async def test_what_is_not_for_permear_gets_no_answer(home, bot, ask):
    bot.join(OTHER)
    for number in range(40):
        bot.say(FAMILY, BOB, f"Dinner idea {number}, ask mail@house_bot or @house_bot2")
    bot.say(FAMILY, BOB, "/tasks@other_bot")
    bot.say(ANN, ANN, "/somebody_elses_command")
    bot.attach(FAMILY, BOB, "photo")
    bot.say(OTHER, ANN, "@house_bot hello")
    bot.say(STRANGER, STRANGER, "hello")
    bot.say(FORUM, BOB, "In a topic", thread=7)
    bot.attach(FAMILY, BOB, "voice")
    bot.attach(ANN, ANN, "sticker")
    assert "only read text" in (await bot.next_message(ANN)).text
    assert not home.agent.turns
    assert not any(bot.sent(chat) for chat in (FAMILY, OTHER, STRANGER, FORUM))


async def test_stale_edited_and_duplicate_messages_do_not_act(home, bot, ask):
    assert (
        "send it again" in (await ask(ANN, ANN, "Open the blinds", age=3 * 3600)).text
    )
    handled = bot.say(ANN, ANN, "Light on")
    await bot.next_message(ANN)
    bot.deliver_again()
    await bot.delivered()
    await home.restart()
    bot.edit(handled, "Light off")
    await ask(ANN, ANN, "/help")
    assert [turn.text for turn in home.agent.turns] == ["Light on"]


@pytest.mark.parametrize("mode", ["markdown", "markdownv2", "html", "plain_text"])
async def test_any_text_arrives_whole_and_in_order(home, bot, ask, mode):
    entry = home.hass.config_entries.async_get_entry(bot.entry_id)
    home.hass.config_entries.async_update_entry(
        entry, options={**entry.options, "parse_mode": mode}
    )
    await home.settle()
    odd = "sensor.back_door <5 & *open [test"
    await home.call("task_schedule", home.ann, at="19:00", message=odd)
    assert odd in (await ask(ANN, ANN, "/tasks")).text
    home.agent.reply = odd + " 🏠 **wörter" * 900
    await ask(ANN, ANN, "Go on")
    await bot.until(lambda: len(bot.sent(ANN)) == 4, "every part")
    assert (
        " ".join(message.text.strip() for message in bot.sent(ANN)[1:])
        == home.agent.reply
    )
    assert not bot.refusals


@given(
    st.lists(
        st.sampled_from(["🏠" * 1500, "a" * 2500, " ", "\n", "é", "word " * 300]),
        max_size=12,
    )
)
def test_parts_fit_and_lose_nothing(pieces):
    text = "".join(pieces)
    parts = list(split(text))
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(len(part.encode("utf-16-le")) <= 2 * 4096 for part in parts)


async def test_a_rate_limit_is_waited_out(home, bot, clock):
    bot.throttle(sends=1, retry_after=3)
    bot.say(ANN, ANN, "Hello")
    await bot.until(lambda: home.agent.turns, "the turn")

    async def arrived():
        await clock.tick(seconds=1)
        return bot.sent(ANN)

    await home.until(arrived)
    assert len(bot.sent(ANN)) == 1


async def test_receipts_come_from_code_and_undo_once_after_a_restart(home, bot, ask):
    home.agent.reply = "Saved!"
    assert (await ask(BOB, BOB, "Remember nothing")).text == "Saved!"
    save = ("memory_save", {"name": "bed", "content": "Bedtime is 20:00"})
    reply = await ask(
        BOB,
        BOB,
        "Remember and remind",
        save,
        save,
        ("task_schedule", {"at": "19:00", "message": "Bath"}),
    )
    assert sorted(reply.text.splitlines()[2:]) == [
        "✓ Remembered: Bedtime is 20:00",
        "✓ Task 1: Reminder: Bath (19:00)",
    ]
    changed = await ask(
        BOB,
        BOB,
        "Now later",
        ("memory_save", {"name": "bed", "content": "Bedtime is 21:00"}),
    )
    await home.restart()

    assert (await press(bot, reply, "Undo", BOB)).alert
    await press(bot, changed, "Undo", BOB)
    assert (changed.text.splitlines()[-1], changed.buttons) == ("Undone.", {})
    assert "20:00" in (await home.call("memory_read", name="bed"))["content"]
    assert (await press(bot, changed.edits[0], "Undo", BOB)).alert
    await press(bot, reply, "Cancel 1", BOB)
    assert (reply.buttons, await home.status("tasks", home.bob)) == ({}, [])


async def test_a_model_failure_is_owned_up_to_with_what_was_done(home, ask):
    home.agent.reply = HomeAssistantError("429 with key=secret")
    reply = await ask(
        ANN, ANN, "Remind me", ("task_schedule", {"at": "19:00", "message": "Bath"})
    )
    assert [line[:8] for line in reply.text.splitlines()] == ["Sorry, t", "✓ Task 1"]


async def test_a_result_returns_to_the_topic_that_asked(bot, ask, clock):
    reply = await ask(
        FORUM,
        BOB,
        "@house_bot remind us",
        ("task_schedule", {"at": "19:00", "message": "Bins"}),
        thread=7,
    )
    await clock.until("19:00")
    reminder = await bot.next_message(FORUM)
    assert (reply.thread, reminder.thread, reminder.text) == (7, 7, "Reminder: Bins")
    await press(bot, reminder, "Snooze", ANN)
    assert reminder.text.endswith("Snoozed until 19:15.")


async def test_only_a_linked_admin_approves(home, bot, ask):
    home.put("lock.front", "locked", friendly_name="Front door")
    home.device_action("lock.unlock")
    await ask(
        FAMILY,
        BOB,
        "@house_bot unlock",
        ("action_run", {"action": "lock.unlock", "target": "Front door"}),
    )
    await bot.next_message(FAMILY)
    (request,) = (
        message for message in bot.sent(FAMILY) if "Approve" in message.buttons
    )
    for user in (BOB, STRANGER):
        assert (
            "Only an administrator"
            in (await press(bot, request, "Approve", user)).answer
        )
    assert (home.acted, len(bot.sent(ANN)), bot.sent(BOB)) == ([], 1, [])
    await press(bot, request, "Approve", ANN)
    assert request.text.endswith("Approved by Ann.")
    assert (await press(bot, bot.sent(ANN)[0], "Decline", ANN)).alert
    assert home.acted == [("lock.unlock", "lock.front")]


async def test_a_reply_gives_the_agent_that_alert_and_irrelevant_mutes_one(
    home, bot, ask, clock
):
    alerts = []
    for name in ("Garage", "Front"):
        home.put(
            f"binary_sensor.{name.lower()}",
            "on",
            device_class="door",
            friendly_name=name,
        )
        await home.cycle("discovery")
        await clock.tick(minutes=30)
        alerts.append(await bot.next_message(FAMILY))
    await home.restart()
    await ask(FAMILY, BOB, "Since when?", reply_to=alerts[0])
    assert 'one of yours: "Garage has been open' in home.agent.turns[-1].prompt
    await press(bot, alerts[0], "Irrelevant", BOB)
    mutes = (await home.call("status", topic="alerts"))["mutes"]
    assert [mute["text"] for mute in mutes] == ["Garage left open or unlocked"]


async def test_a_slow_chat_holds_up_no_other_and_a_flood_gets_one_notice(
    home, bot, ask
):
    home.agent.held = {"Slow": asyncio.Event()}
    bot.say(BOB, BOB, "Slow")
    await bot.until(lambda: home.agent.turns, "the slow turn")
    for number in range(30):
        bot.say(BOB, BOB, f"Flood {number}")
    assert "skipping" in (await bot.next_message(BOB)).text
    assert (await ask(ANN, ANN, "Quick")).text == "OK."
    home.agent.held["Slow"].set()
    await bot.until(lambda: len(bot.sent(BOB)) == 22, "the answers")
    assert [turn.text for turn in home.agent.turns[2:]] == [
        f"Flood {number}" for number in range(20)
    ]


async def test_commands_need_no_model(home, ask):
    await home.call("task_schedule", at="19:00", message="Bins")
    answers = [
        (await ask(FAMILY, BOB, command)).text
        for command in (
            "/tasks@house_bot",
            "/cancel 9",
            "/Cancel 1",
            "/status",
            "/briefing",
            "/chatid",
            "/help",
        )
    ]
    expected = [
        "1. Reminder: Bins",
        "no task 9",
        "Cancelled: 1",
        "Pending tasks: 0",
        "Nothing needs your attention",
        f"{FAMILY.id}\nYour user id: {BOB.id}",
        "/tasks",
    ]
    assert [
        words
        for words, answer in zip(expected, answers, strict=True)
        if words not in answer
    ] == []
    assert not home.agent.turns


async def test_what_is_forgotten_leaves_the_thread(home, ask):
    fact = {"name": "move", "content": "We are moving to Lisbon", "private": True}
    await ask(ANN, ANN, "We are moving to Lisbon", ("memory_save", fact))
    await ask(ANN, ANN, "Forget Portugal", ("memory_delete", {"name": "move"}))
    await ask(ANN, ANN, "Hello")
    assert not any(
        word in home.agent.turns[-1].prompt for word in ("Lisbon", "Portugal")
    )


async def test_a_listed_topic_stays_in_the_thread_until_the_yes(home, ask):
    await home.call("memory_save", content="We are moving to Lisbon")
    await ask(ANN, ANN, "Forget all of Lisbon", ("memory_delete", {"topic": "Lisbon"}))
    await ask(ANN, ANN, "Yes", ("memory_delete", {"confirm": True}))
    assert "Forget all of Lisbon" in home.agent.turns[-1].prompt
    await ask(ANN, ANN, "Hello")
    assert "Lisbon" not in home.agent.turns[-1].prompt


async def test_an_agent_without_permear_raises_a_repair(home, ask):
    home.agent.apis = None
    await ask(ANN, ANN, "Hello")
    assert home.repairs("agent_lacks_permear")
    home.agent.apis = ["permear"]
    await ask(ANN, ANN, "Hello")
    assert not home.repairs("agent_lacks_permear")


async def test_a_second_bot_and_then_none(home, telegram, bot):
    second = telegram.add_bot("second_bot")
    async with install_in_hass(home.hass, second, ANN):
        await home.restart(telegram_chats=[f"{second.entry_id}:{ANN.id}"])
        bot.say(ANN, ANN, "To the first")
        second.say(ANN, ANN, "To the second")
        await second.next_message(ANN)
        assert [turn.text for turn in home.agent.turns] == ["To the second"]
        await home.hass.config_entries.async_remove(second.entry_id)
        await home.restart()
        await home.call("journal_add", text="The plumber came")
        await home.cycle("briefing")
        assert home.notifications


async def test_a_message_that_a_restart_or_a_long_wait_overtakes_is_owned_up_to(
    home, bot, clock
):
    home.agent.held = {"Slow": asyncio.Event()}
    for text in ("Slow", "Slow", "Open the blinds"):
        bot.say(ANN, ANN, text)
    await bot.until(lambda: home.agent.turns, "the slow turn")
    await bot.delivered()
    await home.restart()
    assert "was restarted" in (await bot.next_message(ANN)).text

    for text in ("Slow", "Open the blinds"):
        bot.say(ANN, ANN, text)
    await bot.until(lambda: len(home.agent.turns) == 2, "the slow turn")
    await bot.delivered()
    await clock.tick(minutes=11)
    await bot.until(
        lambda: "too late" in str([sent.text for sent in bot.sent(ANN)]), "the notice"
    )
    assert [turn.text for turn in home.agent.turns] == ["Slow", "Slow"]


async def test_a_receipt_is_about_the_memory_that_was_saved(home, bot, ask):
    await home.call(
        "memory_save", home.ann, name="wifi", content="My diary code", private=True
    )
    reply = await ask(
        ANN,
        ANN,
        "Note",
        (
            "memory_save",
            {"name": "wifi", "content": "It is Lighthouse", "private": False},
        ),
    )
    assert reply.text.endswith("Remembered: It is Lighthouse")
    await press(bot, reply, "Undo", ANN)
    assert (await home.found("diary", home.ann), await home.found("Lighthouse")) == (
        ["wifi"],
        [],
    )


async def test_a_chat_is_private_only_while_the_bots_event_entity_is_off(
    home, bot, ask
):
    await home.call("memory_save", home.ann, content="Ann bought a ring", private=True)
    registry = er.async_get(home.hass)
    (entity_id,) = (i for i in registry.entities if i.startswith("event."))
    assert registry.async_get(entity_id).disabled

    registry.async_update_entity(entity_id, disabled_by=None)
    await home.settle()
    assert home.repairs("telegram_event_entity")
    assert "ring" not in (await ask(ANN, ANN, "/memories")).text
    assert "not private" in (await bot.next_message(ANN)).text

    registry.async_update_entity(entity_id, disabled_by=er.RegistryEntryDisabler.USER)
    await home.settle()
    assert "ring" in (await ask(ANN, ANN, "/memories")).text
    assert not home.repairs("telegram_event_entity")


async def test_each_alert_in_a_group_has_buttons_for_everybody(home, bot, clock):
    for name in ("Remote", "Bell"):
        home.put(
            f"sensor.{name.lower()}", "3", device_class="battery", friendly_name=name
        )
    await home.cycle("prebriefing")
    alert = await bot.next_message(FAMILY)
    for label, user in (("Bell", BOB), ("Bell", ANN), ("Remote", BOB)):
        await press(bot, alert, f"Irrelevant: {label}", user)
    mutes = (await home.call("status", topic="alerts"))["mutes"]
    assert [(mute["for"], mute["text"].split()[0]) for mute in mutes] == [
        ("Bob", "Bell"),
        ("Ann", "Bell"),
        ("Bob", "Remote"),
    ]


async def test_what_the_model_only_promised_to_remember_gets_a_receipt(home, bot, ask):
    home.agent.reply = "I will remember that."
    reply = await ask(ANN, ANN, "Remember that the spare key is with Carla")
    assert len(home.agent.turns) == 1
    assert reply.text.startswith("I will remember that.\n\n✓ Remembered: ")
    assert "spare key is with Carla" in reply.text
    assert await home.found("spare key")
    await press(bot, reply, "Undo", ANN)
    assert not await home.found("spare key")
