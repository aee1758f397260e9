"""What a person stated, as against what they asked or supposed."""

import re

from ..util.words import fold, sentences, split_words

_REQUEST = (
    r"(?:can|could|would|will) you|(?:kannst|konntest|wurdest) du"
    r"|(?:voce )?(?:pode|poderia|consegue)(?= me\b| \w+r\b)"
)
_ASKS = (
    r"whats?|when|where|who|why|how|which|any|is|are|was|were|do|does|did|has|have|had|am"
    r"|can|could|should|shall|would|(?:will|may)(?! is| has| \w+s\b)|got any|(?:is|are|does|do|did|was|has|could|should|wo)n t"
    r"|wie|wo|wann|wer|wen|wem|warum|wieso|welche\w?|wo(?:hin|her|mit|fur)|ist|sind|war|hat"
    r"|hast|haben|habe|kann|kannst|konnen|konntest|soll|sollen|sollte\w?|darf|durfen|muss"
    r"|mussen|gibt|wird|weisst|kennst|wurdest|passt|geht"
    r"|(?!(?:weil|denn|da|dass|wenn|ob|als|und|aber|also|de[mnr]|die|das) )\w+ (?:ich|du|er|sie|es|wir)"
    r"|o que|que|qual|quais|quando|onde|quem|como|quant[oa]s?|por que|sera|voce|pode|podemos"
    r"|poderia|posso|devo|devemos|consegue|sabe|tem (?:como|algum\w*)|alguma?|me"
)
_QUESTION = re.compile(
    rf"(?:(?:so|and|but|then|please|also|und|aber|e|mas|entao|por favor) )*(?:{_ASKS})\b"
)
_DOUBT = re.compile(
    r"\b(?:if|whether|suppose|supposing|assuming|imagine|let s say|^say|maybe|perhaps|wonder\w*|guess"
    r"|wenn|falls|ob|angenommen|vielleicht|^se|caso|supondo|talvez"
    r"|(?:or|oder|ou)$|right$|stimmts?|certo$)\b"
)
_CONFIRMS = re.compile(
    r"\b(?:(?:that|this|it|i|das|es|isso|e|esta) (?:\w+ )?"
    r"(?:right|true|correct|so|wrong|richtig|wahr|certo|correto|verdade)|confirm\w*|bestatig\w*"
    r"|^(?:do you know|weisst du|(?:voce )?sabe)(?= das$| disso$|$))\b"
    r"(?: \w+)?$"
)
_BREAK = re.compile(
    r"[,;:](?=\s)|\s[-–—]\s|—"
    r"|\s(?=(?:so|and|but|also|und|aber|e|mas|ent[aã]o)\s)"
    # Speech to text leaves out commas.
    r"|\s(?=(?:(?:what|how|where|when) (?:can|should|do|shall) (?:i|we)|(?:can|could) you"
    r"|(?:was|wie|wo|wann) (?:kann|soll) ich|kannst du|o que (?:eu )?(?:posso|devo))\b)",
    re.IGNORECASE,
)
_REASON = re.compile(
    r"(?P<comma>,)?\s(?:because|given that|(?<=, )since|(?<=, )as|weil|denn|(?<=, )da|porque|pois|j[aá] que)\s",
    re.IGNORECASE,
)
_NEWS = re.compile(
    r"\W*(?:did you know|did i (?:tell you|mention)|have i (?:told you|mentioned)"
    r"|(?:can|could|will|would) you (?:please )?(?:remember|note|keep in mind)(?= that)"
    r"|wusstest du(?: schon)?(?=,? dass)|kannst du dir merken(?=,? dass)"
    r"|(?:voc[eê] )?sabia(?= que)),? (?:that |dass |que )?",
    re.IGNORECASE,
)
_SINCE = re.compile(
    r"\W*(?:since(?! when)|as|because|given that|now that|da|weil|j[aá] que|como(?= [oa]s? )) ",
    re.IGNORECASE,
)
_SHORTEST = 3


def statements(text: str) -> list[str]:
    """Return the sentences that are not questions, and what is stated within those that are."""
    found: list[str] = []
    for sentence in sentences(text):
        if sentence.rstrip("! \n").endswith(("?", "？")):
            parts = _stated_in(sentence.rstrip("!?？ \n"))
            found += (f"{x.strip(' ,;:-–—')}. " for x in parts if _is_a_statement(x))
        else:
            found.append(sentence)
    return found


def _stated_in(question: str) -> list[str]:
    """Return the parts of a question that may be statements: its lead-in and its reason."""
    if news := _NEWS.match(question):
        return [question[news.end() :]]
    if since := _SINCE.match(question):
        question = question[since.end() :]
    lead, asked = _split(question)
    if _CONFIRMS.search(_plain(asked)) or len(split_words(asked)) < _SHORTEST - 1:
        return []
    if re.match(r"(?:und|e) ", _plain(asked)):
        lead = ""  # It may be a question too, which in these languages does not show.
    reason = _REASON.search(asked)
    # "Is he ill because he ate nuts?" asks about the reason too.
    if reason and (reason["comma"] or re.match(_REQUEST, _plain(asked))):
        return [lead, asked[reason.end() :]]
    return [lead]


def _split(question: str) -> tuple[str, str]:
    """Return what comes before the asking begins, and the asking."""
    for start in (0, *(found.end() for found in _BREAK.finditer(question))):
        asked = _plain(question[start : start + 80])
        if _QUESTION.match(asked) and not _is_a_tag(asked):
            return question[:start], question[start:]
    return "", ""


def _is_a_tag(asked: str) -> bool:
    """Tell whether some words only turn what came before into a question: "isn't he"."""
    return bool(
        re.fullmatch(
            r"\w+(?: t)? (?:i|you|s?he|it|we|they|there|er|sie|es)(?: not| nicht)?",
            asked,
        )
    )


def _is_a_statement(part: str) -> bool:
    plain = _plain(part)
    return (
        len(plain.split()) >= _SHORTEST
        and not _QUESTION.match(plain)
        and not _DOUBT.search(plain)
    )


def _plain(text: str) -> str:
    return " ".join(map(fold, split_words(text)))
