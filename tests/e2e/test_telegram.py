"""A family's day on Telegram, with the real Home Assistant and its real `telegram_bot`."""

from demo.model.chat import ToolCall
from demo.waiting import wait_for
from tests.helpers.bot_api import ANN, BOB, FAMILY


async def test_the_vacuum_while_i_am_out(bot, home, model):
    model.requests.clear()

    async def ask(text, *script):
        model.script(*script)
        bot.say(ANN, ANN, text)
        return (await bot.next_message(ANN)).text

    async def go(where):
        await home.api.post(
            "/api/states/device_tracker.phone",
            {"state": where, "attributes": {"source_type": "router"}},
        )

    def watch(where, action):
        return ToolCall(
            "task_watch",
            {"watch": "me", "to": where, "action": action, "target": "Vacuum"},
        )

    assert "✓ Task 1: start Vacuum" in await ask("Start the vacuum when I leave")
    assert model.requests == []
    assert "✓ Task 2" in await ask(
        "Dock it when I'm back", watch("home", "vacuum.return_to_base"), "Set."
    )
    await ask("What's running?", ToolCall("status", {"topic": "tasks"}), "Two tasks.")
    assert len(model.requests[-1].tool_results[0]["data"]["items"]) == 2
    assert "Dock it when I'm back" in model.requests[-1].prompt

    await go("not_home")

    async def is_cleaning():
        return (await home.api.state("vacuum.vacuum"))["state"] == "cleaning"

    await wait_for(is_cleaning, "the vacuum")
    await ask(
        "How is the cleaning going?",
        ToolCall("entity_inspect", {"target": "Vacuum"}),
        "It is **cleaning**.",
    )
    report = model.requests[-1].tool_results[0]["data"]
    assert (report["state"], report["changes"][0]["cause"]) == ("cleaning", "permear")

    assert (await ask("Cancel task 2")).startswith("Cancelled.")
    await go("home")
    assert await ask("/tasks") == "No tasks are pending."
    assert (await home.api.state("vacuum.vacuum"))["state"] == "cleaning"
    assert (bot.refusals, home.process.complaints()) == ([], [])


async def test_each_kind_of_task_takes_one_call(bot, home, model):
    fan = {"action": "switch.turn_on", "target": "Heater"}
    for tool, fields, receipt in (
        (
            "task_schedule",
            {"message": "Recycling", "repeat": "every other Tuesday", "at": "7 am"},
            "Tuesday",
        ),
        (
            "task_schedule",
            {"message": "Pills", "at": "in an hour and a half", "nag": True},
            "until it is done",
        ),
        (
            "task_watch",
            {"watch": "Front door", "to": "open", "repeat": True, "message": "Door"},
            "whenever",
        ),
        (
            "task_watch",
            {"watch": "me", "to": "home", "starts": "in 3 days", "message": "Plants"},
            "from",
        ),
        (
            "task_schedule",
            {
                "at": "in 5 hours",
                "action": "vacuum.start",
                "target": "Vacuum",
                "only_if": "nobody home",
            },
            "nobody",
        ),
        ("task_schedule", {"undo_after": "20 minutes", **fan}, "Heater"),
        (
            "task_schedule",
            {
                "at": "in 6 hours",
                "action": "turn_off",
                "target": "Coffee maker, Porch and Kitchen",
            },
            "Porch",
        ),
        ("task_change", {"id": "recycling", "repeat": "Wednesdays"}, "Wednesday"),
        ("task_change", {"id": "pills", "done": True}, "Fine."),
        (
            "task_schedule",
            {
                "repeat": "daily",
                "at": "sunset",
                "action": "light.turn_on",
                "target": "Porch",
            },
            "sunset",
        ),
    ):
        model.script(ToolCall(tool, fields), "Fine.")
        bot.say(ANN, ANN, "Do as I said")
        while not (reply := (await bot.next_message(ANN)).text).startswith("Fine."):
            pass
        (result,) = model.requests[-1].tool_results
        assert not result["error"], result
        assert receipt in reply
    assert (await home.api.state("switch.heater"))["state"] == "on"
    model.script(
        ToolCall("task_schedule", {"recipient": "everyone", "message": "I'll be late"}),
        "Told.",
    )
    bot.say(ANN, ANN, "Do as I said")
    await bot.until(
        lambda: any("I'll be late" in m.text for m in bot.sent(FAMILY)), "the message"
    )
    events = await home.api.ask(
        "calendar.get_events", entity_id="calendar.permear", duration={"days": 1}
    )
    assert len(events["calendar.permear"]["events"]) == 3
    assert (bot.refusals, home.process.complaints()) == ([], [])


async def test_an_approval_by_button_after_a_restart_and_irrelevant(bot, home, model):
    await home.api.expose("lock.front_door_lock")
    model.script(
        ToolCall("action_run", {"action": "lock.unlock", "target": "Front door lock"}),
        "I have asked.",
    )
    bot.say(FAMILY, BOB, "@house_bot let me in")
    await bot.until(lambda: len(bot.sent(FAMILY)) == 2, "the reply and the request")
    (request,) = (
        message for message in bot.sent(FAMILY) if "Approve" in message.buttons
    )
    await home.restart()
    assert (await bot.answer_to(bot.press(request, "Approve", BOB))).startswith(
        "Only an administrator"
    )
    assert (await home.api.state("lock.front_door_lock"))["state"] == "locked"
    await bot.answer_to(bot.press(request, "Approve", ANN))

    async def is_unlocked():
        return (await home.api.state("lock.front_door_lock"))["state"] == "unlocked"

    await wait_for(is_unlocked, "the lock")
    battery = {"device_class": "battery", "friendly_name": "Doorbell"}
    await home.api.post(
        "/api/states/sensor.bell", {"state": "5", "attributes": battery}
    )
    await home.api.ask("permear.run_cycle", cycle="prebriefing")
    await bot.until(lambda: "Irrelevant" in bot.sent(FAMILY)[-1].buttons, "the alert")
    model.script(ToolCall("alert_mute"), "Muted.")
    bot.say(FAMILY, BOB, "That's irrelevant", reply_to=bot.sent(FAMILY)[-1])
    await bot.until(lambda: bot.sent(FAMILY)[-1].text == "Muted.", "the answer")
    (mute,) = (await home.api.ask("permear.status", topic="alerts"))["mutes"]
    assert mute["text"].startswith("Doorbell")
