"""What sync tools and git leave behind when two sides changed the same file."""

import re

# Only marks that nobody would type: "Notes 2" or "Notes (1)" may be notes of their own.
_COPY_MARK = re.compile(
    r"\.sync-conflict-\d{8}(?:-[\w-]*)?"  # Syncthing
    # Dropbox, Nextcloud, Obsidian, Seafile
    r"| ?\((?i:[^()]*(?:conflicted copy|konflikt stehende kopie|konfliktkopie"
    r"|c(?:[oó]|o\u0301)pia (?:em conflito|conflitante)|sfconflict)(?:[^()]|\([^()]*\))*"
    r"|(?:case|selective sync|unicode encoding|whitespace) conflict[ \d()]*)\)"
    r"|_conflict-\d{8}-\d{6}"  # ownCloud
    r"| ?\[Conflict(?: \d+)?\]"  # Google Drive
    r"|-(?:DESKTOP|LAPTOP)-[A-Z\d]{7,8}(?:-\d+)?"  # OneDrive
    r"|_[^_]+_[A-Z][a-z]{2}-\d\d-\d{6}-\d{4}_(?:Case)?Conflict(?:_\d+)?"  # Synology
    r"|\.conflict\d+"  # rclone
    r"|(?:\.md)?[._](?:BACKUP|BASE|LOCAL|REMOTE)[._]\d+"  # git mergetool
)
_COPY = re.compile(
    rf"(?P<stem>.+?)(?:(?:{_COPY_MARK.pattern})+(?P<type>\.\w+)"
    r"|(?P<own_type>\.\w+)\.(?:orig|conflict\d+))"
)
_MARKER = re.compile(
    r"^(?:(?P<fence>```|~~~)|(?P<ours><{7}(?: .*)?$)|={7}$|>{7}(?: .*)?$)", re.MULTILINE
)


def original_of(path: str) -> str | None:
    """Return the path that a conflict copy was made of, or None for any other file."""
    folder, slash, file = path.rpartition("/")
    if not (copy := _COPY.fullmatch(file)):
        return None
    return f"{folder}{slash}{copy['stem']}{copy['type'] or copy['own_type']}"


def is_conflict_copy(path: str) -> bool:
    """Tell whether a file's name shows it to be the losing side of a conflict."""
    return original_of(path) is not None


def conflict_line(text: str) -> int | None:
    """Return the line where git's conflict markers start, unless a code block quotes them."""
    if "<<<<<<<" not in text:
        return None
    start, is_quoted = None, False
    for marker in _MARKER.finditer(text):
        if marker["fence"]:
            is_quoted = not is_quoted
        elif marker["ours"]:
            start = None if is_quoted else marker.start()
        elif start is not None:
            return text.count("\n", 0, start) + 1
    return None
