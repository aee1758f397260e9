"""Forty questions, each with the tool call that a model would make, and the right answer."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from statistics import mean
from typing import Any

from .life import END, START, Life, at

_FIRST = 3  # how far down the results an answer may stand
_VACUUM, _HEATING, _DOOR = "vacuum.robot", "switch.heating", "binary_sensor.front_door"

type Response = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Question:
    """A question, with what to take from the tool's response and what that has to be."""

    text: str
    who: str
    tool: str
    fields: dict[str, str]
    answer: Callable[[Response], object]
    right: object


def _search(
    text: str, who: str, words: str, day: str | None, **fields: str
) -> Question:
    """Ask for the journal entry of a day that has some words. With no day, none may come."""

    def answer(response: Response) -> object:
        entries = response["journal"][: _FIRST if day else None]
        return next((it["date"][-10:] for it in entries if words in str(it)), None)

    return Question(text, who, "memory_search", {"query": text} | fields, answer, day)


def _of_the_journal() -> list[Question]:
    return [
        _search(
            "What did I ask about the boiler last spring?",
            "ann",
            "pressure",
            "2030-04-09",
        ),
        _search(
            "What was odd about the boiler in November?", "ann", "whistle", "2029-11-06"
        ),
        _search(
            "What did the engineer do to the boiler?",
            "bob",
            "pump",
            "2027-11-20",
            period="2027",
        ),
        _search(
            "When was the boiler serviced in autumn 2028?", "ann", "valve", "2028-11-18"
        ),
        _search("When did the roofer come?", "bob", "tiles", "2027-08-03"),
        _search("When did Cy's first tooth fall out?", "bob", "tooth", "2028-02-29"),
        _search(
            "What went wrong with the oven at Christmas 2028?",
            "bob",
            "goose",
            "2028-12-25",
        ),
        _search(
            "What was the mileage at the car's inspection?",
            "ann",
            "84,000",
            "2029-03-12",
        ),
        _search("What did I ask about wasps last summer?", "cy", "nest", "2029-07-21"),
        _search(
            "What did I ask about baking bread?",
            "bob",
            "sourdough",
            "2030-03-19",
            period="March",
        ),
        _search(
            "What did I ask about hiring something last week?",
            "bob",
            "tandem",
            "2030-06-04",
        ),
        _search(
            "When was I reminded about the passports?", "ann", "passports", "2028-05-09"
        ),
        _search("When did the cat go to the vet?", "bob", "jab", "2029-10-02"),
        _search(
            "When did the cellar leak in 2027?", "ann", "Cellar leak", "2027-10-09"
        ),
        _search("Was there a leak last year?", "bob", "Cellar leak", "2029-02-14"),
        _search("What surprise did I plan for Bob?", "ann", "telescope", "2029-12-03"),
        # Another's private talk, a guest's older talk, and talk of over a year ago.
        _search("Did Ann ask about a telescope?", "bob", "surprise", None),
        _search("Did someone ask for a pharmacy in January?", "guest", "nearest", None),
        _search("What did I ask about a giraffe in 2027?", "bob", "zoo", None),
    ]


def _figure(text: str, key: str, right: object, **fields: str) -> Question:
    """Ask `entity_history` for one figure, which has to be given as a whole one."""

    def answer(response: Response) -> object:
        figure = response[key]
        if key == "last":
            return figure and datetime.fromisoformat(figure)
        return round(figure, 1) if response["complete"] else f"{figure}, of a part"

    right = round(right, 1) if isinstance(right, float) else right
    return Question(text, "ann", "entity_history", fields, answer, right)


def _of_the_house(life: Life) -> list[Question]:
    def count(
        target: str, entity_id: str, to: str, period: str, *span: str
    ) -> Question:
        right = len(life.starts(entity_id, *map(at, span)))
        text = f"How often was {target} {to}, {period}?"
        return _figure(text, "count", right, target=target, to=to, period=period)

    def heating(period: str, *span: str) -> Question:
        right = life.seconds(_HEATING, *map(at, span))
        text = f"How long was the heating on, {period}?"
        return _figure(text, "seconds", right, target="Heating", to="on", period=period)

    def last(target: str, entity_id: str, to: str) -> Question:
        right = life.starts(entity_id, START, END)[-1]
        return _figure(
            f"When was {target} last {to}?", "last", right, target=target, to=to
        )

    def garden(key: str, period: str, *span: str) -> Question:
        right = {"min": min, "max": max, "mean": mean}[key](
            life.degrees(*map(at, span))
        )
        text = f"What was the garden's {key} temperature, {period}?"
        return _figure(text, key, right, target="Garden temperature", period=period)

    def energy(period: str, *span: str) -> Question:
        right = life.energy(*map(at, span))
        text = f"How much energy did we use, {period}?"
        return _figure(text, "change", right, target="Energy", period=period)

    return [
        last("Vacuum", _VACUUM, "cleaning"),
        last("Sprinkler", "switch.sprinkler", "on"),
        count("Vacuum", _VACUUM, "cleaning", "in March", "2030-03-01", "2030-04-01"),
        count("Vacuum", _VACUUM, "cleaning", "2028", "2028-01-01", "2029-01-01"),
        count("Front door", _DOOR, "open", "yesterday", "2030-06-11", "2030-06-12"),
        # Partly purged, and partly still in the recorder.
        count("Front door", _DOOR, "open", "since 20 May", "2030-05-20", "2030-06-13"),
        heating("last winter", "2029-12-01", "2030-03-01"),
        heating("29 October 2028", "2028-10-29", "2028-10-30"),  # of 25 hours
        heating("last Christmas", "2029-12-24", "2029-12-27"),
        garden("min", "last night", "2030-06-11 18:00", "2030-06-12 06:00"),
        garden("min", "January 2028", "2028-01-01", "2028-02-01"),
        garden("max", "last summer", "2029-06-01", "2029-09-01"),
        garden("mean", "last month", "2030-05-01", "2030-06-01"),
        energy("last week", "2030-06-03", "2030-06-10"),
        energy("last year", "2029-01-01", "2030-01-01"),  # with a new meter
        Question(
            "How often did the vacuum run in 2027? (Only part of it is known.)",
            "ann",
            "entity_history",
            {"target": "Vacuum", "to": "cleaning", "period": "2027"},
            lambda it: (it["count"], it["complete"], it["covers"]["start"][:10]),
            (len(life.starts(_VACUUM, START, at("2028-01-01"))), False, "2027-06-12"),
        ),
    ]


def _of_facts(life: Life) -> list[Question]:
    def earlier(text: str, name: str, who: str = "bob") -> Question:
        said = [
            (deed.text, f"{day}")
            for day, deeds in life.deeds.items()
            for deed in deeds
            if deed.name == name
        ]
        past = [(*old, new[1]) for old, new in pairwise(said) if who != "guest"]

        def answer(response: Response) -> object:
            return response["content"], {
                (it["text"], it["from"][:10], it["until"][:10])
                for it in response.get("earlier", ())
            }

        right = said[-1][0], set(past)
        return Question(text, who, "memory_read", {"name": name}, answer, right)

    return [
        earlier("Who were our dentists, and when?", "dentist"),
        earlier("When did bin day change?", "bins"),
        earlier("How have Cy's feet grown?", "shoes"),
        earlier("Who was the dentist before? (A guest asks.)", "dentist", "guest"),
        Question(
            "Who is our dentist?",
            "cy",
            "memory_search",
            {"query": "Who is our dentist?"},
            lambda it: [r["description"] for r in it["results"] if "Dr " in str(r)],
            ["Our dentist is Dr Moreau"],
        ),
    ]


def questions(life: Life) -> list[Question]:
    """Return them all."""
    return [*_of_the_journal(), *_of_the_house(life), *_of_facts(life)]
