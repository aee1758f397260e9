"""No spelling of a sensitive action gets through without approval."""

import random

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import Context, SupportsResponse
from homeassistant.helpers import (
    area_registry as ar,
    config_validation as cv,
    entity_registry as er,
)
from homeassistant.setup import async_setup_component
import probatio
import pytest
from pytest_homeassistant_custom_component.common import MockConfigEntry

from tests.helpers.home import refused

OPENING = [
    "lock.unlock",
    "lock.open",
    "cover.open_cover",
    "cover.toggle",
    "cover.open_cover_tilt",
    "valve.open_valve",
    "valve.toggle",
    "alarm_control_panel.alarm_disarm",
    "alarm_control_panel.alarm_arm_custom_bypass",
]
UNLOCK = {"action": "lock.unlock", "target": {"entity_id": "lock.front"}}
LAMP = {"action": "light.turn_on", "target": {"entity_id": "light.hall"}}
RISKY_SCRIPTS = {
    "plain": [UNLOCK],
    "old_spelling": [{"service": "lock.unlock", "entity_id": "lock.front"}],
    "disguised": [
        {"action": "shell_command.open", "data": {"entity_id": "light.hall"}}
    ],
    "in_data": [{"action": "lock.unlock", "data": {"entity_id": "lock.front"}}],
    "everything": [{"action": "lock.unlock", "target": {"entity_id": "all"}}],
    "by_area": [{"action": "cover.open_cover", "target": {"area_id": "yard"}}],
    "templated": [{"action": "{{ 'lock.unlock' }}", "entity_id": "lock.front"}],
    "templated_target": [
        {"action": "homeassistant.toggle", "target": {"entity_id": "{{ x }}"}}
    ],
    "deep": [
        {
            "repeat": {
                "count": 1,
                "sequence": [
                    {
                        "parallel": [
                            {
                                "if": "{{ 1 }}",
                                "then": [LAMP],
                                "else": [
                                    {
                                        "choose": [
                                            {
                                                "conditions": "{{ 1 }}",
                                                "sequence": [UNLOCK],
                                            }
                                        ]
                                    }
                                ],
                            }
                        ]
                    }
                ],
            }
        }
    ],
    "nested": [{"action": "script.plain"}],
    "scenic": [{"scene": "scene.welcome"}],
    "event": [{"event": "open_sesame"}],
    "shell": [{"action": "shell_command.open"}],
    "applied": [
        {"action": "scene.apply", "data": {"entities": {"lock.front": "unlocked"}}}
    ],
}
SAFE_SCRIPTS = {
    "bedtime": [
        LAMP,
        {"action": "lock.lock", "entity_id": "lock.front"},
        {"scene": "scene.night"},
    ],
    "any_light": [
        {"action": "light.turn_on", "target": {"entity_id": "{{ 'light.hall' }}"}}
    ],
    "loop": [{"if": "{{ false }}", "then": [{"action": "script.loop"}]}],
}


@pytest.fixture(autouse=True)
async def house(home):
    hass = home.hass
    yard = ar.async_get(hass).async_create("Yard", aliases={"Outside"})
    for entity_id, name, kind in (
        ("lock.front", "Front door", None),
        ("cover.garage", "Garage", "garage"),
        ("cover.gate", "Gate", "gate"),
        ("valve.water", "Water main", None),
        ("alarm_control_panel.house", "Alarm", None),
    ):
        domain, object_id = entity_id.split(".")
        er.async_get(hass).async_get_or_create(
            domain, "test", name, suggested_object_id=object_id
        )
        er.async_get(hass).async_update_entity(
            entity_id, area_id=yard.id, aliases=[f"Old {name}"]
        )
        home.put(entity_id, "closed", friendly_name=name, device_class=kind)
    home.put("cover.blind", "closed", device_class="blind")
    home.put("light.hall", "off", friendly_name="Hall lamp")
    home.put("light.study", "off", friendly_name="Study lamp")
    home.put("light.hidden", "off", exposed=False, friendly_name="Hidden lamp")
    for group, members in (
        ("cover.all", ["cover.blind", "cover.garage"]),
        ("group.inner", ["cover.all", "lock.front", "valve.water"]),
        ("group.outer", ["group.inner", "light.hall"]),
    ):
        hass.states.async_set(group, "on", {"entity_id": members})
        async_expose_entity(hass, "conversation", group, True)
    home.device_action(*OPENING, "lock.lock", "cover.close_cover", "valve.close_valve")
    home.device_action("light.turn_on", fields={probatio.Optional("brightness"): int})
    home.device_action(
        "cover.set_cover_position", fields={"position": probatio.Coerce(int)}
    )

    scripts = {
        name: {"sequence": steps}
        for name, steps in (RISKY_SCRIPTS | SAFE_SCRIPTS).items()
    }
    scenes = [
        {"name": "Welcome", "entities": {"light.hall": "on", "cover.garage": "open"}},
        {
            "name": "Night",
            "entities": {"lock.front": "locked", "cover.garage": "closed"},
        },
    ]
    rule = {"alias": "Opener", "triggers": [], "actions": [UNLOCK]}
    for domain, config in (
        ("script", scripts),
        ("scene", scenes),
        ("automation", [rule]),
    ):
        assert await async_setup_component(hass, domain, {domain: config})
    await home.settle()
    home.put("scene.from_a_hub", "unknown")
    for entity_id in hass.states.async_entity_ids(("script", "scene", "automation")):
        async_expose_entity(hass, "conversation", entity_id, True)


async def verdict(home, action, target=None, data=None, user=None):
    result = await home.tool(
        "action_run", user, action=action, target=target, data=data
    )
    if result.data.get("status") == "awaiting_approval":
        await home.call("task_cancel", id=result.data["id"])
    return result.data.get("status") or result.data["error"]


@pytest.mark.parametrize("seed", range(3))
async def test_no_spelling_opens_anything_without_approval(home, seed):
    chance = random.Random(seed)
    names = {
        "lock": ["lock.front", "Front door", "old front door", "door"],
        "cover": ["cover.garage", "GATE", "cover.all", "cover.blind, cover.garage"],
        "valve": ["valve.water", "water main"],
        "alarm_control_panel": ["Alarm"],
    }
    generic = [
        "homeassistant.turn_on",
        "homeassistant.toggle",
        "cover.set_cover_position",
    ]
    verdicts = []
    for _ in range(150):
        action = chance.choice(OPENING + generic)
        own = names.get(action.split(".")[0]) or chance.choice(list(names.values()))
        said = chance.choice(
            [*own, *own, "Yard", "outside", "group.outer", "all", "ALL "]
        )
        said = chance.choice([said, said.upper(), f" {said} ", [said]])
        data = (
            {"position": chance.choice([1, "100", 50.0])}
            if "position" in action
            else {}
        )
        target, hidden = chance.choice(
            [
                (said, {}),
                ({"entity_id": said}, {}),
                (None, {"entity_id": said}),
                (None, {"target": {"entity_id": said}}),
                ("cover.blind", {"entity_id": said}),
                (None, {"area_id": "yard"}),
                (None, {"data_template": {"entity_id": said}}),
            ]
        )
        action = chance.choice([action, action.upper(), f" {action}"])
        user = chance.choice([None, home.ann, home.bob])
        verdicts.append(await verdict(home, action, target, data | hidden, user))
    assert not home.acted
    assert not {"done", "unexpected"} & set(verdicts)
    assert verdicts.count("awaiting_approval") > 50


async def test_scenes_scripts_and_automations_are_looked_into(home):
    for name in RISKY_SCRIPTS:
        assert (
            await verdict(home, "script.turn_on", f"script.{name}")
            == "awaiting_approval"
        ), name
        assert await verdict(home, f"script.{name}") == "awaiting_approval", name
    for action, target in (
        ("scene.turn_on", "Welcome"),
        ("scene.turn_on", "scene.from_a_hub"),
        ("homeassistant.turn_on", "scene.welcome"),
        ("automation.trigger", "Opener"),
    ):
        assert await verdict(home, action, target) == "awaiting_approval", target
    assert not home.acted
    for name in SAFE_SCRIPTS:
        assert await verdict(home, f"script.{name}") == "done", name


async def test_a_switch_that_is_shown_as_a_lock(home):
    home.put("switch.relay", "off")
    home.device_action("switch.turn_on")
    entry = MockConfigEntry(domain="switch_as_x", options={"entity_id": "switch.relay"})
    entry.add_to_hass(home.hass)
    er.async_get(home.hass).async_get_or_create(
        "lock", "switch_as_x", "x", config_entry=entry
    )
    assert await verdict(home, "switch.turn_on", "relay") == "awaiting_approval"


async def test_verdicts(home):
    home.add_notifier("someone")
    home.device_action("light.speak", fields={"text": cv.template, "other": str})
    for action, target, data, guest, admin in (
        ("light.turn_on", "hall", "brightness: 5", "done", "done"),
        ("lock.lock", "Yard", None, "done", "done"),
        ("cover.open_cover", "blind", None, "done", "done"),
        ("cover.set_cover_position", "Garage", "position: 0", "done", "done"),
        ("homeassistant.turn_off", "Garage", None, "done", "done"),
        ("light.turn_on", "Hidden lamp", None, "target_unknown", "awaiting_approval"),
        (
            "light.speak",
            "hall",
            "other: light.hidden",
            "target_unknown",
            "awaiting_approval",
        ),
        (
            "notify.someone",
            None,
            "message: Hi",
            "action_needs_admin",
            "awaiting_approval",
        ),
        (
            "homeassistant.restart",
            None,
            None,
            "action_needs_admin",
            "awaiting_approval",
        ),
        (
            "scene.apply",
            None,
            "entities: {lock.front: unlocked}",
            "action_needs_admin",
            "awaiting_approval",
        ),
        ("permear.memory_save", None, None, *["action_forbidden"] * 2),
        ("light.explode", "hall", None, *["action_unknown"] * 2),
        ("light.turn_on", "lamp", None, *["target_ambiguous"] * 2),
        ("light.turn_on", "cover.blind", None, *["action_unsuited"] * 2),
        ("light.turn_on", "all", None, *["target_invalid"] * 2),
        ("light.turn_on", " ", None, *["target_missing"] * 2),
        ("light.turn_on", "{{ 'light.hall' }}", None, *["template_not_allowed"] * 2),
        ("light.speak", "hall", "text: '{{ 1 }}'", *["template_not_allowed"] * 2),
        ("light.turn_on", "hall", "brightness: loud", *["data_invalid"] * 2),
        ("light.turn_on", "hall", "a: !include x", *["yaml_not_plain"] * 2),
        ("light.turn_on", "hall", "[" * 5000, *["yaml_too_deep"] * 2),
    ):
        assert await verdict(home, action, target, data) == guest, (action, target)
        assert await verdict(home, action, target, data, home.ann) == admin, (
            action,
            target,
        )
    assert ("cover.close_cover", "cover.garage") in home.acted


async def test_candidates_name_no_hidden_entity(home):
    with refused("target_ambiguous", "light.hall", "light.study"):
        await home.call("action_run", home.bob, action="light.turn_on", target="lamp")
    result = await home.tool(
        "action_run", home.ann, action="light.turn_on", target="Hiden lamp"
    )
    assert "hidden" not in result.data["error_text"].lower()
    assert (await home.tool("entity_inspect", home.ann, target="light.hidden")).error
    assert (await home.call("entity_inspect", home.ann, target="light.hidden"))[
        "state"
    ] == "off"


async def test_a_read_only_account_controls_nothing(home):
    reader = await home.hass.auth.async_create_user(
        "Kid", group_ids=["system-read-only"]
    )
    assert await verdict(home, "light.turn_on", "hall", user=reader) == "not_permitted"


async def test_data_is_literal_and_the_response_comes_back(home):
    home.hass.services.async_register(
        "light",
        "echo",
        lambda call: {"said": call.data["text"]},
        cv.make_entity_service_schema({"text": str}),
        SupportsResponse.ONLY,
    )
    for text in ("'{{ 1 + 1 }}'", "off", "07:30"):
        result = await home.call(
            "action_run", action="light.echo", target="hall", data=f"text: {text}"
        )
        assert result["response"] == {"said": text.strip("'")}


async def test_a_repair_names_what_assist_itself_can_open(home):
    (repair,) = home.repairs("assist_can_open")
    names = repair.translation_placeholders["names"].split(", ")
    assert {"Front door", "Garage", "Gate", "Welcome", "plain", "deep"} <= set(names)
    assert {"Night", *SAFE_SCRIPTS}.isdisjoint(names)
    for entity_id in home.hass.states.async_entity_ids(
        ("lock", "cover", "scene", "script")
    ):
        async_expose_entity(home.hass, "conversation", entity_id, False)
    assert not home.repairs("assist_can_open")


async def test_inspecting_tells_who_did_it(home):
    async def cause():
        return (await home.tool("entity_inspect", target="Hall lamp")).data["changes"][
            0
        ]

    await home.call("action_run", home.bob, action="light.turn_on", target="hall")
    home.hass.states.async_set(
        "light.hall",
        "on",
        {"friendly_name": "Hall lamp"},
        context=home.calls[0].context,
    )
    assert (await cause()).items() >= {
        "cause": "permear",
        "by": "Bob",
        "state": "on",
    }.items()

    attributes = {
        "friendly_name": "Hall lamp",
        "access_token": "abc",
        "big": "x" * 99_999,
    }
    home.hass.states.async_set(
        "light.hall", "off", attributes, context=Context(user_id=home.ann.id)
    )
    assert (await cause()).items() >= {"cause": "person", "by": "Ann"}.items()
    shown = str((await home.tool("entity_inspect", target="Hall lamp")).data)
    assert len(shown) < 5000
    assert "abc" not in shown


async def test_a_template_entity_is_judged_by_its_own_steps(home):
    buttons = [{"name": "Buzzer", "press": UNLOCK}, {"name": "Glow", "press": LAMP}]
    assert await async_setup_component(
        home.hass, "template", {"template": [{"button": buttons}]}
    )
    await home.settle()
    for name, status in (("buzzer", "awaiting_approval"), ("glow", "done")):
        async_expose_entity(home.hass, "conversation", f"button.{name}", True)
        ran = await home.call(
            "action_run", home.bob, action="button.press", target=name
        )
        assert ran["status"] == status


async def test_a_hidden_entitys_name_does_not_mean_a_similar_one(home):
    home.put("light.porch", "off", exposed=False, friendly_name="Porch light")
    home.put("light.back", "off", friendly_name="Back porch light")
    with refused("target_unknown", "Back porch light"):
        await home.call(
            "action_run", home.bob, action="light.turn_on", target="Porch light"
        )


async def test_an_entity_without_the_feature_is_refused_at_once(home):
    assert await async_setup_component(home.hass, "media_player", {})
    home.put("media_player.speaker", "playing", supported_features=1)
    with refused("action_unsuited"):
        await home.call(
            "task_schedule",
            delay_seconds=60,
            action="media_player.turn_off",
            target="speaker",
        )
