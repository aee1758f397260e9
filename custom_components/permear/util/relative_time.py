"""Whether a text means something else on another day, in English, German and Portuguese."""

import re

from .words import fold

_ENGLISH = """
today tonight yesterday tomorrow ago now currently recently lately soon just still new
(this|last|next|coming)_(morning|afternoon|evening|night|week|weekend|month|year|term)
(this|last|next|coming|in)_(spring|summer|autumn|fall|winter|may|christmas|easter)
(mon|tues|wednes|thurs|fri|satur|sun)day at_the_moment these_days the_other_day
january february march april june july august september october november december
(in|for)_(\\w+_){1,3}(day|week|month|year)s? (week|month|year)s?_old (is|am|turned|aged)_\\d\\d?(?![:.,]?\\w)
"""
_GERMAN = """
heute (vor)?gestern (uber)?morgen jetzt gerade derzeit zurzeit momentan aktuell neulich
kurzlich bald demnachst neue[mnrs]? (vor|seit)_kurzem
(dies|letzt|nachst|vorig|kommend|vergangen)e[mnrs]?_(nacht|woche|wochenende|monat|jahr|fruhling|fruhjahr|sommer|herbst|winter)
(mon|diens|donners|frei|sams|sonn)tag mittwoch sonnabend
januar februar marz mai juni juli oktober dezember
(vor|seit|in|fur)_(\\w+_){1,2}(tag|woche|monat|jahr)(e|en|n)? (wochen?|monate?|jahre?)_alt ist_\\d\\d?(?![:.,]?\\w)
"""
_PORTUGUESE = """
hoje (ante)?ontem amanha agora atualmente recentemente em_breve acab(ei|ou|amos)_de nov[oa]s?
(n?est[ae]|n?ess[ae]|proxim[oa]|ultim[oa])_(manha|tarde|noite|semana|fim|mes|ano|primavera|verao|outono|inverno)
(semana|mes|ano|primavera|verao|outono|inverno)_(passad[oa]|que_vem)
(segunda|terca|quarta|quinta|sexta)-feira (na|nesta|ate)_(segunda|terca|quarta|quinta|sexta) sabado domingo
janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro
(ha|faz|em|tem|tenho|fez|daqui_a)_(\\w+_){1,2}(dias?|semanas?|mes|meses|anos?)
"""
_PHRASES = "|".join(f"{_ENGLISH}{_GERMAN}{_PORTUGUESE}".split()).replace("_", r"\s+")
_RELATIVE = re.compile(rf"\b(?:{_PHRASES})\b")


def is_relative(text: str) -> bool:
    """Tell whether a text has a word like "today", an age, or a day or month by its name."""
    return _RELATIVE.search(fold(text.lower())) is not None
