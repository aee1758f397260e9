"""People are written to in their own language, with or without a model."""

import json
from pathlib import Path
import re
from string import Formatter

from homeassistant.setup import async_setup_component
import pytest

from custom_components.permear import const
from custom_components.permear.util import translations as wording
from tests.helpers.automation_home import load_automations

TRANSLATIONS = Path(const.__file__).with_name("translations")
TRANSLATED = [language for language in wording.LANGUAGES if language != "en"]
LEAK, DOOR = "binary_sensor.leak", "binary_sensor.door"


def strings(language):
    def flatten(node, path):
        for key, value in node.items():
            if isinstance(value, dict):
                yield from flatten(value, f"{path}{key}.")
            else:
                yield f"{path}{key}", value

    text = (TRANSLATIONS / f"{language}.json").read_text(encoding="utf-8")
    return dict(flatten(json.loads(text), ""))


def placeholders(language):
    return {
        key: {name for _, name, _, _ in Formatter().parse(text) if name is not None}
        for key, text in strings(language).items()
    }


@pytest.fixture
async def german_home(clock, bare_home):
    bare_home.hass.config.language = "de"
    # For the names of its states.
    assert await async_setup_component(bare_home.hass, "binary_sensor", {})
    bare_home.put(DOOR, "off", device_class="door", friendly_name="Haustür")
    bare_home.put("light.hall", "off", friendly_name="Flurlicht")
    bare_home.device_action("light.turn_on", "light.turn_off")
    await bare_home.start()
    return bare_home


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_language_has_the_keys_and_placeholders_of_english(language):
    assert list(strings(language)) == list(strings("en"))
    assert placeholders(language) == placeholders("en")


@pytest.mark.parametrize("language", wording.LANGUAGES)
def test_no_string_is_empty_or_quotes_a_placeholder(language):
    """The frontend takes '{name}' for literal text, and does not fill it in."""
    assert not [
        key
        for key, text in strings(language).items()
        if not text.strip() or re.search(r"'\{|\}'", text)
    ]


async def test_a_leak_is_told_at_once_in_each_members_language(clock, home, model):
    home.put(LEAK, "off", exposed=False, device_class="moisture", friendly_name="Pia")
    anns, bobs = home.add_phone(home.ann), home.add_phone(home.bob)
    home.add_member(home.ann, language="de")
    home.add_member(home.bob, language="pt-BR")
    await home.restart()
    model.answers["prebriefing"] = {"alerts": []}  # It would say that all is well.
    await clock.until("02:10")
    for earlier in (model.tasks, anns, bobs):
        earlier.clear()

    await home.change(LEAK, "on")

    assert [sent["message"] for sent in bobs] == [
        "Vazamento de água detectado: Pia (02:10)."
    ]
    assert [sent["message"] for sent in anns] == ["Wasserleck erkannt: Pia (02:10)."]
    assert not model.tasks


async def test_a_reminder_and_its_buttons_are_german(german_home, clock):
    home = german_home
    phone = home.add_phone(home.bob)
    await home.tool("task_schedule", home.bob, delay_seconds=60, message="Müll raus")
    await clock.tick(minutes=1)
    (sent,) = phone
    assert sent["message"] == "Erinnerung: Müll raus"
    assert [b["title"] for b in sent["data"]["actions"]] == ["Erledigt", "Später"]


async def test_the_plain_briefing_is_german(german_home):
    home = german_home
    await home.change(DOOR, "on", "off")
    await home.call("journal_add", text="Das Paket ist da")
    await home.call(
        "task_schedule", at="23:00", action="light.turn_off", target="Flurlicht"
    )
    await home.cycle("briefing")
    (told,) = home.told("briefing")
    assert told.splitlines() == [
        "So war der Tag zu Hause.",
        "Am aktivsten: Haustür (2×).",
        "Im Lauf des Tages: Das Paket ist da.",
        "Steht noch an: Flurlicht ausschalten (23:00).",
        "Mit dem System ist alles in Ordnung.",
    ]


async def test_a_proposal_is_summed_up_in_german(german_home):
    home = german_home
    await load_automations(home)
    phone = home.add_phone(home.ann)
    lamp = {"entity_id": "Flurlicht"}
    proposal = await home.call(
        "automation_propose",
        home.bob,
        config={
            "alias": "Willkommen",
            "triggers": [
                {"trigger": "state", "entity_id": "Haustür", "to": "on", "for": 120},
                {"trigger": "time", "at": "19:30:00"},
            ],
            "conditions": [{"condition": "time", "after": "17:00", "weekday": "fri"}],
            "actions": [
                {"action": "light.turn_on", "target": lamp},
                {"delay": 300},
                {"action": "light.turn_off", "target": lamp},
            ],
        },
    )
    await home.settle()
    assert proposal["summary"].splitlines()[1:] == [
        "Auslöser: Haustür wechselt zu Geöffnet (2 Minuten lang) oder um 19:30.",
        "Bedingung: nach 17:00, am Freitag.",
        "Aktion: Flurlicht einschalten; 5 Minuten warten; Flurlicht ausschalten.",
    ]
    (sent,) = phone
    assert sent["message"].startswith("Anfrage 1 von Bob muss bis ")
    assert proposal["summary"] in sent["message"]


@pytest.mark.parametrize(
    ("topic", "is_muted"),
    [
        ("alle Warnungen über Akkus", True),
        ("Meldungen zu schwachen Batterien", True),
        ("avisos sobre pilhas fracas", True),
        ("todos os alertas de bateria", True),
        ("alle Warnungen über Fenster", False),
        ("avisos sobre janelas", False),
    ],
)
async def test_a_topic_is_muted_in_peoples_own_words(clock, home, topic, is_muted):
    await home.call("alert_mute", topic=topic)
    home.put("binary_sensor.bell", "on", device_class="battery", friendly_name="Bell")
    await home.cycle("prebriefing")
    assert home.told() == ([] if is_muted else ["Low battery: Bell."])
