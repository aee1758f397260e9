"""When cycles run, and how the background model is used."""

import asyncio
from importlib import import_module
import json

from homeassistant.components.conversation import ConversationEntityFeature
from homeassistant.core import SupportsResponse
from homeassistant.exceptions import HomeAssistantError
from homeassistant.setup import async_setup_component
import probatio
import pytest

from tests.helpers.forms import set_options, shown_in

PLAIN = "Tomorrow: Fair"


@pytest.fixture(autouse=True)
async def _house(clock, bare_home):
    """Give each briefing an appointment to tell of."""

    async def events(call):
        return {
            "calendar.family": {"events": [{"start": "2027-03-02", "summary": "Fair"}]}
        }

    bare_home.put("calendar.family", "off")
    assert await async_setup_component(bare_home.hass, "calendar", {})
    bare_home.hass.services.async_register(
        "calendar", "get_events", events, supports_response=SupportsResponse.ONLY
    )


@pytest.mark.parametrize("saturday", ["2027-03-27", "2027-10-30"])
async def test_a_daily_cycle_runs_once_across_a_clock_change(
    bare_home, clock, saturday
):
    clock.jump(f"{saturday} 23:00+00:00")
    await bare_home.start(briefing_time="02:30:00")
    for _ in range(10):
        await clock.tick(step=15, minutes=30)
        await bare_home.restart()
    assert len(bare_home.told("briefing")) == 1


@pytest.mark.parametrize(("back", "briefings"), [("22:30", 1), ("06:00", 0)])
async def test_a_briefing_missed_by_a_short_outage_is_sent_late_once(
    home, clock, back, briefings
):
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    clock.jump(back)
    await home.restart()
    await home.restart()
    await clock.tick(step=10, minutes=30)
    assert len(home.told("briefing")) == briefings


async def test_a_moved_time_or_clock_gives_no_second_briefing(home, clock):
    await clock.until("21:00")
    await home.restart(briefing_time="22:00:00")
    await clock.until("22:30", step=30)
    clock.jump("2027-03-01 20:00+01:00")
    await clock.until("23:00", step=60)
    assert len(home.told("briefing")) == 1


async def test_a_cycle_can_be_switched_off_and_still_be_run(home, clock):
    await home.restart(cycles=["discovery"])
    await clock.until("21:30")
    assert not home.told("briefing")
    text = (await home.cycle("briefing"))["text"]
    assert (
        home.told("briefing") == [text] == [home.sensor("briefing").attributes["text"]]
    )
    assert (await home.tool("status", topic="briefing")).data["items"][0][
        "text"
    ] == text


async def test_runs_do_not_overlap(home, model):
    running = []

    async def answer(_):
        running.append(1)
        await asyncio.sleep(0)
        await home.hass.async_add_executor_job(int)
        text = f"{len(running)} running"
        running.pop()
        return {"text": text}

    model.answers["briefing"] = answer
    await asyncio.gather(*(home.call("run_cycle", cycle="briefing") for _ in range(3)))
    assert home.told("briefing") == ["1 running"] * 3


async def test_the_daily_limit_keeps_the_briefings_call(home, model, clock):
    await home.restart(daily_model_calls=4)
    for number in range(4):
        home.put(f"sensor.battery_{number}", "5", device_class="battery")
        await home.cycle("prebriefing")
        await home.restart()
    assert [text.startswith("Look") for text in home.told()] == [
        True,
        True,
        False,
        False,
    ]
    await clock.until("21:00")
    assert home.told("briefing") == ["A calm day."]
    assert (
        home.sensor("model_calls").state,
        home.sensor("model_calls").attributes["limit"],
    ) == ("3", 4)
    await clock.until("00:01")
    assert home.sensor("model_calls").state == "0"


async def test_a_rate_limited_provider_is_told_once_and_stops_nothing(
    home, model, clock
):
    ann = home.add_phone(home.ann)
    model.answers = dict.fromkeys(
        model.answers, HomeAssistantError("429 for key=sk-secret")
    )
    await home.call("task_schedule", at="20:00", message="Bins")
    for number in range(12):
        home.put(f"sensor.battery_{number}", "5", device_class="battery")
        await clock.tick(minutes=15)
        await home.restart()
    assert len(home.told("reminder")) == 1
    assert "Batteries to replace" in home.told("briefing")[0]
    assert len(model.prompts("prebriefing")) == 3
    (notice,) = ann
    assert "429" in notice["message"]
    assert "sk-secret" not in notice["message"]


async def test_the_fallback_answers_when_the_model_hangs(home, model, clock):
    spare = await home.add_model("spare")
    await home.restart(fallback_model=spare.entity_id)
    model.answers["briefing"] = lambda _: asyncio.Event().wait()
    run = asyncio.create_task(home.call("run_cycle", cycle="briefing"))
    await home.until(lambda: model.tasks)
    await clock.tick(minutes=4)
    assert (await run)["text"] == "A calm day."


@pytest.mark.parametrize(
    ("answer", "is_used"),
    [
        (RuntimeError("boom"), False),
        (None, False),
        ("", False),
        ('{"text": "Hello", "memo', False),
        ({"text": {"a": 1}}, False),
        ('Sure!\n```json\n{"text": "Hello", "memories": []}\n```', True),
        ('<think>{"a"</think>{"text": "Hello"}', True),
    ],
)
async def test_only_a_whole_answer_is_used(home, model, answer, is_used):
    model.answers["briefing"] = answer
    text = (await home.cycle("briefing"))["text"]
    assert text == "Hello" if is_used else PLAIN in text


async def test_an_agent_serves_only_while_it_has_no_tools(home):
    home.agent.apis, home.agent.reply = None, '{"text": "From the agent"}'
    await home.restart(ai_task_entity=home.agent.entity_id)
    assert (await home.cycle("briefing"))["text"] == "From the agent"
    assert not (await home.call("status", topic="today"))["interactions"]

    home.agent._attr_supported_features = ConversationEntityFeature.CONTROL  # noqa: SLF001
    home.agent.async_write_ha_state()
    assert PLAIN in (await home.cycle("briefing"))["text"]
    assert len(home.agent.turns) == 1
    form = await set_options(home, ai_task_entity=home.agent.entity_id)
    assert form["errors"] == {"model": "model_has_tools"}


async def test_no_model_is_used_until_one_is_chosen(bare_home):
    model = await bare_home.add_model()
    flows = bare_home.hass.config_entries.flow
    form = await flows.async_init("permear", context={"source": "user"})
    assert shown_in(form)["ai_task_entity"] == model.entity_id
    await flows.async_configure(form["flow_id"], {})
    await bare_home.cycle("briefing")
    assert not model.tasks


async def test_prompts_stay_in_their_budget_and_say_when_they_are_cut(home, model):
    for number in range(2000):
        name = f"Door number {number} {'of the east wing ' * 4}"
        home.put(
            f"binary_sensor.d{number}",
            "off",
            exposed=number < 300,
            device_class="door",
            friendly_name=name,
        )
    await home.cycle("discovery")
    for number in range(2000):
        home.put(f"binary_sensor.d{number}", "on")
    home.put("sensor.remote", "5", device_class="battery")
    home.write(
        "soul.json", json.dumps({"tone": "x" * 50_000, "values": ["kind"] * 5000})
    )
    await home.say("I have a lot to say " * 500)
    for cycle in ("prebriefing", "briefing", "compile"):
        await home.cycle(cycle)
    assert len(model.tasks) == 3
    for prompt in model.prompts():
        assert len(prompt) < 12_000
        assert "cut short" in prompt
        assert "number 1999" not in prompt


async def test_every_form_survives_the_providers(home, model):
    home.put("sensor.remote", "5", device_class="battery")
    for cycle in ("prebriefing", "briefing", "compile"):
        await home.cycle(cycle)
    google = import_module(
        "homeassistant.components.google_generative_ai_conversation.entity"
    )
    openai = import_module("homeassistant.components.openai_conversation.entity")
    for task in model.tasks:
        schemas = (
            google._format_schema(probatio.to_openapi(task.structure)),  # noqa: SLF001
            openai._format_structured_output(task.structure, None),  # noqa: SLF001
        )
        for schema in map(json.dumps, schemas):
            assert '"items"' in schema
            assert not any(
                word in schema
                for word in ("anyOf", '"json"', '"additionalProperties": true')
            )
    assert len(model.tasks) == 3
