"""Sentences, words and stems, in any script."""

import re
import unicodedata

from .languages import filler_words

# Python's \w leaves out combining marks, which are the vowels of many scripts.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
    "\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"  # kana and Han
    "\uac00-\ud7af"  # Hangul, which glues particles to its words
)
_ASCII_SPACES = {code: " " for code in range(128) if not chr(code).isalnum()}
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
_WORD = re.compile(rf"[\w{_MARKS}]+")
_HAN = re.compile("[\u3400-\u9fff]")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_PLAIN_LETTERS = str.maketrans(
    {"ı": "i", "ł": "l", "ø": "o", "đ": "d", "æ": "ae", "œ": "oe"}
)


_SENTENCE = re.compile(r".+?(?:[.!?]+(?=\s)|[。！？\n]|$)\s*", re.DOTALL)
_STEM_CHARS = 5


def sentences(text: str) -> list[str]:
    """Split a text into sentences, which join up to the text again."""
    return _SENTENCE.findall(text)


def split_words(text: str) -> list[str]:
    """Return lower-case words. Scripts without spaces give pairs of characters."""
    if text.isascii():
        return text.lower().translate(_ASCII_SPACES).split()
    text = unicodedata.normalize("NFKC", text).casefold().replace("_", " ")
    words: list[str] = []
    for position, run in enumerate(_UNSPACED_RUN.split(text)):
        if position % 2 == 0:
            words += _WORD.findall(run)
        else:
            words += [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
            words += _HAN.findall(run)
    return words


def fold(word: str) -> str:
    """Drop accents, which people and speech-to-text often leave out."""
    if word.isascii():
        return word
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def stem(word: str) -> str:
    """Return enough of a word's start to know its other forms, whatever the language."""
    if (word := fold(word)).isdecimal():
        return word
    return (word.removesuffix("s") if len(word) > 3 else word)[:_STEM_CHARS]


def is_filler(word: str) -> bool:
    """Tell whether a word says nothing about what a statement is about."""
    return fold(word) in _FILLER


def stems(text: str) -> set[str]:
    """Return the stems of the words that carry meaning."""
    return {stem(word) for word in split_words(text) if not is_filler(word)}


_FILLER = frozenset(map(fold, filler_words()))
