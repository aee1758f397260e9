"""The rule that a repeat's words or RRULE give, before it has a start."""

from dataclasses import dataclass, replace
import re

from .grammar import CLOCK, only, read_clock, read_length, read_phrase
from .moments import monthly_rule, read_moment
from .phrase import DAY, HOUR, MINUTE, Clock, Length, Phrase, UnclearTime
from .rule import Rule, read_rule

_LONGEST_RULE = 250
_WINDOW = re.compile(
    rf" (?:from|between|at) (?:at )?(\S+(?: \S+)??) (?:to|until|and|at) (?:at )?({CLOCK})(?= |$)"
)
_CLAUSE = re.compile(r" (from|until|for) ")


@dataclass(frozen=True)
class Request:
    """A repeat's words, split into its pattern, its first day, its end and its hours."""

    pattern: Phrase
    first: Phrase | None = None
    end: Phrase | Length | None = None
    window: tuple[Clock, Clock] | None = None


def read_pattern(text: str) -> tuple[Rule, Request]:
    """Read words or an RRULE into a rule, and whatever else they say."""
    if "=" in text:
        return _from_rrule(text)
    request = only(text, _read_request)
    return rule_for(request.pattern), request


def _from_rrule(text: str) -> tuple[Rule, Request]:
    if len(text) > _LONGEST_RULE:
        raise UnclearTime
    text, first = text.strip().upper(), None
    if start := re.match(r"DTSTART[:=](\d{8}(?:T\d{6}Z?)?)[\s;]+", text):
        text, first = text[start.end() :], read_moment(start[1])
    return read_rule(text.removeprefix("RRULE:")), Request(Phrase(), first)


def _read_request(plain: str) -> Request:
    window = None
    if re.search(r"every (?:\S+ )?(?:hour|h|minute)\b", plain) and (
        match := _WINDOW.search(plain)
    ):
        window = read_clock(match[1]), read_clock(match[2])
        plain = plain[: match.start()] + plain[match.end() :]
    pattern, *rest = _CLAUSE.split(plain.removeprefix("from "))
    clauses = dict(zip(rest[::2], rest[1::2], strict=True))
    if len(clauses) * 2 < len(rest) or {"until", "for"} <= clauses.keys():
        raise UnclearTime
    first = read_phrase(clauses["from"]) if "from" in clauses else None
    end: Phrase | Length | None = None
    if "until" in clauses:
        end = read_phrase(clauses["until"])
    elif "for" in clauses:
        end = read_length(clauses["for"])
    return Request(read_phrase(pattern), first, end, window)


def rule_for(said: Phrase) -> Rule:
    """Return the rule for a phrase's days. What it leaves open comes from the start."""
    once = said.ahead, said.days_ahead, said.period, said.which, said.year
    if said.now or any(piece is not None for piece in (*once, said.utc_offset)):
        raise UnclearTime
    dated = bool(said.monthdays or said.nth)
    if not (
        said.step is not None or said.every or said.weekdays or said.parts or dated
    ):
        raise UnclearTime
    step = said.step
    if dated:
        step = step or Length(months=12 if said.month else 1)
        if not step.months or (said.weekdays and not said.nth):
            raise UnclearTime
        rule = monthly_rule(said)
    else:
        days = set(said.weekdays or (range(7) if said.but else ())) - set(said.but)
        if step is None or (days and step == Length(days=1)):
            step = Length(days=7 if days else 1)
        if (said.but and not days) or (days and step.months):
            raise UnclearTime("ambiguous")
        rule = Rule("DAILY", weekdays=tuple((day, 0) for day in sorted(days)))
    frequency, interval = _frequency(step)
    if (dated and said.but) or (said.month and frequency != "YEARLY"):
        raise UnclearTime("ambiguous")
    if frequency == "DAILY" and said.weekdays:
        raise UnclearTime("ambiguous")  # every 10 days on Tuesday
    return replace(rule, frequency=frequency, interval=interval, count=said.count)


def _frequency(step: Length) -> tuple[str, int]:
    if step.months:
        if step.days or step.seconds:
            raise UnclearTime
        years, rest = divmod(step.months, 12)
        return ("MONTHLY", step.months) if rest else ("YEARLY", years)
    seconds = step.days * DAY + step.seconds
    if seconds < MINUTE:
        raise UnclearTime("too_often")
    sizes = {"WEEKLY": 7 * DAY, "DAILY": DAY} if not step.seconds else {}
    for frequency, size in (sizes | {"HOURLY": HOUR, "MINUTELY": MINUTE}).items():
        if seconds % size == 0:
            return frequency, int(seconds // size)
    raise UnclearTime
