"""A fact is kept however its numbers are spelled, and also if it led up to a question."""

import pytest

from custom_components.permear.learning.claims import is_supported
from custom_components.permear.learning.statements import statements


@pytest.mark.parametrize(
    ("said", "same", "other"),
    [
        ("from the 13th to the 20th", "from 13 to 20", "from 13 to 21"),
        ("from the thirteenth to the twenty-first", "13-21", "13-20"),
        ("on 3 May", "on the third of May", "on the fourth of May"),
        ("on May 2", "on May 2nd", "on May 22nd"),
        ("at five", "at 17:00", "at 17:30"),
        ("at five", "at 5 pm", "at six"),
        ("at 5", "at 5:00 p.m.", "at 15:00"),
        ("at 5pm", "at 17:00", "at 05:00"),
        ("at 17:00", "at five o'clock", "at 5 am"),
        ("at 5:30", "at 17:30", "at 17:00"),
        ("at five thirty", "at 17:30", "at 17:00"),
        ("at half past five", "at 5:30 PM", "at 17:00"),
        ("at a quarter to six", "at 17:45", "at 18:15"),
        ("at ten past seven", "at 7:10", "at 10:07"),
        ("at seven in the morning", "at 07:00", "at 19:00"),
        ("at noon", "at 12:00", "at midnight"),
        ("from nine to five", "from 9:00 to 17:00", "from 9:00 to 18:00"),
        ("with five friends", "with 5 friends", "at 17:00"),
        ("with a friend", "with one friend", "with two friends"),
        ("for twenty-one days", "for 21 days", "for 20 days"),
        ("for two hundred and fifty euros", "for 250 euros", "for 200 euros"),
        ("for 1,200 euros", "for twelve hundred euros", "for 200 euros"),
        ("at 21.5 degrees", "at 21,5 degrees", "at 22.5 degrees"),
        ("at eighteen and a half degrees", "at 18.5 °C", "at 5 °C"),
        ("since nineteen forty-two", "since 1942", "since 1943"),
        ("from 4 to 5 pm", "from 16:00 to 17:00", "from 16:00 to 18:00"),
        ("am dritten Mai", "am 03.05.", "am 05.03."),
        ("vom dreizehnten bis zum zwanzigsten", "vom 13. bis 20.", "vom 3. bis 20."),
        ("um fünf", "um 17 Uhr", "um 1 Uhr"),
        ("um halb sechs", "um 17:30 Uhr", "um 18:30 Uhr"),
        ("um Viertel nach acht", "um 8.15 Uhr", "um 8.45 Uhr"),
        ("abends um sieben", "um 19:00", "um 07:00"),
        ("um sieben Uhr morgens", "um 7 Uhr", "um 19 Uhr"),
        ("für zweihundertfünfzig Euro", "für 250 Euro", "für 50 Euro"),
        ("mit einundzwanzig Kindern", "mit 21 Kindern", "mit zwölf Kindern"),
        ("do dia treze ao dia vinte", "de 13 a 20", "de 13 a 30"),
        ("no dia primeiro de maio", "em 1º de maio", "em 2 de maio"),
        ("às cinco", "às 17h", "às 18h"),
        ("às cinco e meia", "às 17h30", "às 17h"),
        ("às sete da noite", "às 19:00", "às 07:00"),
        ("às oito horas", "às 20:00", "às 21:00"),
        ("à uma da tarde", "às 13h", "às 14h"),
        ("ao meio-dia", "às 12h", "às 11h"),
        ("por duzentos e vinte e um reais", "por 221 reais", "por 220 reais"),
    ],
)
def test_a_figure_may_be_spelled_another_way_but_not_changed(said, same, other):
    source = f"Tom trains judo {said}."
    assert is_supported(f"Tom trains judo {same}", source, None)
    assert not is_supported(f"Tom trains judo {other}", source, None)


@pytest.mark.parametrize(
    ("question", "stated"),
    [
        ("Mia is vegan, what can I cook?", "Mia is vegan"),
        ("Mia is vegan what can I cook?", "Mia is vegan"),
        ("Mia is vegan so how about a curry?", "Mia is vegan"),
        ("Mia hates fish and eggs - any ideas?", "Mia hates fish and eggs"),
        ("Since Mia is vegan, is honey fine?", "Mia is vegan"),
        ("Can you find a recipe because Mia is vegan?", "Mia is vegan"),
        ("Did you know that Mia is vegan?", "Mia is vegan"),
        ("Mia isst kein Fleisch, was soll ich kochen?", "Mia isst kein Fleisch"),
        ("Da Mia vegan lebt, hast du ein Rezept?", "Mia vegan lebt"),
        ("Wusstest du, dass Mia vegan lebt?", "Mia vegan lebt"),
        ("A Mia é vegana, o que posso cozinhar?", "A Mia é vegana"),
        ("Pode achar uma receita, porque a Mia é vegana?", "a Mia é vegana"),
        ("Is Mia a vegan?", None),
        ("Mia is a vegan?", None),
        ("Mia is vegan, right?", None),
        ("Mia is vegan, isn't she?", None),
        ("Mia is vegan, is that correct?", None),
        ("Mia is vegan, or is she not?", None),
        ("Jarvis, is Mia vegan, and what can I cook?", None),
        ("If Mia is vegan, what can I cook?", None),
        ("Maybe Mia is vegan, can you check?", None),
        ("Is Mia ill because she ate nuts?", None),
        ("Do you know whether Mia is vegan?", None),
        ("Did you know if Mia is vegan?", None),
        ("Ist Mia Veganerin, und was soll ich kochen?", None),
        ("Lebt Mia vegan, und was soll ich kochen?", None),
        ("Mia lebt vegan, stimmt das?", None),
        ("Wenn Mia vegan lebt, was koche ich?", None),
        ("A Mia é vegana?", None),
        ("A Mia é vegana, não é?", None),
        ("A Mia é vegana, você sabe?", None),
        ("Se a Mia é vegana, o que posso cozinhar?", None),
    ],
)
def test_only_what_a_question_states_counts(question, stated):
    assert statements(question) == ([f"{stated}. "] if stated else [])


@pytest.mark.parametrize(
    ("said", "invented", "fact"),
    [
        (
            "Tom has judo on Tuesdays at five, can you find a bus?",
            "Tom has judo on Tuesdays at six",
            "Tom has judo on Tuesdays at 17:00",
        ),
        (
            "Oma kommt vom dreizehnten bis zum zwanzigsten Mai, mag sie Fisch? Was meinst du?",
            "Oma mag Fisch",
            "Oma kommt vom 13. bis 20. Mai",
        ),
        (
            "A Mia não come carne, será que ela come peixe?",
            "A Mia come peixe",
            "A Mia não come carne",
        ),
    ],
)
async def test_a_fact_before_a_question_is_learned(
    home, model, clock, said, invented, fact
):
    await home.say(said)
    facts = [{"fact": text, "quote": said} for text in (invented, fact)]
    model.answers["briefing"] = {"text": "A day.", "memories": facts}
    (name,) = (await home.cycle("briefing"))["learned"]
    assert said in model.tasks[-1].instructions
    assert (await home.call("memory_read", name=name))["content"] == fact


async def test_a_known_time_is_not_learned_in_another_spelling(home, model, clock):
    await home.call("memory_save", content="Tom has judo at five")
    await home.say(said := "Tom has judo at 17:00")
    facts = [{"fact": said, "quote": said}]
    model.answers["briefing"] = {"text": "A day.", "memories": facts}
    assert not (await home.cycle("briefing")).get("learned")
