"""What a question about the past is about, and which entries would mislead."""

import re

from ..journal.entries import Entry
from ..journal.index import text_of
from ..memory.repeats import Repeats, sentences_of
from ..recall.ranking import Query
from ..runtime.parts import Runtime
from ..util.words import fold, stems

_MOST_MEMORIES = 5
_WORD = re.compile(r"\w+")
# These say how something came up, and not what it was.
_OF_TALKING = frozenset(
    "ask asked say said tell told talk talked discuss discussed mention mentioned speak spoke"  # noqa: SIM905
    " gefragt fragte gesagt sagte erzahlt gesprochen besprochen geredet erwahnt woruber wonach"
    " habe haben hast zur zum uber wegen"
    " perguntei perguntou pedi disse falei falamos conversamos mencionei sobre".split()
)
_OF_NO_TOPIC = stems(
    "learn learned learnt save saved remember memory memories note notes happen happened event"
    " journal new anything everything all conversation question going went"
    " gelernt gemerkt gespeichert notiert passiert geschehen los neu neues alles"
    " aprendeu guardou salvou anotei aconteceu houve novo tudo"
)


def without_talking(question: str) -> str:
    """Leave out the words of "what did I ask about"."""
    return _WORD.sub(
        lambda word: "" if fold(word[0].lower()) in _OF_TALKING else word[0], question
    )


def topic_stems(question: str) -> set[str]:
    """Return what a question is about. "What happened on Tuesday?" has only a day."""
    return stems(without_talking(question)) - _OF_NO_TOPIC


def still_true(runtime: Runtime, query: Query, entries: list[Entry]) -> list[Entry]:
    """Leave out the entries that repeat what a matching memory used to say. This blocks."""
    outdated: set[str] = set()
    for passage in runtime.recall.search(query, _MOST_MEMORIES) if entries else ():
        past = runtime.folder.store.past_texts(passage.memory)
        said = {sentence.strip() for old in past for sentence in sentences_of(old)}
        outdated |= said - set(map(str.strip, sentences_of(passage.memory)))
    repeats = Repeats(outdated)
    return [entry for entry in entries if not repeats(text_of(entry))]
