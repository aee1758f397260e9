"""Finds past turns and events by their words."""

from collections import Counter
from collections.abc import Callable, Sequence
import heapq
import math
import re

from ..util.words import fold, stems

_MOST_STEMS = 24
_SAME_DAY_BOOST = 1.5
_WEAKEST_SHARE = 0.4


def best_matches[T](
    query: str,
    items: Sequence[T],
    text_of: Callable[[T], str],
    day_of: Callable[[T], str],
    limit: int,
) -> list[T]:
    """Return the best items, the later first among equals. Naming a day favours it."""
    if not (wanted := sorted(stems(query[:2000]))[:_MOST_STEMS]):
        return []
    # Scripts without spaces have no word starts.
    pattern = re.compile(
        "|".join(
            rf"\b{re.escape(s)}" if s.isascii() else re.escape(s)
            for s in reversed(wanted)
        )
    )
    texts = list(map(text_of, items))
    # A week of events is a few texts, many times over.
    hits_in = {text: set(pattern.findall(fold(text.casefold()))) for text in set(texts)}
    found = {n: hits for n, text in enumerate(texts) if (hits := hits_in[text])}
    counts = Counter(stem for hits in found.values() for stem in hits)
    is_named = {
        day: not stems(day).isdisjoint(wanted) for day in set(map(day_of, items))
    }
    scores = {
        n: sum(math.log(1 + len(items) / counts[stem]) for stem in hits)
        * (_SAME_DAY_BOOST if is_named[day_of(items[n])] else 1)
        for n, hits in found.items()
    }
    # "What did I ask on Tuesday?" names nothing but the day.
    scores = scores or {n: 1 for n, item in enumerate(items) if is_named[day_of(item)]}
    best = heapq.nlargest(limit, scores, key=lambda n: (scores[n], n))
    return [items[n] for n in best if scores[n] >= _WEAKEST_SHARE * scores[best[0]]]
