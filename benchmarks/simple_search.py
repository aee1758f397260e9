"""The baselines for recall: BM25, cosine, and the usual ways of fusing the two."""

from collections import Counter
from functools import cache
import math

import numpy as np
import Stemmer

from custom_components.permear.const import CONF_PROMPT_BUDGET, DEFAULTS
from custom_components.permear.recall.encoder import Encoder
from custom_components.permear.util.words import split_words
from tests.helpers import models

from .stores import Store

FUSION = "baseline fusion"


def _terms(texts: list[str], language: str) -> list[list[str]]:
    words = [split_words(text) for text in texts]
    try:
        stemmer = Stemmer.Stemmer(language)
    except KeyError:
        return words
    return [stemmer.stemWords(text) for text in words]


def _bm25(memories: list[list[str]], questions: list[list[str]]) -> np.ndarray:
    counts = [Counter(terms) for terms in memories]
    lengths = np.array([count.total() for count in counts])
    damping = 1.5 * (0.25 + 0.75 * lengths / lengths.mean())
    scores = np.zeros((len(questions), len(memories)))
    for row, question in enumerate(questions):
        for term in question:
            found = np.array([count[term] for count in counts])
            having = np.count_nonzero(found)
            rarity = math.log(1 + (len(memories) - having + 0.5) / (having + 0.5))
            scores[row] += rarity * found * 2.5 / (found + damping)
    return scores


@cache
def _encoder(model: str) -> Encoder:
    return Encoder(models.fetch(model))


def _vectors(texts: list[str], model: str) -> np.ndarray:
    batches = (texts[n : n + 16] for n in range(0, len(texts), 16))
    return np.concatenate([_encoder(model).encode(batch) for batch in batches])


def _order(scores: np.ndarray) -> np.ndarray:
    return np.argsort(-scores, kind="stable")


def _scaled(scores: np.ndarray) -> np.ndarray:
    above_least = scores - scores.min(axis=1, keepdims=True)
    return above_least / np.maximum(above_least.max(axis=1, keepdims=True), 1e-9)


def rankings(store: Store, model: str) -> dict[str, np.ndarray]:
    """Return, by method, the memories' positions for each question, best first."""
    questions = [question.text for question in store.questions]
    words = _bm25(
        _terms(store.memories, store.language), _terms(questions, store.language)
    )
    cosines = _vectors(questions, model) @ _vectors(store.memories, model).T
    scores = {"baseline BM25": words, "baseline cosine": cosines}
    for weight in (0.2, 0.4, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0):
        scores[f"{FUSION}: cosine + {weight} * BM25 / (BM25 + 12)"] = (
            cosines + weight * words / (words + 12)
        )
    for share in (0.2, 0.3, 0.4, 0.5, 0.6, 0.7):
        scores[f"{FUSION}: min-max, {share} BM25"] = share * _scaled(words) + (
            1 - share
        ) * _scaled(cosines)
    for k in (10, 60):
        scores[f"{FUSION}: reciprocal rank, k = {k}"] = sum(
            1 / (k + 1 + np.argsort(_order(part))) for part in (words, cosines)
        )
    return {name: _order(score) for name, score in scores.items()}


def hits(store: Store, orders: np.ndarray) -> list[bool]:
    """Tell for each question whether an answer is among the first ten."""
    return [
        not set(question.answers).isdisjoint(order[:10])
        for question, order in zip(store.questions, orders, strict=True)
    ]


def in_prompt(store: Store, orders: np.ndarray) -> list[bool]:
    """Tell for each question whether an answer is in the lines that fit the budget."""
    lengths = np.array([len(f"- {text}\n") for text in store.memories])
    budget = DEFAULTS[CONF_PROMPT_BUDGET]
    return [
        not set(question.answers).isdisjoint(order[np.cumsum(lengths[order]) <= budget])
        for question, order in zip(store.questions, orders, strict=True)
    ]
