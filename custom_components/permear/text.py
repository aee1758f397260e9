"""Small helpers for text that goes into prompts, attributes and messages."""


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
