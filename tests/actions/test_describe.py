"""What the house does is told in sentences, and an approval is true."""

from copy import deepcopy
from pathlib import Path
import random
import re

from homeassistant.components.automation.config import async_validate_config_item
from homeassistant.const import EVENT_COMPONENT_LOADED
from homeassistant.helpers import (
    area_registry as ar,
    device_registry as dr,
    entity_registry as er,
    floor_registry as fr,
    label_registry as lr,
)
from homeassistant.setup import async_setup_component
import pytest
import yaml

from custom_components.permear.actions.describe import Describer
from custom_components.permear.actions.plan import Call
from custom_components.permear.actions.steps import is_template, leaves
from custom_components.permear.automations.normalize import read
from custom_components.permear.house.conditions import Condition

CORPUS = (Path(__file__).parents[1] / "fixtures/automations.yaml").read_text("utf-8")
LANGUAGES = ("en", "de", "pt-BR")
# Each with its name, and then its device class or its unit.
HOUSE = """
alarm_control_panel.house: [Alarm]
automation.other: [Greeting]
binary_sensor.door: [Front door, door]
binary_sensor.leak: [Cellar leak, moisture]
binary_sensor.motion: [Hall motion, motion]
binary_sensor.smoke: [Smoke alarm, smoke]
binary_sensor.window: [Window, window]
button.chime: [Chime]
calendar.family: [Family calendar]
climate.heating: [Heating]
counter.visits: [Visits]
cover.blinds: [Blinds, blind]
cover.garage: [Garage, garage]
event.doorbell: [Doorbell]
fan.bath: [Bathroom fan]
input_boolean.guests: [Guests]
input_boolean.washing: [Washing]
input_button.radio: [Radio button]
input_datetime.wake: [Alarm clock]
input_number.limit: [Humidity limit, null, "%"]
input_select.mode: [House mode]
light.hall: [Hall]
light.lamp: [Lamp]
light.porch: [Porch]
lock.front: [Lock]
media_player.speaker: [Speaker]
media_player.tv: [TV]
notify.family: [Family chat]
person.ann: [Ann]
person.bob: [Bob]
scene.relax: [Relax]
script.good_night: [Good night]
sensor.freezer: [Freezer, temperature, °C]
sensor.humidity: [Humidity, humidity, "%"]
sensor.lux: [Daylight, illuminance, lx]
sensor.outside: [Outside, temperature, °C]
sensor.power: [Washer power, power, W]
sun.sun: [Sun]
switch.coffee: [Coffee]
switch.console: [Console]
switch.pump: [Pump]
timer.tea: [Tea]
todo.shopping: [Shopping]
tts.piper: [Piper]
vacuum.robbie: [Robbie]
valve.water: [Water]
water_heater.tank: [Tank]
weather.home: [Weather]
zone.home: [Home]
zone.work: [Work]
"""
ENTITIES = yaml.safe_load(HOUSE)


class Reader:
    """The describer, with one language's words."""

    def __init__(self, describer, words):
        self._describer, self._words = describer, words

    def __getattr__(self, method):
        return lambda *args: getattr(self._describer, method)(*args, self._words)


@pytest.fixture
async def readers(home):
    hass, runtime = home.hass, home.entry.runtime_data
    for entity_id, facts in ENTITIES.items():
        keys = ("friendly_name", "device_class", "unit_of_measurement")
        home.put(entity_id, "unknown", **dict(zip(keys, facts, strict=False)))
    ar.async_get(hass).async_create("Kitchen")
    fr.async_get(hass).async_create("Upstairs")
    lr.async_get(hass).async_create("Standby")
    describer = Describer(hass, runtime.entities)
    stop = await describer.async_load(LANGUAGES)
    # Only their translations are needed, and they come after the describer has loaded.
    others = {"door", "mqtt", "persistent_notification"}
    for domain in {i.partition(".")[0] for i in ENTITIES} | others:
        hass.config.components.add(domain)
        hass.bus.async_fire(EVENT_COMPONENT_LOADED, {"component": domain})
    await home.settle()
    yield {tag: Reader(describer, runtime.translations(tag)) for tag in LANGUAGES}
    stop()


@pytest.fixture
def corpus(home):
    device_id = home.add_satellite("Dimmer")
    return [read(each) for each in yaml.safe_load(CORPUS.replace("DEVICE", device_id))]


def in_each(readers, method, *args):
    return [getattr(reader, method)(*args) for reader in readers.values()]


async def test_calls(readers):
    heat = [Call("climate.set_temperature", ["climate.heating"], {"temperature": 17.5})]
    assert in_each(readers, "calls", heat) == [
        "set Heating to 17.5 °C",
        "Heating auf 17,5 °C stellen",
        "ajustar Heating para 17,5 °C",
    ]
    assert in_each(readers, "done", heat) == [
        "Heating set to 17.5 °C",
        "Heating auf 17,5 °C gestellt",
        "Ajustei Heating para 17,5 °C",
    ]
    off = [
        Call(f"{i.partition('.')[0]}.turn_off", [i])
        for i in ("media_player.tv", "switch.console", "light.lamp")
    ]
    assert in_each(readers, "calls", off) == [
        "turn off TV, Console and Lamp",
        "TV, Console und Lamp ausschalten",
        "desligar TV, Console e Lamp",
    ]
    dim = Call("light.turn_on", ["light.hall"], {"brightness_pct": 40})
    assert readers["de"].done([dim, Call("light.turn_on", ["light.lamp"])]) == (
        "Hall eingeschaltet (Helligkeit: 40 %); Lamp eingeschaltet"
    )
    assert readers["de"].calls([Call("vacuum.locate", ["vacuum.robbie"])]) == (
        "„Staubsauger orten“ für Robbie ausführen"
    )


async def test_every_action_of_the_corpus_can_be_told_as_done(readers, corpus):
    steps = [step for config in corpus for step in config["actions"]]
    calls = [
        Call(step["action"], [entity_id], step.get("data", {}))
        for step in steps
        if isinstance(entity_id := step.get("target", {}).get("entity_id"), str)
        and entity_id in ENTITIES
    ]
    assert len(calls) > 50
    for call in calls:
        for text in in_each(readers, "done", [call]):
            assert text[0].isupper() or text[0] in "„“", text
            assert ENTITIES[call.entity_ids[0]][0] in text


async def test_codes_are_hidden_however_deep(readers):
    calls = [
        Call("lock.unlock", ["lock.front"], {"code": "4821"}),
        Call("script.good_night", [], {"doors": [{"pin": 4821}]}),
    ]
    for text in in_each(readers, "calls", calls) + in_each(readers, "done", calls):
        assert "4821" not in text
    assert readers["en"].calls(calls[:1]) == "unlock Lock (code: hidden)"


@pytest.mark.parametrize(
    ("entity_id", "value", "said"),
    [
        ("binary_sensor.door", "on", ["open", "geöffnet", "aberto"]),
        ("person.ann", "not_home", ["away", "abwesend", "ausente"]),
        ("person.ann", "Work", ["Work"] * 3),
        ("sensor.outside", "21.5", ["21.5 °C", "21,5 °C", "21,5 °C"]),
        ("sensor.outside", "-0.30000000000000004", ["-0.3 °C", "-0,3 °C", "-0,3 °C"]),
        (
            "sensor.lux",
            "unavailable",
            ["unavailable", "nicht verfügbar", "indisponível"],
        ),
        ("sensor.gone", "spin_cycle", ["spin cycle"] * 3),
    ],
)
async def test_states_are_in_the_readers_language(readers, entity_id, value, said):
    assert in_each(readers, "state", entity_id, value) == said


async def test_a_reading_is_rounded_as_the_frontend_rounds_it(home, readers):
    registry = er.async_get(home.hass)
    entity_id = registry.async_get_or_create("sensor", "test", "1").entity_id
    registry.async_update_entity_options(entity_id, "sensor", {"display_precision": 1})
    assert readers["de"].state(entity_id, "3.14159") == "3,1"


async def test_conditions(readers):
    thaw = Condition(above=-10, for_seconds=300)
    assert in_each(readers, "condition", "sensor.freezer", thaw) == [
        "Freezer is above -10 °C for 5 minutes",
        "Freezer ist über -10 °C (5 Minuten lang)",
        "Freezer está acima de -10 °C por 5 minutos",
    ]
    say = readers["en"].condition
    assert say("cover.garage", Condition(to="open", for_seconds=5400)) == (
        "Garage is open for 1 hour 30 minutes"
    )
    assert say("sensor.outside", Condition(above=0.0, below=4.5)) == (
        "Outside is between 0 °C and 4.5 °C"
    )


async def test_the_corpus_is_what_home_assistant_accepts(home, corpus):
    assert await async_setup_component(home.hass, "automation", {})
    assert len(corpus) == 100
    for config in corpus:
        if {"device", "mqtt"}.isdisjoint(t["trigger"] for t in config["triggers"]):
            await async_validate_config_item(home.hass, "test", deepcopy(config))


@pytest.mark.parametrize("language", LANGUAGES)
async def test_automations_read_as_plain_words(readers, corpus, language):
    """No braces, ids, keys or YAML's own words, not even inside quotation marks."""
    raw = re.compile(
        r"[{}\[\]_*]|[a-z]\.[a-z]|\b(?:true|false|null|None)\b|[0-9a-f]{32}"
    )
    texts = [
        readers[language].automation(config)
        for config in corpus
        if not any(map(is_template, leaves(config)))
    ]
    not_plain = [text for text in texts if raw.search(text)]
    assert len(not_plain) <= len(texts) / 10, "\n\n".join(not_plain)


async def test_a_template_is_shown_whole_and_called_one(readers, corpus):
    found = [(c, text) for c in corpus for text in leaves(c) if is_template(text)]
    assert len(found) > 10
    for config, template in found:
        for text in in_each(readers, "automation", config):
            assert re.search(f"[Tt]emplate .{re.escape(template)}", text), text


async def test_an_outline_says_what_belongs_to_what(readers, corpus):
    by_alias = {config["alias"]: config for config in corpus}
    assert readers["en"].automation(
        by_alias["Motion light by trigger"]
    ).splitlines() == [
        "“Motion light by trigger”",
        "When: Hall motion becomes detected.",
        "Or when: Hall motion becomes clear for 2 minutes.",
        "Then:",
        "1. if trigger 1 started it (Hall motion becomes detected):",
        "1.1. turn on Hall.",
        "2. otherwise, if trigger 2 started it (Hall motion becomes clear for 2 minutes):",
        "2.1. turn off Hall.",
    ]
    assert readers["de"].automation(by_alias["Smoke"]).splitlines()[2:] == [
        "Aktionen:",
        "1. alles gleichzeitig:",
        "1.1. nacheinander:",
        "1.1.1. Lock aufschließen.",
        "1.1.2. Blinds öffnen.",
        "1.2. Hall, Porch und Lamp einschalten (Blinken: Lang).",
    ]


# Edits to these change nothing that runs, or only what is hidden on purpose.
IDLE = {"alias", "description", "metadata", "code", "id"}
FLAGS = ("enabled", "continue_on_error")
DEFAULTS = ("single", "*", "enter", "start", "each", {"behavior": "each"})
SWAPS = [
    ("on", "off"),
    ("sunrise", "sunset"),
    ("enter", "leave"),
    ("start", "end"),
    ("and", "or"),
    ("not", "or"),
    ("any", "all"),
    ("restart", "queued"),
    ("parallel", "queued"),
    ("above", "below"),
    ("after", "before"),
    ("to", "not_to"),
    ("from", "not_from"),
    ("while", "until"),
    ("minutes", "hours"),
    ("parallel", "sequence"),
]
SWAPPED = dict(SWAPS) | {b: a for a, b in SWAPS}


def places(node, path=()):
    """Yield the path of every value."""
    items = node.items() if isinstance(node, dict) else enumerate(node)
    for key, value in items:
        if key not in IDLE:
            yield (*path, key)
            if isinstance(value, dict | list):
                yield from places(value, (*path, key))


def other_value(rng, value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + rng.choice([1, 7, 60])
    if value in ENTITIES:
        return rng.choice(sorted(ENTITIES.keys() - {value}))
    if re.fullmatch(r"-?\d\d(:\d\d)+", value or ""):
        return f"{value[:-1]}{(int(value[-1]) + 1) % 10}"
    return SWAPPED.get(value, f"{value}x")


def mutated(rng, config):
    """Return a copy with one edit that changes what it does, or None."""
    config = parent = deepcopy(config)
    *path, key = rng.choice(list(places(config)))
    for step in path:
        parent = parent[step]
    value = parent[key]
    is_node = isinstance(value, dict) and isinstance(key, int)
    is_step = is_node and path[-1] in (
        "actions",
        "sequence",
        "then",
        "else",
        "parallel",
    )
    match rng.choice(["value", "value", "key", "drop", "add", "move", "nest"]):
        case "value" if not isinstance(value, dict | list):
            parent[key] = other_value(rng, value)
        case "key" if key in SWAPPED and SWAPPED[key] not in parent and value:
            parent[SWAPPED[key]] = parent.pop(key)
        case "drop" if value and value not in DEFAULTS:
            del parent[key]
        case "add" if is_node and value.keys().isdisjoint(FLAGS):
            extras = [{"enabled": False}, {"enabled": "{{ x }}"}, {"novel": 1}]
            value |= rng.choice(extras + [{"continue_on_error": True}] * is_step)
        case "move" if is_step and key and parent[key - 1] != value:
            parent.insert(key - 1, parent.pop(key))
        case "nest" if is_step and key and "then" in parent[key - 1]:
            parent[key - 1]["then"].append(parent.pop(key))
        case _:
            return None
    return config


@pytest.mark.parametrize("language", LANGUAGES)
async def test_any_edit_that_changes_behaviour_changes_the_summary(
    readers, corpus, language
):
    rng, say, edits = random.Random(language), readers[language].automation, 0
    for config in corpus:
        before = say(config)
        for edited in filter(None, (mutated(rng, config) for _ in range(100))):
            edits += 1
            assert say(edited) != before, f"{config}\n{edited}"
    assert edits > 3000


ON = {"action": "light.turn_on", "target": {"entity_id": "light.hall"}}
OFF = ON | {"action": "light.turn_off"}
A, B, C = (
    {"condition": "state", "entity_id": f"switch.{name}", "state": "on"}
    for name in ("coffee", "console", "pump")
)
DOOR = {"trigger": "state", "entity_id": "binary_sensor.door"}
NOON = {"trigger": "time", "at": "12:00"}


def tell(message, **more):
    return {"action": "notify.phone", "data": {"message": message, **more}}


def lights(*entity_ids):
    return ON | {"target": {"entity_id": list(entity_ids)}}


NEAR_TWINS = {
    "actions": [
        [ON, OFF],
        [{"parallel": [ON, OFF]}],
        [{"parallel": [[ON, OFF]]}],
        [ON | {"continue_on_error": True}, OFF],
        [{"if": A, "then": [ON, OFF]}],
        [{"if": A, "then": ON}, OFF],
        [{"if": A, "then": ON, "else": OFF}],
        [{"if": A, "then": ON}, {"choose": [], "default": OFF}],
        [{"if": A, "then": {"if": B, "then": ON, "else": OFF}}],
        [{"if": A, "then": {"if": B, "then": ON}, "else": OFF}],
        [{"if": A, "then": ON}, {"if": B, "then": OFF}],
        [
            {
                "choose": [
                    {"conditions": A, "sequence": ON},
                    {"conditions": B, "sequence": OFF},
                ]
            }
        ],
        [{"if": A | {"enabled": False}, "then": ON}],
        [{"if": A, "then": ON, "enabled": False}],
        [A, ON],
        [{"sequence": [A]}, ON],
        *([{"if": {"condition": "trigger", "id": i}, "then": ON}] for i in (0, 1, "x")),
        [tell("a", title="b")],
        [tell("a” to “phone” (title: “b")],
        [tell("a\nb")],
        [tell("a b")],
        *([tell("x" * 500 + end)] for end in "ab"),
        [lights("light.hall", "light.lamp")],
        [lights("light.both")],
        [lights("light.twin")],
        [lights("light.porch")],
        *(
            [lights(*["light.hall"] * 8, last)]
            for last in ("light.lamp", "light.porch")
        ),
        *(
            [{"action": f"{d}.turn_on", "target": {"area_id": "kitchen"}}]
            for d in ("light", "fan")
        ),
        *([{"variables": {"x": x}}] for x in (1, "1", [1], True, None, [], {}, "")),
        *([{"delay": length}] for length in (86400, 86401, 0.5, 1234567, 1234568)),
    ],
    "conditions": [
        [{"or": [A, {"and": [B, C]}]}],
        [{"and": [{"or": [A, B]}, C]}],
        [{"not": [A, B]}],
        [{"not": [{"and": [A, B]}]}],
        [{"not": [A]}, B],
        *(
            [A | {"entity_id": ["light.hall", "light.lamp"], "match": m}]
            for m in ("any", "all")
        ),
    ],
    "triggers": [
        [DOOR],
        [DOOR | {"to": None}],
        [DOOR | {"to": "on"}],
        [DOOR | {"to": "open"}],
        [DOOR | {"from": "on", "for": 5}],
        [DOOR | {"from": "on", "to": None, "for": 5}],
        *([DOOR | {"attribute": "level", "to": to}] for to in (5, "5")),
        *(
            [DOOR | {"entity_id": ["binary_sensor.door", "cover.garage"], "to": to}]
            for to in ("on", "open", ["on", "open"])
        ),
        *(
            [{"trigger": "time_pattern", u: p}]
            for u in ("hours", "minutes")
            for p in (5, "/5", "*")
        ),
    ],
    "mode": ["restart", "queued", "parallel"],
}


@pytest.mark.parametrize("language", LANGUAGES)
async def test_near_twins_read_differently(home, readers, language):
    joint = home.entry.runtime_data.translations(language)("and")
    home.put("light.both", "on", friendly_name=f"Hall {joint} Lamp")
    home.put("light.twin", "on", friendly_name="Porch")
    base = {"alias": "Same", "triggers": [NOON, NOON], "actions": [ON]}
    seen = {}
    for key, variants in NEAR_TWINS.items():
        for variant in variants:
            text = readers[language].automation(base | {key: variant})
            assert seen.setdefault(text, variant) is variant, text


async def test_devices_that_share_a_name_are_told_apart(home, readers):
    first, second = home.add_satellite("Plug"), home.add_satellite("Other")
    dr.async_get(home.hass).async_update_device(second, name_by_user="Plug")
    texts = {
        readers["en"].automation({"actions": [ON | {"target": {"device_id": device}}]})
        for device in (first, second)
    }
    assert len(texts) == 2


async def test_entities_that_share_a_name_are_told_apart_in_words(home, readers):
    home.put("switch.hall", "on", friendly_name="Hall")
    home.put("input_boolean.porch", "on", friendly_name="Porch", exposed=False)
    same = ["light.hall", "switch.hall", "light.porch", "input_boolean.porch"]
    assert readers["en"].names(same) == (
        "Hall (light), Hall (switch), Porch and Porch (input boolean)"
    )
