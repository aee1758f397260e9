"""A running, onboarded Home Assistant: folder, process and API in one."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from datetime import datetime
import json
from pathlib import Path
import secrets

import aiohttp
from aiohttp.test_utils import unused_port

from .client import ApiError, Client
from .config_folder import HOST, create_config_folder
from .process import Process
from .waiting import wait_for

_BOOT_SECONDS = 120


class Home:
    """The demo house, with the owner signed in on `api`."""

    def __init__(self, folder: Path, process: Process, api: Client) -> None:
        self.folder = folder
        self.process = process
        self.api = api
        self.username = "demo"
        self.password = secrets.token_hex(6)

    async def start(self) -> None:
        """Start Home Assistant and wait until it has finished loading."""
        await self.process.start()
        await wait_for(self._ready, "Home Assistant to start", within=_BOOT_SECONDS)

    async def restart(self) -> None:
        """Shut down in good order and start again."""
        await self.process.stop()
        await self.start()

    async def add_user(self, name: str, *, admin: bool = False) -> Client:
        """Create an account, an ordinary one by default, and sign in to it."""
        group = "system-admin" if admin else "system-users"
        created = await self.api.ws("config/auth/create", name=name, group_ids=[group])
        username = "".join(name.casefold().split())
        await self.api.ws(
            "config/auth_provider/homeassistant/create",
            user_id=created["user"]["id"],
            username=username,
            password=self.password,
        )
        return await self.api.signed_in_as(username, self.password)

    async def wait_until_entries_saved(self) -> None:
        """Wait for the delayed write of config entries, which a kill would lose."""
        file = self.folder / ".storage" / "core.config_entries"

        async def saved() -> bool:
            stored = {
                entry["entry_id"]: datetime.fromisoformat(entry["modified_at"])
                for entry in json.loads(file.read_bytes())["data"]["entries"]
            }
            return all(
                entry["entry_id"] in stored
                and stored[entry["entry_id"]].timestamp() >= entry["modified_at"]
                for entry in await self.api.ws("config_entries/get")
            )

        await wait_for(saved, "the config entries to be saved")

    async def _ready(self) -> bool:
        if not self.process.running:
            raise ApiError(f"Home Assistant exited:\n{self.process.log()}")
        try:
            if self.api.token is None:
                await self.api.onboard(self.username, self.password)
            config = await self.api.get("/api/config")
        except aiohttp.ClientConnectionError, ApiError:
            # The port opens before the paths behind it are registered.
            return False
        if config["recovery_mode"]:
            raise ApiError(f"Home Assistant is in recovery mode:\n{self.process.log()}")
        return bool(config["state"] == "RUNNING")


@asynccontextmanager
async def run_home(
    folder: Path, *, env: Mapping[str, str] | None = None
) -> AsyncIterator[Home]:
    """Run a new Home Assistant in a folder, which may already hold memory files."""
    port = unused_port()
    create_config_folder(folder, port)
    connector = aiohttp.TCPConnector(force_close=True)
    async with aiohttp.ClientSession(connector=connector) as session:
        api = Client(session, f"http://{HOST}:{port}")
        home = Home(folder, Process(folder, env or {}), api)
        try:
            await home.start()
            yield home
        finally:
            await home.process.stop()
