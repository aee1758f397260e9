"""A day of a family of four in a real Home Assistant, and all that each of them gets.

Ann is the admin and has an iPhone, and Bob reads German on Android. Cy has only Telegram,
and Dee only the speakers. `PERMEAR_TRANSCRIPT=file` keeps the messages.
"""

import asyncio
from dataclasses import dataclass
import json
import os
from pathlib import Path
import re

import pytest

from demo import flows
from demo.agents import add_provider
from demo.client import Client
from demo.model.chat import ToolCall
from demo.model.stand_in import MODEL, StandIn
from demo.waiting import wait_for
from tests.e2e.family import AUTOMATION, heard
from tests.helpers.bot_api import ANN, FAMILY, Bot, User, install_in_home
from tests.helpers.push import Phone, PushServer

CY = User(1004, "Cy")
ROOMS = ("Kitchen", "Bedroom")


@pytest.fixture
def config_folder(tmp_path):
    folder = tmp_path / "config" / "custom_components"
    folder.mkdir(parents=True)
    (folder / "speakers").symlink_to(Path(__file__).with_name("speakers"))
    return folder.parent


@pytest.fixture
async def push():
    async with PushServer() as server:
        yield server


@dataclass
class Family:
    ann: Client
    bob: Client
    phones: dict[str, Phone]
    bot: Bot
    model: StandIn
    agent: str

    async def ask(self, client, tool, room=None, **arguments):
        """Ask the agent for something, in the app or aloud in a room."""
        device_id = None
        if room:
            satellite = await self.ann.ws(
                "config/entity_registry/get",
                entity_id=f"assist_satellite.{room.lower()}",
            )
            device_id = satellite["device_id"]
        self.model.script(ToolCall(tool, arguments), "OK.")
        await client.ws(
            "conversation/process",
            agent_id=self.agent,
            text="Please",
            device_id=device_id,
        )
        (result,) = self.model.requests[-1].tool_results
        assert not result["error"], result

    async def put(self, entity_id, state, name, kind):
        attributes = {"friendly_name": name, "device_class": kind}
        body = {"state": state, "attributes": attributes}
        await self.ann.post(f"/api/states/{entity_id}", body)

    async def press(self, name, words):
        """Press the first button of a notification, as the app reports it."""
        await self.until(name, words)
        phone = self.phones[name]
        shown = next(p for p in phone.pushes if words in p["message"])
        event = {
            "event_type": "mobile_app_notification_action",
            "event_data": {"action": shown["data"]["actions"][0]["action"]},
        }
        await self.ann.request(
            "POST",
            f"/api/webhook/{phone.registration['webhook_id']}",
            json={"type": "fire_event", "data": event},
        )

    async def transcript(self):
        places = {name: phone.texts for name, phone in self.phones.items()}
        for chat in (ANN, CY, FAMILY):
            places[f"{chat.name} chat"] = [m.text for m in self.bot.sent(chat)]
        for room in ROOMS:
            state = await self.ann.state(f"assist_satellite.{room.lower()}")
            places[room] = state["attributes"]["said"]
        return places

    async def until(self, place, words):
        async def has_it():
            return words in " ".join((await self.transcript())[place])

        await wait_for(has_it, f"{words!r} in {place}")


@pytest.fixture
async def family(bot_api, push, home, model):
    ann, bot = home.api, bot_api.add_bot()
    for room in ROOMS:
        await flows.add_entry(ann, "speakers", {"room": room})
    entry_id = await flows.add_entry(ann, "permear")
    agent = await (await add_provider(ann, "ollama", model.url, MODEL)).add_agent()
    await install_in_home(ann, bot, ANN, CY, FAMILY)
    bob = await home.add_user("Bob")
    await ann.ws(
        "person/update", person_id="demo", name="Ann", user_id=await ann.user_id()
    )
    await ann.ws("config/auth/update", user_id=await ann.user_id(), name="Ann")
    await ann.ws("person/create", name="Bob", user_id=await bob.user_id())
    for child in ("Cy", "Dee"):
        await ann.ws("person/create", name=child)
    phones = {}
    for client, name in ((ann, "Ann phone"), (bob, "Bob phone")):
        phone = phones[name] = push.add_phone(name, is_apple=client is ann)
        phone.registration |= await client.post(
            "/api/mobile_app/registrations", phone.registration
        )
    for member in (
        {"person": "person.demo", "telegram_id": str(ANN.id)},
        {"person": "person.bob", "language": "de"},
        {"person": "person.cy", "telegram_id": str(CY.id)},
    ):
        await flows.add_subentry(ann, entry_id, "member", member)
    options = {
        "telegram_chats": [str(chat.id) for chat in (ANN, CY, FAMILY)],
        "conversation_agent": agent,
        "notify_targets": ["notify.mobile_app_bob_phone"],
    }
    await flows.set_options(ann, entry_id, options)
    family = Family(ann, bob, phones, bot, model, agent)
    yield family
    if file := os.environ.get("PERMEAR_TRANSCRIPT"):
        text = json.dumps(await family.transcript(), indent=2, ensure_ascii=False)
        await asyncio.to_thread(Path(file).write_text, text)


async def morning(family):
    ann, bob, soon = family.ann, family.bob, {"delay_seconds": 1}
    await family.ask(bob, "task_schedule", message="Zahnarzt anrufen", **soon)
    await family.press("Bob phone", "Zahnarzt")
    await family.ask(ann, "task_schedule", "Kitchen", message="Eggs are done", **soon)
    await family.until("Kitchen", "Eggs")
    await family.ask(ann, "task_schedule", message="Take your keys", recipient="Cy")
    await family.until("Cy chat", "keys")
    await family.put("binary_sensor.bell", "on", "Doorbell battery", "battery")
    await ann.operate("run_cycle", cycle="prebriefing")
    await family.until("Family chat", "Doorbell")


async def afternoon(family):
    ann, bob = family.ann, family.bob
    await family.ask(bob, "monitor_set", target="Living room temperature", below=17)
    await ann.call(
        "input_number.set_value",
        entity_id="input_number.living_room_temperature",
        value=16.5,
    )
    await family.until("Bob phone", "17 °C")
    await family.ask(
        ann, "task_watch", watch="Front door", to="open", message="Dee is home."
    )
    await ann.expose("lock.front_door_lock")
    unlock = {"action": "lock.unlock", "target": "Front door lock"}
    family.model.script(ToolCall("action_run", unlock), "I have asked Ann.")
    family.bot.say(CY, CY, "I forgot my keys. Let me in!")
    await heard(family.bot, CY, "asked Ann")
    await family.press("Ann phone", "unlock")
    await family.until("Cy chat", "unlocked")
    await ann.call("input_boolean.turn_on", entity_id="input_boolean.front_door")
    await family.until("Ann phone", "Dee is home")
    await ann.call("input_boolean.turn_off", entity_id="input_boolean.front_door")
    await family.ask(bob, "automation_propose", config=AUTOMATION)
    await family.press("Ann phone", "Porch light")
    await family.until("Bob phone", "Porch light")


async def evening(family):
    ann, bob, soon = family.ann, family.bob, {"delay_seconds": 1}
    await family.put("binary_sensor.smoke", "on", "Kitchen smoke alarm", "smoke")
    await family.press("Bob phone", "Rauch")
    await family.until("Bedroom", "Bob is")
    await family.put("binary_sensor.smoke", "off", "Kitchen smoke alarm", "smoke")
    await family.ask(ann, "task_schedule", message="Dinner!", recipient="bedroom")
    await family.until("Bedroom", "Dinner")
    await family.ask(
        bob, "task_schedule", message="Bins out", recipient="everyone", **soon
    )
    await family.until("Family chat", "Bins")
    off = {"action": "light.turn_off", **soon}
    await family.ask(ann, "task_schedule", "Bedroom", target="Living room", **off)
    await family.put("light.desk", "unavailable", "Desk lamp", None)
    on = {"action": "light.turn_on", **soon}
    await family.ask(bob, "task_schedule", target="Desk lamp", **on)
    await family.until("Bob phone", "Desk lamp")
    await family.ask(
        ann, "task_schedule", "Kitchen", message="Gym bag", at="tomorrow 7:30"
    )
    await ann.operate("run_cycle", cycle="briefing")
    await family.until("Family chat", "Coming up: Gym bag")
    await family.until("Bob phone", "Demnächst fällig: Gym bag")


async def test_a_day(family, home):
    for part in (morning, afternoon, evening):
        await part(family)
    await asyncio.sleep(1)  # For anything that comes twice.
    got = await family.transcript()
    assert {place: len(texts) for place, texts in got.items()} == {
        "Ann phone": 5,
        "Bob phone": 9,
        "Ann chat": 2,
        "Cy chat": 5,
        "Family chat": 5,
        "Kitchen": 3,
        "Bedroom": 3,
    }
    assert all(len(set(texts)) == len(texts) for texts in got.values())
    assert not re.findall(r"[{}]|\.[.,]|\b[a-z_]+\.[a-z_]+\b", str(list(got.values())))
    assert "Erledigt: Living room ausschalten" in got["Bob phone"][-1]
    assert home.process.complaints() == []
