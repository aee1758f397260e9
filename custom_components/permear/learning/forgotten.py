"""What was forgotten, as salted hashes, so that it is not learned again."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
import hashlib
from itertools import combinations
from pathlib import Path
import secrets
import threading

from ..errors import BrokenFileError
from ..memory.model import Memory
from ..memory.repeats import sentences_of
from ..memory.store import MemoryStore
from ..storage import disk
from ..storage.history import HISTORY_FOLDER
from ..storage.keys import texts
from .claims import gist
from .statements import statements

_MOST_SENTENCES = 50
_MOST_WORDS = 25
_MOST_ADDED_WORDS = 2
_FEWEST_TO_DROP_ONE = 4
_WRITING = threading.Lock()


class ForgottenFacts:
    """The forgotten facts that one reader could see: the history's, and the erased.

    A fact is known again in any word order, with two words more or one word less.
    Reading and writing block.
    """

    def __init__(self, store: MemoryStore, reader: str | None) -> None:
        self._salt, self._hashes = _read(_file(store))
        self._scopes = {None, reader}
        self._hashes.update(_hashes(self._salt, store.forgotten(reader)))

    def holds(self, text: str, speaker: str | None = None) -> bool:
        """Tell whether a text states a forgotten fact."""
        return any(
            _hash(self._salt, scope, words) in self._hashes
            for sentence in statements(text)
            for words in _readings(sentence, speaker)
            for scope in self._scopes
        )


def keep_hashes(store: MemoryStore, memories: list[Memory]) -> None:
    """Note facts that are about to be erased."""
    with _WRITING:
        salt, hashes = _read(file := _file(store))
        hashes.update(_hashes(salt, memories))
        disk.write_json(file, {"salt": salt, "hashes": sorted(hashes)}, 0o600)


def _readings(sentence: str, speaker: str | None) -> Iterator[Iterable[str]]:
    said = gist(sentence)
    for words in (said, said | gist((speaker or "").partition(" ")[0])):
        yield {*words, "*"}
        most_added = _MOST_ADDED_WORDS if len(words) <= _MOST_WORDS else 0
        for size in range(max(len(words) - most_added, 1), len(words) + 1):
            yield from combinations(words, size)


def _hashes(salt: str, memories: Iterable[Memory]) -> Iterator[str]:
    for memory in memories:
        for words in map(gist, sentences_of(memory)[:_MOST_SENTENCES]):
            yield _hash(salt, memory.owner, words)
            if _FEWEST_TO_DROP_ONE <= len(words) <= _MOST_WORDS:
                for dropped in words:
                    yield _hash(salt, memory.owner, words - {dropped} | {"*"})


def _hash(salt: str, owner: str | None, words: Iterable[str]) -> str:
    text = " ".join((salt, owner or "", *sorted(words)))
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def _file(store: MemoryStore) -> Path:
    return store.catalog.folder / HISTORY_FOLDER / "erased.json"


def _read(file: Path) -> tuple[str, set[str]]:
    with suppress(BrokenFileError):
        if (stored := disk.read_object(file)) and stored.get("salt"):
            return str(stored["salt"]), set(texts(stored.get("hashes")))
    return secrets.token_hex(16), set()
