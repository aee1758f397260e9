"""Telegram's two Markdowns, reduced to the text that a reader sees.

Expandable quotations and custom emoji are not understood, and so are refused.
"""

import re

from tests.helpers.bot_api.errors import bad_markup, byte_offset

# Legacy entities do not nest, and nothing is escaped inside them.
_LEGACY = re.compile(
    r"""
    \\([_*`\[])
    | ```(?:[^\s`]*\n)?(.*?)```
    | `(?!``)([^`]*)` | \*([^*]*)\* | _([^_]*)_
    | \[([^\]]*)\](?:\([^)]*\))?
    | (?P<unclosed>[_*`\[])
    """,
    re.VERBOSE | re.DOTALL,
)
_V2 = re.compile(
    r"""
    \\(?P<escaped>[\x01-\x7e])
    | ```(?:[^\s`]*\n)?(?P<pre>(?:\\.|[^`\\])*)```
    | `(?!``)(?P<code>(?:\\.|[^`\\])*)`
    | (?P<quote>^>)
    | (?P<link_end>\](?:\((?:\\.|[^)\\])*\))?)
    | (?P<mark>__|\|\||[*_~\[`])
    | (?P<reserved>[()>\#+\-=|{}.!])
    | .
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_V2_NAMES = {
    "*": "Bold",
    "_": "Italic",
    "__": "Underline",
    "~": "Strikethrough",
    "||": "Spoiler",
    "[": "TextUrl",
    "`": "Code",
}


def parse_markdown(raw):
    def shown(token):
        if token["unclosed"]:
            start = byte_offset(raw, token.start())
            raise bad_markup(f"Can't find end of the entity starting at {start}")
        return token[token.lastindex]

    return _LEGACY.sub(shown, raw)


def parse_markdown_v2(raw):
    shown, opened = [], []
    for token in _V2.finditer(raw):
        kind, innermost = token.lastgroup, opened[-1][0] if opened else None
        if token[0] == innermost != "[" or (kind == "link_end" and innermost == "["):
            opened.pop()
        elif kind == "mark":
            opened.append(token)
        elif kind in ("reserved", "link_end"):
            raise bad_markup(
                f"Character '{token[0][0]}' is reserved "
                "and must be escaped with the preceding '\\'"
            )
        elif kind in ("pre", "code"):
            shown.append(re.sub(r"\\([\x01-\x7e])", r"\1", token[kind]))
        elif kind != "quote":
            shown.append(token["escaped"] or token[0])
    if opened:
        name, start = _V2_NAMES[opened[-1][0]], byte_offset(raw, opened[-1].start())
        raise bad_markup(f"Can't find end of {name} entity at {start}")
    return "".join(shown)
