from datetime import UTC, datetime

import pytest
from django.apps import apps
from django.contrib import admin as django_admin
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from inference.embeddings import embedder
from memory.curation import findings
from memory.memories import entities, links, memories
from memory.models import Memory
from memory.search import embedding
from tests.conftest import signed_in
from tests.memory.stories import fresh, raised, remember, tend


@pytest.fixture
def url(soul):
    return lambda name, *ids: reverse(name, args=[soul.slug, *ids])


def listed(response):
    return [getattr(hit, "memory", None) or hit["memory"] for hit in response.context["hits"]]


@pytest.mark.parametrize("query", ["", "tram"])
def test_filters_narrow_a_search_and_the_plain_list_alike(site, owner, soul, url, query):
    may, june, other = memories.remember(
        owner,
        soul,
        [
            memories.Fact("A tram in Lisbon", datetime(2023, 5, 24, 23, tzinfo=UTC), "diary"),
            memories.Fact("A tram in Porto", datetime(2023, 6, 1, tzinfo=UTC)),
            memories.Fact("A tram ticket"),
        ],
    )
    memories.set_archived(owner, soul, other.pk, True)
    for filters, expected in [
        ({"until": "2023-05-24"}, {may}),
        ({"since": "2023-05-25"}, {june, other}),
        ({"entity": "porto"}, {june}),
        ({"source": "diary"}, {may}),
        ({"archived": "true"}, {other}),
        ({"archived": "false"}, {may, june}),
    ]:
        assert set(listed(site.get(url("memories"), {"q": query, **filters}))) == expected


@pytest.mark.parametrize(
    "bad",
    [{"q": "a\x00"}, {"since": "0001-01-01"}, {"until": "soon"}, {"entity": "Nobody"}, {"source": "\x00"}],
)
def test_a_bad_filter_is_explained(site, owner, soul, url, bad):
    remember(owner, soul, "a")
    response = site.get(url("memories"), bad)
    assert (response.status_code, 'role="alert">' in response.text) == (400, True)


def test_a_search_says_why_and_how_it_ranked_and_keeps_text_as_text(site, owner, soul, url):
    old, new = remember(owner, soul, "<b>bees</b> in the garden", "bees on the roof")
    links.add(owner, soul, new.pk, "supersedes", old.pk)
    page = site.get(url("memories"), {"q": "bees"}).text
    for expected in (
        "Why it ranked",
        "keywords",
        "by keyword only",
        f"superseded by {new.pk}",
        "&lt;b&gt;bees",
    ):
        assert expected in page


def test_indexing_shows_its_progress_until_it_is_done(site, owner, soul, url, settings, embed):
    settings.SOULKEEP_EMBEDDER = ""
    embedder.get_embedder().ready(wait=True)
    remember(owner, soul, "We keep bees", "We keep some bees")
    page = site.get(url("memories")).text
    assert ("2 of 2 memories" in page, url("memory-progress") in page) == (True, True)
    tend(soul)
    assert not findings.list_waiting(owner, soul)

    embedding.run(soul.pk)
    assert site.get(url("memory-progress")).text.split() == ["<div", 'id="progress">', "</div>"]
    tend(soul)
    assert findings.list_waiting(owner, soul)


def test_self_knowledge_has_a_search_of_its_own(site, owner, soul, url):
    remember(owner, soul, "The vet will diagnose the cat")
    own, remembered = (site.get(url(name), {"q": "diagnose"}).text for name in ("memory-self", "memories"))
    assert ("I never diagnose" in own, "The vet" in own) == (True, False)
    assert ("I never diagnose" in remembered, "The vet" in remembered) == (False, True)


def test_an_edit_keeps_the_time_of_day_and_shows_the_earlier_text(site, owner, soul, url):
    moment = datetime(2023, 5, 24, 9, 30, tzinfo=UTC)
    [memory] = memories.remember(owner, soul, [memories.Fact("In Lisbon", moment)])
    page = site.post(url("memory-edit", memory.pk), {"text": "In Porto", "date": "2023-05-24"}, follow=True)
    assert (fresh(memory).text, fresh(memory).occurred_at) == ("In Porto", moment)
    assert "In Lisbon" in page.text


def test_a_refused_form_keeps_what_was_typed(site, owner, soul, url):
    long = "word " * 4000
    finding = raised(owner, soul)[2]
    for address in (url("memory-add"), url("curation-judge", finding.pk)):
        response = site.post(address, {"text": long, "verdict": "merge"})
        assert (response.status_code, long in response.text, "16 KiB" in response.text) == (400, True, True)
    assert (
        site.post(url("memory", finding.memory_id), {"kind": "relates", "target": 10**30}).status_code == 400
    )


def test_erasing_needs_confirming(site, owner, soul, url):
    [memory] = remember(owner, soul, "a")
    assert "automatic backups" in site.get(url("memory-erase", memory.pk)).text
    site.post(url("memory-erase", memory.pk))
    assert Memory.objects.exists()
    site.post(url("memory-erase", memory.pk), {"sure": "on"})
    assert not Memory.objects.exists()


def test_moderators_and_admins_see_no_memories(owner, moderator, admin, soul, url):
    memory, _, finding = raised(owner, soul)
    assert not [m for m in apps.get_app_config("memory").get_models() if django_admin.site.is_registered(m)]
    pages = [url("memories"), url("memory", memory.pk), url("entities"), url("curation")]
    for client in map(signed_in, (moderator, admin)):
        assert {client.get(page).status_code for page in pages} == {404}
        assert client.post(url("curation-judge", finding.pk), {"verdict": "merge"}).status_code == 404
    assert "green tea" not in signed_in(admin).get(f"/admin/identity/soul/{soul.pk}/change/").text


def test_no_list_takes_more_queries_as_it_grows(site, api, owner, soul, url):
    [hub] = remember(owner, soul, "The hub is in Lisbon")
    lisbon = entities.get_by_name(owner, soul, "Lisbon").pk
    pages = [url(name) for name in ("memories", "entities", "curation", "curation-judged")]
    pages += [url("memory", hub.pk), url("entity", lisbon)]
    routes = ["entities", "curation", "curation?judged=true", f"memories/{hub.pk}/links"]

    def grow_and_count(numbers):
        for n in numbers:
            for town in (f"Lisbon by Town{n}", f"Porto{n}"):
                text = f"thing{town[:2]}{n} stuff{town[:2]}{n} item{town[:2]}{n} in {town}"
                older, _, finding = raised(owner, soul, text, f"{text}.")
            links.add(owner, soul, older.pk, "relates", hub.pk)
            findings.judge(owner, soul, finding.pk, "merge")
        tend(soul)
        with CaptureQueriesContext(connection) as queries:
            answers = [*map(site.get, pages), *map(api.get, routes)]
        assert {answer.status_code for answer in answers} == {200}
        return len(queries)

    grow_and_count([0])
    assert grow_and_count([1]) == grow_and_count([2, 3, 4])
