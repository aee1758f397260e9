"""The journal's packed vectors, against plain ones."""

import numpy as np
import pytest

from custom_components.permear.recall.meaning import MeaningIndex
from custom_components.permear.recall.vectors import PackedVectors, Vectors


@pytest.mark.parametrize("width", [384, 100])
def test_the_closest_of_many_are_found_also_after_a_reload(tmp_path, width):
    chance = np.random.default_rng(width)
    matrix = chance.standard_normal((6000, width), np.float32)
    query = matrix[::600].sum(axis=0)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    texts, everything = list(map(str, range(6000))), np.ones(6000, np.bool_)

    def best(kind, count):
        first = MeaningIndex(kind(tmp_path / kind.__name__, width))
        first.learn(texts, matrix)
        first.vectors.save(*first.vectors.take_unsaved())
        index = MeaningIndex(kind(tmp_path / kind.__name__, width))
        index.vectors.load()
        index.extend(texts)
        assert index.known().all()
        scores = index.score(query, everything, np.zeros(6000, np.float32))
        return set(np.argsort(-scores)[:count])

    assert best(Vectors, 5) <= best(PackedVectors, 10)
