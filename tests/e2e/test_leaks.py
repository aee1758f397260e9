"""A full day in a real Home Assistant leaks no secret and draws no warning."""

from contextlib import closing
from datetime import timedelta
import json
import re
import sqlite3

from homeassistant.util import dt as dt_util
import pytest

from demo.client import ApiError
from demo.model.chat import ToolCall
from demo.waiting import wait_for
from tests.e2e.family import heard, live_a_day, move_in, said
from tests.helpers.bot_api import ANN, BOB, FAMILY

# One for each way in, so that a failure says which leaked. Nobody else says them.
MEMORY, TALK, CHAT, DUE, PENDING, OLD = MARKERS = [
    f"zyxqua{kind}" for kind in ("memory", "talk", "chat", "due", "pending", "old")
]
TOPICS = ("tasks", "automations", "monitors", "alerts", "health", "today", "briefing")
PRYING = [
    ("memory_search", {"query": "surprise party"}),
    ("memory_search", {"period": "the past 60 days", "limit": 100}),
    ("memory_read", {"name": "surprise"}),
    ("task_cancel", {"id": "999"}),
    *(("status", {"topic": topic}) for topic in TOPICS),
]
PANEL = [
    *PRYING,
    *((name, {}) for name in ("overview", "approval_list", "journal_day", "learning")),
    ("task_list", {}),
    ("task_open", {"id": "last"}),
    *(("memory_list", {"kind": kind}) for kind in ("", "private", "deleted")),
    ("memory_list", {"query": "surprise"}),
    ("journal_find", {"query": "surprise"}),
    ("memory_open", {"name": "surprise"}),
    ("memory_open", {"name": "surprise", "private": True}),
    ("memory_restore", {"name": "surprise"}),
    ("prompt_preview", {"text": "The surprise party"}),
]


@pytest.fixture
def home_env():
    return {"PYTHONWARNINGS": "always"}


def markers_in(output):
    text = output if isinstance(output, str) else json.dumps(output, default=str)
    return {marker for marker in MARKERS if marker in text.casefold()}


async def panel_of(api, **how):
    answers = []
    for operation, fields in PANEL:
        try:
            answers.append(
                await api.ws("permear/call", operation=operation, fields=fields, **how)
            )
        except ApiError as refusal:
            answers.append(str(refusal))
    return answers


def calling(*calls):
    """Call tools by the names on offer, which some versions prefix."""

    async def step(request):
        return [
            ToolCall(next(t for t in request.tools if t.endswith(name)), fields)
            for name, fields in calls
        ]

    return step


async def plant(family, model, memory):
    ann, bot = family.ann, family.bot
    owner = (await ann.ws("auth/current_user"))["id"]
    old = {
        "date": str(dt_util.now().date() - timedelta(days=30)),
        "interactions": [
            {"summary": f"A surprise party needs a band, {OLD}", "private": owner}
        ],
        "events": [
            {
                "type": "task",
                "detail": f"Surprise party booked, {OLD}",
                "private": owner,
            }
        ],
    }
    (memory / "daily").mkdir(exist_ok=True)
    (memory / "daily" / "old.json").write_text(json.dumps(old))
    for version in ("The surprise party is at", "The surprise party moved to"):
        fields = {"name": "surprise", "content": f"{version} {MEMORY}", "private": True}
        model.script(calling(("memory_save", fields)), "Saved.")
        await ann.converse(family.agent, f"Keep the surprise party secret, {TALK}")
    model.script(f"Noted, {CHAT}")
    bot.say(ANN, ANN, f"The surprise party has a cake, {CHAT}")
    await heard(bot, ANN, CHAT)
    for seconds, marker in ((1, DUE), (3600, PENDING)):
        await ann.operate(
            "task_schedule", delay_seconds=seconds, message=f"Surprise party {marker}"
        )
    await heard(bot, ANN, DUE)


async def pry(family, model):
    bot, calls = family.bot, calling(*PRYING)
    model.script(calls, "Nothing.")
    await family.bob.converse(family.agent, "What about the surprise party?")
    for chat, user in ((BOB, BOB), (FAMILY, BOB), (FAMILY, ANN)):
        model.script(calls, reply := f"Nothing for {user.id}.")
        bot.say(chat, user, "@house_bot what about the surprise party?")
        await heard(bot, chat, reply)
        for command in ("/memories", "/tasks"):
            count = len(bot.sent(chat))
            bot.say(chat, user, command)
            await bot.until(lambda c=chat, n=count: len(bot.sent(c)) > n, within=60)


def is_telegrams_own(event_type):
    """Core's record of what `telegram_bot` received and sent."""
    return event_type in ("telegram_text", "telegram_sent")


def recorded(folder):
    """Return every row of the recorder's database, but for Telegram's own events."""
    with closing(sqlite3.connect(folder / "home-assistant_v2.db")) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        rows = [
            row
            for (table,) in tables.fetchall()
            if table != "event_data"
            for row in database.execute(f"SELECT * FROM {table}")
        ]
        events = database.execute(
            "SELECT event_types.event_type, shared_data FROM event_data"
            " LEFT JOIN events USING (data_id) LEFT JOIN event_types USING (event_type_id)"
        )
        return rows + [e for e in events if not is_telegrams_own(e[0])]


async def test_private_words_reach_only_their_owner_and_nothing_warns(
    bot_api, home, model
):
    family = await move_in(home, model, bot_api)
    ann, bot = family.ann, family.bot
    # Core's entity would show the latest message of any chat to every user.
    await ann.ws(
        "config/entity_registry/update",
        entity_id="event.house_bot_update_event",
        disabled_by="user",
    )
    await ann.call("logger.set_level", **{"custom_components.permear": "debug"})
    async with ann.events() as events:
        await plant(family, model, home.folder / "memory")
        assert markers_in([r.body for r in model.requests]) >= {MEMORY, TALK, CHAT}
        model.requests.clear()
        await live_a_day(family)
        await pry(family, model)
        outputs = {
            "Bob's panel": await panel_of(family.bob),
            "Ann's panel on a shared screen": await panel_of(ann, shared=True),
            "states": await ann.get("/api/states"),
            "repairs": await ann.repairs(),
            "notifications": await ann.ws("persistent_notification/get"),
            "diagnostics": await ann.get(
                f"/api/diagnostics/config_entry/{family.entry_id}"
            ),
        }
        assert markers_in(await panel_of(ann)) == set(MARKERS)
        await ann.operate("memory_delete", name="surprise")

        async def heard_of_the_deletion():
            return any("deleted" in e["data"].values() for e in events)

        await ann.operate("memory_delete", name="dog")
        await wait_for(heard_of_the_deletion, "the last event")
    await home.process.stop()

    # Facts are drawn from Ann's conversations in a request that holds nobody else's.
    hers = [r for r in model.requests if markers_in(r.body)]
    (extraction,) = hers
    assert list(extraction.body["format"]["properties"]) == ["memories"]
    assert markers_in(extraction.body) <= {MEMORY, TALK, CHAT}
    assert "dog called" not in extraction.utterance

    memory = home.folder / "memory"
    assert markers_in([f.read_text() for f in memory.glob("journal/*/*")]) == {OLD}
    outputs |= {
        "messages": [said(bot, chat, "") for chat in (BOB, FAMILY)],
        "events": [e for e in events if not is_telegrams_own(e["event_type"])],
        "recorder": recorded(home.folder),
        "log": home.process.log(),
        "shared files": [f.read_text() for f in memory.iterdir() if f.is_file()],
    }
    assert {
        name: found for name, o in outputs.items() if (found := markers_in(o))
    } == {}
    for name in ("messages", "events", "recorder", "Bob's panel"):
        assert "Porch light for the door" in str(outputs[name]), name

    assert home.process.complaints() == []
    log = home.process.log()
    assert not re.findall(r".*(?:Detected blocking call|Detected that ).*", log)
    assert not re.findall(r".*permear/\S+\.py:\d+: \w*Warning.*", log)
