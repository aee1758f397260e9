"""The Home Assistant process and its log."""

import asyncio
from collections.abc import Mapping
import os
from pathlib import Path
import re
import sys

_STOP_SECONDS = 60
_RECORD_START = re.compile(r"^(?=\d{4}-\d\d-\d\d \d\d:)", re.MULTILINE)
_COMPLAINT = re.compile(r"\S+ \S+ (WARNING|ERROR|CRITICAL) ")
_SAID_OF_EVERY_CUSTOM_INTEGRATION = "We found a custom integration"


class Process:
    """One config folder's Home Assistant, over any number of runs."""

    def __init__(self, folder: Path, env: Mapping[str, str]) -> None:
        self.env = dict(env)
        self._folder = folder
        self._output = folder / "output.log"
        self._child: asyncio.subprocess.Process | None = None

    @property
    def running(self) -> bool:
        """Whether the process is alive."""
        return self._child is not None and self._child.returncode is None

    async def start(self) -> None:
        """Spawn the process, without waiting for it to be ready."""
        if self.running:
            raise RuntimeError("Home Assistant is already running")
        # Containers often forbid cached bytecode, which more than doubles each boot.
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | self.env
        with self._output.open("ab") as output:
            self._child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "homeassistant"),
                *("--config", self._folder, "--skip-pip", "--log-no-color"),
                cwd=self._folder,
                env=env,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

    async def wait(self) -> int:
        """Return the exit code once the process has ended."""
        if self._child is None:
            raise RuntimeError("Home Assistant was never started")
        return await self._child.wait()

    async def stop(self) -> None:
        """Shut down in good order. A shutdown that hangs is killed, and raises."""
        if self._child is None or not self.running:
            return
        self._child.terminate()
        try:
            await asyncio.wait_for(self.wait(), _STOP_SECONDS)
        finally:
            await self.kill()

    async def kill(self) -> None:
        """End the process with SIGKILL, so that it can save nothing."""
        if self._child is not None and self.running:
            self._child.kill()
            await self.wait()

    def log(self) -> str:
        """Return the output of every run so far."""
        return self._output.read_text(encoding="utf-8", errors="replace")

    def complaints(self, about: str = "permear") -> list[str]:
        """Return the warnings and errors that mention a word, tracebacks included."""
        # Python or the config may live in a folder that is named after the project.
        log = self.log()
        for path in (sys.prefix, sys.base_prefix, str(self._folder)):
            log = log.replace(f"{path}/", "")
        return [
            record
            for record in _RECORD_START.split(log)
            if _COMPLAINT.match(record)
            and about.casefold() in record.casefold()
            and _SAID_OF_EVERY_CUSTOM_INTEGRATION not in record
        ]
