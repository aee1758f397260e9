"""Reading and durable writing of the files that people also edit."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
import json
import os
from pathlib import Path
import secrets
import stat
from typing import Any

from atomicwrites import atomic_write

from ..errors import BrokenFileError, Phrase, StorageError, disk_trouble

type Stamp = tuple[int, int, int]

TEMPORARY_PREFIX = ".saving_"
# Tells this process's unfinished writes from those that a crash left behind.
_OWN_PREFIX = f"{TEMPORARY_PREFIX}{secrets.token_hex(4)}_"
_MAX_JSON_BYTES = 16 * 1024 * 1024


class ChangedMeanwhileError(Exception):
    """A write conflict: someone else wrote the file since it was read."""


@contextmanager
def storage_errors() -> Iterator[None]:
    """Turn the disk's complaints into an error that a person can read."""
    try:
        yield
    except OSError as err:
        raise StorageError(err) from None


def read_text(path: str | Path, max_bytes: int) -> tuple[str, os.stat_result] | None:
    """Return a file's text and status, or None if there is no such file."""
    try:
        # A link could lead anywhere, and opening a pipe would wait for ever.
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise BrokenFileError(Phrase("it is not an ordinary file"))
            if status.st_size > max_bytes:
                raise BrokenFileError(
                    Phrase("it is larger than {size} KB", size=max_bytes // 1024)
                )
            data = os.read(descriptor, status.st_size)
        finally:
            os.close(descriptor)
    except FileNotFoundError, NotADirectoryError:
        return None
    except OSError as err:
        is_link = Path(path).is_symlink()
        raise BrokenFileError(
            Phrase("it is a link") if is_link else disk_trouble(err)
        ) from err
    return _decode(data), status


def read_json(path: Path) -> Any:
    """Return a JSON file's value, or None if the file is missing or blank."""
    found = read_text(path, _MAX_JSON_BYTES)
    if found is None or not found[0].strip():
        return None
    try:
        return json.loads(found[0])
    except json.JSONDecodeError as err:
        raise BrokenFileError(
            Phrase("it is not valid JSON", err.msg), err.lineno
        ) from err
    except (ValueError, RecursionError) as err:
        raise BrokenFileError(
            Phrase("it is nested too deeply or a number is too long")
        ) from err


def read_object(path: Path) -> dict[str, Any] | None:
    """Read a JSON file that has to hold an object."""
    if not isinstance(value := read_json(path), dict | None):
        raise BrokenFileError(Phrase("it must hold one JSON object"))
    return value


def stamp(path: Path) -> Stamp | None:
    """Return something that differs once a file has changed, or None if it is missing."""
    try:
        return stamp_of(path.lstat())
    except OSError:
        return None


def stamp_of(status: os.stat_result) -> Stamp:
    """Return the stamp of a file whose status is known."""
    return status.st_ctime_ns, status.st_size, status.st_ino


def write_text(
    path: Path, text: str, mode: int = 0o644, *, only_over: Stamp | None = None
) -> None:
    """Replace a file whole or not at all, and wait until it is on the disk.

    With `only_over`, a file that no longer has that stamp is left alone.
    """
    with storage_errors():
        _make_folder(path.parent)
        with atomic_write(
            path, overwrite=True, encoding="utf-8", prefix=_OWN_PREFIX
        ) as file:
            os.fchmod(file.fileno(), mode)
            file.write(text)
            if only_over:
                file.flush()
                os.fsync(file.fileno())  # The slow part comes before the last look.
                if stamp(path) != only_over:
                    raise ChangedMeanwhileError


def write_json(path: Path, value: Any, mode: int = 0o644) -> None:
    """Write JSON that is easy to edit."""
    write_text(path, json_text(value), mode)


def json_text(value: Any) -> str:
    """Return what `write_json` writes."""
    text = json.dumps(value, indent=2, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode() + "\n"


def remove(*paths: Path) -> None:
    """Delete files for good, even if the power fails next."""
    with storage_errors(), suppress(FileNotFoundError):  # A folder may be gone too.
        for path in paths:
            path.unlink(missing_ok=True)
        for folder in {path.parent for path in paths}:
            _sync_folder(folder)


def sweep(folder: Path, *, deep: bool = True) -> None:
    """Delete what a crash left half-written, which may hold text that was erased since."""
    for file in list((folder.rglob if deep else folder.glob)(f"{TEMPORARY_PREFIX}*")):
        if not file.name.startswith(_OWN_PREFIX):
            with suppress(OSError):
                file.unlink()


def _decode(data: bytes) -> str:
    try:
        text = data.decode()
    except UnicodeDecodeError as err:
        line = data.count(b"\n", 0, err.start) + 1
        raise BrokenFileError(Phrase("it is not saved as UTF-8"), line) from err
    if "\0" in text:
        raise BrokenFileError(Phrase("it is not saved as UTF-8"))
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync_folder(folder.parent)


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
