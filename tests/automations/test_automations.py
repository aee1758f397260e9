"""Proposed, checked, approved and real."""

import json
import logging
from unittest.mock import patch

from homeassistant.helpers import area_registry as ar, entity_registry as er
import pytest
import yaml

from custom_components.permear.automations import editing
from tests.helpers.agent import cite
from tests.helpers.automation_home import load_automations
from tests.helpers.compiles import as_if_also_last_week
from tests.helpers.home import refused

DOOR = {"trigger": "state", "entity_id": "Front door", "to": "open"}
LAMP = {"action": "light.turn_on", "target": {"entity_id": "Hall"}}
SIMPLE = {"alias": "Welcome", "triggers": [DOOR], "actions": [LAMP]}
THEIRS = """\
\ufeff# My automations\r
- id: '1'   # keep this\r
  alias: Mine\r
  triggers: {trigger: event, event_type: !secret word}\r
  actions: {action: light.turn_off, target: {entity_id: light.hall}}\r
# The end\r
"""


@pytest.fixture
def expected_lingering_timers():
    """Real automations keep their triggers' timers."""
    return True


@pytest.fixture(autouse=True)
async def house(clock, home):
    home.put(
        "binary_sensor.door", "off", device_class="door", friendly_name="Front door"
    )
    home.put("light.hall", "off", friendly_name="Hall")
    home.hass.states.async_set("light.all", "off", {"entity_id": ["light.hall"]})
    home.put("lock.front", "locked", friendly_name="Lock")
    home.put("sensor.heat", "20", friendly_name="Heat")
    home.put("sensor.secret", "42", exposed=False)
    home.put("switch.hidden", "on", exposed=False)
    home.device_action(
        "light.turn_off", "light.toggle", "lock.unlock", "switch.turn_on"
    )
    home.device_action("light.turn_on", fields={"brightness": int})
    home.write("../secrets.yaml", "word: dusk")


@pytest.fixture
async def decide(home, connect):
    send = await connect(home.ann)

    async def decide_on(request, approve=True):
        reply = await send("permear/decide", approval_id=request["id"], approve=approve)
        return reply["result"]["failure"]

    return decide_on


async def propose(home, user=None, **changes):
    return await home.call(
        "automation_propose", user or home.bob, config=SIMPLE | changes
    )


async def test_from_a_conversation_to_a_running_automation_and_away(home, decide):
    file = await load_automations(home, THEIRS)
    text = """```yaml
id: '1'
alias: Welcome
trigger:
  platform: state
  entity_id: the front door
  to: open
action:
  service: light.turn_on
  entity_id: Hall
```"""
    asked = (await home.tool("automation_propose", user=home.bob, config=text)).data
    assert asked["summary"].splitlines() == [
        "“Welcome”",
        "When: Front door becomes on.",
        "Then: turn on Hall.",
        "Other automations control the same entities: Mine.",
    ]
    assert "not replayed" in asked["replay"]
    assert (await home.tool("automation_propose", config=text)).data["id"] == asked[
        "id"
    ]
    assert file.read_bytes() == THEIRS.encode()
    assert (
        "entity_id: light.hall"
        in home.repairs("approval")[0].translation_placeholders["exact"]
    )

    await home.restart()
    assert await decide(asked) is None
    assert file.read_bytes().startswith(THEIRS.encode())
    await home.change("binary_sensor.door", "on")
    assert home.acted == [("light.turn_on", "light.hall")]
    assert [item["alias"] for item in await home.status("automations")] == ["Welcome"]

    with refused("automation_unknown", "Welcome"):
        await home.call("automation_remove", id="Mine")
    removal = await home.call("automation_remove", home.bob, id=asked["id"])
    assert home.hass.states.get("automation.welcome")
    await decide(removal)
    assert file.read_bytes() == THEIRS.encode()
    assert home.hass.states.async_entity_ids("automation") == ["automation.mine"]
    assert not er.async_get(home.hass).async_get("automation.welcome")


async def test_a_real_automation_fits(home, decide):
    await load_automations(home)
    phone = home.add_notifier("phone")
    tell = {
        "action": "notify.phone",
        "data": {
            "message": "{{ trigger.to_state.name }} at {{ states('sensor.heat') }}"
        },
    }
    warm = {"condition": "numeric_state", "entity_id": "Heat", "above": 19}
    asked = await propose(
        home,
        triggers=[
            DOOR | {"id": "door"},
            {"trigger": "time", "at": "07:30", "weekday": ["sat"]},
        ],
        conditions=[
            "{{ is_state('lock.front', 'locked') and now().hour > 5 }}",
            {"or": [warm]},
        ],
        actions=[
            {
                "choose": [{"conditions": warm, "sequence": tell}],
                "default": {"delay": "00:05:00"},
            },
            {
                "repeat": {
                    "count": 2,
                    "sequence": LAMP
                    | {"data": {"brightness": "{{ 10 * repeat.index }}"}},
                }
            },
            {"wait_for_trigger": DOOR | {"to": "closed"}},
            {
                "if": warm,
                "then": {"action": "lock.unlock", "target": {"entity_id": "Lock"}},
            },
        ],
        mode="restart",
    )
    for words in (
        "at 07:30 on Saturday",
        "Heat is above 19",
        "wait 5 minutes",
        "can unlock, disarm or open Lock",
    ):
        assert words in asked["summary"]
    await decide(asked)
    home.put("binary_sensor.door", "on")
    await home.until(lambda: len(home.calls) == 2)
    await home.change("binary_sensor.door", "off")
    assert phone == [{"message": "Front door at 20"}]
    assert [call.data.get("brightness") for call in home.calls] == [10, 20, None]


def message(template):
    return {"actions": [{"action": "notify.phone", "data": {"message": template}}]}


def deep(step):
    return {
        "actions": [
            {
                "if": "{{ 1 }}",
                "then": LAMP,
                "else": {"parallel": [{"repeat": {"count": 1, "sequence": step}}]},
            }
        ]
    }


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        (deep({"action": "light.explode", "entity_id": "Hall"}), "action_unknown"),
        (
            deep({"action": "switch.turn_on", "entity_id": "switch.hidden"}),
            "target_unknown",
        ),
        (deep({"action": "permear.memory_delete"}), "action_forbidden"),
        (deep({"action": "{{ 'lock.unlock' }}"}), "template_not_allowed"),
        (deep({"action": "lock.unlock", "target": "{{ x }}"}), "template_not_allowed"),
        (
            deep({"action": "lock.unlock", "data": {"entity_id": "all"}}),
            "target_invalid",
        ),
        (deep({"action": "lock.unlock", "data": "{{ x }}"}), "automation_invalid"),
        (deep({"event": "anything"}), "automation_invalid"),
        (
            deep({"condition": "state", "entity_id": "sensor.secret", "state": "1"}),
            "target_unknown",
        ),
        (
            deep(
                {"wait_for_trigger": {"trigger": "event", "event_type": "call_service"}}
            ),
            "trigger_needs_admin",
        ),
        (deep("turn it on"), "automation_invalid"),
        ({"actions": [LAMP | {"data": {"colour": "red"}}]}, "data_invalid"),
        (
            {"triggers": [{"trigger": "conversation", "command": "hi"}]},
            "conversation_trigger",
        ),
        ({"triggers": [DOOR | {"entity_id": "sensor.secret"}]}, "target_unknown"),
        ({"triggers": [DOOR | {"entity_id": "Back door"}]}, "target_unknown"),
        ({"triggers": [DOOR | {"to": "ajar"}]}, "state_impossible"),
        (
            {
                "triggers": [
                    {
                        "trigger": "numeric_state",
                        "entity_id": "Heat",
                        "above": "sensor.secret",
                    }
                ]
            },
            "target_unknown",
        ),
        ({"triggers": [{"trigger": "time", "at": "25:99"}]}, "automation_invalid"),
        ({"triggers": [{"trigger": "state", "entity_id": "Hall"}]}, "triggers_itself"),
        (
            {
                "triggers": [
                    {
                        "trigger": "template",
                        "value_template": "{{ states.light.hall.state }}",
                    }
                ],
                "actions": [LAMP | {"action": "light.toggle"}],
            },
            "triggers_itself",
        ),
        (
            {"triggers": [{"trigger": "time", "at": "input_datetime.nope"}]},
            "target_unknown",
        ),
        (
            {
                "triggers": [
                    {"trigger": "zone", "entity_id": "Heat", "zone": "zone.nowhere"}
                ]
            },
            "target_unknown",
        ),
        (
            {"triggers": [{"trigger": "state", "entity_id": "light.all"}]},
            "triggers_itself",
        ),
        (message("{{ states('Heat') }}"), "automation_invalid"),
        (
            message(
                "{% set trigger = {'entity_id': 'sensor.secret'} %}{{ states(trigger.entity_id) }}"
            ),
            "template_too_wide",
        ),
        (
            message("{{ states(trigger.entity_id) }}")
            | {"variables": {"trigger": {"entity_id": "x"}}},
            "template_too_wide",
        ),
        (
            message("{{ ['sensor.secret'] | select('has_value') | list }}"),
            "target_unknown",
        ),
        ({"alias": " MINE "}, "alias_taken"),
        ({"alias": ""}, "automation_invalid"),
        ({"use_blueprint": {"path": "x.yaml"}}, "automation_invalid"),
        ({"variables": {"x": "{{ states('sensor.secret') }}"}}, "target_unknown"),
        (message("{{ states.sensor.secret.state }}"), "target_unknown"),
        (message("{{ 'sensor.secret' | states }}"), "target_unknown"),
        (message("{{ states('sensor.' ~ 'secret') }}"), "template_too_wide"),
        (message("{{ states | list }}"), "template_too_wide"),
        (message("{{ states['sensor']['secret'] }}"), "template_too_wide"),
        (
            message("{% set f = state_attr %}{{ f('sensor.secret', 'x') }}"),
            "template_too_wide",
        ),
        (
            message("{{ 'sensor.secret'.split() | map('states') | list }}"),
            "template_too_wide",
        ),
        (message("{{ expand('sensor.secret') }}"), "template_too_wide"),
        (message("{{ broken"), "automation_invalid"),
    ],
)
async def test_it_is_refused_before_anyone_is_asked(home, changes, key):
    await load_automations(home, THEIRS)
    home.add_notifier("phone")
    with refused(key):
        await propose(home, **changes)
    assert not home.messages


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("alias: [", "yaml_invalid"),
        ("a: &x [1]\nb: *x", "yaml_not_plain"),
        ("alias: !include secrets.yaml", "yaml_not_plain"),
        ("[" * 5000, "yaml_too_deep"),
        ("alias: " + "x" * 40_000, "yaml_too_large"),
        ("just words", "automation_invalid"),
        ("actions:\n  action: a.b\n  action: c.d", "yaml_invalid"),
    ],
    ids=range(7),
)
async def test_bad_yaml(home, text, key):
    with refused(key):
        await home.call("automation_propose", config=text)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (
            {
                "triggers": [
                    {"trigger": "state", "entity_id": "Hall", "to": "on", "for": 600}
                ],
                "actions": [{"action": "light.turn_off", "entity_id": "Hall"}],
            },
            "for 10 minutes",
        ),
        (
            {
                "triggers": [{"trigger": "state", "entity_id": "TV", "to": "playing"}],
                "actions": [{"action": "media_player.volume_down", "entity_id": "TV"}],
            },
            "volume down” on TV",
        ),
        (
            {"triggers": [DOOR | {"entity_id": "binary_sensor.door, cover.garage"}]},
            "Front door or garage becomes on or open",
        ),
        (
            {
                "triggers": [
                    {"trigger": "sun", "event": "sunset", "offset": "-00:30:00"}
                ]
            },
            "sunset − 30 minutes",
        ),
        (
            {
                "actions": [
                    {"wait_for_trigger": DOOR, "timeout": 5},
                    LAMP | {"enabled": False},
                ]
            },
            "5 seconds.\n2. turn on Hall (this step is disabled)",
        ),
        (
            message(
                "{{ states(trigger.entity_id) }} {{ states['sensor.heat'].state }}"
            ),
            "}}” to “phone”",
        ),
    ],
)
async def test_what_only_looks_wrong_is_accepted_and_told_truly(home, changes, words):
    home.put("media_player.tv", "off", friendly_name="TV")
    home.put("cover.garage", "closed")
    home.device_action("media_player.volume_down")
    home.add_notifier("phone")
    assert words in (await propose(home, **changes))["summary"]


async def test_one_whose_entity_is_disabled_can_still_be_removed(home, decide):
    file = await load_automations(home)
    await decide(await propose(home))
    er.async_get(home.hass).async_update_entity(
        "automation.welcome", disabled_by=er.RegistryEntryDisabler.USER
    )
    await home.settle()
    await decide(await home.call("automation_remove", id="Welcome"))
    assert file.read_text() == "[]\n"


async def test_the_limit_counts_what_waits_and_a_proposal_can_be_withdrawn(home):
    await home.restart(max_automations=1)
    await propose(home)
    with refused("too_many_automations", "1"):
        await propose(home, alias="Another")
    assert (await home.call("automation_remove", home.bob, id="welcome"))[
        "status"
    ] == "cancelled"
    await propose(home, alias="Another")


async def test_a_file_that_is_not_included_is_rolled_back_with_the_fix(home, decide):
    file = await load_automations(home, "# Empty\n", "automation: []")
    assert "automation ui: !include automations.yaml" in await decide(
        await propose(home)
    )
    assert file.read_text() == "# Empty\n"
    assert home.repairs("automation_failed")
    assert not home.hass.states.async_entity_ids("automation")


@pytest.mark.parametrize(
    ("path", "words"),
    [("automations.yaml", "line 2"), ("configuration.yaml", "taken out again")],
)
async def test_a_broken_file_is_never_changed(home, decide, path, words):
    file = await load_automations(home)
    asked = await propose(home)
    home.write(f"../{path}", "- a\n b: [")
    before = file.read_text()
    assert words in await decide(asked)
    assert file.read_text() == before


async def test_a_folder_of_automations_works_and_its_agent_file_is_adopted(
    home, decide
):
    old = "- {alias: Old, id: permear_agent_17, trigger: [{platform: event, event_type: x}], action: []}\n"
    agent_file = home.write("../automations/agent_automations.yaml", old)
    unused = await load_automations(
        home, "[]", "automation: !include_dir_merge_list automations/"
    )
    assert await decide(await propose(home)) is None
    await decide(await home.call("automation_remove", id="old"))
    assert [item["alias"] for item in yaml.safe_load(agent_file.read_text())] == [
        "Welcome"
    ]
    assert [item["alias"] for item in await home.status("automations")] == ["Welcome"]
    assert unused.read_text() == "[]"


async def test_a_save_in_the_editor_meanwhile_is_not_lost(home, decide):
    file = await load_automations(home)
    saves = [THEIRS]

    def while_the_editor_saves(text, item):
        if saves:
            file.write_bytes(saves.pop().encode())
        return editing.with_item(text, item)

    with patch(
        "custom_components.permear.automations.installer.with_item",
        while_the_editor_saves,
    ):
        await decide(await propose(home))
    assert file.read_bytes().startswith(THEIRS.encode())
    assert home.hass.states.get("automation.welcome")


async def test_the_house_is_judged_again_at_approval(home, decide):
    file = await load_automations(home)
    asked = await propose(home)
    home.hass.states.async_remove("light.hall")
    assert "light.hall" in await decide(asked)
    assert file.read_text() == "[]\n"


async def test_its_failures_are_permears_own_and_the_report_names_idle_ones(
    home, decide
):
    await load_automations(home)
    await decide(await propose(home))
    logging.getLogger("homeassistant.components.automation.welcome").error(
        "Step 1 failed"
    )
    await home.cycle("compile")
    assert "never run: Welcome" in home.told("compile")[0]
    assert (
        home.sensor("health").attributes["self_errors"][0]["source"]
        == "automation.welcome"
    )


def write_routines(home, entity_ids, hour):
    for day in range(23, 29):
        events = [
            {"time": f"{hour}:00", "entity_id": i, "state": "on", "detail": f"{i} on"}
            for i in entity_ids
        ]
        home.write(
            f"daily/day{day}.json",
            json.dumps({"date": f"2027-02-{day}", "events": events}),
        )


async def test_routines_arrive_as_a_few_proposals_and_a_declined_one_stays_away(
    home, decide
):
    write_routines(home, ["light.hall"], 19)
    await as_if_also_last_week(home)
    await home.cycle("compile")
    (asked,) = home.sensor("approvals").attributes["approvals"]
    assert "at 19:00" in asked["summary"]
    await decide(asked, approve=False)
    await home.restart()

    lights = ["light.hall", *(f"light.l{number}" for number in range(4))]
    for light in lights:
        home.put(light, "off")
    write_routines(home, lights, 20)
    await as_if_also_last_week(home)
    await home.cycle("compile")
    assert home.sensor("approvals").state == "2"
    assert "Hall" not in str([home.told("approval")[1:], home.told("compile")[1:]])


async def test_a_models_suggestion_is_only_about_its_evidence(home, model):
    def suggestion(alias, step, prompt):
        config = yaml.safe_dump(
            {
                "alias": alias,
                "triggers": [{"trigger": "sun", "event": "sunset"}],
                "actions": [step],
            }
        )
        return {
            "kind": "suggestion",
            "text": f"{alias} the hall at dusk",
            "evidence": cite(prompt, "hall"),
            "automation": config,
        }

    steps = {
        "Light": {"action": "light.toggle", "entity_id": "Hall"},
        "Unlock": {"action": "lock.unlock", "entity_id": "Lock"},
    }
    model.answers["compile"] = lambda prompt: {
        "changes": [suggestion(*item, prompt) for item in steps.items()]
    }
    write_routines(home, ["light.hall"], 19)
    await home.cycle("compile")
    asked = str(home.told("approval"))
    assert ("at sunset" in asked, "Lock" in asked) == (True, False)


async def test_a_repair_names_the_old_automations_that_are_still_on(home):
    await load_automations(
        home, "- {id: permear_prebriefing, alias: Old, triggers: [], actions: []}"
    )
    assert home.repairs("old_automations")[0].translation_placeholders == {
        "names": "Old"
    }
    await home.hass.services.async_call(
        "automation", "turn_off", {"entity_id": "automation.old"}, blocking=True
    )
    assert not home.repairs("old_automations")


async def test_an_area_may_go_by_its_name(home):
    area = ar.async_get(home.hass).async_create("Guest Room")
    entry = er.async_get(home.hass).async_get_or_create("light", "scripted", "bed")
    er.async_get(home.hass).async_update_entity(entry.entity_id, area_id=area.id)
    home.put(entry.entity_id, "off", friendly_name="Bedside")
    asked = await propose(home, actions=[LAMP | {"target": {"area_id": "Guest Room"}}])
    assert "turn on Bedside" in asked["summary"]
