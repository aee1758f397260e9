"""The English, German and Portuguese words that give a secret away, or show there is none.

The strings are alternatives for a regular expression.
"""

PASSWORD = (
    r"pass ?words?|pass ?phrase|passcode|pw|(?:code|safe) ?word|(?:wi-?fi|wlan|network|wpa2?) (?:key|pass)"
    r"|\w{0,20}(?:passwort|kennwort|codewort)|(?:wlan|wifi|netzwerk)-?schlüssel"
    r"|senhas?(?: nova| atual)?|palavra[- ]passe|chave d[oa] (?:wi-?fi|rede)"
)
CODE = (
    r"\w{0,20}codes?|pins?|puk|otp|cvv|combination|combo|keypad|(?:secret|security) number"
    r"|\w{0,20}(?:geheimzahl|geheimnummer|kombination)|c[oó]digos?|combinação|segredo"
)
OPENING = (
    r"(?:dis)?arm(?:ed|ing)?|unlock(?:ed|ing)?|entsperr\w{0,3}|entriegl?e\w{0,3}|entschärf\w{0,3}"
    r"|(?:un)?scharf\w{0,9}|aufschlie\w{0,5}|(?:des)?arm[ae]r?|destra(?:nc|nqu|v)[ae]r?|desbloque\w{0,3}"
    r"|(?:off|deactivate|disable) the alarm|alarm (?:off|aus)|alarmanlage|desl?(?:ig|ativ)\w{1,3} o alarme"
    r"|(?:alarm\w{0,6}|lock|door|gate|garage|safe|\w{0,12}tür|tor|tresor|porta|portão|cofre)"
    r"(?: \w{1,12})?(?= (?:with|using|mit|com|usando) (?:\d|$))"
)
HARMLESS_CODE = (
    r"(?:post(?:al)?|zip|area|country|dial(?:l?ing)?|error|fault|status|exit|return|response|result|http"
    r"|reason|close|bar|qr|colou?r|paint|dress|source|product|tax|sort|discount|promo|coupon|tracking"
    r"|flight|airport|fehler|farb|länder|quell|rabatt|gutschein|strich|uni|en|de)[ -]?codes?"
    r"|(?:exited|failed|closed|returned) with code|gpio pins?"
    r"|c[oó]digo (?:postal|d[eoa] (?:erro|área|barras|rastreio|rastreamento|status|país|produto|desconto))"
)
CERTAIN_KEY = (
    r"pass(?:word|wd|phrase|code|wort)|pwd|senha|token|psk|_secret|_pass\b(?!:? \w+ )"
    r"|(?:api|access|private|secret|encryption|local)[ _-]?key|session_?id"
)
POSSIBLE_KEY = r"(?<!boarding )pass|secret|key|auth|credentials?|cookie|session|pin"

NUMERAL = (
    r"(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|zero|oh|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand|double|triple"
    r"|(?:zwan|vier|fünf|sech|sieb|acht|neun)zig|dreißig|(?:sech|sieb)?zehn|elf|zwölf|hundert|tausend"
    r"|(?:ein|zwei|drei|vier|fünf|sechs|sieben|acht|neun)(?:und)?s?|null|zwo"
    r"|(?:duz|trez|quatroc|quinh|seisc|setec|oitoc|novec)entos|cento|mil|onze|doze|treze|(?:ca|qua)torze|quinze"
    r"|dez(?:esseis|essete|oito|enove)?|vinte|trinta|(?:quar|cinqu|sess|set|oit|nov)enta"
    r"|um|dois|tr[eê]s|quatro|cinco|seis|meia|sete|oito|nove"
)
UNIT = (
    r"[ap]\.?m|o['’]clock|h|s|ms|k?wh?|k?m|k?g|m?l|[mg]b|[gm]hz|ppm|lux|st|nd|rd|th|degrees|percent|seconds|minutes"
    r"|hours|days|times|watts|lines|steps|euros?|dollars|pounds|uhr|grad|prozent|sekunden|minuten|stunden|tagen?"
    r"|mal|watt|zeilen|graus|segundos|minutos|horas|dias|vezes|reais|linhas"
)
# What comes before a number that is a time, a place or a telephone's.
NUMBER_LABEL = (
    r"at|by|around|before|after|until|room|flat|apartment|unit|line|port|call|(?:call|text) \w{1,20}(?: on)?|phone"
    r"|(?:phone|mobile|house|order|his|her|my) number|gegen|bis|zimmer|raum|wohnung|ruf|rufe"
    r"|(?:telefon|handy|haus)(?:nummer)?|às|quarto|sala|apartamento|telefone|celular|cep|plz|postleitzahl"
)

IS = r"is|was|will be|should be|ist|war|lautet|heißt|heisst|é|eh|era|será|ficou"
OF = r"for|to|of|on|at|für|fürs|vom|von|zum|zur|des|der|d[oae]s?|para|pr[oa]"
AND = r"and|but|so|if|because|please|thanks|und|aber|bitte|danke|e|mas|por favor"
SET = r"set|reset|changed?|updated?|änder\w{0,2}|setze?|habe?|mud(?:e|ei|ar?|ou|amos)|tro(?:que|quei|car?|cou)|alter(?:e|ei|ar?)"
FILLER = r"now|still|just|actually|simply|jetzt|nun|noch|immer|übrigens|agora|ainda"
ARTICLE = r"the|an?|my|our|your|his|her|their|der|die|das|eine?|meine?|unsere?|deine?|o|uma?|minha|meu|nossa|sua"
# What follows the word "password" in a compound or a request.
AFTER_PASSWORD = (
    r"managers?|hints?|fields?|prompts?|cards?|stickers?|notes?|lists?|policy|rules?|protect\w{0,3}|recovery"
    r"|authentication|login|fail\w{0,3}|errors?|change[sd]?|update[sd]?|expires?|works?|worked|needs?|has|had"
    r"|(?:does|did|is|was|wo|ca)n['’]?t|must|will|me|him|them|us|tomorrow|tonight|later|soon|first|monthly|yearly|every|down|out"
    r"|ändern|vergessen|zurücksetzen|eingeben|erneuern|sagen|geben|aufschreiben|speichern|merken|funktioniert|steht|morgen"
    r"|mudou|expirou|funciona|está|fica|esquecida|amanhã|depois"
)

# Words that begin a remark about a password, and seldom a password.
SMALL = frozenset(
    """
    on in at under behind inside next near by with without for from to of as about like over somewhere
    not no never too very so really quite pretty way far much also always only already being been going
    what what's which that this it here there where who how when why whatever something nothing anything
    and but or if because again now today yesterday recently last anymore enough either neither please none null unknown unavailable
    auf im am an unter hinter neben bei beim mit ohne für von vom zu zum nicht nie kein keine sehr viel
    ganz ziemlich schon leider auch nur wieder was wie wo welches das dies es hier da dort und aber oder heute gestern mir uns
    na nas nos em de do com sem para pra por atrás embaixo não nunca muito bem tão meio mais bastante
    qual que quê isso essa esta este esse aquela aqui ali onde como e mas ou hoje ontem demais
    """.split()  # noqa: SIM905
)
STATES = frozenset(
    """
    wrong right correct incorrect invalid valid expired required missing empty needed weak strong long short
    easy hard difficult simple complicated secure insecure safe secret private new old same different fine ok okay
    good bad changed reset set saved stored written printed hidden lost forgotten gone rejected accepted working
    broken case sensitive case-sensitive important optional compromised leaked blank kept known true false off
    falsch richtig korrekt ungültig gültig abgelaufen erforderlich leer schwach stark lang kurz einfach schwer
    kompliziert sicher unsicher geheim neu alt gleich dasselbe anders gut geändert gespeichert weg wichtig
    errada certa correta incorreta inválida válida obrigatória fraca forte longa curta grande fácil difícil simples
    complicada segura secreta nova antiga mesma igual diferente boa ruim importante necessária
    """.split()  # noqa: SIM905
)
LENGTHS = frozenset(
    "characters letters digits zeichen stellen caracteres dígitos".split()  # noqa: SIM905
)
