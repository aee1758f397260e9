"""Finds codes, passwords and keys in text, as people say them and as programs write them.

A telling word alone hides nothing: what goes with it has to look like a secret too.
Every pattern looks a bounded way ahead, so that time grows with the text and no faster.
"""

from collections.abc import Iterator
from itertools import takewhile
import re

from . import secret_words as words

MASK = "***"
_REACH = 80

type _Span = tuple[int, int]


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_DIGIT = rf"(?:\d++|(?:{words.NUMERAL})++\b)"
_NUMBER = (
    rf"{_DIGIT}(?:(?:, ?| ?- ?|\.(?=\d[.\s]|\d$)| (?:e |and )?(?!\d{{4}})| ){_DIGIT})*+"
)
_CANDIDATE = _compile(
    r"(?<![\w:/+$€£-])(?<!\d[.,])(?:"
    r"(?P<mixed>(?=[\w#!@*-]{0,40}[^\W\d]\d|\d{3,40}[a-z])[^\W_][^\s_,.;:?\"'()]{3,60}+(?!_))"
    rf"|{_NUMBER})"
)
_NUMERAL = _compile(rf"\d|{words.NUMERAL}")
_MEASURE = _compile(rf"[:/.,]\d| ?(?:[%°€$£]|(?:{words.UNIT})\b)")
_MEASURED = _compile(rf"\d+(?:{words.UNIT})")
_LABEL = _compile(rf"\b(?:{words.NUMBER_LABEL})\.?(?: (?:{words.IS}))?:? $")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DATE = re.compile(r"(?:19|20)\d\d-\d\d-\d\d")
_BEFORE_YEAR = _compile(r"\b(?:in|for|für|since|from|until|seit|im|von|em|de|desde) $")
_CUE = _compile(
    rf"\b(?:(?P<harmless>{words.HARMLESS_CODE})|(?P<opening>{words.OPENING})"
    rf"|{words.PASSWORD}|{words.CODE})\b"
)
_IS_THE = _compile(
    rf"[\"']?,? (?:(?:that|das|essa|esse) )?(?:{words.IS}|as|als|como|for)\b"
)
_WITH = _compile(r"(?:\b(?:with|using|mit|com|usando)|[,:]) $")
_ONLY_A_NUMBER = _compile(
    rf"\s*+(?:(?:it['’]?s|it is|es ist|é) )?({_NUMBER})(?:,? (?:please|bitte|por favor))?[.!]?\s*+"
)
_PASSWORD_IS = _compile(
    rf"\b(?:{words.PASSWORD})(?: (?:{words.OF})(?: [\w'’-]{{1,30}}){{1,5}}?| wi-?fi)??"
    rf"(?:(?: (?:{words.FILLER}))? (?:{words.IS})\b[:,]?|['’]s|[ ]?:)(?: (?:{words.FILLER})\b)* ?"
)
_PASSWORD_SET = _compile(
    rf"\b(?:{words.SET})(?: [\w'’-]{{1,30}}){{0,4}}? (?:{words.PASSWORD})"
    r"(?: [\w'’-]{1,30}){0,4} (?:to|auf|zu|para|pra) "
)
_PASSWORD_THEN_WORDS = _compile(
    rf"\b(?:{words.PASSWORD})(?: (?:(?:{words.OF}) (?:(?:{words.ARTICLE}) )?)?(?:wi-?fi|wlan))?+"
    rf" (?=([^\s.,;?]{{1,60}}(?: [^\s.,;?]{{1,60}}){{0,2}}?)(?:[.,;]?(?:$|\n)|[.,;]\s| (?:{words.AND})\b))"
)
_NOT_A_PASSWORD = _compile(
    rf"{words.IS}|{words.OF}|{words.ARTICLE}|{words.FILLER}|{words.AFTER_PASSWORD}"
)
_IS_PASSWORD = _compile(
    rf" (?:{words.IS}) (?:{words.ARTICLE})(?: [\w-]{{1,30}}){{0,2}} (?:{words.PASSWORD})"
    rf"(?= ?(?:$|[.,;!\n]|(?:{words.OF})\b))"
)
_QUOTED = r"\"[^\"\n]{1,200}\"|'[^'\n]{1,200}'|[“„][^“”\n]{1,200}[“”]"
_PHRASE = _compile(
    rf"(?P<quoted>{_QUOTED})|\S{{1,200}}?(?: \S{{1,200}}?){{0,11}}?"
    rf"(?=[.,;?]?(?:$|\n|\s\s)|[.,;?]\s|(?<=!)\s| (?:{words.AND})\b)|\S+"
)
_PARTICIPLE = _compile(r"\w+(?:ed|ing|[ai]d[ao])|\w*ge\w+(?:t|en)")
_ASSIGNED = _compile(
    rf"(?:(?P<certain>{words.CERTAIN_KEY})|(?<![a-z])(?:{words.POSSIBLE_KEY}))"
    r"(?P<sign>[\"'] ?[:=] ?| ?= ?| ?: *+| (?:is|was) | )"
    rf"(?=(?P<value>{_QUOTED}|\S{{1,200}}))"
)
_REST_OF_WORD = re.compile(r"\S*")
_SCHEME = _compile(
    r"(authorization[\"']?[:=] ?[\"']?)?\b(?:bearer|basic) +([\w.~+/=-]{6,})"
)
_RANDOM = re.compile(r"[A-Za-z]\d|\d[A-Za-z]{3}|\d{4}|[a-z][A-Z]|\w[=+_@#$%]|\w{20}")
_USER_IN_URL = re.compile(r"(?<=://)[^\s/]+(?=@)")
_QUERY = re.compile(r"(://[^\s?]{1,500})\?[^\s'\"]+")
_LONG_KEY = _compile(
    r"(?<!\d)\d{6,}:[\w-]{20,}"
    # Entity ids break their runs of letters and digits with underscores.
    r"|(?<![a-z\d])(?=[a-z]{0,200}\d)[a-z\d]{20,}[\w=-]*"
)


def mask_spoken_secrets(text: str) -> str:
    """Blank out the codes and passwords in what a person said, or was told."""
    # A few digits and nothing else are the answer to "What is the code?".
    alone = _ONLY_A_NUMBER.fullmatch(text)
    if alone and 4 <= _digits(alone[1]) <= 8 and not _YEAR.fullmatch(alone[1]):
        return _blank(text, [alone.span(1)])
    return _mask_named(text)


def strip_secrets(text: str) -> str:
    """Blank out codes and passwords, and also the keys in errors and URLs."""
    return _LONG_KEY.sub(MASK, _QUERY.sub(rf"\1?{MASK}", _mask_named(text)))


def _mask_named(text: str) -> str:
    """Blank out whatever the words around it show to be a secret."""
    return _blank(text, [*_credentials(text), *_codes(text), *_passwords(text)])


def _blank(text: str, spans: list[_Span]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start > done or not parts:
            parts += text[done:start], MASK
        done = max(done, end)
    return "".join(parts) + text[done:]


def _credentials(text: str) -> Iterator[_Span]:
    """Find what programs write: `token=…`, `Bearer …`, a URL's user."""
    yield from (user.span() for user in _USER_IN_URL.finditer(text))
    for scheme in _SCHEME.finditer(text):
        if scheme[1] or _RANDOM.search(scheme[2]):
            yield scheme.span(2)
    end = 0
    for pair in _ASSIGNED.finditer(text):
        if pair.end() >= end and _is_credential(pair):
            end = pair.end("value")
            if len(pair["value"]) == 200 and (rest := _REST_OF_WORD.match(text, end)):
                end = rest.end()
            yield pair.end(), end


def _is_credential(pair: re.Match[str]) -> bool:
    sign, value = pair["sign"].strip(), pair["value"]
    if sign not in ("", ":", "is", "was"):
        return True
    if not pair["certain"]:
        return bool(sign and len(value) > 5 and _RANDOM.search(value))
    return bool(
        value[0] in "\"'"
        or _RANDOM.search(value)
        or (
            sign == ":"
            and not _is_remark(pair.string[pair.end() : pair.end() + _REACH])
        )
    )


def _codes(text: str) -> Iterator[_Span]:
    """Find digits, typed or spelled out, near a word such as "PIN" or "disarm"."""
    if not _CUE.search(text):
        return
    for found in _CANDIDATE.finditer(text):
        start, end = found.span()
        before = text[max(0, start - _REACH) : start].rpartition("\n")[2]
        after = text[end : end + _REACH].partition("\n")[0]
        if _may_be_code(found, before, after) and (
            _follows_cue(found, before) or _precedes_cue(after)
        ):
            yield start, end


def _may_be_code(found: re.Match[str], before: str, after: str) -> bool:
    if found["mixed"]:
        return not _MEASURED.fullmatch(found[0])
    return not (
        _digits(found[0]) < 3
        or _MEASURE.match(after)
        or _DATE.match(found[0] + after)
        or _LABEL.search(before)
        or (_YEAR.fullmatch(found[0]) and _BEFORE_YEAR.search(before))
    )


def _follows_cue(found: re.Match[str], before: str) -> bool:
    cues = list(_CUE.finditer(before))
    if not cues or cues[-1]["harmless"]:
        return False
    cue = cues[-1]
    gap = before[cue.end() :]
    if found["mixed"]:
        return not cue["opening"] and bool(
            _IS_THE.search(gap[-12:])
            or _WITH.search(gap)
            or gap.split()[-1:] in ([], ["e"])
        )
    is_short = _digits(found[0]) == 3 and found[0].isdecimal()
    if cue["opening"]:
        is_named = any(not (other["opening"] or other["harmless"]) for other in cues)
        # "Unlocked" reports, and what follows it is seldom a code.
        is_order = not cue[0].lower().endswith("ed") and len(gap.split()) <= 5
        return is_named or bool(_WITH.search(gap)) or (is_order and not is_short)
    # Servers answer with "code 404".
    return not (is_short and cue[0].lower() == "code" and not gap.strip(" :=\"'"))


def _precedes_cue(after: str) -> bool:
    cue = _CUE.search(re.split(r"[.;!?]", after, maxsplit=1)[0])
    if not cue or cue["harmless"]:
        return False
    between = after[: cue.start()].split()
    if cue["opening"]:
        return between in (["to"], ["zum"], ["para"], ["pra"])
    return len(between) <= 5 and bool(_IS_THE.match(after) or cue[0] == "keypad")


def _digits(number: str) -> int:
    return len(_NUMERAL.findall(number))


def _passwords(text: str) -> Iterator[_Span]:
    """Find the words that a password is said to be."""
    end = 0
    leads = (*_PASSWORD_IS.finditer(text), *_PASSWORD_SET.finditer(text))
    for start in sorted(lead.end() for lead in leads):
        phrase = start >= end and _PHRASE.match(text, start)
        if phrase and (phrase["quoted"] or not _is_remark(phrase[0])):
            end = phrase.end()
            yield start, end
    for note in _PASSWORD_THEN_WORDS.finditer(text):  # "wifi password bluebird"
        if not any(map(_is_everyday, note[1].lower().split())):
            yield note.span(1)
    for tail in _IS_PASSWORD.finditer(text):
        before = text[max(0, tail.start() - _REACH) : tail.start()]
        clause = re.split(r"[.,;:?]\s|\n", before)[-1].split(" ")
        said = list(takewhile(lambda w: w.lower() not in words.SMALL, clause[::-1]))
        if length := len(" ".join(said)):
            yield tail.start() - length, tail.start()


def _is_everyday(word: str) -> bool:
    """Tell whether a word after "password" only carries on the sentence."""
    word = word.strip("!:=")
    return bool(
        not any(map(str.isalnum, word))
        or word in words.SMALL
        or word in words.STATES
        or _NOT_A_PASSWORD.fullmatch(word)
    )


def _is_remark(phrase: str) -> bool:
    """Tell whether words say something about a password, as "on the fridge" does."""
    clause = re.split(r"[.,;!?](?:\s|$)|\n", phrase.lower(), maxsplit=1)[0]
    if not any(map(str.isalnum, clause)):
        return True
    first, *rest = clause.split()
    if re.fullmatch(words.ARTICLE, first):
        return len(rest) < 3 or any(
            word in words.SMALL or word in words.STATES or word.endswith(("'s", "’s"))
            for word in rest
        )
    if first in words.SMALL or (rest and rest[0] in words.LENGTHS):
        return True
    if first in words.STATES:
        return not rest or rest[0] in words.SMALL or rest[0] in words.STATES
    return bool(rest and rest[0] in words.SMALL and _PARTICIPLE.fullmatch(first))
