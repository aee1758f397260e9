"""Small helpers for text that goes into prompts, attributes and messages."""

from functools import lru_cache
import re
import unicodedata

from .secrets import strip_secrets

_PLAIN = re.compile(r"[a-z0-9]+(?:_[a-z0-9]+)*")
_ACCENTS = re.compile("[\u0300-\u036f]")
# An underscore inside a word, as in an entity id, is not markup.
_MARKUP = re.compile(r"[\\`*\[\]<>#|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def clean_text(text: str) -> str:
    """Return text as it would read after a trip through a file."""
    text = text.encode(errors="replace").decode().replace("\0", "")
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def one_line(text: str) -> str:
    """Collapse all white space, line breaks included."""
    return " ".join(text.split())


def shorten(text: str, limit: int) -> str:
    """Cut text to `limit` characters, showing that it was cut."""
    return text if len(text) <= limit else f"{text[: limit - 1].rstrip()}…"


def as_code(text: str) -> str:
    """Quote text so that a markdown page shows it literally."""
    return "`{}`".format(one_line(text).replace("`", "'"))


def as_markdown(text: str) -> str:
    """Escape text so that a markdown page shows it as it is."""
    return _MARKUP.sub(r"\\\g<0>", text).replace("\n", "  \n")


def as_block(text: str) -> str:
    """Fence YAML for a markdown page, so that nothing in it can end the fence."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}yaml\n{text.rstrip()}\n{fence}"


@lru_cache(maxsize=65536)
def name_key(name: str) -> str:
    """Spell a name without case, accents or punctuation, to compare it."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", name.casefold()))
    return one_line(
        "".join(" " if unicodedata.category(c)[0] == "P" else c for c in bare)
    )


def safe_reason(error: object, limit: int = 200) -> str:
    """Return an error's text as one short line, without secrets."""
    text = str(error)[:2000] or type(error).__name__
    return shorten(one_line(strip_secrets(text)), limit)


def unquoted_state(value: object) -> object:
    """Give back the `on` or `off` that YAML or JSON has read as true or false."""
    return ("on" if value else "off") if isinstance(value, bool) else value


def normalize(name: str) -> str:
    """Spell a file's name so that "Dog's name" and "dog_s_name" are the same."""
    if _PLAIN.fullmatch(name):
        return name
    folded = unicodedata.normalize("NFKC", name).casefold().removesuffix(".md")
    return "_".join("".join(char if _is_kept(char) else " " for char in folded).split())


def normalize_path(name: str) -> str:
    """Do the same for a name that may be a path, in which punctuation counts."""
    if "/" not in name:
        return normalize(name)
    return one_line(unicodedata.normalize("NFC", name).casefold().removesuffix(".md"))


def _is_kept(char: str) -> bool:
    # Marks carry the vowels of Indic scripts; "So" is emoji.
    category = unicodedata.category(char)
    return category[0] in "LNM" or category == "So" or char == "+"
