"""What is valid is accepted, what can never run is refused, and warnings are true."""

from textwrap import indent

from homeassistant.components.tts.legacy import SCHEMA_SERVICE_SAY
from homeassistant.setup import async_setup_component
import pytest
import yaml

from tests.helpers.automation_home import load_automations
from tests.helpers.home import refused

LAMP = {"action": "light.turn_on", "target": {"entity_id": "Hall"}}
SIMPLE = {
    "alias": "Noon",
    "triggers": [{"trigger": "time", "at": "12:00"}],
    "actions": [LAMP],
}


@pytest.fixture
def expected_lingering_timers():
    """Real automations keep their triggers' timers."""
    return True


@pytest.fixture(autouse=True)
async def house(clock, home):
    home.put("light.hall", "on", friendly_name="Hall", brightness=80, effect="calm")
    home.put("lock.front", "locked", friendly_name="Front lock")
    home.put("media_player.kitchen", "idle", friendly_name="Kitchen speaker")
    home.put("media_player.hidden", "idle", exposed=False)
    home.put("zone.home", "0", friendly_name="Home", persons=[])
    home.device_action("light.turn_on", "lock.unlock", "scene.turn_on")
    home.hass.services.async_register(
        "tts", "cloud_say", home.calls.append, SCHEMA_SERVICE_SAY
    )
    await load_automations(home)


async def propose(home, **changes):
    return await home.call("automation_propose", home.bob, config=SIMPLE | changes)


async def approve(home, connect, asked):
    send = await connect(home.ann)
    reply = await send("permear/decide", approval_id=asked["id"], approve=True)
    assert reply["result"]["failure"] is None


@pytest.mark.parametrize(("initial", "state"), [(True, "on"), (False, "off")])
async def test_an_initial_state_is_told_and_kept(home, connect, initial, state):
    asked = await propose(home, initial_state=initial)
    assert f"at each start: {'yes' if initial else 'no'}" in asked["summary"]
    await approve(home, connect, asked)
    assert home.hass.states.get("automation.noon").state == state


@pytest.mark.parametrize("frame", ["{}", "\n{}\n", "```yaml\n{}```"])
@pytest.mark.parametrize("config", [SIMPLE, [SIMPLE]])
async def test_indented_yaml_is_accepted(home, frame, config):
    text = indent(frame.format(yaml.safe_dump(config)), "    ")
    asked = await home.call("automation_propose", config=text)
    assert "turn on Hall" in asked["summary"]


@pytest.mark.parametrize(
    "speaker",
    [
        {"target": {"entity_id": "media_player.kitchen"}},
        {"target": {"entity_id": ["Kitchen speaker"]}},
        {"target": "Kitchen speaker"},
        {"entity_id": "Kitchen speaker"},
    ],
)
async def test_the_speaker_of_a_say_action_may_be_its_target(
    home, connect, clock, speaker
):
    say = {"action": "tts.cloud_say", "data": {"message": "Lunch"}}
    asked = await propose(home, actions=[say | speaker])
    assert "say “Lunch” on Kitchen speaker" in asked["summary"]
    await approve(home, connect, asked)
    await clock.until("12:01")
    assert [call.data["entity_id"] for call in home.calls] == [["media_player.kitchen"]]


async def test_a_hidden_speaker_stays_out_of_reach(home):
    say = {
        "action": "tts.cloud_say",
        "target": {"entity_id": "media_player.hidden"},
        "data": {"message": "Boo"},
    }
    with refused("target_unknown"):
        await propose(home, actions=[say])


PERSONS = {"entity_id": "zone.home", "attribute": "persons"}
BRIGHTNESS = {"entity_id": "Hall", "attribute": "brightness"}
EFFECT = {"entity_id": "Hall", "attribute": "effect"}
UNLOCK = {"action": "lock.unlock", "target": {"entity_id": "lock.front"}}


@pytest.mark.parametrize(
    ("key", "node", "refusal", "fix"),
    [
        ("trigger", PERSONS | {"to": 0}, "list", "number of people"),
        ("trigger", PERSONS | {"from": "0"}, "list", "number of people"),
        ("trigger", PERSONS | {"below": 1}, "list", "number of people"),
        ("condition", PERSONS | {"state": 0}, "list", "number of people"),
        ("trigger", BRIGHTNESS | {"to": "255"}, "number", "without quotes"),
        ("condition", EFFECT | {"state": 1}, "text", "in quotes"),
        ("condition", EFFECT | {"below": 1}, "text", "in quotes"),
    ],
)
async def test_a_comparison_that_cannot_hold_is_refused(home, key, node, refusal, fix):
    kind = "numeric_state" if "below" in node else "state"
    with refused(f"attribute_is_{refusal}", fix):
        await propose(home, **{f"{key}s": [{key: kind} | node]})


@pytest.mark.parametrize(
    "node",
    [
        PERSONS,
        {"entity_id": "zone.home", "to": "0"},
        BRIGHTNESS | {"to": 255},
        EFFECT | {"to": "party"},
        {"entity_id": "Hall", "attribute": "absent_for_now", "to": 1},
    ],
)
async def test_one_that_can_is_accepted(home, node):
    asked = await propose(
        home, triggers=[{"trigger": "state"} | node], actions=[UNLOCK]
    )
    assert asked["status"] == "awaiting_approval"


async def test_what_opens_is_told_apart_from_what_could_not_be_checked(home):
    home.put("scene.relax", "unknown", friendly_name="Relax")
    asked = await propose(home, actions=[UNLOCK, {"scene": "scene.relax"}])
    assert asked["summary"].splitlines()[-2:] == [
        "Careful: this can unlock, disarm or open Front lock.",
        "Careful: what Relax will do could not be checked.",
    ]


async def test_a_script_that_is_called_by_its_name_is_followed(home):
    scripts = {"script": {"welcome": {"alias": "Welcome", "sequence": [UNLOCK]}}}
    assert await async_setup_component(home.hass, "script", scripts)
    asked = await home.call(
        "automation_propose",
        home.ann,
        config=SIMPLE | {"actions": [{"action": "script.welcome"}]},
    )
    assert "can unlock, disarm or open Front lock" in asked["summary"]


async def test_a_warning_names_every_lock(home):
    locks = [f"lock.door_{number}" for number in range(8)]
    for lock in locks:
        home.put(lock, "locked")
    asked = await propose(home, actions=[UNLOCK | {"target": {"entity_id": locks}}])
    assert asked["summary"].endswith("door 5, door 6 and door 7.")


async def test_a_summary_does_not_give_away_a_hidden_name(home):
    home.put("sensor.secret", "1", exposed=False, friendly_name="Safe contents")
    variables = {"a": "sensor.secret", "entity_id": "sensor.secret"}
    assert "Safe contents" not in (await propose(home, variables=variables))["summary"]


async def test_a_proposal_is_summed_up_in_german(home):
    home.hass.config.language = "de"
    assert await async_setup_component(home.hass, "binary_sensor", {})
    home.put("binary_sensor.door", "off", device_class="door", friendly_name="Haustür")
    home.device_action("light.turn_off")
    await home.restart()
    phone = home.add_phone(home.ann)
    asked = await propose(
        home,
        triggers=[
            {"trigger": "state", "entity_id": "Haustür", "to": "on", "for": 120},
            {"trigger": "time", "at": "19:30:00"},
        ],
        conditions=[{"condition": "time", "after": "17:00", "weekday": "fri"}],
        actions=[LAMP, {"delay": 300}, LAMP | {"action": "light.turn_off"}],
    )
    await home.settle()
    assert asked["summary"].splitlines()[1:] == [
        "Auslöser: Haustür wechselt zu geöffnet (2 Minuten lang).",
        "Oder: um 19:30.",
        "Bedingung: es ist nach 17:00 am Freitag.",
        "Aktionen:",
        "1. Hall einschalten.",
        "2. 5 Minuten warten.",
        "3. Hall ausschalten.",
    ]
    (sent,) = phone
    assert sent["message"].startswith("Anfrage 1 von Bob muss bis ")
    assert asked["summary"] in sent["message"]


async def test_a_failure_is_told_in_the_askers_language(home, connect, clock):
    phone = home.add_phone(home.bob)
    home.add_member(home.bob, language="de")
    await home.restart()
    asked = await propose(home)
    home.write("../automations.yaml", "just: a mapping\n")
    send = await connect(home.ann)
    await send("permear/decide", approval_id=asked["id"], approve=True)
    await clock.tick(hours=2)
    assert "sie muss eine Liste sein" in phone[-1]["message"]
