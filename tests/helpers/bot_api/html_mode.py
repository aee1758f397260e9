"""Telegram's HTML, reduced to the text that a reader sees.

It follows the documented rule that `<`, `>` and `&` are always escaped, although
Telegram itself lets a stray `>` or `&` through.
"""

import html
import re

from tests.helpers.bot_api.errors import bad_markup, byte_offset

_TAGS = {
    *("b", "strong", "i", "em", "u", "ins", "s", "strike", "del", "a", "code", "pre"),
    *("blockquote", "span", "tg-spoiler", "tg-emoji", "tg-time"),
}
_TOKEN = re.compile(
    r"""
    </(?P<end>[^\s>]*)\s*>
    | <(?P<start>[^\s>]*)
      (?P<rest>(?:\s+[\w-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[\w.-]+))?)*\s*>)?
    | (?P<escape>&(?:lt|gt|amp|quot|\#[0-9]+|\#x[0-9a-fA-F]+);)
    | (?P<stray>[>&])
    | [^<>&]+
    """,
    re.VERBOSE,
)


def parse_html(raw):
    shown, opened = [], []
    for token in _TOKEN.finditer(raw):
        if token["start"] is not None:
            opened.append(_start_tag(token))
        elif token["end"] is not None:
            _end_tag(token, opened)
        elif token["stray"]:
            raise bad_markup(f"Character '{token[0]}' {_at(token)} must be escaped")
        else:
            shown.append(html.unescape(token[0]))
    if opened:
        raise bad_markup(
            f'Can\'t find end tag corresponding to start tag "{opened[-1]}"'
        )
    return "".join(shown)


def _start_tag(token):
    name = token["start"].lower()
    if name not in _TAGS:
        raise bad_markup(f'Unsupported start tag "{name}" {_at(token)}')
    if token["rest"] is None:
        raise bad_markup(f"Unclosed start tag {_at(token)}")
    if name == "span" and "tg-spoiler" not in token["rest"]:
        raise bad_markup(f'Tag "span" must have class "tg-spoiler" {_at(token)}')
    return name


def _end_tag(token, opened):
    if not opened:
        raise bad_markup(f"Unexpected end tag {_at(token)}")
    expected, found = opened.pop(), token["end"].lower()
    if found != expected:
        raise bad_markup(
            f'Unmatched end tag {_at(token)}, expected "</{expected}>", found "</{found}>"'
        )


def _at(token):
    return f"at {byte_offset(token.string, token.start())}"
