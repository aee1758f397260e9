"""Home Assistant's REST and websocket APIs, as one signed-in user."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import aiohttp

_LONGEST_ANSWER_SECONDS = 900


class ApiError(Exception):
    """Home Assistant refused a request."""


@dataclass(frozen=True)
class Answer:
    """What a conversation agent said."""

    speech: str
    conversation_id: str
    is_local: bool = False
    """True if no model was asked."""


class Client:
    """Holds no connection open, so it carries on across restarts."""

    def __init__(self, session: aiohttp.ClientSession, url: str) -> None:
        self.url = url
        self.token: str | None = None
        self.refresh_token: str | None = None
        self._session = session

    @property
    def client_id(self) -> str:
        """The frontend's own client id, so that a browser can use these tokens."""
        return f"{self.url}/"

    async def onboard(self, username: str, password: str) -> None:
        """Create the owner's account and sign in to it."""
        account = {
            "name": username.title(),
            "username": username,
            "password": password,
            "language": "en",
            "client_id": self.client_id,
        }
        created = await self.post("/api/onboarding/users", account)
        await self._redeem(created["auth_code"])

    async def signed_in_as(self, username: str, password: str) -> Client:
        """Return a client for another account."""
        other = Client(self._session, self.url)
        start = {
            "client_id": self.client_id,
            "redirect_uri": self.client_id,
            "handler": ["homeassistant", None],
        }
        flow = await other.post("/auth/login_flow", start)
        form = {"client_id": self.client_id, "username": username, "password": password}
        step = await other.post(f"/auth/login_flow/{flow['flow_id']}", form)
        if step["type"] != "create_entry":
            raise ApiError(f"Signing in as {username}: {step.get('errors')}")
        await other._redeem(step["result"])
        return other

    async def user_id(self) -> str:
        """Return the id of the signed-in user."""
        return str((await self.ws("auth/current_user"))["id"])

    async def renew(self) -> None:
        """Get a new access token, as each lasts only half an hour."""
        grant = {
            "grant_type": "refresh_token",
            "refresh_token": self.refresh_token,
            "client_id": self.client_id,
        }
        tokens = await self.request("POST", "/auth/token", data=grant)
        self.token = tokens["access_token"]

    async def _redeem(self, code: str) -> None:
        grant = {
            "grant_type": "authorization_code",
            "code": code,
            "client_id": self.client_id,
        }
        tokens = await self.request("POST", "/auth/token", data=grant)
        self.token = tokens["access_token"]
        self.refresh_token = tokens["refresh_token"]

    async def request(self, method: str, path: str, **options: Any) -> Any:
        """Make a REST request and return the JSON reply."""
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        async with self._session.request(
            method, self.url + path, headers=headers, **options
        ) as response:
            if not response.ok:
                raise ApiError(f"{path}: {response.status} {await response.text()}")
            return await response.json()

    async def get(self, path: str) -> Any:
        """GET a path."""
        return await self.request("GET", path)

    async def post(self, path: str, body: dict[str, Any]) -> Any:
        """POST JSON to a path."""
        return await self.request("POST", path, json=body)

    @asynccontextmanager
    async def _socket(self) -> AsyncIterator[aiohttp.ClientWebSocketResponse]:
        async with self._session.ws_connect(
            f"{self.url}/api/websocket", max_msg_size=0
        ) as socket:
            await socket.receive_json()
            await socket.send_json({"type": "auth", "access_token": self.token})
            if (welcome := await socket.receive_json())["type"] != "auth_ok":
                raise ApiError(f"Opening the websocket: {welcome}")
            yield socket

    @asynccontextmanager
    async def events(self) -> AsyncIterator[list[Any]]:
        """Collect every event that is fired meanwhile. It takes an admin."""
        heard: list[Any] = []

        async def collect() -> None:
            async for message in socket:
                heard.append(message.json()["event"])  # noqa: PERF401  # It never ends.

        async with self._socket() as socket:
            await socket.send_json({"id": 1, "type": "subscribe_events"})
            await socket.receive_json()
            collecting = asyncio.create_task(collect())
            try:
                yield heard
            finally:
                collecting.cancel()

    async def ws(self, command: str, /, **fields: Any) -> Any:
        """Send one websocket command and return its result."""
        async with self._socket() as socket:
            await socket.send_json({"id": 1, "type": command, **fields})
            reply = await socket.receive_json()
        if not reply["success"]:
            raise ApiError(f"{command}: {reply['error']}")
        return reply["result"]

    async def call(self, action: str, /, **data: Any) -> None:
        """Run an action, such as `light.turn_on`, to its end."""
        await self._call(action, data, return_response=False)

    async def ask(self, action: str, /, **data: Any) -> Any:
        """Run an action and return its response data."""
        return (await self._call(action, data, return_response=True))["response"]

    async def _call(
        self, action: str, data: dict[str, Any], *, return_response: bool
    ) -> Any:
        domain, service = action.split(".")
        return await self.ws(
            "call_service",
            domain=domain,
            service=service,
            service_data=data,
            return_response=return_response,
        )

    async def operate(self, operation: str, /, **fields: Any) -> Any:
        """Run one of PERMEAR's operations as the panel does, unseen by the recorder."""
        return await self.ws("permear/call", operation=operation, fields=fields)

    async def repairs(self, *kinds: str) -> list[Any]:
        """Return PERMEAR's repairs, or those with these translation keys."""
        return [
            issue
            for issue in (await self.ws("repairs/list_issues"))["issues"]
            if issue["domain"] == "permear"
            and (not kinds or issue["translation_key"] in kinds)
        ]

    async def state(self, entity_id: str) -> Any:
        """Return an entity's `state`, `attributes` and so on."""
        return await self.get(f"/api/states/{entity_id}")

    async def expose(self, *entity_ids: str, exposed: bool = True) -> None:
        """Show entities to Assist, or hide them."""
        await self.ws(
            "homeassistant/expose_entity",
            assistants=["conversation"],
            entity_ids=entity_ids,
            should_expose=exposed,
        )

    async def converse(
        self, agent: str, text: str, conversation_id: str | None = None
    ) -> Answer:
        """Say something to an agent, in a new conversation unless one is given."""
        result = await self.ws(
            "conversation/process",
            agent_id=agent,
            text=text,
            conversation_id=conversation_id,
        )
        speech = result["response"]["speech"].get("plain", {}).get("speech", "")
        if result["response"]["response_type"] == "error":
            raise ApiError(f"{agent}: {speech}")
        return Answer(speech, result["conversation_id"])

    async def assist(self, text: str, conversation_id: str | None = None) -> Answer:
        """Say something to the preferred Assist pipeline."""
        async with self._socket() as socket:
            await socket.send_json(
                {
                    "id": 1,
                    "type": "assist_pipeline/run",
                    "start_stage": "intent",
                    "end_stage": "intent",
                    "input": {"text": text},
                    "conversation_id": conversation_id,
                    "timeout": _LONGEST_ANSWER_SECONDS,
                }
            )
            while True:
                reply = await socket.receive_json()
                event = reply.get("event", {})
                if reply.get("error") or event.get("type") == "error":
                    raise ApiError(f"Assist: {reply.get('error') or event['data']}")
                if event.get("type") == "intent-end":
                    output = event["data"]["intent_output"]
                    speech = (
                        output["response"]["speech"].get("plain", {}).get("speech", "")
                    )
                    return Answer(
                        speech,
                        output["conversation_id"],
                        event["data"]["processed_locally"],
                    )
