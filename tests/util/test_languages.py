"""People are written to in their own language, with or without a model."""

import re
from string import Formatter

from homeassistant.setup import async_setup_component
import pytest

from tests.helpers.translations import LANGUAGES, strings

TRANSLATED = [language for language in LANGUAGES if language != "en"]
LEAK, DOOR = "binary_sensor.leak", "binary_sensor.door"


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


@pytest.mark.parametrize("language", LANGUAGES)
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
        "Demnächst fällig: Flurlicht ausschalten (23:00).",
        "Im Lauf des Tages: Das Paket ist da.",
    ]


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


async def test_the_model_writes_in_each_readers_language_in_one_call(
    clock, home, model
):
    anns, bobs = home.add_phone(home.ann), home.add_phone(home.bob)
    home.add_member(home.bob, language="de")
    await home.restart(
        notify_targets=["notify.mobile_app_ann_phone", "notify.mobile_app_bob_phone"]
    )
    alert = {"finding": "1", "message": "Charge it.", "message_de": "Bitte laden."}
    model.answers["prebriefing"] = {"alerts": [alert]}
    model.answers["briefing"] = {"text": "Calm.", "text_de": "Ruhig.", "memories": []}
    home.put("binary_sensor.bell", "on", device_class="battery", friendly_name="Bell")
    await home.cycle("prebriefing")
    await home.call("journal_add", text="The plumber came")
    await home.cycle("briefing")
    assert [sent["message"] for sent in anns] == ["Charge it.", "Calm."]
    assert [sent["message"] for sent in bobs] == ["Bitte laden.", "Ruhig."]
    assert len(model.tasks) == 2
