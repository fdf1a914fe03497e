import pytest

from identity.accounts import tokens
from identity.errors import NotFound
from identity.files import files
from identity.models import Soul
from identity.souls import souls
from memory.memories import access_counts, entities
from memory.search import get_status, search, search_self
from tests.conftest import FILES, Api


def texts(api, query):
    response = api.get(f"memories/search?{query}")
    assert response.status_code == 200, response.content
    return sorted(row["text"] for row in response.json()["results"])


def test_a_result_has_its_date_and_can_say_why_it_ranked(api):
    stored = api.post(
        "memories", {"text": "In Lisbon last week", "occurred_at": "2023-05-24", "source": "trip"}
    )
    found = api.get("memories/search?q=lisbon&explain=true").json()
    [row] = found["results"]
    assert (row["id"], row["occurred_at"][:10], row["source"]) == (stored.json()["id"], "2023-05-24", "trip")
    assert (row["archived"], row["superseded_by"], found["next"]) == (False, None, None)
    assert sum(row["why"].values()) == pytest.approx(row["score"]) and row["why"]["keywords"] > 0
    assert found["notice"] == "Keyword search only: the embedder is off."


def test_filters_narrow_a_search(api, owner, soul):
    ann, ben = "tea with Ann Lee", "tea with Ben"
    api.post("memories", {"text": ann, "occurred_at": "2023-05-24T23:30:00Z", "source": "a"})
    api.post("memories", {"text": ben, "occurred_at": "2023-05-25T00:00:00Z", "source": "b"})
    entity = entities.add_alias(owner, soul, entities.add(owner, soul, "Ann Lee").pk, "Annie")
    expected = {
        "until=2023-05-24": [ann],
        "until=2023-05-24T12:00:00Z": [],
        "since=2023-05-25": [ben],
        "source=b": [ben],
        "source=nowhere": [],
        "entity=ann+lee": [ann],
        "entity=Annie": [ann],
        f"entity={entity.pk}": [ann],
        f"entity={'9' * 30}": [],
        "archived=true": [],
        "since=&until=&entity=&source=&archived=": [ann, ben],
    }
    assert {query: texts(api, f"q=tea&{query}") for query in expected} == expected


@pytest.mark.parametrize(
    "query", ["", "q=%00", "q=a&limit=0", "q=a&limit=99999999999", "q=a&since=soon", "q=a&until=9999-12-31"]
)
def test_a_bad_query_is_refused_with_a_reason(api, query):
    response = api.get(f"memories/search?{query}")
    assert (response.status_code, response.json()["error"]["code"]) == (400, "invalid")


def test_a_query_without_words_finds_nothing(api):
    api.post("memories", {"text": "tea"})
    assert texts(api, "q=%22*%22") == texts(api, "q=+") == []


def test_one_souls_memory_never_reaches_another(api, owner, outsider, moderator, admin, soul):
    marker = api.post("memories", {"text": "marker xyzzy"}).json()["id"]
    assert texts(api, "q=xyzzy")
    for person in (outsider, owner):
        other = Api(tokens.issue(person, souls.create(person, "Other", FILES), "laptop"))
        other.post("memories", {"text": "something else"})
        assert (texts(other, "q=xyzzy"), "xyzzy" in other.prompt()) == ([], False)
        assert (other.get(f"memories/{marker}").status_code, other.get("status").json()["memories"]) == (
            404,
            1,
        )
    for person in (outsider, moderator, admin):
        for service, *arguments in ((search, "xyzzy"), (search_self, "order"), (get_status,)):
            with pytest.raises(NotFound):
                service(person, soul, *arguments)


def test_an_agents_search_counts_as_access_and_the_owners_does_not(shelf, api):
    access_counts.flush()
    [tea] = shelf.add("tea")
    shelf.find("tea"), texts(api, "q=tea")
    access_counts.flush()
    tea.refresh_from_db()
    assert tea.accesses == 1


def test_status_counts_memories_and_proposals(api):
    api.post("memories", {"text": "tea"})
    api.post(
        "proposals", {"path": "core/new.md", "content": "# New\n", "base_revision": None, "reason": "Why not"}
    )
    expected = {"memories": 1, "unindexed": 0, "pending_proposals": 1, "embedder": "off"}
    assert api.get("status").json().items() >= expected.items()


def test_self_knowledge_has_its_own_search(api, owner, soul):
    claim = "Filler. " * 300 + "\n\nI hedge when I am unsure."
    for path in ("self/memory/claim.md", "owner/portrait.md"):
        files.write(owner, soul, path, claim, None)
    api.post("memories", {"text": "The hedge needs cutting"})
    [found] = api.get("self/search?q=hedging+derivation").json()["results"]
    assert (found["path"], found["excerpt"].endswith("unsure.")) == ("self/memory/claim.md", True)
    assert texts(api, "q=hedge+unsure") == ["The hedge needs cutting"]

    Soul.objects.update(self_space=False)
    found = api.get("self/search?q=hedge+twice").json()["results"]
    assert [row["path"] for row in found] == ["ops/methodology/methodology.md"]
