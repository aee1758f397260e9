"""Each limit, at it and just past it, and arguments that nobody should send.

The limits on pending tasks and on queued Telegram messages are tested with their features.
"""

from datetime import UTC, datetime
import json
import logging
from pathlib import Path
import random
import re
import resource

from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.json import json_bytes
from hypothesis import example, given, settings, strategies as st
import probatio
import pytest

from custom_components.permear import const
from custom_components.permear.errors import RefusedError
from custom_components.permear.operations import OPERATIONS
from custom_components.permear.util import times as dates, yaml_input
from custom_components.permear.util.when import FURTHEST, Clock
from tests.helpers.automation_home import load_automations
from tests.helpers.home import refused

pytestmark = pytest.mark.timeout(120)

MORE_MEMORY = 1024**3
AUTOMATION = """\
alias: {}
triggers: [{{trigger: state, entity_id: binary_sensor.door, to: "on"}}]
actions: [{{action: light.turn_on, target: {{entity_id: light.porch}}}}]
"""


@pytest.fixture(autouse=True)
def memory_cap():
    """Make a runaway allocation fail, rather than take the machine with it."""
    status = Path("/proc/self/status")
    if not status.exists():
        pytest.skip("The cap on memory needs Linux")
    used = 1024 * int(re.search(r"VmData:\s+(\d+)", status.read_text())[1])
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    cap = used + MORE_MEMORY
    if hard != resource.RLIM_INFINITY:
        cap = min(cap, hard)
    resource.setrlimit(resource.RLIMIT_DATA, (cap, hard))
    yield
    resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


@pytest.fixture
async def house(home):
    home.put("light.porch", "off", friendly_name="Porch")
    home.put("binary_sensor.door", "off", friendly_name="Door", device_class="door")
    home.put("sensor.power", "5", friendly_name="Power", unit_of_measurement="W")
    home.put("lock.front", "locked", friendly_name="Front")
    home.device_action(
        "light.turn_on", "lock.unlock", fields={probatio.Optional("brightness"): object}
    )
    await load_automations(home)
    return home


async def test_the_size_of_a_memory(home):
    largest, description = "é" * (32 * 1024), "🐕" * 1000
    await home.call("memory_save", name="a", content=largest, description=description)
    with refused("content_too_large", "64"):
        await home.call("memory_save", name="a", content=f"{largest}x")
    await home.restart()
    found = await home.call("memory_read", name="a")
    assert (found["content"], found["description"]) == (largest, description)
    assert len(await home.prompt("é")) < 8000


async def test_the_number_of_memories(bare_home):
    home = bare_home
    home.write_all(f"Fact {number}" for number in range(19_999))
    await home.start()
    await home.call("memory_save", name="last", content="The dog is Quillon")
    for private in (False, True):
        with refused("too_many_memories", "20000"):
            await home.call("memory_save", home.ann, content="More", private=private)
    await home.call("memory_save", name="last", content="The dog is Spot")
    assert (await home.found("Spot"))[0] == "last"
    assert (await home.call("memory_read", name="m0"))["content"] == "Fact 0"

    await home.call("memory_delete", name="m0")
    await home.call("memory_save", content="More")
    with refused("too_many_memories"):
        await home.call("memory_restore", name="m0")


async def test_how_far_ahead_a_task_may_be(clock, house):
    watch = {"watch": "Door", "to": "on", "message": "Door"}
    ten_years = 3653 * 86400
    await house.call("task_schedule", delay_seconds=ten_years, message="One")
    await house.call("task_schedule", at="2037-03-01 18:00", message="Two")
    await house.call("task_watch", expires="3653 days", **watch)
    for operation, fields in (
        ("task_schedule", {"delay_seconds": ten_years + 1, "message": "Three"}),
        ("task_schedule", {"at": "2037-03-01 18:01", "message": "Four"}),
        ("task_watch", {"expires": "3654 days", **watch}),
    ):
        with refused("time_too_far", "year"):
            await house.call(operation, **fields)
    await clock.tick(seconds=ten_years)
    assert len(house.told("reminder")) == 2


async def test_the_size_of_an_automation(house):
    start = AUTOMATION.format("Large") + "description: "
    largest = start.ljust(32 * 1024, "x")
    with refused("yaml_too_large", "32"):
        await house.call("automation_propose", config=f"{largest}x")
    await approve(house, await house.call("automation_propose", config=largest))
    assert [made["alias"] for made in await house.status("automations")] == ["Large"]


async def test_the_depth_of_an_automation(house):
    def nested(depth):
        lists = depth - 2  # The automation and its variables are a level each.
        return AUTOMATION.format("Deep") + (
            f"variables: {{a: {'[' * lists}1{']' * lists}}}"
        )

    with refused("yaml_too_deep", "20"):
        await house.call("automation_propose", config=nested(21))
    await approve(house, await house.call("automation_propose", config=nested(20)))
    assert [made["alias"] for made in await house.status("automations")] == ["Deep"]


async def test_aliases_that_would_expand_to_a_billion_items(house):
    levels = (f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 10)}]" for n in range(1, 10))
    with refused("yaml_not_plain"):
        await house.call("automation_propose", config="l0: &l0 x\n" + "\n".join(levels))


async def approve(home, request):
    approvals = home.entry.runtime_data.approvals
    assert await approvals.async_decide(request["id"], approve=True) is None


async def test_the_number_of_automations(house):
    def propose(number):
        return house.call("automation_propose", config=AUTOMATION.format(f"A{number}"))

    requests = [await propose(number) for number in range(20)]
    for request in requests:
        with refused("too_many_automations", "20"):
            await propose(20)
        await approve(house, request)
    assert len(await house.status("automations")) == 20
    await approve(house, await house.call("automation_remove", id="A0"))
    assert (await propose(20))["status"] == "awaiting_approval"


async def test_the_number_of_monitored_entities(house):
    entries = [{"entity_id": f"sensor.s{n}", "monitor": True} for n in range(999)]
    house.write("monitored_entities.json", json.dumps({"entities": entries}))
    await house.call("monitor_set", target="Power")
    with refused("too_many_monitored", "1000"):
        await house.call("monitor_set", target="Door")
    await house.call("monitor_set", target="Power", above=100)
    assert not house.repairs("too_many_monitored")

    entries += [{"entity_id": f"sensor.t{n}", "monitor": True} for n in range(2)]
    house.write("monitored_entities.json", json.dumps({"entities": entries}))
    await house.until(lambda: house.repairs("too_many_monitored"), 30)


async def test_the_entries_of_a_day(clock, bare_home):
    home = bare_home
    day = {"date": "2027-03-01", "events": [{"time": "07:00", "detail": "x"}] * 4999}
    home.write("daily/monday.json", json.dumps(day))
    await home.start()
    await home.call("journal_add", text="The last")
    with refused("journal_full", "5000"):
        await home.call("journal_add", text="One more")
    await clock.until("00:01")
    await home.call("journal_add", text="A new day")
    events = home.read("daily/monday.json")["events"]
    assert (len(events), events[-1]["detail"]) == (5000, "The last")


TIME_PARTS = (
    *("0", "1", "12", "24", "29", "60", "99", "1970", "2027", "9999", "9" * 30, "1e9"),
    *("07:30", "2027-03-28", "31.12.2027", "+01:00", "-23:59", "+99", "٣", "²", "\0"),
    *":-./,+ TZh",
    *("am", "pm", "UTC", "GMT+", "today ", "tomorrow ", "at ", "May", "Mon", "days"),
    *("nan", "inf", "m", "s"),
)


@settings(max_examples=600)
@given(st.lists(st.sampled_from(TIME_PARTS), max_size=7).map("".join) | st.text())
@example("9" * 30 + "h")
def test_any_text_is_a_time_ahead_or_is_refused(text):
    now = datetime.now(UTC)
    moment = dates.parse_moment(text)
    assert moment is None or moment.tzinfo is UTC
    clock = Clock(lambda event, day: None)
    for read in (clock.moment, clock.start, clock.end):
        try:
            ahead = read(text) - now
        except RefusedError:
            continue
        assert -1 <= ahead.days <= FURTHEST.days


YAML_PARTS = (
    *"-:?,[]{}#|>'\"\n\t ",
    *("a", "1", "-0", "1.5", "٣", "1٣", "null", "TRUE", "<<", "=", "\\ud800", "\\0"),
    *(": ", "- ", "? ", "---", "%YAML 1.1", "```", "\ud800", "\0", "9" * 30),
)


@settings(max_examples=500)
@given(st.lists(st.sampled_from(YAML_PARTS), max_size=10).map("".join))
def test_any_text_is_plain_data_or_is_refused(text):
    try:
        data = yaml_input.load(text)
    except RefusedError:
        return
    assert json.loads(json_bytes(data)) == data


ODD = (
    *(None, True, False, 0, -1, 1.5, 2**63 - 1, 1e308, -1e308, "", " ", "0", "nan"),
    *("inf", "1e999", "9" * 5000, "x" * 70_000, "\0", "a\nb", "🐕", "İ", "²", "\u202e"),
    *(".", "..", "../x", "/", "MEMORY", "all", "me", "{{ 1 }}", "{x}", "%s", "a.b.c"),
    *("[", "a: b: c", "- 1", "a: [1, {b: 2}]", "9999-12-31", "0001-01-01", "25:61"),
    *([[]], [None], [1, "a"], ["light.porch", 3], {"a": {"b": [1]}}, {"": ""}),
    *({key: odd} for key in ("entity_id", "area_id") for odd in (3, None, [{}], {})),
)
# These cannot come through the websocket, but a model or a template can produce them.
NOT_JSON = (float("nan"), float("inf"), 10**400, "\ud800", {1: 2}, {"a": "\ud800"})
SENSIBLE = {
    "action": ("light.turn_on", "lock.unlock"),
    "after": ({"tone": "dry"},),
    "at": ("07:00",),
    "config": (AUTOMATION.format("Fuzzed"),),
    "content": ("The dog is Spot", "The cat is Tom"),
    "cycle": ("briefing", "compile", "discovery", "prebriefing"),
    "data": ("brightness: 3", {"brightness": 10**30}),
    "expires": ("2030-01-01", "3 days"),
    "file": ("soul.json", "users.json", "insights.json"),
    "kind": ("deleted", "private"),
    "name": ("dog", "soul.json"),
    "recipient": ("Bob", "everyone"),
    "target": ("Porch", "Power", "Front"),
    "to": ("on",),
    "topic": ("tasks", "today", "alerts", "health"),
    "type": ("user",),
    "until": ("3 days",),
    "watch": ("Door", "Power"),
}


def arguments_for(operation, rng, odd):
    """Return a plausible request with a field or two spoiled, so that it gets far."""
    keys = list(operation.schema.schema)
    arguments = {
        str(key): rng.choice(SENSIBLE.get(str(key), (1,)))
        for key in keys
        if isinstance(key, probatio.Required)
        or rng.random() < (0.7 if str(key) in ("target", "action") else 0.25)
    }
    for key in rng.sample(
        [*keys, "extra"], min(len(keys) + 1, rng.choice((0, 1, 1, 2)))
    ):
        arguments[str(key)] = rng.choice(odd)
    return arguments


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.name)
async def test_any_arguments_get_an_answer_or_a_translated_refusal(
    house, connect, caplog, operation
):
    home, rng = house, random.Random(operation.name)
    for content in ("The dog is Rex", "The dog is Fido"):
        await home.call("memory_save", name="dog", content=content)
    await home.call("task_schedule", delay_seconds=600, message="Tea")
    send = await connect(home.ann)
    tools = {tool.name: tool for tool in (await home.say("Hello")).tools}

    async def by_panel(arguments):
        reply = await send("permear/call", operation=operation.name, fields=arguments)
        return None if reply["success"] else reply["error"]["code"]

    async def by_action(arguments):
        try:
            json_bytes(await home.call(operation.name, home.ann, **arguments))
        except HomeAssistantError as err:
            return err.translation_key or repr(err)
        return None

    async def by_tool(arguments):
        result = await home.use(tools, operation.name, arguments)
        json_bytes(result.data)
        return result.data["error"] if result.error else None

    ways = [(by_panel, ODD)]
    ways += [(by_action, ODD + NOT_JSON * 2)] * operation.is_action
    ways += [(by_tool, ODD + NOT_JSON * 2)] * (operation.name in tools)
    translations = Path(const.__file__).with_name("translations") / "en.json"
    known = json.loads(translations.read_bytes())["exceptions"].keys() - {"unexpected"}
    for _ in range(25 * len(operation.schema.schema) + 5):
        way, odd = rng.choice(ways)
        arguments = arguments_for(operation, rng, odd)
        assert await way(arguments) in {None, *known}, ascii(arguments)[:500]

    # Whatever was accepted can be read back and shown.
    await home.restart()
    assert not home.repairs("broken_file") + home.repairs("broken_record")
    json_bytes(
        [await home.prompt(), *(s.as_dict() for s in home.hass.states.async_all())]
    )
    errors = [r for r in caplog.records if r.levelno >= logging.ERROR]
    assert [r.getMessage()[:300] for r in errors if "permear" in r.name] == []
