"""What Telegram accepts as a message's text and buttons."""

import json

from tests.helpers.bot_api.errors import bad_request
from tests.helpers.bot_api.html_mode import parse_html
from tests.helpers.bot_api.markdown_modes import parse_markdown, parse_markdown_v2

LONGEST_TEXT = 4096
LONGEST_CALLBACK_DATA = 64
LONGEST_ANSWER = 200

_PARSERS = {
    "": str,
    "html": parse_html,
    "markdown": parse_markdown,
    "markdownv2": parse_markdown_v2,
}


def utf16_length(text):
    return len(text.encode("utf-16-le")) // 2


def visible_text(raw, parse_mode, *, too_long="message is too long"):
    if not raw:
        raise bad_request("message text is empty")
    if (parse := _PARSERS.get((parse_mode or "").lower())) is None:
        raise bad_request("unsupported parse_mode")
    if not (text := parse(raw).strip()):
        raise bad_request("text must be non-empty")
    if utf16_length(text) > LONGEST_TEXT:
        raise bad_request(too_long)
    return text


def inline_keyboard(reply_markup):
    rows = json.loads(reply_markup or "{}").get("inline_keyboard", [])
    for button in (button for row in rows for button in row):
        data = button.get("callback_data", "")
        if not data and "url" not in button:
            raise bad_request(
                "can't parse inline keyboard button: "
                "Text buttons are unallowed in the inline keyboard"
            )
        if len(data.encode()) > LONGEST_CALLBACK_DATA:
            raise bad_request("BUTTON_DATA_INVALID")
    return [row for row in rows if row]
