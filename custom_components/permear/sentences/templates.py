"""Fits templates in hassil's syntax to a sentence, word by word.

hassil's own matcher cannot put two open slots side by side, as "turn off {name} {time}" does.
"""

from collections.abc import Iterator, Mapping, Sequence
import re

from hassil import expression as tree
from hassil.parse_expression import parse_sentence

from ..util.words import fold

_SILENT = re.compile(r"(?<=\w)['-](?=\w)")
# Short slots keep the ways to cut up a long sentence few.
_MOST_WORDS = {
    "message": 30,
    "aside": 30,
    "fact": 60,
    "before": 60,
    "statement": 60,
    "who": 2,
    "clock": 7,
}
_USUALLY_AT_MOST = 12

type Keys = tuple[str, ...]
type Slots = dict[str, str | slice]
"""For each slot, the value from its list, or else the words that it took."""


class Vocabulary:
    """What templates refer to: rules, and the lists of the slots that are not open."""

    def __init__(
        self, rules: Mapping[str, str], lists: Mapping[str, Mapping[str, str]]
    ) -> None:
        self.rules = {name: _parse(text) for name, text in rules.items()}
        self.lists = {
            name: [(_parse(text), value) for text, value in values.items()]
            for name, values in lists.items()
        }


class Template:
    """One way to say something."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self._root = _parse(text)
        self._vocabulary = vocabulary
        self.outline = re.compile(self._pattern(self._root))
        """Matches whatever fits, with a space after each word. It rules most out quickly."""

    def fits(self, keys: Keys) -> Iterator[Slots]:
        """Yield every way in which the template covers all the words."""
        return (
            slots
            for end, slots in self._walk([self._root], keys, 0, {})
            if end == len(keys)
        )

    def _pattern(self, node: tree.Expression) -> str:
        match node:
            case tree.TextChunk():
                return "".join(f"{re.escape(word)} " for word in node.text.split())
            case tree.Sequence():
                return "".join(map(self._pattern, node.items))
            case tree.ListReference() if node.list_name not in self._vocabulary.lists:
                return ".+ "
        return f"(?:{'|'.join(self._pattern(choice) for choice, _ in self._choices(node))})"

    def _choices(self, node: tree.Expression) -> list[tuple[tree.Expression, Slots]]:
        match node:
            case tree.Alternative():
                return [(item, {}) for item in node.items]
            case tree.RuleReference():
                return [(self._vocabulary.rules[node.rule_name], {})]
            case tree.ListReference():
                values = self._vocabulary.lists[node.list_name]
                return [(said, {node.list_name: value}) for said, value in values]
        raise TypeError(node)

    def _walk(
        self, nodes: Sequence[tree.Expression], keys: Keys, at: int, slots: Slots
    ) -> Iterator[tuple[int, Slots]]:
        if not nodes:
            yield at, slots
            return
        node, *rest = nodes
        match node:
            case tree.TextChunk():
                words = tuple(node.text.split())
                if keys[at : at + len(words)] == words:
                    yield from self._walk(rest, keys, at + len(words), slots)
            case tree.Sequence():
                yield from self._walk([*node.items, *rest], keys, at, slots)
            case tree.ListReference() if node.list_name not in self._vocabulary.lists:
                most = _MOST_WORDS.get(node.list_name, _USUALLY_AT_MOST)
                for end in range(at + 1, min(at + most, len(keys)) + 1):
                    yield from self._walk(
                        rest, keys, end, slots | {node.list_name: slice(at, end)}
                    )
            case _:
                for choice, value in self._choices(node):
                    yield from self._walk([choice, *rest], keys, at, slots | value)


def _parse(text: str) -> tree.Expression:
    return parse_sentence(fold(_SILENT.sub("", text).casefold())).expression
