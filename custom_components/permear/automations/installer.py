"""Writes an automation where Home Assistant loads it, and proves that it did."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
import stat

from homeassistant.config import AUTOMATION_CONFIG_PATH
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er

from ..errors import (
    BrokenFileError,
    PermearError,
    Phrase,
    RefusedError,
    reported_elsewhere,
)
from ..storage import disk
from ..util.text import safe_reason
from .editing import with_item, without_item
from .normalize import Config

# The first is where the automation editor looks. The second suits `!include_dir_merge_list`.
_FILES = (AUTOMATION_CONFIG_PATH, "automations/agent_automations.yaml")
_TRIES = 5


@dataclass(frozen=True, slots=True)
class _Edit:
    """A file's text before and after a change."""

    before: str | None
    after: str


class Installer:
    """The writer of automations' files. What does not load is taken out again."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._lock = asyncio.Lock()

    def entity_id(self, automation_id: str) -> str | None:
        """Return the entity of an automation."""
        return er.async_get(self._hass).async_get_entity_id(
            "automation", "automation", automation_id
        )

    async def async_install(self, config: Config) -> None:
        """Add an automation, or leave everything as it was and name the fix."""
        run, automation_id = self._hass.async_add_executor_job, config["id"]
        async with self._lock:
            for file in await run(self._destinations):
                edit = await run(_edit, file, partial(with_item, item=config))
                try:
                    if await self._async_load(automation_id):
                        return
                except PermearError:
                    await self._async_take_back(file, edit, automation_id)
                    raise
                await self._async_take_back(file, edit, automation_id)
        raise PermearError("automations_not_included")

    async def async_remove(self, automation_id: str) -> None:
        """Remove an automation, with its entity."""
        run = self._hass.async_add_executor_job
        async with self._lock:
            change = partial(without_item, item_id=automation_id)
            edits = [
                await run(_edit, file, change) for file in await run(self._destinations)
            ]
            state = self._hass.states.get(self.entity_id(automation_id) or "")
            if not any(edits) and state and not state.attributes.get("restored"):
                raise PermearError("automation_moved", files=", ".join(_FILES))
            self._drop_entity(automation_id)

    def _destinations(self) -> list[Path]:
        main, in_folder = (Path(self._hass.config.path(name)) for name in _FILES)
        return [
            file
            for file, is_there in (
                (main, main.is_file()),
                (in_folder, in_folder.parent.is_dir()),
            )
            if is_there
        ]

    async def _async_load(self, automation_id: str) -> bool:
        """Reload, and tell whether Home Assistant reads the file at all."""
        try:
            with reported_elsewhere():
                await self._hass.services.async_call(
                    "automation", "reload", {"id": automation_id}, blocking=True
                )
        except HomeAssistantError as err:
            raise PermearError(
                "reload_failed",
                reason=Phrase(
                    "Home Assistant reported an error", safe_reason(err, 300)
                ),
            ) from err
        state = self._hass.states.get(self.entity_id(automation_id) or "")
        if state and state.state == STATE_UNAVAILABLE:
            raise PermearError(
                "reload_failed", reason=Phrase("the automation is unavailable")
            )
        return state is not None

    async def _async_take_back(
        self, file: Path, edit: _Edit | None, automation_id: str
    ) -> None:
        def undo(text: str) -> str | None:
            return (
                (edit.before or "")
                if edit and text == edit.after
                else without_item(text, automation_id)
            )

        undone = await self._hass.async_add_executor_job(_edit, file, undo)
        if edit and edit.before is None and undone and not undone.after:
            await self._hass.async_add_executor_job(disk.remove, file)
        self._drop_entity(automation_id)

    def _drop_entity(self, automation_id: str) -> None:
        """Do as the editor does: without its registry entry, the entity unloads itself."""
        if entity_id := self.entity_id(automation_id):
            er.async_get(self._hass).async_remove(entity_id)


def _edit(file: Path, change: Callable[[str], str | None]) -> _Edit | None:
    """Read, change and write a file. If the editor saves meanwhile, start again."""
    file = file.resolve()
    for _ in range(_TRIES):
        with disk.storage_errors():
            stamp = disk.stamp(file)
            mode, data = (
                (stat.S_IMODE(file.stat().st_mode), file.read_bytes())
                if stamp
                else (0o644, b"")
            )
        try:
            before = data.decode()
            after = change(before)
        except (BrokenFileError, UnicodeDecodeError) as err:
            line = getattr(err, "line", 1)
            raise RefusedError(
                "automations_broken", file=file.name, line=line, reason=err.reason
            ) from err
        if after is None:
            return None
        with suppress(disk.ChangedMeanwhileError):
            disk.write_text(file, after, mode, only_over=stamp)
            return _Edit(before if stamp else None, after)
    raise RefusedError(
        "automations_broken", file=file.name, line=1, reason=Phrase("it keeps changing")
    )
