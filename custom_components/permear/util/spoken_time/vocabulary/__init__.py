"""The words of each language, and the plain spelling that the grammar reads.

`words` maps a plain spelling to its phrases; accents and hyphens do not matter, and the
longest phrase wins. `_` is a word that adds nothing. `idioms` then rewrite the plain
text, in order, where a meaning depends on its neighbours.
"""

from .english import ENGLISH
from .german import GERMAN
from .portuguese import PORTUGUESE

LANGUAGES = (ENGLISH, GERMAN, PORTUGUESE)
