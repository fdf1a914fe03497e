"""What real embedding endpoints do, played by a scripted one."""

import time
import uuid
from types import SimpleNamespace

import pytest

from inference.embeddings import embedder, remote
from inference.embeddings.embedder import Refused, Unavailable
from soulkeep.checks import services
from soulkeep.checks.problems import CheckWarning
from tests.language_models import HANG, Handler, failure

TEXTS = ["x" * length for length in range(1, 101)]


def by_length(request):
    return {"data": [{"index": n, "embedding": [len(text), 1]} for n, text in enumerate(request["input"])]}


def read_lengths(vectors):
    return [round(x / y) for x, y in vectors.tolist()]


def limited(most, reply):
    return lambda request: reply if len(request["input"]) > most else by_length(request)


def refusing(text, reply):
    return lambda request: reply if text in request["input"] else by_length(request)


def gemini(request):
    answer = by_length(request)
    del answer["data"][0]["index"]
    return answer


def without_indexes(request):
    return {"data": [{"embedding": item["embedding"]} for item in by_length(request)["data"]]}


def backwards(request):
    return {"data": gemini(request)["data"][::-1]}


def only_the_first(request):
    return {"data": by_length(request)["data"][:1]}


TEI = limited(32, failure(413, "batch size 64 > maximum allowed batch size 32"))
DASHSCOPE = limited(10, failure(400, "batch size is invalid, it should not be larger than 10."))


@pytest.fixture
def model(endpoint, settings):
    endpoint.says(by_length)
    settings.SOULKEEP_EMBEDDER, settings.SOULKEEP_EMBEDDER_URL = uuid.uuid4().hex, endpoint.url
    settings.SOULKEEP_EMBEDDER_KEY = "sk-very-secret"
    assert embedder.get_embedder().ready(wait=True)
    endpoint.requests.clear()
    return embedder.get_embedder()


@pytest.mark.parametrize(
    "script",
    [gemini, without_indexes, backwards, only_the_first, TEI, DASHSCOPE],
    ids=["Gemini", "no indexes", "backwards", "one vector a request", "TEI", "DashScope"],
)
def test_every_text_of_a_large_batch_gets_its_own_vector(script, model, endpoint):
    endpoint.says(script)
    assert read_lengths(model.embed(TEXTS[:40])) == list(range(1, 41))


def test_a_limit_on_batches_is_learnt_and_tried_again_now_and_then(model, endpoint):
    endpoint.says(DASHSCOPE)
    model.embed(TEXTS[:32])
    endpoint.requests.clear()
    model.embed(TEXTS[:24])
    assert [len(request["input"]) for request in endpoint.requests] == [8, 8, 8]

    endpoint.says(by_length)
    model.embed(TEXTS * 3)
    assert model.batch_size == remote.MAX_BATCH_SIZE


@pytest.mark.parametrize(
    "reply",
    [
        failure(400, "the input length exceeds the context length"),
        failure(403, "Blocked"),
        failure(413, "Input validation error"),
        failure(422, "Tokenizer error"),
        failure(500, "input is too large to process. increase the physical batch size"),
        {"data": [{"index": 0, "embedding": [None, None]}]},
    ],
)
def test_only_the_refused_text_lacks_a_vector_and_batches_stay_large(reply, model, endpoint):
    endpoint.says(refusing("xxx", reply))
    with pytest.raises(Refused) as raised:
        model.embed(TEXTS[:32])
    assert (raised.value.places, read_lengths(raised.value.vectors)) == ({2}, [1, 2, *range(4, 33)])
    assert (model.state, model.batch_size) == ("ready", remote.MAX_BATCH_SIZE)


@pytest.mark.parametrize("status", [400, 401, 403, 404, 500])
def test_an_endpoint_that_refuses_everything_has_failed_and_no_text_is_blamed(status, model, endpoint):
    endpoint.says(status)
    with pytest.raises(Unavailable, match=f"status {status}") as raised:
        model.embed(TEXTS)
    assert (raised.type, model.state) == (Unavailable, "failed")
    assert len(endpoint.requests) <= 7


@pytest.mark.parametrize("reply", [400, 500, 502, 503, {"data": []}])
def test_a_single_failure_is_retried_at_once(reply, model, endpoint):
    endpoint.says(reply, by_length)
    assert read_lengths(model.embed(["xx"])) == [2]


def test_batches_shrink_for_an_endpoint_that_is_too_slow_for_them(model, endpoint, monkeypatch):
    monkeypatch.setattr(remote, "SECONDS", 0.5)
    endpoint.says(limited(16, HANG))
    with pytest.raises(Unavailable, match="in time"):
        model.embed(TEXTS[:32])
    monkeypatch.setattr(remote, "SECONDS", 20)
    assert len(model.embed(TEXTS[:32])) == 32


@pytest.mark.parametrize(
    ("status", "header", "seconds"), [(429, "20", 20), (503, "90", 90), (429, "soon", 5)]
)
def test_nothing_is_sent_until_retry_after_has_passed(status, header, seconds, model, endpoint, monkeypatch):
    class WithHeader(Handler):
        def end_headers(self):
            self.send_header("Retry-After", header)
            super().end_headers()

    clock = SimpleNamespace(now=time.monotonic(), monotonic=lambda: clock.now)
    monkeypatch.setattr(embedder, "time", clock)
    endpoint.RequestHandlerClass = WithHeader
    endpoint.says(status, by_length)
    with pytest.raises(Unavailable):
        model.embed(["text"])
    clock.now += seconds - 1
    assert (model.ready(wait=True), len(endpoint.requests)) == (False, 1)
    clock.now += 2
    assert model.ready(wait=True)


def test_the_doctor_says_what_size_of_batch_works(model, endpoint):
    endpoint.says(DASHSCOPE)
    assert "32 texts, in requests of 8." in services.embedder()


def test_the_doctor_finds_an_endpoint_that_fails_on_batches(model, endpoint):
    endpoint.says(limited(1, failure(500, "Out of memory for sk-very-secret")))
    with pytest.raises(CheckWarning, match=r"failed on a batch.*Out of memory for …"):
        services.embedder()


def test_the_doctor_finds_an_endpoint_that_refuses_long_texts(model, endpoint):
    endpoint.says(lambda request: 413 if max(map(len, request["input"])) > 500 else by_length(request))
    with pytest.raises(CheckWarning, match="refused a test text of 800 characters"):
        services.embedder()
