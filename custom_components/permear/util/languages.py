"""What is known about particular languages. Everything works without it."""

from typing import Final

_ALIASES: Final = {
    "nb": "no",
    "nn": "no",
    "gsw": "de",
    "gl": "pt",
    "hr": "sr",
    "bs": "sr",
}

# Questions are full of these and memories are not, so rarity alone would prize them.
_STOP_WORDS: Final = {
    "en": "a about an and any are as at be been can could d did do does for from had has"
    " have he her him his how i in is it its kind ll m many me much my of on or our s she"
    " should t tell that the their them there they this to us ve was we were what when"
    " where which who whom whose why will with would you your",
    "de": "am das dem den der des die du ein eine einen er es für haben hat ich im in ist"
    " kann mein meine mir mit sie sind soll und uns unser unsere von wann war warum was"
    " welche welcher welches wem wen wer wie wir wo zu",
    "pt": "a ao as com como da de do e em está eu fica foi me meu minha na no nossa nosso"
    " o onde os para por quais qual quando quanto que quem são se tem um uma é",
    "es": "a al con cuál cuándo cuánto cómo de del dónde el en es está hay la las lo los me"
    " mi nuestra nuestro para por que quién qué se son tiene un una y",
    "fr": "a au ce combien comment d dans de des du en est et il j je l la le les ma mon"
    " notre nous on où pour pourquoi qu quand que quel quelle qui quoi sont un une à",
    "it": "a abbiamo che chi come con cosa del della di dov dove e ha i il in l la le lo mi"
    " mia mio nostra nostro per perché qual quale quando quanto si sono un una è",
    "nl": "de een en er hebben heeft het hoe hoeveel ik in is kan met mijn moet ons onze op"
    " van voor waar waarom wanneer wat we welke wie zijn",
    "pl": "co czy czego dlaczego do gdzie i ile jak jaka jaki jakie jest kiedy kto która"
    " który ma mamy mój na nasz o się są to w z",
    "ru": "в где есть и как какая какие какой когда кто ли мне мой мы на нам нас наш о"
    " почему с сколько у чего что это я",
    "tr": "benim bir bizim bu da de hangi için kaç kim mi mu mü mı nasıl ne neden nedir"
    " nerede var ve",
    "sv": "att den det en ett har hur i jag min när och på som vad var varför vem vi vilken är",
    "zh": "什么 什 么 哪 哪里 哪儿 谁 吗 呢 的 了 是 在 我 我们 们 怎么 怎 多少 几",
    "ja": "どこ いつ だれ 誰 なに 何 です すか ます した ある って どう",
}


# Statements have a few more, though a search may still want these.
_LINKING_WORDS: Final = "am but by into its not so than dass auf um dos nas nos ele ela"
# These mean something in another of the languages.
_FALSE_FRIENDS: Final = frozenset({"kind"})


def base_language(tag: str) -> str:
    """Return `pt` for `pt-BR`, and so on."""
    code = tag.replace("_", "-").partition("-")[0].lower()
    return _ALIASES.get(code, code)


def stop_words(language: str) -> list[str]:
    """Return the words that say little about what is being asked for."""
    return _STOP_WORDS.get(language, "").split()


def filler_words() -> set[str]:
    """Return the stop words of the languages that PERMEAR speaks, for text in any of them."""
    words = (word for language in ("en", "de", "pt") for word in stop_words(language))
    return {*words, *_LINKING_WORDS.split()} - _FALSE_FRIENDS
