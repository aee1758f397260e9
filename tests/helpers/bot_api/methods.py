"""The Bot API's methods. Each takes the bot's account and the posted form."""

import asyncio
from contextlib import suppress
import json

from tests.helpers.bot_api.chats import Group
from tests.helpers.bot_api.errors import ApiError, bad_request
from tests.helpers.bot_api.limits import LONGEST_ANSWER, inline_keyboard, visible_text
from tests.helpers.bot_api.messages import Action

_GIFT_TYPES = (
    *("unlimited_gifts", "limited_gifts", "unique_gifts"),
    *("premium_subscription", "gifts_from_channels"),
)


async def get_me(account, form):
    return account.user.as_sender()


async def delete_webhook(account, form):
    if form.get("drop_pending_updates") == "true":
        account.updates.clear()
    return True


async def get_updates(account, form):
    # An update stays until a later offset confirms it, so it outlives a restart.
    offset = int(form.get("offset", 0))
    account.updates = [u for u in account.updates if u["update_id"] >= offset]
    if not account.updates and (timeout := float(form.get("timeout", 0))):
        account.news.clear()
        with suppress(TimeoutError):
            await asyncio.wait_for(account.news.wait(), timeout)
    return account.updates[: int(form.get("limit", 100))]


async def get_chat(account, form):
    return _chat(account, form).as_chat() | {
        "accent_color_id": 0,
        "max_reaction_count": 11,
        "accepted_gift_types": dict.fromkeys(_GIFT_TYPES, False),
    }


async def send_message(account, form):
    _throttle(account)
    chat = _chat(account, form)
    return account.post(
        chat,
        account.user,
        visible_text(form.get("text"), form.get("parse_mode")),
        raw=form["text"],
        parse_mode=form.get("parse_mode"),
        keyboard=inline_keyboard(form.get("reply_markup")),
        thread=_thread(account, chat, form),
        reply_to=_reply_to(account, chat, form),
        silent=form.get("disable_notification") == "true",
    ).as_json()


async def edit_message_text(account, form):
    raw, parse_mode = form.get("text"), form.get("parse_mode")
    text = visible_text(raw, parse_mode, too_long="MESSAGE_TOO_LONG")
    return _edit(account, form, text=text, raw=raw, parse_mode=parse_mode)


async def edit_message_reply_markup(account, form):
    return _edit(account, form)


async def answer_callback_query(account, form):
    press = account.presses.get(form.get("callback_query_id"))
    if press is None or press.answer is not None:
        raise bad_request(
            "query is too old and response timeout expired or query ID is invalid"
        )
    if len(text := form.get("text", "")) > LONGEST_ANSWER:
        raise bad_request("MESSAGE_TOO_LONG")
    press.answer, press.alert = text, form.get("show_alert") == "true"
    return True


async def send_chat_action(account, form):
    chat = _chat(account, form)
    account.actions.append(Action(chat, form["action"], _thread(account, chat, form)))
    return True


async def get_file(account, form):
    if (file_id := form.get("file_id")) not in account.files:
        raise bad_request("invalid file_id")
    return {
        "file_id": file_id,
        "file_unique_id": file_id,
        "file_path": f"files/{file_id}",
    }


METHODS = {
    "getFile": get_file,
    "getMe": get_me,
    "deleteWebhook": delete_webhook,
    "getUpdates": get_updates,
    "getChat": get_chat,
    "sendMessage": send_message,
    "editMessageText": edit_message_text,
    "editMessageReplyMarkup": edit_message_reply_markup,
    "answerCallbackQuery": answer_callback_query,
    "sendChatAction": send_chat_action,
}


def _throttle(account):
    if account.throttled:
        wait = account.throttled.pop(0)
        raise ApiError(429, f"Too Many Requests: retry after {wait}", retry_after=wait)


def _chat(account, form):
    if (chat := account.chats.get(int(form.get("chat_id", 0)))) is None:
        raise bad_request("chat not found")
    return chat


def _thread(account, chat, form):
    if "message_thread_id" not in form:
        return None
    thread = int(form["message_thread_id"])
    # Outside forums, a thread is a chain of replies, named after its first message.
    if isinstance(chat, Group) and thread in (chat.topics or account.messages[chat.id]):
        return thread
    raise bad_request("message thread not found")


def _reply_to(account, chat, form):
    if "reply_parameters" not in form:
        return None
    message_id = json.loads(form["reply_parameters"])["message_id"]
    if (message := account.messages[chat.id].get(message_id)) is None:
        raise bad_request("message to be replied not found")
    return message


def _edit(account, form, **content):
    _throttle(account)
    message = account.messages[_chat(account, form).id].get(int(form["message_id"]))
    if message is None:
        raise bad_request("message to edit not found")
    if message.sender != account.user:
        raise bad_request("message can't be edited")
    # An edit that names no buttons removes them.
    content["keyboard"] = inline_keyboard(form.get("reply_markup"))
    if _look(vars(message) | content) == _look(vars(message)):
        raise bad_request(
            "message is not modified: specified new message content and reply markup "
            "are exactly the same as a current content and reply markup of the message"
        )
    account.revise(message, **content)
    return message.as_json()


def _look(fields):
    """What a reader can tell apart: the words, their markup if any, and the buttons."""
    marked_up = fields["raw"].strip() != fields["text"]
    return fields["text"], marked_up and fields["raw"], fields["keyboard"]
