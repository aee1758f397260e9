"""A home for scenarios, driven only through what its people can touch."""

import asyncio
from contextlib import contextmanager
import inspect
import json
from pathlib import Path
import time

from homeassistant.components import ai_task, conversation
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.config_entries import ConfigSubentry
from homeassistant.core import Context, callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import (
    chat_session,
    config_validation as cv,
    device_registry as dr,
    entity_registry as er,
    issue_registry as ir,
    llm,
)
from homeassistant.setup import async_setup_component
from homeassistant.util import slugify
import pytest
from pytest_homeassistant_custom_component.common import MockConfigEntry

from tests.helpers.agent import ScriptedAgent, ScriptedModel

FILLER = [f"Box {number} in the attic holds old papers" for number in range(150)]
"""Memories enough to outgrow the prompt."""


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
        self.calls = []
        self.messages = []
        hass.bus.async_listen(
            "permear_message", callback(lambda e: self.messages.append(e.data))
        )
        self.agent = ScriptedAgent()
        self.agent_entry = MockConfigEntry(domain="scripted")
        self.agent_entry.add_to_hass(hass)

    @classmethod
    async def build(cls, hass):
        await hass.config.async_set_time_zone("Europe/Berlin")
        assert await async_setup_component(hass, "homeassistant", {})
        assert await async_setup_component(hass, "conversation", {})
        home = cls(hass)
        await hass.data[conversation.DATA_COMPONENT].async_add_entities([home.agent])
        home.ann = await hass.auth.async_create_user("Ann", group_ids=["system-admin"])
        home.bob = await hass.auth.async_create_user("Bob", group_ids=["system-users"])
        return home

    async def start(self, **options):
        self.entry = MockConfigEntry(
            domain="permear", version=3, options={"sentences": False} | options
        )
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
            agent_id=self.agent.entity_id,
            device_id=device_id,
        )
        return self.agent.turns[-1]

    async def hear(self, text, user=None, device_id=None, language="en"):
        """Look for a sentence trigger, as a pipeline does. None means that the agent gets it."""
        heard = conversation.ConversationInput(
            text=text,
            context=Context(user_id=user.id if user else None),
            conversation_id=None,
            device_id=device_id,
            satellite_id=None,
            language=language,
            agent_id=self.agent.entity_id,
        )
        takes = inspect.signature(chat_session.async_get_chat_session).parameters
        whose = {"context": heard.context} if "context" in takes else {}
        with (
            chat_session.async_get_chat_session(self.hass, **whose) as session,
            conversation.async_get_chat_log(self.hass, session, heard) as log,
        ):
            return await conversation.async_handle_sentence_triggers(
                self.hass, heard, log
            )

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

    def put(self, entity_id, state, *, exposed=True, **attributes):
        """Add an entity, or change one while keeping its attributes."""
        if old := self.hass.states.get(entity_id):
            attributes = {**old.attributes, **attributes}
        else:
            async_expose_entity(self.hass, "conversation", entity_id, exposed)
        self.hass.states.async_set(entity_id, state, attributes)

    async def change(self, entity_id, *states):
        for state in states:
            self.put(entity_id, state)
            await self.settle()

    async def settle(self):
        await self.hass.async_block_till_done()

    def device_action(self, *actions, fields=None):
        """Stand in for the devices behind entity actions; `acted` lists their calls."""

        @callback
        def record(call):
            self.calls.append(call)

        for action in actions:
            schema = cv.make_entity_service_schema(fields or {})
            self.hass.services.async_register(*action.split("."), record, schema)

    @property
    def acted(self):
        return [(f"{c.domain}.{c.service}", *c.data["entity_id"]) for c in self.calls]

    def add_phone(self, user, name=None):
        """Sign a user in to the companion app, and return what it is sent."""
        name = name or f"{user.name} phone"
        data = {"user_id": user.id, "device_name": name}
        MockConfigEntry(domain="mobile_app", data=data).add_to_hass(self.hass)
        return self.add_notifier(slugify(f"mobile_app_{name}"))

    def add_notifier(self, name):
        received = []
        self.hass.services.async_register(
            "notify", name, callback(lambda call: received.append(dict(call.data)))
        )
        return received

    def add_member(self, user, **settings):
        person = f"person.{user.name.lower()}"
        self.put(
            person, "home", exposed=False, user_id=user.id, friendly_name=user.name
        )
        subentry = ConfigSubentry(
            data={"person": person, **settings},
            subentry_type="member",
            title=user.name,
            unique_id=None,
        )
        self.hass.config_entries.async_add_subentry(self.entry, subentry)

    async def press(self, user, notification, title):
        (button,) = (b for b in notification["data"]["actions"] if b["title"] == title)
        self.hass.bus.async_fire(
            "mobile_app_notification_action",
            {"action": button["action"]},
            context=Context(user_id=user.id),
        )
        await self.settle()

    @property
    def notifications(self):
        shown = self.hass.data.get("persistent_notification", {})
        return [notification["message"] for notification in shown.values()]

    async def status(self, topic, user=None):
        return (await self.call("status", user, topic=topic))["items"]

    async def cycle(self, name):
        response = await self.call("run_cycle", cycle=name)
        await self.settle()
        return response

    def told(self, kind="alert"):
        return [message["text"] for message in self.messages if message["kind"] == kind]

    def read(self, path):
        return json.loads((self.folder / path).read_text())

    async def add_model(self, name="model"):
        """Add an AI task entity, with a script in place of a model."""
        assert await async_setup_component(self.hass, "ai_task", {})
        model = ScriptedModel(name)
        await self.hass.data[ai_task.DATA_COMPONENT].async_add_entities([model])
        return model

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


def shown(phone):
    """Return the texts that a phone showed, without the pushes that only clear one."""
    return [
        push["message"] for push in phone if push["message"] != "clear_notification"
    ]
