"""The plain spelling, and what all languages have in common."""

from dataclasses import dataclass, field

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTHS = tuple("jan feb mar apr may jun jul aug sep oct nov dec".split())  # noqa: SIM905
# The usual hour of each part of the day, and the hours that it can cover.
DAY_PARTS = {
    "early": (5, 0, 7),
    "morning": (8, 0, 12),
    "forenoon": (10, 6, 12),
    "midday": (12, 11, 15),
    "afternoon": (15, 12, 20),
    "teatime": (17, 15, 20),
    "evening": (19, 16, 25),
    "night": (20, 18, 30),
    "late": (23, 20, 31),
}

WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)})\b"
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
    past_words: dict[str, str] = field(default_factory=dict)


SHARED_WORDS = {
    "second": "s, sec, secs",
    "minute": "m, min, mins",
    "h": "h, hs, hr, hrs",
    "day": "d",
    "week": "w",
    "through": "–",
}

_PERIOD = rf"(?:of )?(?:{MONTH}|month|this|next|afternext|every)\b"
SHARED_IDIOMS = (
    (r"(?<![\d.])(\d+(?::\d+)*)\.(?= |$)", r"\1"),
    (r"\ba (?=half|quarter)", ""),
    (rf"\ba (?={UNIT}\b)", "1 "),
    (rf"(^|every |for )(?={UNIT} (?:and half|before|after))", r"\g<1>1 "),
    (rf"\b(\d+) and half (?={UNIT}\b)", r"\1.5 "),
    (rf"\b(\d+) ({UNIT}) and half\b(?! {UNIT})", r"\1.5 \2"),
    (r"\b(\d+) hour and quarter\b(?! past| to)", r"\1.25 hour"),
    (r"\b(\d+) and quarter (?=hour\b)", r"\1.25 "),
    (rf"\bhalf (?={UNIT}\b)", "0.5 "),
    (r"^(?:for )?(?:more|next) (?=\d)", "for "),
    (r"\b(end|start) (?:of )?(?=week\b|year)", r"\1 this "),
    (r"\bstart (?:of )?(?=\w+ week\b)", "mon "),
    (rf"\bend (?={_PERIOD})", "last day "),
    (rf"\bstart (?={_PERIOD})", "1th "),
    (r"^(?:at )?sametime (.+)", r"\1 sametime"),
    (r"^tomorrow (?:at )?sametime$", "in 1 day"),
    (r"^next week (?:at )?sametime$", "in 1 week"),
    (r"\bhalf (?=past)", "30 "),
    (r"\bquarter (?=past|to|before|after)", "15 "),
    (r"\b(\d+) minute (?=past|to)", r"\1 "),
    (r"\b(\d+) before\b", r"\1 to"),
    (r"\b(\d+) after\b(?! next)", r"\1 past"),
    (rf"\bsecond (?={WEEKDAY}|{UNIT}\b|{MONTH}\b|workday|weekend|of\b)", "2th "),
    (rf"\b({MONTH}|{WEEKDAY}) second\b", r"\1 2th"),
    (rf"\b({WEEKDAY}|week) after next", r"afternext \1"),
    (rf"\b({WEEKDAY}) through (?=(?:every )?{WEEKDAY})", r"\1 to "),
    (r"\bworkday\b", "mon to fri"),
    (rf"\b({WEEKDAY}(?: and| to)?) every (?={WEEKDAY})", r"\1 "),
    (r"\b(every|every other|except) every\b", r"\1"),
    (rf"\b({WEEKDAY}|weekend|{PART} and) every (?={PART})", r"\1 "),
    # A list of times that has lost its commas.
    (r"(\d:\d\d(?: oclock)?|\d [ap]m|\d h) (?=\d+(?::\d\d| [ap]m| h)\b)", r"\1 and "),
)
