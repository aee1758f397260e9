"""What the stand-in says when no reply is queued.

It is a function of the request alone, so it can recall only what PERMEAR sent.
"""

import re

from .chat import ChatRequest, Reply, ToolCall

_LABEL = "[scripted stand-in]"
_REMEMBER = re.compile(r"\bremember that\s+(.+)", re.IGNORECASE | re.DOTALL)
# Assist lists the house's entities in the same shape, under the key `names`.
_MEMORY_LINE = re.compile(r"^- (?!names:)[^\s:]+: (.+)$", re.MULTILINE)
_FILLER = {"and", "are", "does", "for", "how", "our", "the", "what", "when", "you"}


def answer(request: ChatRequest) -> Reply:
    """Save on "remember that ...", and otherwise quote the closest memory."""
    if results := request.tool_results:
        if results[-1]["error"]:
            return f"{_LABEL} That failed: {results[-1]['data']}"
        return f"{_LABEL} Done."

    if wish := _REMEMBER.search(request.utterance):
        for tool in request.tools:
            # Home Assistant prefixes a tool's name if two APIs share it.
            if tool.endswith("memory_save"):
                return ToolCall(tool, {"content": wish[1].strip()})
        return f"{_LABEL} I was given no tool to remember with."

    asked = _keywords(request.utterance)
    closest = max(
        _MEMORY_LINE.finditer(request.prompt),
        key=lambda line: len(asked & _keywords(line[0])),
        default=None,
    )
    if closest and asked & _keywords(closest[0]):
        return f'{_LABEL} My prompt says: "{closest[1]}"'
    return f'{_LABEL} My prompt has nothing on that. Try "remember that ...".'


def _keywords(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{3,}", text.casefold())) - _FILLER
