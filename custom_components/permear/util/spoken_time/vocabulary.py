"""The words of each language, and the plain spelling that the grammar reads.

`words` maps a plain spelling to its phrases; accents and hyphens do not matter, and the
longest phrase wins. `_` is a word that adds nothing. `idioms` then rewrite the plain
text, in order, where a meaning depends on its neighbours.
"""

from dataclasses import dataclass

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTHS = tuple("jan feb mar apr may jun jul aug sep oct nov dec".split())  # noqa: SIM905
# The usual hour of each part of the day, and the hours that it can cover.
DAY_PARTS = {
    "early": (5, 0, 7),
    "morning": (8, 0, 12),
    "forenoon": (10, 6, 12),
    "midday": (12, 11, 15),
    "afternoon": (15, 12, 20),
    "evening": (19, 16, 25),
    "night": (20, 18, 30),
    "late": (23, 20, 31),
}

WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
MONTH = f"(?:{'|'.join(MONTHS)})"
PART = f"(?:{'|'.join(DAY_PARTS)})"
UNIT = "(?:second|minute|hour|h|day|week|month|year)"


@dataclass(frozen=True)
class Language:
    """One language's words. Numbers count from zero, and ordinals from one."""

    numbers: str
    tens: str
    compound: str  # how twenty-one is made
    one_in_compound: str
    ordinals: str
    weekdays: str
    months: str
    words: dict[str, str]
    idioms: tuple[tuple[str, str], ...]


SHARED_WORDS = {
    "second": "s, sec, secs",
    "minute": "m, min, mins",
    "h": "h, hs, hr, hrs",
    "day": "d",
    "week": "w",
}

ENGLISH = Language(
    numbers="zero one two three four five six seven eight nine ten eleven twelve"
    " thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
    tens="twenty thirty forty fifty sixty seventy eighty ninety",
    compound="{ten} {one}",
    one_in_compound="one",
    ordinals="first second third fourth fifth sixth seventh eighth ninth tenth eleventh"
    " twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth"
    " nineteenth twentieth twenty-first twenty-second twenty-third twenty-fourth"
    " twenty-fifth twenty-sixth twenty-seventh twenty-eighth twenty-ninth thirtieth"
    " thirty-first",
    weekdays="monday/mon tuesday/tue/tues wednesday/wed/weds thursday/thu/thur/thurs"
    " friday/fri saturday/sat sunday/sun",
    months="january/jan february/feb march/mar april/apr may june/jun july/jul"
    " august/aug september/sep/sept october/oct november/nov december/dec",
    words={
        "_": "the, on, about, around, roughly, approximately, exactly",
        "": "sharp, on the dot, please",
        "a": "a, an",
        "2": "a couple of, a couple",
        "100": "hundred, a hundred, one hundred",
        "oh": "oh, o",
        "second": "second, seconds",
        "minute": "minute, minutes",
        "hour": "hour, hours",
        "day": "day, days",
        "week": "week, weeks, wk, wks",
        "month": "month, months",
        "year": "year, years",
        "2 week": "a fortnight, fortnight",
        "half": "half, half a, half an",
        "quarter": "quarter",
        "15 minute": "quarter of an hour, a quarter of an hour, quarter hour,"
        " a quarter hour",
        "45 minute": "three quarters of an hour",
        "at": "at",
        "in": "in",
        "of": "of",
        "and": "and",
        "for": "for, for the next, for another, another",
        "from": "from, starting, starting from, beginning, as of",
        "until": "until, till, til, through, thru, up to, by",
        "between": "between",
        "to": "to",
        "past": "past",
        "before": "before",
        "after": "after",
        "later": "later, from now, time",
        "am": "am, a m",
        "pm": "pm, p m",
        "oclock": "o'clock, oclock",
        "noon": "noon, midday, 12 noon, twelve noon",
        "midnight": "midnight, 12 midnight, twelve midnight",
        "sunrise": "sunrise, sunup, dawn, daybreak, when the sun rises,"
        " when the sun comes up",
        "sunset": "sunset, sundown, dusk, nightfall, when the sun sets,"
        " when the sun goes down",
        "morning": "morning, first thing, first thing in the morning",
        "midday": "lunchtime, lunch time",
        "afternoon": "afternoon",
        "evening": "evening",
        "night": "night",
        "now": "now, right now, right away, immediately, straight away",
        "yesterday": "yesterday",
        "today": "today, later today, end of the day, end of day, end of today,"
        " rest of the day, rest of today",
        "today night": "tonight",
        "tomorrow": "tomorrow, tmrw",
        "this": "this, coming, this coming",
        "next": "next",
        "last": "last",
        "last day": "end",
        "1th": "beginning of, start of, first day",
        "weekend": "weekend",
        "workday": "weekday, workday, work day, working day, business day",
        "25th dec": "christmas day",
        "24th dec": "christmas eve",
        "31th dec": "new year's eve",
        "1th jan": "new year's day",
        "every": "every, each, once every, every single",
        "other": "other",
        "every other": "alternate, alternating",
        "except": "except, except for, but, but not",
        "times": "times",
        "every hour": "hourly, once an hour",
        "every 30 minute": "half hourly, twice an hour",
        "every day": "daily, everyday, once a day, once daily, every day of the week",
        "every week": "weekly, once a week",
        "every 2 week": "fortnightly, biweekly, bi-weekly",
        "every month": "monthly, once a month",
        "every 3 month": "quarterly",
        "every 6 month": "twice a year",
        "every year": "yearly, annually, annual, once a year",
        "every workday": "weekdays, workdays, work days, working days, business days",
        "every workday night": "weeknights, weeknight",
        "every weekend": "weekends",
        "every morning": "mornings",
        "every afternoon": "afternoons",
        "every evening": "evenings",
        "every night": "nights, nightly",
    },
    idioms=(
        (r"\bhalf (?=\d+(?: |$))", "half past "),
        (r"\boh (\d)\b", r"0\1"),
        (r"\bevery quarter$", "every 3 month"),
        (r"\b(week) (?=today|tomorrow)", r"\1 after "),
        (rf"^((?:a|\d+) week) (?={WEEKDAY})", r"\1 after "),
        (rf"^((?:a|\d+) {UNIT}) from ", r"\1 after "),
    ),
)

GERMAN = Language(
    numbers="null eins zwei/zwo drei vier fünf sechs sieben acht neun zehn elf zwölf"
    " dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn",
    tens="zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig",
    compound="{one}und{ten}",
    one_in_compound="ein",
    ordinals="erste zweite dritte vierte fünfte sechste siebte achte neunte zehnte elfte"
    " zwölfte dreizehnte vierzehnte fünfzehnte sechzehnte siebzehnte achtzehnte"
    " neunzehnte zwanzigste einundzwanzigste zweiundzwanzigste dreiundzwanzigste"
    " vierundzwanzigste fünfundzwanzigste sechsundzwanzigste siebenundzwanzigste"
    " achtundzwanzigste neunundzwanzigste dreißigste einunddreißigste",
    weekdays="montag/mo dienstag/di mittwoch/mi donnerstag/do freitag/fr"
    " samstag/sonnabend/sa sonntag",
    months="januar/jänner/jan februar/feb märz/mär april/apr mai juni/jun juli/jul"
    " august/aug september/sep/sept oktober/okt november/nov dezember/dez",
    words={
        "_": "am, an, der, die, das, den, dem, zum, zur, etwa, ungefähr, circa, ca,"
        " genau, pünktlich, punkt, immer, jeweils",
        "": "bitte, lang",
        "a": "ein, eine, einer, einem, einen, eines, ner, ne",
        "1 uhr": "ein uhr",
        "1.5": "anderthalb, eineinhalb",
        "100": "hundert, einhundert",
        "second": "sekunde, sekunden, sek",
        "minute": "minute, minuten",
        "hour": "stunde, stunden, std",
        "day": "tag, tage, tagen",
        "week": "woche, wochen",
        "month": "monat, monate, monaten, monats",
        "year": "jahr, jahre, jahren, jahres",
        "half": "halb, halbe, halben, halbes",
        "quarter": "viertel",
        "15 to": "dreiviertel, drei viertel",
        "15 minute": "viertelstunde, eine viertelstunde, einer viertelstunde,"
        " viertel stunde, eine viertel stunde, einer viertel stunde",
        "45 minute": "dreiviertelstunde, eine dreiviertelstunde,"
        " einer dreiviertelstunde, eine dreiviertel stunde, einer dreiviertel stunde",
        "at": "um, gegen, bei, so um, so gegen",
        "in": "in, im",
        "of": "des",
        "and": "und",
        "for": "für, für die nächsten, noch",
        "from": "ab, von",
        "until": "bis, bis einschließlich",
        "between": "zwischen",
        "before": "vor",
        "after": "nach",
        "later": "später",
        "uhr": "uhr",
        "midnight": "mitternacht",
        "sunrise": "sonnenaufgang, wenn die sonne aufgeht",
        "sunset": "sonnenuntergang, wenn die sonne untergeht",
        "morning": "früh, morgens, am morgen, in der früh, frühmorgens",
        "forenoon": "vormittag, vormittags",
        "midday": "mittag, mittags, zu mittag",
        "afternoon": "nachmittag, nachmittags",
        "evening": "abend, abends",
        "late": "nacht, nachts",
        "now": "jetzt, sofort, jetzt gleich, jetzt sofort",
        "yesterday": "gestern",
        "today": "heute, heut, rest des tages",
        "tomorrow": "morgen",
        "overmorrow": "übermorgen",
        "this": "diese, diesen, dieser, dieses, diesem",
        "next": "nächste, nächsten, nächster, nächstes, kommende, kommenden, kommender",
        "afternext": "übernächste, übernächsten, übernächster",
        "last": "letzte, letzten, letzter",
        "last day": "ende",
        "last day month": "monatsende, monatsletzten",
        "1th": "anfang, ersten tag, erster tag",
        "1th month": "monatsanfang, monatsersten",
        "weekend": "wochenende",
        "workday": "werktag, wochentag, arbeitstag",
        "24th dec": "heiligabend",
        "31th dec": "silvester",
        "1th jan": "neujahr",
        "every": "jede, jeden, jeder, jedes, jedem, alle",
        "except": "außer",
        "times": "mal",
        "every hour": "stündlich",
        "every 30 minute": "halbstündlich",
        "every 15 minute": "viertelstündlich",
        "every day": "täglich, einmal am tag, einmal täglich, einmal pro tag",
        "every week": "wöchentlich, einmal pro woche, einmal die woche,"
        " einmal in der woche",
        "every 2 week": "zweiwöchentlich, vierzehntägig, vierzehntäglich, 14 tägig",
        "every month": "monatlich, einmal im monat, einmal pro monat",
        "every 3 month": "vierteljährlich, jedes quartal, quartalsweise",
        "every 6 month": "halbjährlich",
        "every year": "jährlich, einmal im jahr, einmal pro jahr",
        "every workday": "werktags, wochentags, werktagen, wochentagen, arbeitstagen,"
        " unter der woche",
        "every weekend": "wochenenden, wochenends",
    },
    idioms=(
        (r"\bat (\d+)\.$", r"at \1"),
        (r"(?<![\d.:])(\d+)\.(?= |$)", r"\1th"),
        (rf"\b(today|tomorrow|overmorrow|every|{WEEKDAY}) tomorrow", r"\1 morning"),
        (r"\bhalf (?=\d+(?: |$))", "30 to "),
        (r"\bquarter (?=\d)", "45 to "),
        (rf"\b(?:from )?({WEEKDAY}) until (?=(?:every )?{WEEKDAY})", r"\1 to "),
    ),
)

PORTUGUESE = Language(
    numbers="zero uma dois/duas três quatro cinco seis sete oito nove dez onze doze treze"
    " catorze/quatorze quinze dezesseis dezessete dezoito dezenove",
    tens="vinte trinta quarenta cinquenta sessenta setenta oitenta noventa",
    compound="{ten} e {one}",
    one_in_compound="um/uma",
    ordinals="primeiro/primeira segundo terceiro/terceira quarto quinto",
    weekdays="segunda/seg terça/ter quarta/qua quinta/qui sexta/sex sábado/sab"
    " domingo/dom",
    months="janeiro/jan fevereiro/fev março/mar abril/abr maio/mai junho/jun julho/jul"
    " agosto/ago setembro/set outubro/out novembro/nov dezembro",
    words={
        "_": "o, os, de, da, do, no, na, nos, nas, pela, pelo, sempre, cerca de, uns,"
        " umas, mais ou menos, lá",
        "": "feira, feiras, em ponto, por favor",
        "a": "um",
        "100": "cem",
        "second": "segundo, segundos",
        "minute": "minuto, minutos",
        "hour": "hora, horas",
        "day": "dia, dias",
        "week": "semana, semanas",
        "month": "mês, meses",
        "year": "ano, anos",
        "half": "meia, meio",
        "15 minute": "um quarto de hora",
        "at": "a, as, ao, aos, das, pelas, por volta das, por volta de, por volta do",
        "in": "em, daqui, daqui a, dentro de",
        "and": "e",
        "for": "por, durante, pelos próximos, pelas próximas, por mais, mais",
        "from": "a partir, começando, começando em",
        "until": "até",
        "between": "entre",
        "to": "para, pra, para as, pras, para a, para o, pro",
        "before": "antes, antes das",
        "after": "depois, após, depois das, após as",
        "noon": "meio-dia",
        "midnight": "meia-noite",
        "sunrise": "nascer do sol, amanhecer, quando o sol nascer",
        "sunset": "pôr do sol, anoitecer, entardecer, quando o sol se pôr",
        "early": "madrugada",
        "morning": "manhã, cedo, cedinho, manhã cedo, manhãzinha, bem cedo",
        "midday": "hora do almoço",
        "afternoon": "tarde",
        "evening": "noitinha",
        "night": "noite",
        "now": "agora, já, agora mesmo, imediatamente",
        "yesterday": "ontem",
        "today": "hoje, resto do dia, fim do dia, final do dia",
        "tomorrow": "amanhã",
        "overmorrow": "depois de amanhã",
        "this": "este, esta, esse, essa, neste, nesta, nesse, nessa, deste, desta,"
        " desse, dessa",
        "next": "próximo, próxima",
        "tocome": "que vem",
        "last": "último, última",
        "last day": "fim, final",
        "1th": "primeiro dia, dia primeiro, início, começo",
        "1th workday": "primeiro dia útil",
        "weekend": "fim de semana, final de semana",
        "workday": "dia útil, dia de semana",
        "25th dec": "natal, dia de natal",
        "24th dec": "véspera de natal",
        "every": "todo, toda, todos, todas, todas as, cada, a cada",
        "except": "exceto, menos",
        "times": "vezes",
        "every hour": "de hora em hora, uma vez por hora",
        "every 30 minute": "de meia em meia hora",
        "every day": "diariamente, diário, uma vez por dia, uma vez ao dia",
        "every 2 day": "dia sim dia não, dias alternados, em dias alternados",
        "every week": "semanalmente, semanal, uma vez por semana",
        "every 2 week": "quinzenalmente, quinzenal, semana sim semana não",
        "every month": "mensalmente, mensal, uma vez por mês",
        "every 2 month": "bimestralmente, bimestral, mês sim mês não",
        "every 3 month": "trimestralmente, trimestral",
        "every 6 month": "semestralmente, semestral",
        "every year": "anualmente, anual, uma vez por ano",
        "every workday": "dias úteis, dias de semana, dias da semana, durante a semana",
        "every weekend": "fins de semana, finais de semana",
        "every morning": "manhãs",
        "every afternoon": "tardes",
        "every night": "noites",
        "yes": "sim",
        "no": "não",
    },
    idioms=(
        (r"\bat (?=next|last|every)", ""),
        (rf"\b({WEEKDAY}|week|weekend|month|year) tocome", r"next \1"),
        (rf"\b(?:every )?({WEEKDAY}) yes (?:\1 )?no\b", r"every other \1"),
        (rf"\b(\d+) in \1 (?={UNIT})", r"every \1 "),
        (rf"\b({WEEKDAY}) (?:at|until) (?={WEEKDAY})", r"\1 to "),
        # Three weekdays are also ordinals.
        (rf"\bmon (?={WEEKDAY} (?:every )?month)", "2th "),
        (rf"\bwed (?={WEEKDAY} (?:every )?month)", "4th "),
        (r"(?<![\d/])(\d\d?)/(\d\d?)(?:/(\d+))?(?= |$)", r"\1.\2.\3"),
        (r"\bday (?=\d+\.\d+\.|\d+th)", ""),
        (rf"(?<!\d )\bday (\d+) and (\d+)(?= |$)(?! {UNIT}| {PART})", r"\1th and \2th"),
        (rf"(?<!\d )\bday (\d+)(?= |$)(?! {UNIT}| {PART}| and)", r"\1th"),
        (rf"\b(at|today|tomorrow|overmorrow|{WEEKDAY}) (\d+) hour\b", r"\1 \2 uhr"),
        (rf"\b(\d+) hour (?={PART})", r"\1 uhr "),
        (rf"\b(\d+|noon|midnight)( uhr)? and half\b(?! {UNIT})", r"30 past \1\2"),
        (
            r"(?<![:\d])(\d+|noon|midnight)( uhr)? and (\d+)(?: minute)?(?= |$)"
            r"(?! h\b| hour)",
            r"\3 past \1\2",
        ),
    ),
)

LANGUAGES = (ENGLISH, GERMAN, PORTUGUESE)

SHARED_IDIOMS = (
    (r"(?<![\d.])(\d+(?::\d+)*)\.(?= |$)", r"\1"),
    (r"\ba (?=half|quarter)", ""),
    (rf"\ba (?={UNIT}\b)", "1 "),
    (rf"(^|every |for )(?={UNIT} (?:and half|before|after))", r"\g<1>1 "),
    (rf"\b(\d+) and half (?={UNIT}\b)", r"\1.5 "),
    (rf"\b(\d+) ({UNIT}) and half\b(?! {UNIT})", r"\1.5 \2"),
    (rf"\bhalf (?={UNIT}\b)", "0.5 "),
    (r"\bhalf (?=past)", "30 "),
    (r"\bquarter (?=past|to|before|after)", "15 "),
    (r"\b(\d+) minute (?=past|to)", r"\1 "),
    (r"\b(\d+) before\b", r"\1 to"),
    (r"\b(\d+) after\b(?! next)", r"\1 past"),
    (rf"\bsecond (?={WEEKDAY}\b|{UNIT}\b|{MONTH}\b|workday|weekend|of\b)", "2th "),
    (rf"\b({MONTH}|{WEEKDAY}) second\b", r"\1 2th"),
    (rf"\b({WEEKDAY}|week) after next", r"afternext \1"),
    (r"\bworkday\b", "mon to fri"),
    (rf"\b({WEEKDAY}(?: and| to)?) every (?={WEEKDAY})", r"\1 "),
    (r"\b(every|every other|except) every\b", r"\1"),
    (rf"\b({WEEKDAY}|weekend|{PART} and) every (?={PART})", r"\1 "),
    # A list of times that has lost its commas.
    (r"(\d:\d\d|\d [ap]m|\d h) (?=\d+(?::\d\d| [ap]m| h)\b)", r"\1 and "),
)
