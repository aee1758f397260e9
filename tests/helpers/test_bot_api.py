"""The Bot API stand-in, as Home Assistant's real `telegram_bot` meets it."""

from datetime import timedelta

from homeassistant.core import callback
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.util import dt as dt_util
import pytest
from telegram.error import BadRequest, NetworkError, RetryAfter

from tests.helpers.bot_api import (
    ANN,
    BOB,
    FAMILY,
    FORUM,
    STRANGER,
    BotApi,
    install_in_hass,
)
from tests.helpers.bot_api.errors import ApiError
from tests.helpers.bot_api.limits import visible_text


@pytest.fixture
async def bot_api(socket_enabled):
    async with BotApi() as api:
        yield api


@pytest.fixture
async def bot(hass, bot_api):
    bot = bot_api.add_bot()
    async with install_in_hass(hass, bot, ANN, FAMILY, FORUM):
        yield bot


@pytest.fixture
def heard(hass, bot):
    """Returns the events fired for updates since it was last awaited."""
    events = []
    for kind in ("text", "command", "attachment", "callback"):
        hass.bus.async_listen(
            f"telegram_{kind}",
            callback(
                lambda event, kind=kind: events.append({kind: True, **event.data})
            ),
        )

    async def take():
        await bot.delivered()
        taken, events[:] = events[:], []
        return taken

    return take


@pytest.fixture
def call(hass, bot):
    async def call_action(action, **data):
        return await hass.services.async_call(
            "telegram_bot",
            action,
            {"config_entry_id": bot.entry_id, **data},
            blocking=True,
            return_response=action == "send_message",
        )

    return call_action


@pytest.fixture
def send(bot, call):
    async def send_message(text, chat=ANN, **data):
        data.setdefault("parse_mode", "plain_text")
        await call("send_message", chat_id=chat.id, message=text, **data)
        return await bot.next_message(chat)

    return send_message


async def test_text_in_buttons_out_and_callback_in(bot, heard, call):
    question = bot.say(ANN, ANN, "Lock up?", age=60)
    (event,) = await heard()
    assert 60 <= (dt_util.utcnow() - event.pop("date")).total_seconds() < 70
    assert event == {
        "id": question.id,
        "text": "Lock up?",
        "chat_id": ANN.id,
        "message_thread_id": None,
        "user_id": ANN.id,
        "from_first": "Ann",
        "from_last": None,
        "bot": {
            "config_entry_id": bot.entry_id,
            "id": bot.id,
            "first_name": "House bot",
            "last_name": None,
            "username": "house_bot",
        },
    }

    await call("send_chat_action", chat_id=ANN.id, chat_action="typing")
    response = await call(
        "send_message",
        chat_id=ANN.id,
        message="<b>Sure</b> &amp; certain?",
        parse_mode="html",
        reply_to_message_id=question.id,
        inline_keyboard=[[["Yes", "lock:1"], ["No", "lock:0"]]],
    )
    reply = await bot.next_message(ANN)
    assert [(a.chat, a.action) for a in bot.actions] == [(ANN, "typing")]
    assert response["chats"][0]["message_id"] == reply.id
    assert (reply.text, reply.raw) == ("Sure & certain?", "<b>Sure</b> &amp; certain?")
    assert reply.reply_to is question
    assert reply.buttons == {"Yes": "lock:1", "No": "lock:0"}

    press = bot.press(reply, "Yes", ANN)
    (event,) = await heard()
    assert (event["data"], event["user_id"]) == ("lock:1", ANN.id)
    assert event["message"]["text"] == "Sure & certain?"
    await call("answer_callback_query", callback_query_id=event["id"], message="Done")
    assert await bot.answer_to(press) == "Done"

    await call("edit_message", chat_id=ANN.id, message_id=reply.id, message="Locked")
    assert (reply.text, reply.buttons) == ("Locked", {})
    bot.press(reply.edits[0], "No", ANN)
    (event,) = await heard()
    assert (event["data"], event["message"]["text"]) == ("lock:0", "Locked")
    assert bot.sent(ANN) == [reply]
    assert not bot.refusals


async def test_commands_and_mentions(bot, heard):
    bot.say(FAMILY, BOB, "/cancel@house_bot 2")
    mention = bot.say(FAMILY, BOB, "😀 @house_bot try /help, or a@mail.example")
    command, text = await heard()
    assert (command["command"], command["args"]) == ("/cancel@house_bot", ["2"])
    assert text["text"] == mention.text
    assert mention.as_json()["entities"] == [
        {"type": "mention", "offset": 3, "length": 10},
        {"type": "bot_command", "offset": 18, "length": 5},
    ]


async def test_edits_and_repeats_look_like_the_first_delivery(bot, heard):
    message = bot.say(ANN, ANN, "Lights on")
    bot.deliver_again()
    bot.edit(message, "Lights off")
    first, again, edited = await heard()
    assert again == first
    assert edited == first | {"text": "Lights off"}


async def test_attachments(bot, heard):
    bot.attach(ANN, ANN, "photo", caption="The boiler")
    bot.attach(ANN, ANN, "sticker")
    bot.attach(ANN, ANN, "voice")
    assert [
        (e["attachment"], e["text"], e.get("file_mime_type")) for e in await heard()
    ] == [
        (True, "The boiler", "image/jpeg"),
        (True, None, None),
        (True, None, "audio/ogg"),
    ]


async def test_topics_and_replies(bot, heard, send):
    in_topic = await send("Hello", FORUM, message_thread_id=7)
    in_group = await send("Hello", FAMILY)
    bot.say(FORUM, BOB, "No reply", thread=7)
    bot.say(FORUM, BOB, "A reply", reply_to=in_topic)
    bot.say(FAMILY, BOB, "A reply", reply_to=in_group)
    assert [
        (e["message_thread_id"], e["reply_to_message_id"]) for e in await heard()
    ] == [
        (7, 7),
        (7, in_topic.id),
        (in_group.id, in_group.id),
    ]
    with pytest.raises(HomeAssistantError, match="thread not found"):
        await send("Hello", FORUM, message_thread_id=9)


async def test_bots_and_chats_are_kept_apart(hass, bot_api, bot, heard, send):
    other = bot_api.add_bot("garden_bot")
    async with install_in_hass(hass, other, BOB) as entities:
        bot.say(STRANGER, STRANGER, "Let me in")
        other.say(BOB, BOB, "Hello")
        await other.delivered()
        assert [e["bot"]["username"] for e in await heard()] == ["garden_bot"]

        data = {"entity_id": entities[BOB], "message": "Hi"}
        await hass.services.async_call("notify", "send_message", data, blocking=True)
        assert [message.text for message in other.sent(BOB)] == ["Hi"]
        with pytest.raises(ServiceValidationError):
            await send("Hi", BOB)
        assert not bot.sent(BOB)


async def test_sends_past_a_limit_are_refused(bot, send):
    await send("😀" * 2048)
    await send(f"<b>{'&amp;' * 4096}</b>", parse_mode="html")
    await send("Pick", inline_keyboard=[[["A", "é" * 32]]])
    for text, data, reason in (
        ("😀" * 2048 + "!", {}, "Message is too long"),
        ("", {}, "Message text is empty"),
        ("<b> </b>", {"parse_mode": "html"}, "must be non-empty"),
        ("1 < 2", {"parse_mode": "html"}, "unsupported start tag"),
        ("light.living_room", {"parse_mode": "markdown"}, "can't find end"),
        ("Done.", {"parse_mode": "markdownv2"}, "is reserved"),
        ("Pick", {"inline_keyboard": [[["A", "é" * 32 + "!"]]]}, "Button_data_invalid"),
        ("Pick", {"inline_keyboard": [[["A", ""]]]}, "text buttons are unallowed"),
        ("Hi", {"reply_to_message_id": 1}, "replied not found"),
    ):
        with pytest.raises(HomeAssistantError, match=reason) as caught:
            await send(text, **data)
        assert isinstance(caught.value.__cause__, BadRequest)
    assert (len(bot.sent(ANN)), len(bot.refusals)) == (3, 9)


async def test_edits_and_answers_past_a_limit_are_refused(bot, call, send):
    keyboard = [[["Yes", "yes"]]]
    message = await send("Sure?", inline_keyboard=keyboard)
    answer = {"callback_query_id": bot.press(message, "Yes", ANN).id}
    with pytest.raises(HomeAssistantError, match="Message_too_long"):
        await call("answer_callback_query", message="x" * 201, **answer)
    await call("answer_callback_query", message="x" * 200, **answer)
    with pytest.raises(HomeAssistantError, match="too old"):
        await call("answer_callback_query", message="", **answer)

    target = {"chat_id": ANN.id, "message_id": message.id}
    with pytest.raises(HomeAssistantError, match="not modified"):
        await call("edit_message", message="Sure?", inline_keyboard=keyboard, **target)
    with pytest.raises(HomeAssistantError, match="Message_too_long"):
        await call("edit_message", message="x" * 4097, **target)
    await call("edit_replymarkup", inline_keyboard=[], **target)
    with pytest.raises(HomeAssistantError, match="not modified"):
        await call("edit_replymarkup", inline_keyboard=[], **target)
    assert (message.text, message.buttons, len(message.edits)) == ("Sure?", {}, 1)


@pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")
async def test_a_rate_limit_reaches_the_caller(bot, send):
    bot.throttle(2, retry_after=7)
    for _ in range(2):
        with pytest.raises(HomeAssistantError, match="Retry in 7 seconds") as caught:
            await send("Hello")
        assert isinstance(caught.value.__cause__, RetryAfter)
    assert (await send("At last")).text == "At last"


async def test_updates_wait_out_an_outage(bot_api, bot, heard, send):
    bot_api.down = True
    bot.say(ANN, ANN, "Anyone?")
    with pytest.raises(HomeAssistantError, match="Bad Gateway") as caught:
        await send("Hello")
    assert type(caught.value.__cause__) is NetworkError
    with pytest.raises(TimeoutError):
        await bot.delivered(within=0.1)
    bot_api.down = False
    assert [event["text"] for event in await heard()] == ["Anyone?"]


async def test_it_works_on_a_stopped_clock(clock, bot, heard, send):
    for _ in range(5):
        await clock.tick(hours=1)
        bot.say(ANN, ANN, "Hello", age=60)
        (event,) = await heard()
        assert event["date"] == dt_util.utcnow() - timedelta(seconds=60)
        assert (await send("Hi")).text == "Hi"
    with pytest.raises(TimeoutError, match="a message to Ann"):
        await bot.next_message(ANN, within=0.05)


@pytest.mark.parametrize(
    ("mode", "raw", "text"),
    [
        ("HTML", '<a href="https://a.example/?a>b">x</a> &lt;&#x27;', "x <'"),
        ("HTML", '<pre><code class="language-yaml">a: 1</code></pre>', "a: 1"),
        ("HTML", "<blockquote expandable><B>x</b></blockquote>", "x"),
        ("Markdown", r"*a_b* _c_ `*` [d](https://a.example) \_", "a_b c * d _"),
        ("Markdown", "```yaml\na_b: 1```", "a_b: 1"),
        (
            "MarkdownV2",
            r"*a _b_* ||c|| [d](https://a.example)\. `e.\``",
            "a b c d. e.`",
        ),
        ("MarkdownV2", ">__a__\n```yaml\n- b```", "a\n- b"),
    ],
)
def test_valid_markup(mode, raw, text):
    assert visible_text(raw, mode) == text


@pytest.mark.parametrize(
    ("mode", "raw", "reason"),
    [
        ("HTML", "é<br>", 'Unsupported start tag "br" at byte offset 2'),
        ("HTML", "<b>a", "Can't find end tag"),
        ("HTML", "a</b>", "Unexpected end tag"),
        ("HTML", "<b><i>a</b></i>", "Unmatched end tag"),
        ("HTML", "a <b", "Unclosed start tag"),
        ("HTML", "<span>a</span>", "tg-spoiler"),
        ("HTML", "a > b", "must be escaped"),
        ("HTML", "a&nbsp;b", "must be escaped"),
        ("Markdown", "2 * 3", "starting at byte offset 2"),
        ("Markdown", "```a", "starting at byte offset 0"),
        ("MarkdownV2", "*a", "end of Bold entity"),
        ("MarkdownV2", "`a", "end of Code entity"),
        ("MarkdownV2", "a > b", "'>' is reserved"),
        ("MarkdownV2", "a]", "']' is reserved"),
        ("plain_text", "a", "unsupported parse_mode"),
    ],
)
def test_invalid_markup(mode, raw, reason):
    with pytest.raises(ApiError, match=reason):
        visible_text(raw, mode)
