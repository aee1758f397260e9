"""An admin decides, once, on exactly what will run."""

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
import pytest

UNLOCK = {"action": "lock.unlock", "target": "Front door"}


@pytest.fixture(autouse=True)
async def house(clock, home):
    home.put("lock.front", "locked", friendly_name="Front door")
    home.device_action("lock.unlock", fields={"code": str})


async def test_approving_through_the_websocket(home, connect):
    phone = home.add_phone(home.bob)
    asked = await home.call("action_run", home.bob, data={"code": "4711"}, **UNLOCK)
    assert asked["status"] == "awaiting_approval"
    await home.restart()
    assert home.sensor("approvals").state == "1"
    assert "4711" not in str(
        [home.repairs(), home.messages, home.hass.states.async_all()]
    )
    decision = {"approval_id": asked["id"], "approve": True}

    assert not (await (await connect(home.bob))("permear/decide", **decision))[
        "success"
    ]
    assert not home.acted
    as_ann = await connect(home.ann)
    assert (await as_ann("permear/decide", **decision))["success"]
    assert not (await as_ann("permear/decide", **decision))["success"]
    assert home.acted == [("lock.unlock", "lock.front")]
    assert home.calls[0].data["code"] == "4711"
    assert phone[-1]["message"].startswith("Front door unlocked")
    assert not home.repairs("approval")


@pytest.mark.parametrize(
    ("choice", "told"), [("approve", "Front door unlocked"), ("decline", "Declined")]
)
async def test_deciding_needs_no_set_up(home, connect, choice, told):
    await home.tool("action_run", **UNLOCK)
    (repair,) = home.repairs("approval")
    shown = repair.translation_placeholders
    assert "from a guest" in shown["summary"]
    assert "lock.front" in shown["exact"]

    as_ann = await connect(home.ann)
    await as_ann("permear/decide", approval_id=shown["id"], approve=choice == "approve")
    assert len(home.acted) == (choice == "approve")
    (notification,) = home.notifications
    assert notification.startswith(told)


async def test_the_apps_button_works_once_and_only_for_an_admin(home, clock):
    phone = home.add_phone(home.ann)
    await home.call("task_schedule", home.bob, at="23:00", **UNLOCK)
    await home.settle()
    await home.press(home.bob, phone[0], "Approve")
    assert home.sensor("approvals").state == "1"

    await home.restart()
    await home.press(home.ann, phone[0], "Approve")
    await home.press(home.ann, phone[0], "Decline")
    assert "already used" in phone[-1]["message"]
    assert not home.acted
    await clock.until("23:00")
    assert home.acted == [("lock.unlock", "lock.front")]


async def test_a_request_expires(home, clock):
    await home.call("task_schedule", at="18:20", **UNLOCK)
    await clock.tick(step=10, hours=1)
    assert not home.acted
    assert home.sensor("approvals").state == home.sensor("tasks").state == "0"
    assert "Expired" in home.notifications[0]


async def test_cancelling_withdraws_the_request(home):
    asked = await home.call("action_run", **UNLOCK)
    await home.call("task_cancel", id=asked["id"])
    assert not home.repairs("approval")


@pytest.mark.parametrize("change", ["hidden", "garage", "removed"])
async def test_the_guard_judges_again_when_a_task_runs(home, clock, change):
    home.put("cover.side", "closed", device_class="blind")
    home.device_action("cover.open_cover")
    await home.call(
        "task_schedule",
        home.bob,
        delay_seconds=60,
        action="cover.open_cover",
        target="side",
    )
    if change == "hidden":
        async_expose_entity(home.hass, "conversation", "cover.side", False)
    elif change == "garage":
        home.put("cover.side", "closed", device_class="garage")
    else:
        await home.hass.auth.async_deactivate_user(home.bob)
    await clock.tick(minutes=1)
    assert not home.acted
    assert home.sensor("tasks").state == "0"


async def test_asking_again_does_not_stretch_what_was_approved(home, connect):
    home.put("binary_sensor.bell", "off")
    watcher = {"watch": "bell", "to": "on", **UNLOCK}
    asked = await home.call("task_watch", home.bob, expires="1 hour", **watcher)
    assert "until 19:00" in home.told("approval")[0]
    await (await connect(home.ann))(
        "permear/decide", approval_id=asked["id"], approve=True
    )
    again = await home.call("task_watch", home.bob, expires="300 days", **watcher)
    assert again["status"] == "awaiting_approval"


async def test_a_reminder_does_not_depend_on_its_actions_approval(home, clock):
    phone = home.add_phone(home.bob)
    await home.call(
        "task_schedule", home.bob, at="18:30", message="Take your pills", **UNLOCK
    )
    await clock.until("19:00", step=10)
    assert ["Expired" in phone[0]["message"], "pills" in phone[1]["message"]] == [
        True,
        True,
    ]
    assert not home.acted


async def test_the_event_leaves_out_what_was_said_in_private(home):
    home.add_notifier("sister")
    await home.call(
        "action_run",
        home.ann,
        action="notify.sister",
        data={"message": "I bought the ring"},
    )
    assert "notify: sister" in home.told("approval")[0]
    assert "ring" not in home.told("approval")[0]
