"""Finds text that has no translation: in the source, and in what a day sends."""

import ast
import json
import logging
from pathlib import Path
import re
import shutil
from string import Formatter

from homeassistant import loader
from homeassistant.exceptions import HomeAssistantError
from homeassistant.setup import async_setup_component
import pytest

from custom_components.permear.errors import Phrase
from custom_components.permear.util import translations
from tests.helpers.translations import LANGUAGES, TRANSLATIONS, strings

# The calls that take a key, and where that key is.
KEY_PATHS = {
    "words": "common.{}",
    "_words": "common.{}",
    "Button": "common.button_{}",
    "PermearError": "exceptions.{}.message",
    "RefusedError": "exceptions.{}.message",
    "Issues": "issues.{}.title",
    "Phrase": "common.{}",
}
NEW = "el"
GREEK = str.maketrans("abcdefghijklmnopqrstuvwxyz", "αβψδεφγηιξκλμνοπϙρστθωςχυζ")


def patterns(node, call):
    """Yield a pattern for each key that an argument can be."""
    match node:
        case ast.Constant(str(text)) if call == "Phrase":
            yield Phrase(text, **dict.fromkeys(fields(text))).key
        case ast.Constant(str(text)):
            yield text
        case ast.IfExp(_, either, other):
            yield from (*patterns(either, call), *patterns(other, call))
        case ast.JoinedStr(parts):
            yield "".join(
                p.value if isinstance(p, ast.Constant) else r"\w+" for p in parts
            )


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def uses():
    """Yield each use of a key: where, a pattern for its path, and the values given."""
    for file in TRANSLATIONS.parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if not (isinstance(node, ast.Call) and node.args):
                continue
            call = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            if call not in KEY_PATHS:
                continue
            given = {keyword.arg for keyword in node.keywords}
            if None in given or call in ("Issues", "Button"):
                given = None
            for key in patterns(node.args[call == "Issues"], call):
                yield f"{file.name}:{node.lineno}", KEY_PATHS[call].format(key), given


def test_every_key_in_the_source_is_in_every_language_with_its_values():
    found, faults = list(uses()), []
    assert len(found) > 400
    for language in LANGUAGES:
        known = strings(language)
        for place, path, given in found:
            texts = [known[key] for key in filter(re.compile(path).fullmatch, known)]
            if not any(given is None or fields(text) <= given for text in texts):
                faults.append((language, place, path))
    assert not faults


def vocabulary(texts):
    bare = re.sub(r"\{\w+\}", " ", " ".join(texts))
    return set(re.findall(r"[^\W\d_]{2,}", bare.lower()))


def in_greek_letters(node):
    if isinstance(node, dict):
        return {key: in_greek_letters(value) for key, value in node.items()}
    return re.sub(
        r"(\{\w+\})|[A-Za-z]+", lambda m: m[1] or m[0].lower().translate(GREEK), node
    )


@pytest.fixture
async def contributed(bare_home, tmp_path_factory, monkeypatch):
    """Add a translation file, to a copy of the folder. It has no Latin letter."""
    folder = tmp_path_factory.mktemp("permear")
    for name in ("services.yaml", "icons.json"):
        shutil.copy(TRANSLATIONS.parent / name, folder)
    copy = Path(shutil.copytree(TRANSLATIONS, folder / "translations"))
    english = json.loads((copy / "en.json").read_text(encoding="utf-8"))
    (copy / f"{NEW}.json").write_text(json.dumps(in_greek_letters(english)))
    integration = await loader.async_get_integration(bare_home.hass, "permear")
    monkeypatch.setattr(integration, "file_path", folder)
    monkeypatch.setattr(translations, "_FOLDER", copy)


async def live_a_day(home, clock):
    """Bring about each kind of message. No name is a word of any language."""
    ann, task = home.ann, {"delay_seconds": 60}
    home.put("light.floor", "on", friendly_name="L1")
    home.put("light.wall", "unavailable", friendly_name="L2")
    home.put("switch.pump", "off", friendly_name="P1")
    home.put("lock.front", "locked", friendly_name="K1")
    home.put("binary_sensor.door", "off", device_class="door", friendly_name="D1")
    home.put("binary_sensor.smoke", "off", device_class="smoke", friendly_name="S1")
    home.put("binary_sensor.bell", "on", device_class="battery", friendly_name="B1")
    home.device_action("light.turn_on", "light.turn_off", "lock.unlock")
    home.hass.services.async_register("switch", "turn_on", fail)
    assert await async_setup_component(home.hass, "automation", {})

    await home.call("monitor_set", ann, target="D1", to="on")
    await home.call("task_schedule", ann, message="M1", nag=True, **task)
    await home.call("task_schedule", action="light.turn_off", target="L1", **task)
    for action, target in (("light.turn_on", "L2"), ("switch.turn_on", "P1")):
        await home.call("task_schedule", ann, action=action, target=target, **task)
    await home.call("task_watch", watch="D1", to="on", message="M2")
    await home.call("task_schedule", message="M3", at="08:00", repeat="every day")
    await home.tool("action_run", action="lock.unlock", target="K1")
    await home.call(
        "automation_propose",
        config={
            "alias": "A1",
            "triggers": [{"trigger": "state", "entity_id": "D1", "to": "on"}],
            "conditions": [{"condition": "sun", "after": "sunset"}],
            "actions": [{"action": "light.turn_on", "target": {"entity_id": "L1"}}],
        },
    )
    await home.change("binary_sensor.door", "on")
    await home.change("binary_sensor.smoke", "on", "off")
    await home.call("alert_test")
    logging.getLogger("x1").critical("E1")
    await clock.tick(step=1, minutes=3)
    await clock.until("21:05", step=20)


def fail(_):
    raise HomeAssistantError("E2")


@pytest.mark.parametrize("whose", ["home", "member"])
@pytest.mark.parametrize("language", ["de", "pt-BR", NEW])
async def test_a_day_has_no_english(clock, bare_home, contributed, language, whose):
    home, hass = bare_home, bare_home.hass
    hass.config.language = language if whose == "home" else "en"
    for domain in ("binary_sensor", "light", "lock"):
        assert await async_setup_component(hass, domain, {})
    home.write("users.json", "[]")
    await home.start()
    phone = home.add_phone(home.ann)
    home.add_member(home.ann, language=language)
    await home.restart(notify_targets=["notify.mobile_app_ann_phone"])

    await live_a_day(home, clock)

    read = [sent["message"] for sent in phone]
    assert len(set(read)) >= 12
    read += [b["title"] for sent in phone for b in sent["data"].get("actions", ())]
    if whose == "home":
        read += home.notifications + [message["text"] for message in home.messages]
        (broken,) = home.repairs("broken_file")
        read.append(broken.translation_placeholders["reason"])
    own = strings(language) if language != NEW else {}
    sentences = (text for key, text in own.items() if key.startswith("common."))
    english = vocabulary(strings("en").values()) - vocabulary(sentences)
    # A logger's name is the same in every language.
    read = [re.sub(r"(?i)permear(\.\w+)*", "", text) for text in read]
    assert not {
        text: found
        for text in read
        if text != "clear_notification" and (found := vocabulary([text]) & english)
    }
