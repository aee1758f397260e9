"""Moments, lengths and ends are understood as people say them, whole or not at all."""

from datetime import UTC, datetime, time, timedelta
import random
from zoneinfo import ZoneInfo

from homeassistant.util import dt as dt_util
import pytest

from custom_components.permear.util.spoken_time import (
    UnclearTime,
    parse_length,
    parse_until,
    parse_when,
)

BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 3, 3, 10, 0, tzinfo=BERLIN)  # a Wednesday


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


def rows(table):
    """Read lines of `expected = text | text`."""
    lines = (line.strip().split(" = ") for line in table.strip().splitlines())
    return [
        (text, expected) for expected, texts in lines for text in texts.split(" | ")
    ]


def shown(moment):
    assert moment.tzinfo is UTC
    return f"{moment.astimezone(BERLIN):%Y-%m-%d %H:%M}".removeprefix("2027-")


def outcome(parse, text, now=NOW, **options):
    try:
        return shown(parse(text, now, sun, **options))
    except UnclearTime as err:
        return err.reason


MOMENTS = rows("""
    03-03 10:00 = now | jetzt | agora
    03-03 10:20 = in 20 minutes | 20 minutes | twenty minutes from now | in 20 Min.
    03-03 10:20 = daqui a 20 minutos | em vinte minutos | in zwanzig Minuten
    03-03 11:30 = in an hour and a half | in 1h30m | in anderthalb Stunden | 11:30
    03-03 11:30 = daqui a uma hora e meia | in 1,5 Stunden | halb zwölf | half eleven
    03-03 12:00 = noon | at twelve | 12 pm | meio-dia | heute Mittag | um 12
    03-03 12:30 = meio-dia e meia | halb eins | half past twelve | 12.30 pm
    03-03 15:00 = this afternoon | at 3 | um 3 Uhr | às 3 da tarde | 15h
    03-03 17:40 = 20 minutes before sunset | 20 Minuten vor Sonnenuntergang
    03-03 17:40 = 20 minutos antes do pôr do sol | twenty to six | vinte para as seis
    03-03 18:00 = at sunset | bei Sonnenuntergang | ao pôr do sol | um 18 | 17:00 UTC
    03-03 18:30 = 18h30 | 18.30 Uhr | 18 Uhr 30 | às seis e meia | six thirty | 18h30m
    03-03 19:00 = at seven | seven | today at 7 | 7 p.m. | heute Abend | seven o'clock
    03-03 19:25 = fünf vor halb acht | 7:25 in the evening | sete e vinte e cinco
    03-03 19:30 = halb acht | half past seven | tonight at 7:30 | 19:30:00
    03-03 19:45 = quarter to eight | dreiviertel acht | Viertel vor acht
    03-03 20:00 = tonight | hoje à noite | às oito horas da noite | Wednesday 8 pm
    03-04 00:00 = midnight | tonight at 12 | 12 am | um Mitternacht | à meia-noite | 24:00
    03-04 01:30 = 1h30 | tonight at 1:30 | heute Nacht um halb zwei
    03-04 03:30 = Thursday at 03:30 | Thursday 3:30 am | 2027-03-04 3:30 | 3:30
    03-04 03:30 = Donnerstag um 3:30 | quinta às 3:30 | tomorrow morning at 3:30
    03-04 06:45 = tomorrow at 6:45
    03-04 15:30 = Thursday at 3:30 | tomorrow 3:30 | at 3.30 on Thursday
    03-04 06:00 = morgen um 6 Uhr | tomorrow at 6 in the morning | amanhã às 6h
    03-04 06:45 = at sunrise | tomorrow at dawn
    03-04 07:00 = 07:00 | 7:00 | tomorrow at seven | tomorrow 7 | amanhã às sete
    03-04 07:30 = half past seven tomorrow | tomorrow 7:30 | morgen früh um halb acht
    03-04 08:00 = tomorrow morning | morgen früh | amanhã de manhã | às 8h
    03-04 09:00 = tomorrow | morgen | amanhã | Thursday
    03-04 18:00 = morgen um 18 Uhr | tomorrow at six | morgen Abend um sechs
    03-05 08:00 = übermorgen früh | Freitagmorgen | depois de amanhã cedo
    03-05 09:00 = the day after tomorrow | on the 5th | am 5. | dia 5 | Friday 5 March
    03-05 17:00 = Friday 5 pm | sexta às 17h | sexta-feira às 5 da tarde | Fr 17 Uhr
    03-06 00:00 = Friday at midnight
    03-06 08:00 = in 3 days at 8 | in drei Tagen um 8 | daqui a três dias às 8
    03-06 10:00 = in 3 days | Saturday at ten
    03-07 09:00 = a week before 14 March | eine Woche vor dem 14. März | 7.3. | 2027-03-07
    03-07 18:00 = 7 March 2027 18:00 | March 7th, 2027 at 6pm | 7.3.2027 18:00
    03-07 18:00 = 2027-03-07T18:00:00+01:00 | 2027-03-07T17:00:00.000Z | 20270307T1800
    03-07 18:00 = Sun, 07 Mar 2027 18:00:00 GMT+1 | 2027-03-07 12:00 -0500 | 7-Mar-2027 18:00
    03-08 09:00 = next week | nächste Woche | semana que vem | segunda que vem
    03-08 12:00 = next Monday at noon | nächsten Montag mittags | na próxima segunda ao meio-dia
    03-10 07:00 = Wednesday at seven | next Wednesday at 7
    03-12 09:00 = Friday next week | a week on Friday | nächste Woche Freitag
    03-13 09:00 = 13 March at 9 | at 9 on the 13th of March | am 13. März um 9 | 13/03/2027
    03-13 09:00 = dia 13 de março às 9 | March thirteenth | 3/13/2027 9am
    03-31 09:00 = end of the month | Ende des Monats | no último dia do mês
    04-03 10:00 = in a month
    04-05 09:00 = first Monday of next month | dia 05/04 às 9
    2028-02-29 09:00 = 29 February
    2028-03-01 09:00 = 1 March
    past = yesterday | today at 8:00 | 2027-02-01 10:00
    no_time = this morning | today
    04-13 05:00 = 5 am 13 April | um 5 Uhr früh am 13. April
    04-13 00:05 = 12:05 am 13 April
    03-03 17:00 = late afternoon | am späten Nachmittag | no fim da tarde
    03-04 10:00 = this time tomorrow | morgen um diese Zeit | amanhã nesse horário
    03-04 08:00 = Do. 8:00 | 09:00 +0200 Thursday | 02:00 GMT-5 | às 8 do dia 4
    03-08 09:00 = Anfang nächster Woche | at the start of next week
    unknown = 9:00-10:00 | from 5 to 6 | Friday 5-6pm | Mon-Fri | mais tarde | 1e3
    ambiguous = 03/04/2030 | 04/05/2027 10:00 | 10 | 1h30m | 2h | Monday 7 March
    ambiguous = 15:00 in the morning | Friday at two at night
    unknown = soon | 25:99 | 2027-13-01T25:00:00 | Mondays | every day at 8 | March
    unknown = 31 April | tomorrow at | in -5 minutes | in 5-10 minutes | 18:00 IST
    unknown = at 7 and 8 | Monday and Tuesday | 2 days ago | tomorrow tomorrow at 5 pm
    unknown = last Friday | in 20 minutes at 5 | not tomorrow | before sunset | 13 am
""")
ENDS = rows("""
    03-03 10:01 = 60 | 60 s | a minute
    03-03 11:30 = 1h30m | 1 h 30 min | for 90 minutes | 1.5 hours | por uma hora e meia
    03-03 18:30 = 18h30 | until 6:30 pm | bis 18:30 | até as 18h30
    03-04 00:00 = today | heute | hoje | until midnight | rest of the day
    03-04 03:00 = 17h
    03-04 08:00 = until tomorrow morning | bis morgen früh
    03-05 00:00 = tomorrow
    03-06 00:00 = until 5 March | bis zum 5. März | até dia 5 | 2027-03-05
    03-06 10:00 = for 3 days | 3d | drei Tage lang | durante três dias
    03-08 00:00 = Sunday | bis Sonntag | até domingo | this week | this weekend
    04-01 00:00 = the end of the month | this month
    05-03 10:00 = two months
    03-08 00:00 = until next week | the end of the week | bis Ende der Woche
    03-03 10:10 = another 10 minutes | noch zehn Minuten | mais dez minutinhos
    past = yesterday | 2001-01-01 | 0 | now
    ambiguous = 1h30 | 03/04/2090
    unknown = 3 parsecs | forever | -5
""")


@pytest.mark.parametrize(("text", "expected"), MOMENTS)
def test_a_moment(text, expected):
    assert outcome(parse_when, text) == expected


@pytest.mark.parametrize(("text", "expected"), ENDS)
def test_an_end(text, expected):
    assert outcome(parse_until, text) == expected


@pytest.mark.parametrize(
    ("text", "minutes"),
    rows("""
        1.5 = 90 | ninety seconds | a minute and a half
        15 = a quarter of an hour | eine Viertelstunde | quinze minutos
        25 = twenty-five minutes | fünfundzwanzig Minuten | vinte e cinco minutos
        30 = half an hour | eine halbe Stunde | meia hora | a half hour
        45 = eine Dreiviertelstunde | three quarters of an hour
        90 = 1h30m | 1h30 | an hour and a half | one and a half hours | uma hora e meia
        150 = zweieinhalb Stunden | 2 hours and 30 minutes | duas horas e trinta minutos
        4320 = for 3 days | für drei Tage
    """),
)
def test_a_length(text, minutes):
    assert parse_length(text) == timedelta(minutes=float(minutes))


@pytest.mark.parametrize(
    "text", ["00:20:00", "", "0", "a month", "5 min 2 h", "5 min 5 min", "nan", "1e9"]
)
def test_what_is_no_length_is_refused(text):
    with pytest.raises(UnclearTime):
        parse_length(text)


def test_a_clock_is_a_length_where_the_caller_says_so():
    assert parse_length("00:20:00", clock_is_length=True) == timedelta(minutes=20)
    assert parse_length("1:30", clock_is_length=True) == timedelta(minutes=90)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Friday", "03-05 00:00"), ("today", "03-03 10:00"), ("Fri 5 pm", "03-05 17:00")],
)
def test_a_whole_day_begins_at_its_start(text, expected):
    assert outcome(parse_when, text, whole_day=True) == expected


def test_tonight_after_midnight_is_the_night_that_has_begun():
    assert outcome(parse_when, "tonight at 2", NOW.replace(hour=0)) == "03-03 02:00"


@pytest.mark.parametrize(
    ("now", "text", "expected"),
    [
        ("2027-03-27T22:00Z", "02:30", "2027-03-28T01:30Z"),
        ("2027-03-27T22:00Z", "in 4 hours", "2027-03-28T02:00Z"),
        ("2027-03-27T22:00Z", "in a day", "2027-03-28T21:00Z"),
        ("2027-10-30T22:00Z", "02:30", "2027-10-31T00:30Z"),
        ("2027-10-31T00:40Z", "02:30", "2027-10-31T01:30Z"),
        ("2027-10-31T01:10Z", "in 5 minutes", "2027-10-31T01:15Z"),
    ],
)
def test_clock_changes(now, text, expected):
    now = datetime.fromisoformat(now).astimezone(BERLIN)
    assert parse_when(text, now, sun) == datetime.fromisoformat(expected)


def test_a_sun_that_does_not_set_is_no_time():
    with pytest.raises(UnclearTime, match="never"):
        parse_when("at sunset", NOW, lambda event, day: None)


def test_a_written_moment_reads_back():
    chance = random.Random(1)
    forms = ("%Y-%m-%dT%H:%M%z", "%A %d %B %Y at %I:%M %p", "am %d.%m.%Y um %H:%M Uhr")
    for _ in range(300):
        moment = NOW + timedelta(days=chance.randrange(1, 3000))
        moment = moment.replace(
            hour=chance.randrange(3, 24), minute=chance.randrange(60)
        )
        for form in forms:
            assert parse_when(moment.strftime(form), NOW, sun) == moment


@pytest.mark.parametrize(
    "junk", ["banana", "or so later", "vielleicht", "não", "%", "犬"]
)
def test_a_text_with_anything_else_in_it_is_refused(junk):
    for parse, table in ((parse_when, MOMENTS), (parse_until, ENDS)):
        for text, _ in table:
            for spoiled in (f"{text} {junk}", f"{junk} {text}"):
                assert outcome(parse, spoiled) in ("unknown", "ambiguous"), spoiled


def test_any_jumble_of_words_is_a_time_ahead_or_a_refusal():
    chance = random.Random(2)
    words = [word for text, _ in MOMENTS + ENDS for word in text.split()]
    words += ["999999999", "0", "years", "9999-12-31", "0001-01-01"] * 9
    for _ in range(4000):
        text = " ".join(chance.choices(words, k=chance.randint(1, 4)))
        for parse in (parse_when, parse_until):
            try:
                assert parse(text, NOW, sun) >= NOW, text
            except UnclearTime:
                continue
