"""Fits text into Telegram's messages, and a model's markdown into its HTML."""

from collections.abc import Iterator
from html import escape
import re

# Telegram takes 4,096 UTF-16 units. The rest is for a button's outcome.
PART_UNITS = 3700
_MARKDOWN = re.compile(
    r"```(?:\w*\n)?(?P<pre>(?s:.+?))\n?```"
    r"|`(?P<code>[^`\n]+)`"
    r"|^#{1,6} +(?P<heading>.+)$"
    r"|\*\*(?P<b>[^\s*](?:[^*\n]*[^\s*])?)\*\*"
    r"|(?<![\w*])\*(?P<i>[^\s*](?:[^*\n]*[^\s*])?)\*(?![\w*])",
    re.MULTILINE,
)


def split(text: str) -> Iterator[str]:
    """Yield parts that fit, cut at a line or a word where there is one."""
    start = 0
    while start < len(text):
        units = text[start : start + PART_UNITS].encode("utf-16-le", "replace")
        part = units[: 2 * PART_UNITS].decode("utf-16-le", "ignore")
        if start + len(part) < len(text):
            cuts = (part.rfind(gap, len(part) // 2) for gap in ("\n\n", "\n", " "))
            part = part[: next((cut + 1 for cut in cuts if cut > 0), len(part))]
        start += len(part)
        if part.strip():
            yield part


def as_html(text: str) -> str:
    """Show code, bold, italics and headings. All else, links too, stays as it is written."""

    def tagged(match: re.Match[str]) -> str:
        kind = match.lastgroup or ""
        tag = "b" if kind == "heading" else kind
        return f"<{tag}>{match[kind]}</{tag}>"

    return _MARKDOWN.sub(tagged, escape(text, quote=False))
