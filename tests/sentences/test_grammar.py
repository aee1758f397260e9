"""Which sentences are taken, and as what."""

from pathlib import Path
import random

from hassil import Intents, TextSlotList
from home_assistant_intents import get_intents
from homeassistant.setup import async_setup_component
import pytest


def lines(name):
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if not line.startswith("#")]


async def test_everyday_sentences_say_what_was_understood(home):
    assert await async_setup_component(home.hass, "automation", {})
    wrong = {}
    for said, _, expected in (
        line.partition(" => ") for line in lines("understood.txt")
    ):
        if expected not in ((answer := await home.hear(said, home.bob)) or ""):
            wrong[said] = answer
    assert not wrong
    assert home.agent.turns == []


async def test_no_near_miss_is_taken(home):
    near_misses = lines("near_misses.txt")
    assert len(near_misses) >= 200
    taken = {
        said: answer
        for said in near_misses
        if (answer := await home.hear(said, home.bob))
    }
    assert not taken


@pytest.mark.parametrize("language", ["en", "de", "pt-BR"])
async def test_none_of_cores_own_sentences_is_taken(home, language):
    source = await home.hass.async_add_executor_job(get_intents, language)
    draw, intents = random.Random(language), Intents.from_dict(source)
    names = ["Heater", "Front door", "Heizung", "Aquecedor", "Vacuum"]
    taken, count = {}, 0
    for intent in intents.intents.values():
        for data in intent.data:
            rules = intents.expansion_rules | data.expansion_rules
            lists = intents.slot_lists | data.slot_lists
            for sentence in data.sentences:
                if "conversation_command" in sentence.text:  # A delayed command.
                    continue
                for _ in range(3):
                    said = spoken(sentence.expression, rules, lists, names, draw)
                    count += 1
                    if answer := await home.hear(" ".join(said.split()), home.bob):
                        taken[said] = answer
    assert count > 300
    assert not taken


def spoken(node, rules, lists, names, draw):
    """Return one way to say a template."""

    def say(part):
        return spoken(part, rules, lists, names, draw)

    match type(node).__name__:
        case "TextChunk":
            return node.text
        case "Alternative":
            return say(draw.choice(node.items))
        case "RuleReference":
            return say(rules[node.rule_name].expression)
        case "ListReference":
            values = lists.get(node.list_name)
            if isinstance(values, TextSlotList) and values.values:
                return say(draw.choice(values.values).text_in)
            if hasattr(values, "start"):
                return str(draw.randint(values.start, values.stop))
            return draw.choice(names) if node.list_name == "name" else "Kitchen"
    return "".join(map(say, node.items))


async def test_any_words_in_a_reminder_stay_as_they_were_said(home):
    for number, text in enumerate(
        (
            "buy {{ 6 * 7 }} eggs",
            "check <b>oven</b> (big one)",
            "ring Zoë’s mum",
            "pay £5.50 [cash]",
            "read a\\b|c",
            "buy 🎂 cake",
        )
    ):
        assert text in await home.hear(
            f"Remind me in {number + 1} hours to {text}.", home.bob
        )
