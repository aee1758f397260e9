"""A real home with every part of PERMEAR in use."""

from dataclasses import dataclass

from demo import flows
from demo.agents import add_provider
from demo.client import Client
from demo.model import default_script
from demo.model.stand_in import MODEL
from tests.helpers.bot_api import ANN, BOB, FAMILY, Bot, install_in_home

AUTOMATION = """
alias: Porch light for the door
triggers: [{trigger: state, entity_id: Front door, to: open}]
actions: [{action: light.turn_on, target: {entity_id: Porch}}]
"""


@dataclass(frozen=True)
class Family:
    """Ann owns the home. Bob is an admin too, which gives him none of her secrets."""

    ann: Client
    bob: Client
    bot: Bot
    agent: str
    entry_id: str


def answer(request):
    """Fill in any form that a cycle sends, finding nothing."""
    if not (form := request.body.get("format")):
        return default_script.answer(request)
    return {key: "A calm day." if key == "text" else [] for key in form["properties"]}


async def move_in(home, model, bot_api):
    model.otherwise = answer
    api, bot = home.api, bot_api.add_bot()
    entry_id = await flows.add_entry(api, "permear")
    ollama = await add_provider(api, "ollama", model.url, MODEL)
    agent, background = await ollama.add_agent(), await ollama.add_ai_task()
    await install_in_home(api, bot, ANN, BOB, FAMILY)
    bob = await home.add_user("Bob", admin=True)
    await api.ws("person/create", name="Bob", user_id=await bob.user_id())
    for person, chat in (("person.demo", ANN), ("person.bob", BOB)):
        form = {"person": person, "telegram_id": str(chat.id)}
        await flows.add_subentry(api, entry_id, "member", form)
    options = {
        "telegram_chats": [str(chat.id) for chat in (ANN, BOB, FAMILY)],
        "conversation_agent": agent,
        "ai_task_entity": background,
    }
    await flows.set_options(api, entry_id, options)
    return Family(api, bob, bot, agent, entry_id)


async def live_a_day(family):
    """Leave something of every kind behind, some of it still pending."""
    api, bot = family.ann, family.bot
    for content in ("The car is maroon", "The car is blue"):
        await api.operate("memory_save", name="car", content=content)
    await api.operate("memory_save", name="dog", content="The dog is Quillon")
    await api.operate("memory_save", name="gift", content="A kite", private=True)
    await api.operate("journal_add", text="The plumber came")
    await api.operate(
        "task_watch",
        watch="Front door",
        to="open",
        action="switch.turn_on",
        target="Heater",
    )
    await api.operate("action_run", action="lock.unlock", target="lock.front_door_lock")
    await api.operate("automation_propose", config=AUTOMATION)
    await api.operate("monitor_set", target="Living room temperature", above=10)
    await api.operate("alert_mute", topic="batteries")
    bot.say(FAMILY, BOB, "@house_bot what is the dog called?")
    await heard(bot, FAMILY, "stand-in")
    for cycle in ("discovery", "prebriefing", "briefing", "compile"):
        await api.operate("run_cycle", cycle=cycle)


def said(bot, chat, words):
    return [message.text for message in bot.sent(chat) if words in message.text]


async def heard(bot, chat, words):
    await bot.until(lambda: said(bot, chat, words), repr(words), within=90)
