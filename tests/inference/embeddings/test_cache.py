import numpy as np
import pytest

from inference.embeddings import cache
from inference.embeddings.embedder import Unavailable


class Model:
    def __init__(self, scale=1):
        self.scale, self.batches, self.is_down = scale, [], False

    def embed(self, texts):
        if self.is_down:
            raise Unavailable
        self.batches.append(list(texts))
        return np.array([[self.scale * len(text)] for text in texts], np.float32)


def test_each_text_is_embedded_once_and_rows_keep_the_order_of_the_texts():
    model = Model()
    assert cache.embed_cached(model.embed, ["a", "bb", "a"]).tolist() == [[1], [2], [1]]
    assert cache.embed_cached(model.embed, ["ccc", "bb"]).tolist() == [[3], [2]]
    cache.embed_cached(model.embed, ["a"])
    assert model.batches == [["a", "bb"], ["ccc"]]


def test_a_model_never_gets_the_vectors_of_another():
    assert [cache.embed_cached(Model(scale).embed, ["a"]).item() for scale in (1, 5)] == [1, 5]


def test_a_failed_request_is_not_cached():
    model = Model()
    model.is_down = True
    with pytest.raises(Unavailable):
        cache.embed_cached(model.embed, ["a"])
    model.is_down = False
    assert cache.embed_cached(model.embed, ["a"]).item() == 1


def test_a_cleared_cache_holds_no_text():
    model = Model()
    cache.embed_cached(model.embed, ["a"])
    cache.clear_cache()
    cache.embed_cached(model.embed, ["a"])
    assert model.batches == [["a"], ["a"]]
