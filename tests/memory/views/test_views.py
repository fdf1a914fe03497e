from datetime import UTC, datetime

import pytest
from django.apps import apps
from django.contrib import admin as django_admin
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from identity.souls import souls
from inference.embeddings import embedder
from memory.curation import findings
from memory.memories import entities, links, memories
from memory.models import Memory
from memory.search import embedding
from memory.templatetags.marks import preview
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


def test_a_search_says_why_in_words_and_keeps_text_as_text(site, owner, soul, url):
    old, new = remember(owner, soul, "<b>bees</b> in the garden", "bees on the roof")
    links.add(owner, soul, new.pk, "supersedes", old.pk)
    page = site.get(url("memories"), {"q": "bees"}).text
    for expected in (
        "Why this was found</summary>It has your words.",
        "try its exact words",
        f'href="{new.get_absolute_url()}">replaced by another',
        "&lt;b&gt;bees",
        url("memory-erase", old.pk),
    ):
        assert expected in page
    assert "Score" not in page


def test_indexing_shows_an_admin_its_progress_until_it_is_done(admin, settings, embed):
    soul, site = souls.create(admin, "Vesta", {}), signed_in(admin)
    progress = reverse("memory-progress", args=[soul.slug])
    settings.SOULKEEP_EMBEDDER = ""
    embedder.get_embedder().ready(wait=True)
    remember(admin, soul, "We keep bees", "We keep some bees")
    page = site.get(reverse("memories", args=[soul.slug])).text
    assert ("2 of 2 memories" in page, progress in page) == (True, True)
    tend(soul)
    assert not findings.list_waiting(admin, soul)

    embedding.run(soul.pk)
    assert site.get(progress).text.split() == ["<div", 'id="progress">', "</div>"]
    tend(soul)
    assert findings.list_waiting(admin, soul)


def test_only_an_admin_is_told_of_the_embedders_state(owner, admin, soul):
    told = []
    for actor, own in ((admin, souls.create(admin, "Vesta", {})), (owner, soul)):
        remember(actor, own, "We keep bees")
        told.append("SOULKEEP_EMBEDDER" in signed_in(actor).get(reverse("memories", args=[own.slug])).text)
    assert told == [True, False]


def test_a_row_has_no_markdown_and_the_memorys_page_has_every_character(site, owner, soul, url):
    [memory] = remember(owner, soul, "## Bees\n\nWe keep **two** hives")
    assert ">Bees We keep two hives</a>" in site.get(url("memories")).text
    assert memory.text in site.get(memory.get_absolute_url()).text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("## Trip ### Plans **booked**", "Trip Plans booked"),
        ("“# Trip to Porto”", "“Trip to Porto”"),
        ("C# and issue # 4, 2 * 3", "C# and issue # 4, 2 * 3"),
        ("A [hidden #0123abcd] [redacted key #0123456789]", "A [hidden] [masked]"),
        ("---\nkind: bee\n---\n", "--- kind: bee ---"),
        ("a" * 5000, "a" * 299 + "…"),
    ],
)
def test_a_preview_is_one_short_plain_line(text, shown):
    assert preview(text) == shown


def test_the_tidy_up_pages_say_what_waits_and_what_became_of_it(site, owner, soul, url):
    older, _, finding = raised(owner, soul)
    assert f'id="finding-{finding.pk}"' in site.get(url("curation")).text
    for verdict, said in [
        ({"verdict": "supersedes", "prefer": older.pk}, ">replaces the other</span>"),
        ({"verdict": "merge"}, ">kept</span>"),
        ({"verdict": "merge", "text": "Ben likes tea"}, "another wording"),
    ]:
        site.post(url("curation-judge", finding.pk), verdict)
        page = site.get(url("curation-judged")).text
        assert (page.count(said), "By you" in page) == (1, True)
        site.post(url("curation-undo", finding.pk))


def test_hidden_and_masked_items_can_be_linked_to(site, owner, agent, soul, url):
    snore, _ = remember(agent, soul, "I snore", "My PIN is 2024.")
    page = site.post(url("memory-state", snore.pk), {"do": "hide"}, follow=True).text
    assert f'id="hiding-{soul.hidings.get().pk}"' in page
    assert f'id="secret-{soul.secrets.get().pk}"' in site.get(url("masked")).text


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
