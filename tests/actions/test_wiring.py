"""The guard follows what an entity drives, and leaves ordinary ones alone."""

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
)
from homeassistant.setup import async_setup_component
import pytest

ASKS, RUNS = "awaiting_approval", "done"
HELPER = "input_boolean.party"


def do(action, target=None, **data):
    step = {"action": action, "data": data}
    return step | ({"target": {"entity_id": target}} if target else {})


def when(entity_id, **more):
    return {"trigger": "state", "entity_id": entity_id, **more}


UNLOCK = do("lock.unlock", "lock.front")


@pytest.fixture(autouse=True)
async def lock_step(home):
    """Fill the house, and return a device step for its lock, less the type."""
    hass = home.hass
    device = dr.async_get(hass).async_get_or_create(
        config_entry_id=home.agent_entry.entry_id, identifiers={("test", "lock")}
    )
    lock = er.async_get(hass).async_get_or_create(
        "lock", "test", "1", device_id=device.id, suggested_object_id="front"
    )
    home.put("lock.front", "locked", supported_features=0)
    for entity_id in ("light.hall", "light.garage", "switch.relay", "switch.kettle"):
        home.put(entity_id, "off")
    await add(home, "input_boolean", {"party": {"name": "Party"}, "other": {}})
    for domain in ("light", "switch", "lock", "alarm_control_panel"):
        assert await async_setup_component(hass, domain, {})
    return {"device_id": device.id, "domain": "lock", "entity_id": lock.id}


async def add(home, domain, config):
    assert await async_setup_component(home.hass, domain, {domain: config})
    await home.settle()
    for state in home.hass.states.async_all():
        assert state.state != "unavailable", state
        async_expose_entity(home.hass, "conversation", state.entity_id, True)


async def automate(home, *rules):
    await add(home, "automation", [{"triggers": t, "actions": a} for t, a in rules])


async def verdict(home, action, target):
    result = await home.tool("action_run", action=action, target=target)
    if result.data.get("status") == ASKS:
        await home.call("task_cancel", id=result.data["id"])
    return result.data.get("status") or result.data


async def test_a_template_switch_is_judged_by_its_steps(home, lock_step):
    steps = {
        "unlocks": (lock_step | {"type": "unlock"}, ASKS),
        "anything": (do("{{ states('input_text.x') }}"), ASKS),
        "shell": (do("shell_command.x"), ASKS),
        "locks": (lock_step | {"type": "lock"}, RUNS),
        "lamp": (do("light.turn_{{ 'on' }}", "light.hall"), RUNS),
    }
    off = do("light.turn_off", "light.hall")
    switches = [
        {"name": name, "turn_on": step, "turn_off": off}
        for name, (step, _) in steps.items()
    ]
    await add(home, "template", [{"switch": switches}])
    for name, (_, expected) in steps.items():
        assert await verdict(home, "switch.turn_on", f"switch.{name}") == expected, name
        assert await verdict(home, "switch.turn_off", f"switch.{name}") == RUNS

    # As after a change in core.
    entity = home.hass.data["entity_components"]["switch"].get_entity("switch.lamp")
    scripts = vars(entity).pop("_action_scripts")
    assert await verdict(home, "switch.turn_on", "switch.lamp") == ASKS
    vars(entity)["_action_scripts"] = scripts


async def test_the_relay_behind_a_template_garage(home):
    pulse = {"sequence": [do("switch.turn_on", "switch.relay")]}
    await add(home, "script", {"pulse": pulse})
    garage = {
        "name": "Garage",
        "device_class": "garage",
        "state": "{{ 'open' }}",
        "open_cover": [do("light.turn_on", "light.garage"), do("script.pulse")],
        "close_cover": do("script.pulse"),
    }
    await add(home, "template", [{"cover": [garage]}])
    for action, target, expected in (
        ("switch.turn_on", "switch.relay", ASKS),
        ("homeassistant.toggle", "switch.relay", ASKS),
        ("script.turn_on", "script.pulse", ASKS),
        ("cover.close_cover", "cover.garage", RUNS),
        ("light.turn_on", "light.garage", RUNS),
        ("switch.turn_on", "switch.kettle", RUNS),
    ):
        assert await verdict(home, action, target) == expected, target


@pytest.mark.parametrize(
    "rules",
    [
        [(when(HELPER, to="on"), UNLOCK)],
        [({"platform": "state", "entity_id": f"light.hall, {HELPER}"}, UNLOCK)],
        [({"trigger": "template", "value_template": "{{ states.input_boolean.party.state == 'on' }}"}, UNLOCK)],
        [({"trigger": "switch.turned_on", "target": {"area_id": "den"}}, UNLOCK)],
        [(when("binary_sensor.mirror", to="on"), UNLOCK)],
        [(when(HELPER), do("lock.unlock", "{{ x }}"))],
        [(when(HELPER), do("scene.apply", entities={"lock.front": "unlocked"}))],
        [
            (when(HELPER), do("input_boolean.toggle", "input_boolean.other")),
            (when("input_boolean.other"), {"event": "sesame"}),
            ({"trigger": "event", "event_type": "sesame"}, UNLOCK),
        ],
    ],
)  # fmt: skip
async def test_a_helper_whose_automation_unlocks(home, rules):
    den = ar.async_get(home.hass).async_create("Den")
    er.async_get(home.hass).async_update_entity(HELPER, area_id=den.id)
    mirror = {"name": "Mirror", "state": "{{ is_state('input_boolean.party', 'on') }}"}
    await add(home, "template", [{"binary_sensor": [mirror]}])
    await automate(home, *rules)
    assert await verdict(home, "input_boolean.turn_on", HELPER) == ASKS
    assert await verdict(home, "switch.turn_on", "switch.kettle") == RUNS
    await home.settle()
    (repair,) = home.repairs("assist_can_open")
    assert "Party" in repair.translation_placeholders["names"]

    await home.hass.services.async_call(
        "automation", "turn_off", {"entity_id": "all"}, blocking=True
    )
    assert await verdict(home, "input_boolean.turn_on", HELPER) == RUNS


async def test_a_busy_house_needs_no_approval_for_ordinary_things(home, lock_step):
    both = [when("light.hall"), when("switch.kettle")]
    ordinary = [
        do("notify.phone", message="{{ trigger.entity_id }}"),
        do("rest_command.log"),
        do("mqtt.publish", topic="x"),
        do("scene.turn_on", "scene.from_a_hub"),
        do("homeassistant.turn_off", "{{ trigger.entity_id }}"),
        do("switch.turn_on", "{{ x }}"),
        do("light.turn_{{ trigger.to_state.state }}", "light.garage"),
        do("light.toggle", "light.hall"),
        {"event": "something"},
        lock_step | {"type": "lock"},
    ]
    by_trigger = {"if": {"condition": "trigger", "id": "home"}, "then": UNLOCK}
    await automate(
        home,
        *((both, [{"delay": 5}, step]) for step in ordinary * 20),
        (when("switch.relay", to="on"), UNLOCK),
        (when(HELPER, to="off"), UNLOCK),
        ([when("light.hall"), when("person.ann", id="home")], by_trigger),
    )
    for target in ("light.hall", "switch.kettle", HELPER):
        assert await verdict(home, "homeassistant.turn_on", target) == RUNS, target
    assert await verdict(home, "switch.turn_on", "switch.relay") == ASKS


@pytest.mark.parametrize(
    ("state", "mode", "expected"),
    [
        ("armed_away", "home", ASKS),
        ("armed_vacation", "night", ASKS),
        ("triggered", "away", ASKS),
        ("disarmed", "home", RUNS),
        ("armed_home", "away", RUNS),
    ],
)
async def test_lowering_an_alarm_is_like_disarming(home, state, mode, expected):
    home.put("alarm_control_panel.house", state)
    action = f"alarm_control_panel.alarm_arm_{mode}"
    assert await verdict(home, action, "alarm_control_panel.house") == expected


async def test_being_monitored_shows_a_state_and_no_position(home):
    home.put("person.bob", "Work", exposed=False, user_id=home.bob.id, latitude=52.51)
    await home.call("monitor_set", target="person.bob")
    for user, sees in ((None, False), (home.ann, False), (home.bob, True)):
        found = (await home.tool("entity_inspect", user, target="person.bob")).data
        assert (found["state"], "52.51" in str(found)) == ("Work", sees)


@pytest.mark.parametrize(
    ("name", "action", "status"),
    [
        ("Garage door", "turn_on", ASKS),
        ("Garagentor", "toggle", ASKS),
        ("Portão", "turn_on", ASKS),
        ("Garage door", "turn_off", RUNS),
        ("Gate lights", "turn_on", RUNS),
        ("Garage heater", "turn_on", RUNS),
    ],
)
async def test_a_switch_that_is_named_like_an_opener(home, name, action, status):
    home.put("switch.relay", "off", friendly_name=name)
    response = await home.call(
        "action_run", home.bob, action=f"switch.{action}", target="switch.relay"
    )
    assert response["status"] == status
