"""Notices edits to the memory folder."""

from collections.abc import Callable
import logging
from pathlib import Path
import threading

import watchfiles

from ..profile.files import ProfileFile
from .catalog import is_memory_path
from .model import PRIVATE_FOLDER

_LOGGER = logging.getLogger(__name__)
_QUIET_MS = 100
_LONGEST_BURST_MS = 1000
_RETRY_SECONDS = 3


class FolderWatcher(threading.Thread):
    """A thread that reports changed paths, relative to the folder, or None for "anything".

    While the folder cannot be watched, it reports None every few seconds.
    """

    def __init__(self, folder: Path, report: Callable[[set[str] | None], None]) -> None:
        super().__init__(name="permear_watcher", daemon=True)
        self._folder = folder
        self._report = report
        self._stopping = threading.Event()

    def stop(self) -> None:
        """End the thread and wait for it."""
        self._stopping.set()
        if self.is_alive():
            self.join()

    def run(self) -> None:
        """Watch until stopped."""
        while not self._stopping.is_set():
            try:
                if self._watch():
                    continue
            except (OSError, RuntimeError) as err:
                _LOGGER.debug("Cannot watch %s: %s", self._folder, err)
            if not self._stopping.is_set():
                self._report(None)
                self._stopping.wait(_RETRY_SECONDS)

    def _watch(self) -> bool:
        """Return True if there are other folders to watch now."""
        folder = self._folder.resolve()
        inode = folder.stat().st_ino
        batches = watchfiles.watch(
            folder,
            *folder.glob(f"{PRIVATE_FOLDER}/"),
            *folder.glob(f"{PRIVATE_FOLDER}/*/"),
            # A recursive watch holds the GIL while it looks at every file.
            recursive=False,
            watch_filter=None,
            step=_QUIET_MS,
            debounce=_LONGEST_BURST_MS,
            rust_timeout=_LONGEST_BURST_MS,
            yield_on_timeout=True,
            stop_event=self._stopping,
            raise_interrupt=False,
            ignore_permission_denied=True,
        )
        for number, batch in enumerate(batches):
            paths = {Path(path).relative_to(folder).as_posix() for _, path in batch}
            if "." in paths or folder.stat().st_ino != inode:
                return False  # The folder was replaced, and the watch went with it.
            if any(map(_is_private_folder, paths)):
                self._report(None)
                return True
            # Edits made before the watch began give no event.
            if number == 0:
                self._report(None)
            if paths := {p for p in paths if is_memory_path(p) or p in ProfileFile}:
                self._report(paths)
        return False


def _is_private_folder(path: str) -> bool:
    return path.partition("/")[0] == PRIVATE_FOLDER and path.count("/") < 2
