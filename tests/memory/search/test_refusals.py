"""One endpoint serves every owner, so what it refuses of one must cost the others nothing."""

import pytest

from identity import jobs
from identity.souls import souls
from inference.embeddings import embedder, remote
from memory.memories import memories
from memory.search import embedding, get_status, list_refused
from serving import soul_copies
from tests.conftest import FILES, signed_in
from tests.language_models import HANG
from tests.memory.search.conftest import Shelf, bag_of_words


def failing_on_poison(reply):
    return lambda request: reply if "poison" in str(request["input"]) else bag_of_words(384)(request)


def read_refused(shelf):
    return [memory.text for memory in list_refused(shelf.owner, shelf.soul)]


@pytest.fixture(autouse=True)
def _refuse_poison(use_model, endpoint):
    use_model()
    endpoint.says(failing_on_poison(400))


@pytest.fixture
def other(outsider):
    other = Shelf(outsider, souls.create(outsider, "Other", FILES))
    other.add("my doctor")
    other.embed()
    return other


def test_only_the_refused_memory_is_set_aside_and_it_is_not_sent_again(shelf, other, endpoint):
    shelf.add(*(f"note n{n}" for n in range(40)), "rat poison", "my car")
    shelf.embed()
    assert (read_refused(shelf), read_refused(other)) == (["rat poison"], [])
    assert (shelf.find("automobile")[0], other.find("physician")) == ("my car", ["my doctor"])
    assert (shelf.find("rat")[0], shelf.search("rat").notice) == ("rat poison", "")

    endpoint.requests.clear()
    shelf.add("my tea")
    shelf.embed()
    assert [request["input"] for request in endpoint.requests] == [["my tea"]]


def test_the_rest_of_a_long_fact_is_still_found_by_meaning(shelf):
    [fact] = shelf.add("poison " * 110 + "\n\n" + "car " * 100)
    shelf.embed()
    assert read_refused(shelf) == shelf.find("automobile") == [fact.text]


def test_a_corrected_text_is_tried_again(shelf, owner, soul):
    [fact] = shelf.add("rat poison")
    shelf.embed()
    assert "refused these memories" in shelf.search("rat").notice
    memories.correct(owner, soul, fact.pk, "my car")
    assert read_refused(shelf) == []
    shelf.embed()
    assert (read_refused(shelf), shelf.find("automobile")) == ([], ["my car"])


def test_another_model_is_sent_the_text_again(shelf, use_model):
    shelf.add("poison car")
    shelf.embed()
    use_model()
    assert read_refused(shelf) == []
    shelf.embed()
    assert shelf.find("automobile") == ["poison car"]


def test_a_copy_of_the_soul_knows_what_was_refused(shelf, owner, soul):
    shelf.add("rat poison", "my car")
    shelf.embed()
    assert read_refused(Shelf(owner, soul_copies.copy_soul(owner, soul, "Twin"))) == ["rat poison"]


@pytest.mark.parametrize(("reply", "notice"), [(400, "refused this query"), (500, "failed on this query")])
def test_a_query_that_fails_pauses_the_embedder_for_nobody(reply, notice, shelf, other, endpoint):
    shelf.add("my car")
    shelf.embed()
    endpoint.says(failing_on_poison(reply))
    found = shelf.search("poison car")
    assert (len(found.hits), notice in found.notice) == (1, True)
    assert other.find("physician") == ["my doctor"]


@pytest.mark.parametrize("reply", [429, 500, 503, HANG], ids=["429", "500", "503", "time-out"])
def test_a_passing_failure_sets_nothing_aside_and_waits_for_the_sweep(
    reply, shelf, owner, soul, endpoint, monkeypatch
):
    shelf.add("poison car")
    endpoint.says(failing_on_poison(reply))
    queued = []
    with monkeypatch.context() as patched:
        patched.setattr(remote, "SECONDS", 0.5 if reply is HANG else remote.SECONDS)
        patched.setattr(remote, "RATE_LIMIT_SECONDS", 0)
        patched.setattr(jobs, "enqueue", lambda *job: queued.append(job))
        embedding.run(soul.pk)
    endpoint.says(bag_of_words(384))
    assert embedder.get_embedder().ready(wait=True)
    assert (queued, read_refused(shelf), get_status(owner, soul).unindexed) == ([], [], 1)
    shelf.embed()
    assert shelf.find("automobile") == ["poison car"]


def test_the_owner_sees_which_memories_were_refused(shelf, site, soul, other):
    shelf.add("rat poison", "my car")
    shelf.embed()
    url = f"/souls/{soul.slug}/memories/"
    assert f'<a href="{url}?refused">1 memory</a>' in site.get(url).text
    page = site.get(f"{url}?refused").text
    assert ("rat poison" in page, "my car" in page) == (True, False)
    assert "refused" not in signed_in(other.owner).get(f"/souls/{other.soul.slug}/memories/").text
