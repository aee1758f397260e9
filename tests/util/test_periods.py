"""Stretches of the past are understood as people say them, alone and in a sentence."""

from datetime import UTC, datetime, timedelta
import random
from zoneinfo import ZoneInfo

import pytest

from custom_components.permear.util.spoken_time import (
    UnclearTime,
    find_period,
    parse_period,
)
from custom_components.permear.util.when import Clock
from tests.helpers.home import refused

from .test_spoken_time import BERLIN, rows

NOW = datetime(2026, 10, 14, 15, 30, tzinfo=BERLIN)  # a Wednesday

PERIODS = rows("""
    10-14 to now = today | heute | hoje | Wednesday | so far today
    10-14 to 10-14 12:00 = this morning | heute Morgen | hoje de manhã
    10-14 08:00 to now = since 8 am | seit 8 Uhr | desde as 8h | since 2026-10-14T06:00:00Z
    10-13 to 10-14 = yesterday | Tuesday | last Tuesday | gestern | terça-feira passada
    10-12 to 10-13 = the day before yesterday | 2 days ago | vorgestern | anteontem
    10-07 to 10-08 = last Wednesday | Wednesday last week | letzte Woche Mittwoch
    10-13 18:00 to 10-14 06:00 = last night | letzte Nacht | heute Nacht | ontem à noite
    10-13 18:00 to 10-14 = yesterday evening | gestern Abend | Tuesday evening
    10-13 08:00 to 10-13 10:00 = yesterday from 8 to 10 | gestern zwischen 8 und 10 Uhr
    10-13 22:00 to 10-14 06:00 = from 22:00 to 06:00 | yesterday 10 pm to 6 am
    10-13 16:30 to 10-13 17:30 = yesterday at 5pm | 5 pm yesterday | ontem às 17h
    10-12 to now = this week | since Monday | diese Woche | desde segunda | from Monday to Friday
    10-05 to 10-12 = last week | letzte Woche | semana passada | last_week
    09-28 to 10-05 = the week before last | vorletzte Woche | semana retrasada
    10-10 to 10-12 = last weekend | the weekend | am Wochenende | no fim de semana passado
    10-07 15:30 to now = the past week | last 7 days | 7d | na última semana
    10-11 15:30 to now = the last 3 days | in den letzten drei Tagen | nos últimos 3 dias
    10-13 15:30 to now = past 24 hours | seit 24 Stunden | últimas 24 horas | 24h
    10-14 14:30 to now = the last hour | in der letzten Stunde | na última hora
    09-27 to 10-04 = 2 weeks ago | vor zwei Wochen | há 2 semanas | duas semanas atrás
    09-30 to now = since two weeks ago
    09-01 to 10-01 = last month | a month ago | letzten Monat | mês passado
    10-01 to now = this month | October | 2026-10
    2025-10-01 to 2025-11-01 = last October | October last year | outubro do ano passado
    03-01 to 04-01 = March | last March | 2026-03 | 03/2026 | im März | em março
    2025-03-01 to 2025-04-01 = in March 2025 | März 2025 | março de 2025
    03-01 to 03-11 = early March | Anfang März | no início de março
    03-03 to 03-04 = 3 March | on March 3rd | 2026-03-03 | am 3. März | dia 3 de março
    2024-02-29 to 2024-03-01 = 29 February
    03-03 to 03-06 = between 3 and 5 March | March 3 to 5 | vom 3. bis 5. März
    03-03 to 03-06 = 2026-03-03 to 2026-03-05 | 2026-03-03/2026-03-05 | de 3 a 5 de março
    03-01 to 06-01 = last spring | this spring | from March to May | de março a maio
    2025-03-01 to 2025-06-01 = from March to May 2025 | from March 2025 to May
    2025-11-01 to 03-01 = from November to February
    2025-06-01 to 2025-09-01 = summer 2025 | the summer of 2025 | Sommer 2025 | verão de 2025
    2025-12-01 to 03-01 = last winter | winter 2025/26 | winter 2026 | im Winter
    2025-01-01 to 01-01 = 2025 | last year | letztes Jahr | no ano passado
    01-01 to now = this year | since the start of the year | seit Anfang des Jahres
    2025-12-24 to 2025-12-27 = last Christmas | zu Weihnachten | no Natal passado
    04-03 to 04-07 = Easter | an Ostern | na Páscoa
    1970-01-02 01:00 to now = ever | always | jemals | desde sempre
    1970-01-02 01:00 to 03-01 = before March | vor März | antes de março
    future = tomorrow | next March | 2027 | 2026-12-01 | this evening | this Friday
    unknown = banana | 31 February | last | 99999999 years ago | from 2026-03-05 to 2026-03-01
""")


def shown(period, now=NOW):
    return " to ".join(
        "now"
        if it == now
        else f"{it:%F %R}".removeprefix("2026-").removesuffix(" 00:00")
        for it in (period.start, period.end)
    )


@pytest.mark.parametrize(("text", "expected"), PERIODS)
def test_a_period(text, expected):
    try:
        assert shown(parse_period(text, NOW)) == expected
    except UnclearTime as err:
        assert err.reason == expected  # noqa: PT017


def test_seasons_follow_the_hemisphere():
    assert (
        shown(parse_period("last summer", NOW, southern=True)) == "2025-12-01 to 03-01"
    )
    assert shown(parse_period("this spring", NOW, southern=True)) == "09-01 to now"


@pytest.mark.parametrize(
    ("now", "text", "hours"),
    [
        ("2026-03-30 09:00", "yesterday", 23),
        ("2026-10-26 09:00", "yesterday", 25),
        ("2026-10-25 09:00", "last night", 13),
        ("2026-10-25 09:00", "the last 24 hours", 24),
    ],
)
def test_a_clock_change(now, text, hours):
    period = parse_period(text, datetime.fromisoformat(now).replace(tzinfo=BERLIN))
    assert period.end.timestamp() - period.start.timestamp() == hours * 3600


def test_a_period_never_runs_backwards_or_past_now():
    chance, words = random.Random(0), [w for text, _ in PERIODS for w in text.split()]
    zones = BERLIN, ZoneInfo("America/Santiago"), UTC
    understood = 0
    for _ in range(3000):
        now = NOW + timedelta(minutes=chance.randrange(600_000))
        now = now.astimezone(UTC).astimezone(chance.choice(zones))
        text = " ".join(chance.choices(words, k=chance.randint(1, 4)))
        find_period(text, now)
        try:
            period = parse_period(text, now)
        except UnclearTime:
            continue
        understood += 1
        assert period.start.timestamp() <= period.end.timestamp() <= now.timestamp(), (
            text
        )
    assert understood > 200


@pytest.mark.parametrize(
    "sentence",
    [
        "what did I ask about the boiler «last spring»?",
        "was the heating on «yesterday»?",
        "what did I say «in May» about the car",
        "who came «on Tuesday»?",
        "«On 3 March 2025» what broke?",
        "what happened «between March and May»?",
        "boiler «March 2025»",
        "how often «in the last 3 days» did it run",
        "was habe ich «im März» gesagt",
        "wer war «vor zwei Wochen» da?",
        "o que eu disse «na semana passada» sobre o carro?",
    ],
)
def test_a_period_in_a_sentence(sentence):
    before, words, after = sentence.replace("»", "«").split("«")
    assert find_period(before + words + after, NOW) == (
        parse_period(words, NOW),
        (before.rstrip() + after).strip(),
    )


@pytest.mark.parametrize(
    "sentence",
    [
        "may I come in",
        "the spring in the door is broken",
        "what is on tomorrow",
        "next March we go",
        "we will go in March",
        "remind me on Friday",
        "when did it last run",
        "what was the last thing I said",
        "when is the last day of school",
        "the cat sat in the sun",
        "does the battery last 3 days",
        "how long does winter last",
        "can we set it to 2000",
        "I always take the bus at 8",
        "o que tem na segunda gaveta",
        "mach das Licht in 5 Minuten aus",
        "5 Minuten vor 8 Uhr",
        "play Last Christmas " * 40,
    ],
)
def test_a_sentence_with_no_period(sentence):
    assert find_period(sentence, NOW) is None


async def test_a_refusal_gives_examples(home):
    clock = Clock(lambda event, day: None)
    with refused("period_invalid", "banana", "last week"):
        clock.period("banana")
    with refused("period_in_future", "tomorrow"):
        clock.period("tomorrow")
