"""A home for scenarios, driven only through what its people can touch."""

import asyncio
from contextlib import contextmanager
from pathlib import Path
import time

from homeassistant.components import conversation
from homeassistant.core import Context
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import (
    device_registry as dr,
    entity_registry as er,
    issue_registry as ir,
    llm,
)
from homeassistant.setup import async_setup_component
import pytest
from pytest_homeassistant_custom_component.common import MockConfigEntry

from .agent import ScriptedAgent


@contextmanager
def refused(key, *mentions):
    """Expect a refusal whose translated message holds these words."""
    with pytest.raises(ServiceValidationError) as caught:
        yield
    assert caught.value.translation_key == key, str(caught.value)
    message = str(caught.value)
    assert message != key
    for words in mentions:
        assert words in message


class Home:
    def __init__(self, hass):
        self.hass = hass
        self.folder = Path(hass.config.path("memory"))
        self.entry = None
        self.agent = ScriptedAgent(hass)
        self.agent_entry = MockConfigEntry(domain="scripted")
        self.agent_entry.add_to_hass(hass)
        conversation.async_set_agent(hass, self.agent_entry, self.agent)

    @classmethod
    async def build(cls, hass):
        await hass.config.async_set_time_zone("Europe/Berlin")
        assert await async_setup_component(hass, "homeassistant", {})
        assert await async_setup_component(hass, "conversation", {})
        home = cls(hass)
        home.ann = await hass.auth.async_create_user("Ann", group_ids=["system-admin"])
        home.bob = await hass.auth.async_create_user("Bob", group_ids=["system-users"])
        return home

    async def start(self, **options):
        self.entry = MockConfigEntry(domain="permear", version=3, options=options)
        self.entry.add_to_hass(self.hass)
        assert await self.hass.config_entries.async_setup(self.entry.entry_id)
        await self.hass.async_block_till_done()

    async def restart(self, **options):
        self.hass.config_entries.async_update_entry(
            self.entry, options={**self.entry.options, **options}
        )
        assert await self.hass.config_entries.async_reload(self.entry.entry_id)
        await self.hass.async_block_till_done()

    async def call(self, service, /, user=None, **data):
        """Call a PERMEAR action: as a user, or as one of the house's automations."""
        return await self.hass.services.async_call(
            "permear",
            service,
            data,
            blocking=True,
            return_response=True,
            context=Context(user_id=user.id if user else None),
        )

    async def say(self, text, *calls, user=None, device_id=None, after=None):
        """Talk to the agent, whose model answers with these (tool, arguments) calls."""
        self.agent.calls = list(calls)
        await conversation.async_converse(
            self.hass,
            text,
            after.conversation_id if after else None,
            Context(user_id=user.id if user else None),
            agent_id=self.agent_entry.entry_id,
            device_id=device_id,
        )
        return self.agent.turns[-1]

    async def tool(self, tool, /, user=None, device_id=None, **arguments):
        turn = await self.say(
            "Hello", (tool, arguments), user=user, device_id=device_id
        )
        return turn.results[0]

    async def use(self, tools, name, arguments):
        """Call one of the tools that an earlier turn was given."""
        context = llm.LLMContext("scripted", Context(), None, "conversation", None)
        call = llm.ToolInput(name, arguments)
        return await tools[name].async_call(self.hass, call, context)

    async def prompt(self, text="Hello", **who):
        return (await self.say(text, **who)).prompt

    async def found(self, query, user=None, **data):
        response = await self.call("memory_search", user, query=query, **data)
        return [result["name"] for result in response["results"]]

    def write(self, path, text):
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        return file

    def write_all(self, texts):
        """Put memories named m0, m1 and so on into the folder."""
        for number, text in enumerate(texts):
            self.write(f"m{number}.md", text)

    async def until_meaning(self, seconds=60):
        await self.until(
            lambda: self.sensor("memory").attributes.get("search") == "meaning", seconds
        )

    def sensor(self, key):
        return self.hass.states.get(f"sensor.permear_{key}")

    def repairs(self, kind=None):
        return [
            issue
            for (domain, _), issue in ir.async_get(self.hass).issues.items()
            if domain == "permear" and kind in (None, issue.translation_key)
        ]

    def add_satellite(self, name="Kitchen speaker"):
        device = dr.async_get(self.hass).async_get_or_create(
            config_entry_id=self.agent_entry.entry_id,
            identifiers={("scripted", name)},
            name=name,
        )
        er.async_get(self.hass).async_get_or_create(
            "assist_satellite",
            "scripted",
            name,
            device_id=device.id,
            suggested_object_id=name,
        )
        return device.id

    async def until(self, condition, seconds=5):
        """Wait in real time, for what other threads do."""
        for _ in range(seconds * 20):
            outcome = condition()
            if await outcome if asyncio.iscoroutine(outcome) else outcome:
                return
            await self.hass.async_add_executor_job(time.sleep, 0.05)
        pytest.fail(f"It did not happen within {seconds} seconds")
