"""Notices edits to the memory folder."""

from collections.abc import Callable
import logging
from pathlib import Path
import threading

import watchfiles

from ..profile.files import ProfileFile
from .paths import UNREADABLE_NAME, is_memory_path, is_read_folder, walk

_LOGGER = logging.getLogger(__name__)
_QUIET_MS = 100
_LONGEST_BURST_MS = 1000
_RETRY_SECONDS = 3


class FolderWatcher(threading.Thread):
    """A thread that reports changed paths, relative to the folder, or None for "anything".

    While the folder cannot be watched, it reports None every few seconds.
    """

    def __init__(
        self,
        folder: Path,
        report: Callable[[set[str] | None], None],
        *,
        subfolders: bool,
    ) -> None:
        super().__init__(name="permear_watcher", daemon=True)
        self._folder = folder
        self._report = report
        self._subfolders = subfolders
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
        watched = self._folders_in(folder)
        batches = watchfiles.watch(
            folder,
            *(folder / path for path in watched),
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
            if any(p in watched or self._is_new_folder(folder, p) for p in paths):
                self._report(None)
                return True
            # Edits made before the watch began give no event.
            if number == 0:
                self._report(None)
                if self._folders_in(folder) != watched:
                    return True
            if paths := {p for p in paths if is_memory_path(p) or p in ProfileFile}:
                self._report(paths)
        return False

    def _folders_in(self, folder: Path) -> set[str]:
        found = walk(folder, subfolders=self._subfolders).folders
        return {path for path in found if not UNREADABLE_NAME.search(path)}

    def _is_new_folder(self, folder: Path, path: str) -> bool:
        return (
            is_read_folder(path, subfolders=self._subfolders)
            and (folder / path).is_dir()
        )
