"""How much two short texts have in common, roughly and in any language."""

from collections.abc import Container

from ..util.words import fold, split_words

_STEM_CHARS = 5
_FILLER = frozenset(
    """
    the and for are was were has have had its our your his her their that this with from
    you not but they she him them what when who how did does about will been into than
    a an i am is be to of in on at it my me we us he as or by so do s t
    der die das den dem des ein eine einen einem einer und ist sind war hat haben ich wir
    sie er es mein meine mit von zu im um auf fur dass was wer wie wann
    o os um uma e de da dos no na nos nas em que eu meu minha ele ela com para por se
    """.split()  # noqa: SIM905
)


def stems(text: str) -> set[str]:
    """Return the starts of the words that carry meaning."""
    return set(stems_in_order(text))


def stems_in_order(text: str, *, keep: Container[str] = ()) -> list[str]:
    """Return the same as a list, with those of the filler words that are to be kept."""
    words = (fold(word) for word in split_words(text))
    return [_stem(word) for word in words if word not in _FILLER or word in keep]


def _stem(word: str) -> str:
    if word.isdecimal():
        return word
    return (word.removesuffix("s") if len(word) > 3 else word)[:_STEM_CHARS]
