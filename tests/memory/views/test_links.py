import pytest
from django.urls import reverse

from memory.memories import links, memories
from memory.models import Link
from tests.memory.stories import remember


@pytest.fixture
def known(owner, soul):
    return remember(owner, soul, "Anna lives in Porto", "Anna lives in Lisbon", "We keep bees")


@pytest.fixture
def address(soul, known):
    return reverse("memory-link", args=[soul.slug, known[0].pk])


def test_similar_memories_are_offered_until_a_search_finds_others(site, known, address):
    assert site.get(address).context["candidates"] == [known[1]]
    assert site.get(address, {"q": "bees"}).context["candidates"] == [known[2]]
    assert "Nothing found" in site.get(address, {"q": "Porto"}).text


def test_a_result_is_linked_and_can_be_unlinked(site, soul, known, address):
    porto, lisbon, _ = known
    page = site.post(address, {"kind": "supersedes", "target": lisbon.pk}, follow=True).text
    link = Link.objects.get()
    assert (link.source, link.kind, link.target, "This replaces" in page) == (
        porto,
        "supersedes",
        lisbon,
        True,
    )
    site.post(reverse("memory-unlink", args=[soul.slug, porto.pk, link.pk]))
    assert not Link.objects.exists()


def test_a_refused_link_is_explained_beside_the_same_results(site, owner, soul, known, address):
    porto, _, bees = known
    links.add(owner, soul, bees.pk, "supersedes", porto.pk)
    answer = site.post(f"{address}?q=bees", {"kind": "supersedes", "target": bees.pk})
    assert (answer.status_code, "already replaces" in answer.text) == (400, True)
    assert bees in answer.context["candidates"]


@pytest.mark.parametrize("target", ["", "x", 10**30])
def test_a_target_that_is_no_memory_is_refused(site, address, target):
    answer = site.post(address, {"kind": "relates", "target": target})
    assert (answer.status_code, 'role="alert">' in answer.text, Link.objects.count()) == (400, True, 0)


def test_the_longest_memory_can_be_linked(site, owner, soul):
    [long] = remember(owner, soul, "a bee " * (memories.MAX_TEXT_BYTES // 6))
    assert site.get(reverse("memory-link", args=[soul.slug, long.pk])).status_code == 200
