"""Only a person decides, everyone has room to ask, and a failure reaches the approver."""

from homeassistant.core import Context
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import llm
from homeassistant.setup import async_setup_component
import pytest

from tests.helpers.bot_api import ANN, BotApi, install_in_hass
from tests.helpers.forms import set_options
from tests.helpers.home import refused, shown

UNLOCK = {"action": "lock.unlock", "target": "lock.front"}


@pytest.fixture
def expected_lingering_timers():
    """Home Assistant 2026.10 leaves a timer of the bot's entities running."""
    return True


@pytest.fixture(autouse=True)
async def house(clock, home):
    home.put("lock.front", "locked", friendly_name="Front door")
    home.put("lock.back", "locked", friendly_name="Back door")
    home.device_action("lock.unlock")


@pytest.fixture(params=["jammed", "unavailable", "partly"])
async def doomed(request, home):
    """Return a function with which Bob asks for an unlock, and the failure's words."""

    def jam(call):
        raise HomeAssistantError("The bolt is jammed")

    async def ask():
        target = ["lock.back", *(["lock.front"] if request.param == "partly" else [])]
        asked = await home.call(
            "action_run", home.bob, action="lock.unlock", target=target
        )
        if request.param == "jammed":
            home.hass.services.async_register("lock", "unlock", jam)
        else:
            home.put("lock.back", "unavailable")
        await home.settle()
        return asked

    return ask, {
        "jammed": "The bolt is jammed",
        "unavailable": "Back door is unavailable",
        "partly": "left out: Back door",
    }[request.param]


@pytest.fixture
async def bot(home, socket_enabled):
    async with BotApi() as api, install_in_hass(home.hass, bot := api.add_bot(), ANN):
        home.add_member(home.ann, telegram_id=ANN.id)
        await home.settle()
        await set_options(
            home,
            telegram_chats=[str(ANN.id)],
            conversation_agent=home.agent.entity_id,
        )
        await home.settle()
        yield bot


@pytest.fixture
async def admin_model(home):
    """Return a function that calls a tool of core's admin API, in Ann's name."""
    if not hasattr(llm, "LLM_API_HOME_ASSISTANT"):
        pytest.skip("This Home Assistant has no admin API")
    assert await async_setup_component(home.hass, "repairs", {})

    async def call(tool, **arguments):
        context = Context(user_id=home.ann.id)
        api = await llm.async_get_api(
            home.hass,
            llm.LLM_API_HOME_ASSISTANT,
            llm.LLMContext("scripted", context, "en", "conversation", None),
        )
        result = await api.async_call_tool(llm.ToolInput(tool, arguments))
        await home.settle()
        return result

    return call


async def test_nobody_uses_up_anothers_room(home):
    def later(number):
        return {"delay_seconds": 3600 + number, **UNLOCK}

    speakers = [home.add_satellite("Hall"), home.add_satellite("Attic")]
    results = [
        await home.tool("task_schedule", device_id=speakers[n % 2], **later(n))
        for n in range(12)
    ]
    assert [result.error for result in results] == [False] * 10 + [True] * 2
    for user, limit in ((home.bob, 10), (None, 50)):
        for number in range(limit):
            await home.call("task_schedule", user, **later(number))
        with refused("too_many_approvals", str(limit)):
            await home.call("task_schedule", user, **later(limit))
    asked = await home.call("action_run", home.ann, **UNLOCK)
    assert asked["status"] == "awaiting_approval"
    assert len(home.repairs("approval")) == len(await home.status("tasks")) == 71


async def test_a_model_cannot_approve_in_repairs(home, admin_model):
    await home.tool("action_run", home.ann, **UNLOCK)
    (issue,) = (
        issue
        for issue in (await admin_model("repairs__get_issues")).data["issues"]
        if issue["issue_id"].startswith("approval")
    )
    started = await admin_model(
        "repairs__start_fix_flow", domain="permear", issue_id=issue["issue_id"]
    )
    assert started.error
    assert "(/permear/tasks)" in issue["description"]
    assert not home.acted


async def run_event_step(home, admin_model, event, data):
    """Have a model run a script that fires an event."""
    steps = [{"event": event, "event_data": data}]
    config = {"script": {"press": {"sequence": steps}}}
    assert await async_setup_component(home.hass, "script", config)
    result = await admin_model("homeassistant__call_action", action="script.press")
    assert not result.error


async def test_a_model_cannot_press_the_apps_button(home, admin_model):
    phone = home.add_phone(home.ann)
    await home.call("action_run", home.bob, **UNLOCK)
    await home.settle()
    press = {"action": phone[0]["data"]["actions"][0]["action"]}
    await run_event_step(home, admin_model, "mobile_app_notification_action", press)
    assert not home.acted
    await home.press(home.ann, phone[0], "Approve")
    assert home.acted


async def test_a_model_cannot_press_telegrams_button(home, bot, admin_model):
    heard = []
    home.hass.bus.async_listen("telegram_callback", heard.append)
    await home.call("action_run", home.bob, **UNLOCK)
    request = await bot.next_message(ANN)
    # A real press that is refused shows what one looks like.
    home.ann.is_active = False
    await bot.answer_to(bot.press(request, "Approve", ANN))
    home.ann.is_active = True
    press = {
        key: heard[0].data[key] for key in ("id", "data", "chat_id", "user_id", "bot")
    } | {"message": {"message_id": heard[0].data["message"]["message_id"]}}
    await run_event_step(home, admin_model, "telegram_callback", press)
    # Presses are answered in turn, so this one finds the request as the forgery left it.
    await bot.answer_to(bot.press(request, "Decline", ANN))
    await home.settle()
    assert not home.acted
    assert home.sensor("approvals").state == "0"


async def test_the_websocket_says_what_failed(home, connect, doomed):
    ask, failure = doomed
    asked, as_ann = await ask(), await connect(home.ann)
    reply = await as_ann("permear/decide", approval_id=asked["id"], approve=True)
    assert failure in reply["result"]["failure"]


async def test_the_approvers_phone_says_what_failed(home, doomed):
    ask, failure = doomed
    anns, bobs = home.add_phone(home.ann), home.add_phone(home.bob)
    await ask()
    await home.press(home.ann, anns[0], "Approve")
    assert [failure in text for text in shown([*anns[1:], *bobs])] == [True, True]


async def test_telegram_says_what_failed(home, bot, doomed):
    ask, failure = doomed
    await ask()
    request = await bot.next_message(ANN)
    bot.press(request, "Approve", ANN)
    await bot.until(lambda: request.edits, "the edit")
    await home.settle()
    assert failure in request.text
    assert len(bot.sent(ANN)) == 1
