"""Repeats are understood as people say them, and fire when they were meant to."""

from dataclasses import asdict
from datetime import UTC, datetime, time, timedelta
from itertools import islice, pairwise
import json
import random
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr
from homeassistant.helpers import condition, config_validation as cv, trigger
from homeassistant.util import dt as dt_util
import pytest

from custom_components.permear.util.spoken_time import (
    Repeat,
    UnclearTime,
    as_triggers,
    change_repeat,
    describe_repeat,
    parse_repeat,
)
from custom_components.permear.util.translations import Translations

BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 3, 3, 10, 0, tzinfo=BERLIN)  # a Wednesday

# What is said (with `at` after an @), and its first three runs or why it is refused.
TABLE = """
    03-04 08:00, 03-05 08:00, 03-06 08:00
        daily @ eight | every day at 8 | every morning | täglich um 8 Uhr | jeden Morgen
        todo dia às 8 | todos os dias @ 8h | FREQ=DAILY @ 08:00 | RRULE:FREQ=DAILY;BYHOUR=8
        daily @ 8 | every day at 8 @ 08:00 | daily @ tomorrow 8 am | daily @ daily at 8
    03-03 19:00, 03-04 19:00, 03-05 19:00
        every evening @ seven | jeden Abend um sieben | toda noite às 7
    03-03 20:00, 03-04 08:00, 03-04 20:00
        daily at 8am and 8pm | täglich um 8 und 20 Uhr | todo dia às 8h e às 20h
    03-04 07:00, 03-05 07:00, 03-08 07:00
        weekdays @ 7 | Monday to Friday at 7 | werktags um 7 | montags bis freitags @ 7
        de segunda a sexta às 7 | dias úteis @ 7h | every day except weekends at 7
        Mon-Fri @ 7 | Mo–Fr @ 7 | seg-sex @ 7 | Monday through Friday @ 7
    03-06 09:00, 03-07 09:00, 03-13 09:00
        weekends @ 9 | am Wochenende um 9 | nos fins de semana às 9
    03-09 07:00, 03-23 07:00, 04-06 07:00
        every other Tuesday @ seven | every 2 weeks @ Tuesday 7 am
        jeden zweiten Dienstag um 7 | alle zwei Wochen dienstags @ 7 | terça sim, terça não @ 7h
        FREQ=WEEKLY;INTERVAL=2;BYDAY=TU @ 07:00 | a cada duas semanas na terça às 7
    03-17 07:00, 03-31 07:00, 04-14 07:00
        every other Wednesday @ 17 March at 7 | every other Wednesday starting 17 March @ 7
    03-10 07:00, 03-24 07:00, 04-07 07:00
        every other Wednesday @ 7 | fortnightly @ Wednesday at 7
    03-04 18:00, 03-08 18:00, 03-11 18:00
        Mondays and Thursdays @ 6 pm | montags und donnerstags um 18 Uhr
        às segundas e quintas às 18h | toda segunda e quinta-feira @ 18:00
    03-06 00:00, 03-13 00:00, 03-20 00:00
        Fridays at midnight
    03-04 09:00, 06-02 09:00, 08-31 09:00
        every 90 days @ 9:00 | alle 90 Tage @ morgen | a cada 90 dias às 9
    06-01 10:00, 08-30 10:00, 11-28 10:00
        every 90 days @ in 90 days
    03-03 12:00, 03-03 14:00, 03-03 16:00
        every 2 hours | alle zwei Stunden | de 2 em 2 horas | FREQ=HOURLY;INTERVAL=2
        every 2 hours from 8 to 20 | every other hour @ noon
    03-03 16:00, 03-03 18:00, 03-04 16:00
        every 2 hours between 4 pm and 6 pm | alle 2 Stunden von 16 bis 18 Uhr
    03-03 11:30, 03-03 13:00, 03-03 14:30
        every hour and a half | every 90 minutes
    04-05 09:00, 05-03 09:00, 06-07 09:00
        first Monday of the month @ 9 | jeden ersten Montag im Monat um 9
        toda primeira segunda-feira do mês às 9 | FREQ=MONTHLY;BYDAY=1MO @ 9
    03-09 09:00, 04-13 09:00, 05-11 09:00
        second Tuesday of every month @ 9 | segunda terça-feira do mês @ 9
        jeden zweiten Dienstag im Monat @ 9 | every second Tuesday of the month @ 9
    03-31 09:00, 04-30 09:00, 05-31 09:00
        last day of the month @ 9 | on the 31st @ 9 | monthly @ 31 March | todo dia 31 @ 9
        am Monatsende um 9 | último dia do mês às 9 | FREQ=MONTHLY;BYMONTHDAY=31 @ 9
        last weekday of the month @ 9 | am 31. jedes Monats @ 9
    03-15 09:00, 04-01 09:00, 04-15 09:00
        on the 1st and 15th of every month at 9 | jeden 1. und 15. um 9
    03-07 09:00, 2028-03-07 09:00, 2029-03-07 09:00
        yearly @ a week before 14 March | jährlich @ eine Woche vor dem 14. März
        todo ano @ uma semana antes de 14 de março | every year on 7 March at 9
        yearly @ 7 March 1950
    2028-02-27 09:00, 2029-02-26 09:00, 2030-02-26 09:00
        yearly @ a week before 5 March
    2028-02-29 09:00, 2029-02-28 09:00, 2030-02-28 09:00
        yearly @ 29 February
    03-03 17:40, 03-04 17:40, 03-05 17:40
        daily @ 20 minutes before sunset | every day 20 minutes before sunset
    03-04 08:00, 03-05 08:00
        FREQ=DAILY;COUNT=2 @ 8 | FREQ=DAILY;UNTIL=20270305T070000Z @ 8
        daily at 8 until Friday | daily for two days @ 8 | täglich bis Freitag @ 8
    no_time
        daily | every other Tuesday | FREQ=WEEKLY;BYDAY=MO | yearly on 14 March
    never
        FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30 @ 9 | FREQ=MONTHLY;BYDAY=1MO;BYMONTHDAY=20 @ 9
        FREQ=DAILY;INTERVAL=7;BYDAY=MO;BYMONTH=2;BYMONTHDAY=31 @ 9
    past
        FREQ=DAILY;UNTIL=20200101 @ 9
    too_often
        every 5 seconds | FREQ=SECONDLY
    ambiguous
        daily at 8 @ 9 | every 10 days on Tuesday @ 9
    impossible
        FREQ=DAILY;COUNT=99999999 @ 9 | daily at 8:00 and 20:30
    unknown
        sometimes @ 9 | tomorrow @ 9 | twice a day @ 9 | daily @ soon | every @ 9 | at 8
        FREQ=DAILY;INTERVAL=0 @ 9 | FREQ=DAILY;BYEASTER=0 @ 9 | FREQ=DAILY;COUNT=0 @ 9
        every other weekday @ 9 | every 20 years @ 9 | FREQ=HOURLY;INTERVAL=99999
"""


def rows():
    expected = None
    for line in TABLE.strip("\n").splitlines():
        if line.startswith(" " * 8):
            yield from ((said, expected) for said in line.strip().split(" | "))
        else:
            expected = line.strip()


UNDERSTOOD = [said for said, expected in rows() if expected[0].isdigit()]


@pytest.fixture(autouse=True)
def in_berlin():
    before = dt_util.get_default_time_zone()
    dt_util.set_default_time_zone(BERLIN)
    yield
    dt_util.set_default_time_zone(before)


def sun(event, day):
    return datetime.combine(
        day, time(6, 45) if event == "sunrise" else time(18), BERLIN
    )


def read(said, now=NOW):
    text, _, at = said.partition(" @ ")
    return parse_repeat(text, at or None, now, sun)


def runs(repeat, moment=NOW):
    while moment := repeat.after(moment, sun):
        yield moment


def shown(repeat, moment=NOW, count=3):
    local = (run.astimezone(BERLIN) for run in islice(runs(repeat, moment), count))
    return ", ".join(f"{run:%Y-%m-%d %H:%M}".removeprefix("2027-") for run in local)


@pytest.mark.parametrize(("said", "expected"), list(rows()))
def test_a_repeat(said, expected):
    try:
        assert shown(read(said)) == expected
    except UnclearTime as err:
        assert err.reason == expected  # noqa: PT017


def test_a_repeat_is_stored_as_json_and_refused_with_anything_else_in_it():
    for said in UNDERSTOOD:
        repeat = read(said)
        assert Repeat(**json.loads(json.dumps(asdict(repeat)))) == repeat
        for spoiled in (f"{said} banana", f"banana {said}"):
            with pytest.raises(UnclearTime):
                read(spoiled)


@pytest.mark.parametrize(
    ("said", "text", "at", "expected"),
    [
        ("Tuesdays @ 7", "Wednesdays", None, "03-10 07:00, 03-17 07:00"),
        ("Tuesdays @ sunset", "Fridays", None, "03-05 18:00, 03-12 18:00"),
        ("Tuesdays @ 7", "monthly", None, "03-09 07:00, 04-09 07:00"),
        ("Tuesdays @ 7", "daily", "8 pm", "03-03 20:00, 03-04 20:00"),
        ("fortnightly @ 16 March", None, "8:15", "03-16 08:15, 03-30 08:15"),
        ("every other Tuesday @ 7", None, "Friday", "03-05 07:00, 03-19 07:00"),
        ("daily @ 7 pm", None, "eight", "03-03 20:00, 03-04 20:00"),
        ("daily @ sunset", None, "21:00", "03-03 21:00, 03-04 21:00"),
        ("daily at 8 and 20", None, "9:00", "03-04 09:00, 03-05 09:00"),
        ("daily at 8 and 20", "Fridays", None, "03-05 08:00, 03-05 20:00"),
        ("daily until Friday @ 7", "Fridays", None, "03-05 07:00"),
        ("monthly @ the 5th", None, "the 9th", "03-09 09:00, 04-09 09:00"),
        (
            "yearly @ a week before 14 March",
            None,
            "8:00",
            "03-07 08:00, 2028-03-07 08:00",
        ),
        ("Fridays at midnight", None, "22:00", "03-05 22:00, 03-12 22:00"),
        ("Fridays at midnight", "Mondays", None, "03-09 00:00, 03-16 00:00"),
        ("Fridays at 22:00", None, "midnight", "03-06 00:00, 03-13 00:00"),
    ],
)
def test_a_change_keeps_what_it_does_not_name(said, text, at, expected):
    assert shown(change_repeat(read(said), text, at, NOW, sun), count=2) == expected


@pytest.mark.parametrize(
    ("said", "minutes"),
    [
        ("every 10 minutes", 10),
        ("FREQ=DAILY;BYHOUR=8;BYMINUTE=0,5", 5),
        ("FREQ=DAILY;BYHOUR=0,23;BYMINUTE=0,55", 5),
        ("FREQ=HOURLY;BYMINUTE=0,50", 10),
        ("Mondays and Thursdays @ 9", 3 * 24 * 60),
    ],
)
def test_the_shortest_gap(said, minutes):
    assert read(said).shortest_gap == timedelta(minutes=minutes)


def test_a_skipped_time_moves_on_and_a_doubled_one_fires_once():
    repeat = read("daily @ 02:30")
    spring, autumn = NOW.replace(day=26), NOW.replace(month=10, day=29)
    assert shown(repeat, spring) == "03-27 02:30, 03-28 03:30, 03-29 02:30"
    assert shown(repeat, autumn) == "10-30 02:30, 10-31 02:30, 11-01 02:30"
    between = datetime(2027, 10, 31, 1, 10, tzinfo=UTC)
    assert shown(repeat, between, 1) == "11-01 02:30"


@pytest.mark.parametrize("zone", ["America/Santiago", "Australia/Lord_Howe", "UTC"])
@pytest.mark.parametrize("at", ["00:00", "02:15", "23:30"])
def test_a_daily_repeat_fires_once_for_each_day_of_a_year(zone, at):
    dt_util.set_default_time_zone(ZoneInfo(zone))
    year = list(islice(runs(read(f"daily @ {at}", dt_util.as_local(NOW))), 366))
    assert {round((b - a) / timedelta(hours=1)) for a, b in pairwise(year)} <= {
        23,
        24,
        25,
    }
    assert sum(f"{dt_util.as_local(run):%H:%M}" != at for run in year) <= 1


def test_runs_agree_with_dateutil_from_any_moment():
    chance = random.Random(3)
    parts = {
        "HOURLY": ["", ";BYDAY=MO,SA", ";BYMINUTE=5,35"],
        "DAILY": ["", ";BYMONTH=1,7", ";BYHOUR=6,18;BYMINUTE=0"],
        "WEEKLY": [";BYDAY=TU", ";BYDAY=MO,SU", ";BYDAY=MO,SU;WKST=SU"],
        "MONTHLY": [";BYDAY=-1FR", ";BYMONTHDAY=3,-2", ";BYDAY=SA,SU;BYSETPOS=2"],
        "YEARLY": [";BYMONTH=5;BYDAY=2SU", ";BYMONTH=2,8;BYMONTHDAY=9"],
    }
    dt_util.set_default_time_zone(UTC)
    for _ in range(150):
        frequency = chance.choice(list(parts))
        rule = f"FREQ={frequency};INTERVAL={chance.choice([1, 2, 3, 5])}"
        repeat = read(
            f"{rule}{chance.choice(parts[frequency])} @ 06:00", dt_util.as_utc(NOW)
        )
        later = datetime(2027, 3, 3, tzinfo=UTC) + timedelta(
            hours=chance.randrange(9000)
        )
        theirs = rrulestr(repeat.rule, dtstart=repeat.first.replace(tzinfo=UTC))
        assert list(islice(runs(repeat, later), 5)) == list(theirs.xafter(later, 5)), (
            repeat
        )


def test_any_jumble_of_words_is_a_repeat_that_runs_or_a_refusal():
    chance = random.Random(4)
    words = [word for said in UNDERSTOOD for word in said.split() if word != "@"]
    words += ["999999999", "0", "years", "8999-12-31"] * 9
    old = read("Tuesdays @ 7")
    for _ in range(3000):
        text, at = (
            " ".join(chance.choices(words, k=chance.randint(1, 3))) for _ in "ab"
        )
        for pair in ((text, "9"), ("monthly", at), ("every 3 hours", at), (None, at)):
            try:
                repeat = change_repeat(old, *pair, NOW, sun)
            except UnclearTime:
                continue
            assert repeat.after(NOW, sun) > NOW, pair


@pytest.mark.parametrize(
    ("said", "language", "expected"),
    [
        ("every other Tuesday @ 7", "en", "every other Tuesday at 07:00"),
        ("every other Tuesday @ 7", "de", "jeden zweiten Dienstag um 07:00"),
        (
            "Mondays and Saturdays @ 7",
            "pt",
            "toda semana na segunda e no sábado às 07:00",
        ),
        ("last Friday of the month @ 7", "pt", "todo mês na última sexta às 07:00"),
        ("weekdays @ sunset", "en", "on weekdays at sunset"),
        ("every 2 hours until Friday", "en", "every 2 hours until 2027-03-05"),
        ("Fridays at midnight", "en", "every Friday at 24:00"),
        ("daily at 8 and 20", "en", "every day at 08:00 and 20:00"),
        (
            "yearly @ a week before 14 March",
            "en",
            "every year on 14 March, 7 days before, at 09:00",
        ),
    ],
)
async def test_a_repeat_is_said_in_words(home, said, language, expected):
    dt_util.set_default_time_zone(BERLIN)
    translations = Translations(home.hass)
    await translations.async_load()
    assert describe_repeat(read(said), translations(language)) == expected


async def test_every_repeat_can_be_said_in_every_language(home):
    dt_util.set_default_time_zone(BERLIN)
    translations = Translations(home.hass)
    await translations.async_load()
    for language in ("en", "de", "pt-BR"):
        told = {
            describe_repeat(read(said), translations(language)) for said in UNDERSTOOD
        }
        assert len(told) > 20


@pytest.mark.parametrize(
    "said",
    [
        "daily @ 8",
        "daily at 20:00 @ tomorrow",
        "Fridays at midnight",
        "every other Tuesday @ 7",
        "every 9 days until 1 June @ 7",
        "on the 31st @ 9",
        "last day of the month @ 9",
        "last Friday of the month @ 9",
        "every 2 months @ first Monday of April",
        "yearly @ a week before 14 March",
        "daily at 8 and 20",
        "every 8 hours @ noon",
    ],
)
async def test_an_automation_fires_when_the_repeat_does(hass, freezer, said):
    await hass.config.async_set_time_zone("Europe/Berlin")
    freezer.move_to(NOW)
    repeat = read(said)
    triggers, conditions = as_triggers(repeat)
    (valid,) = await trigger.async_validate_trigger_config(
        hass, cv.TRIGGER_SCHEMA(triggers)
    )
    checks = [
        await condition.async_from_config(hass, cv.CONDITION_SCHEMA(config))
        for config in conditions
    ]
    fired = []
    for days in range(130):
        for at in valid["at"]:
            moment = datetime.combine(NOW.date() + timedelta(days=days), at, BERLIN)
            freezer.move_to(moment)
            if moment > NOW and all(check.async_check() for check in checks):
                fired.append(moment)
    expected = [run for run in islice(runs(repeat), 400) if run <= moment]
    assert fired == expected
    assert fired


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("daily @ sunset", {"trigger": "sun", "event": "sunset"}),
        (
            "daily @ an hour before sunrise",
            {"trigger": "sun", "event": "sunrise", "offset": "-01:00:00"},
        ),
        ("every 20 minutes", {"trigger": "time_pattern", "minutes": "/20"}),
        ("hourly", {"trigger": "time_pattern", "minutes": 0}),
    ],
)
async def test_a_plain_repeat_needs_no_condition(hass, freezer, said, expected):
    await hass.config.async_set_time_zone("Europe/Berlin")
    freezer.move_to(NOW)
    assert as_triggers(read(said)) == ([expected], [])
    assert await trigger.async_validate_trigger_config(
        hass, cv.TRIGGER_SCHEMA([expected])
    )


def test_an_interval_that_drifts_through_the_day_is_no_automation():
    with pytest.raises(UnclearTime, match="impossible"):
        as_triggers(read("every 7 hours"))
