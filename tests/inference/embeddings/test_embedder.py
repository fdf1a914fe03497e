import pytest

from inference.embeddings import embedder
from inference.embeddings.embedder import Embedder, Unavailable
from inference.embeddings.local import DEFAULT_MODEL


def vectors(request):
    return {"data": [{"index": n, "embedding": [3.0, 4.0]} for n, _ in enumerate(request["input"])]}


def test_the_default_model_puts_like_meanings_near_each_other(embed):
    model = Embedder(DEFAULT_MODEL)
    assert model.ready(wait=True)
    cat, kitten, tax = model.embed(["a small cat", "a kitten", "corporate tax law"])
    assert cat @ kitten > 0.5 > cat @ tax


def test_an_embedder_that_is_off_never_loads():
    assert (embedder.get_embedder().ready(wait=True), embedder.get_embedder().state) == (False, "off")


def test_an_unknown_model_fails_with_its_name():
    model = Embedder("no/such-model")
    assert (model.ready(wait=True), model.state) == (False, "failed")
    with pytest.raises(Unavailable, match="no/such-model"):
        model.embed(["text"])


def test_an_endpoint_that_fails_is_tried_again_later(endpoint, monkeypatch):
    endpoint.says(vectors, 500, 500, vectors)
    model = Embedder("remote", endpoint.url, "sk-very-secret")
    assert model.ready(wait=True)
    with pytest.raises(Unavailable) as failure:
        model.embed(["text"])
    assert "secret" not in str(failure.value)
    assert not model.ready(wait=True)

    monkeypatch.setattr(embedder, "RETRY_SECONDS", 0)
    assert model.ready(wait=True)
    assert model.embed(["text"])[0] == pytest.approx([0.6, 0.8])
