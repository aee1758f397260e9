"""Words for the past, which each language adds to its own when a period is read.

"last" is the one before this, as in "last week". "recent" reaches up to now, as in
"the past week".
"""

from dataclasses import replace

from .english import ENGLISH
from .german import GERMAN
from .portuguese import PORTUGUESE
from .shared import UNIT, Language


def _with(
    language: Language, words: dict[str, str], *idioms: tuple[str, str]
) -> Language:
    return replace(language, past_words=words, idioms=(*idioms, *language.idioms))


_ENGLISH = {
    "in": "during, over, within, back in, throughout",
    "": "so far",
    "last": "previous",
    "recent": "the last, the past, this past, this last",
    "3": "few, a few, several",
    "2": "couple of, couple",
    "ago": "ago, back",
    "since": "since, ever since",
    "today": "earlier today",
    "this": "earlier this",
    "last night": "overnight",
    "ereyesterday": "day before yesterday",
    "beforelast": "before last",
    "ever": "ever, always, all time, of all time, any time, anytime, all",
    "recent 2 week": "recently, lately",
    "opening": "early, beginning of, start of",
    "middle": "mid, middle of",
    "closing": "late, end of",
    "spring": "spring, springtime",
    "summer": "summer, summertime",
    "autumn": "autumn, fall",
    "winter": "winter, wintertime",
    "christmas": "christmas, xmas",
    "easter": "easter",
}
_GERMAN = {
    "_": "zu",
    "in": "während, innerhalb",
    "from": "vom",
    "last": "letztes, letztem, vorige, vorigen, voriger, voriges, vorigem, vergangene,"
    " vergangenen, vergangener, vergangenes, vergangenem",
    "beforelast": "vorletzte, vorletzten, vorletzter, vorletztes, vorletztem",
    "last year": "vorjahr",
    "3": "paar, ein paar, einigen",
    "since": "seit",
    "ereyesterday": "vorgestern",
    "ever": "jemals, immer, schon immer, insgesamt",
    "recent 2 week": "neulich, kürzlich, in letzter zeit",
    "opening": "anfang",
    "middle": "mitte",
    "closing": "ende",
    "spring": "frühling, frühjahr",
    "summer": "sommer",
    "autumn": "herbst",
    "winter": "winter",
    "christmas": "weihnachten",
    "easter": "ostern",
}
_PORTUGUESE = {
    "in": "durante",
    "recent": "último, última, últimos, últimas",
    "gone": "passado, passada",
    "beforelast": "retrasado, retrasada",
    "3": "alguns, algumas",
    "since": "desde",
    "back": "há, faz",
    "ago": "atrás",
    "ereyesterday": "anteontem, antes de ontem",
    "ever": "sempre, desde sempre, alguma vez",
    "recent 2 week": "recentemente, ultimamente",
    "opening": "início, começo",
    "middle": "meados",
    "closing": "fim, final",
    "spring": "primavera",
    "summer": "verão",
    "autumn": "outono",
    "winter": "inverno",
    "christmas": "natal",
    "easter": "páscoa",
}

_BEFORE_LAST = (r"\b(\w+) beforelast\b", r"beforelast \1")
_AMOUNT = rf"(?:a|half|[\d.,]+) {UNIT}\b"

LANGUAGES_OF_THE_PAST = (
    _with(
        ENGLISH,
        _ENGLISH,
        (r"(^|in |for )past\b", r"\1recent"),
        _BEFORE_LAST,
    ),
    _with(GERMAN, _GERMAN, (rf"\bbefore ({_AMOUNT})", r"\1 ago")),
    _with(
        PORTUGUESE,
        _PORTUGUESE,
        (r"\b(\w+) gone\b", r"last \1"),
        _BEFORE_LAST,
        (rf"\bback ({_AMOUNT})(?: ago)?", r"\1 ago"),
    ),
)
