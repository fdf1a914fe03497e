import re

import pytest

from memory.models import Memory
from tests.memory.talk import say, talk


@pytest.fixture
def peanuts(api):
    session = talk(api, "", "Any allergies?", close=False, project="shop")
    say(api, session, "yeah <b>peanuts</b>, pretty bad", occurred_at="2026-03-01T10:00:00Z")
    api.post("memories", {"text": "The owner keeps bees."})
    return Memory.objects.get(speaker="user")


def test_a_passage_is_a_dated_quotation_with_its_speaker_project_and_context(site, soul, peanuts):
    for address in (f"/souls/{soul.slug}/memories/?q=peanuts", peanuts.get_absolute_url()):
        page = site.get(address).text
        assert "“yeah &lt;b&gt;peanuts&lt;/b&gt;, pretty bad”" in page
        assert re.search(r"You, 1 Mar(ch)? 2026 · in shop", page)
        assert f"{soul.name}: Any allergies?" in page
    assert ("Keep as a fact" in page, ">Edit<" in page) == (True, False)
    assert site.get(f"{peanuts.get_absolute_url()}edit/").url == peanuts.get_absolute_url()


def test_the_list_is_narrowed_by_kind_and_counts_what_it_shows(site, soul, peanuts):
    def page(query):
        return site.get(f"/souls/{soul.slug}/memories/?{query}").text

    assert "1 memory, the latest first" in page("kind=fact")
    assert "2 memories, the latest first" in page("kind=passage")
    assert "1 match, the best first" in page("q=bees")
    assert "Nothing found" in page("q=xyzzy+quux")


def test_one_click_keeps_a_passage_as_a_fact(site, peanuts):
    answer = site.post(f"{peanuts.get_absolute_url()}state/", {"do": "keep"})
    assert answer.url == Memory.objects.get(passage=peanuts).get_absolute_url()
    assert "Open the conversation" in site.get(answer.url).text
    assert "Facts from this" in site.get(peanuts.get_absolute_url()).text


@pytest.mark.parametrize(("place", "number"), [(99, 1), (100, 2)])
def test_a_long_conversation_opens_at_the_passage(api, site, place, number):
    said = [{"role": "user" if n == place else "tool", "text": f"Line {n}"} for n in range(102)]
    api.post(f"sessions/{talk(api)}/messages", said)
    passage = Memory.objects.get()
    link = re.search(r'href="([^"#]+)#([^"]+)">Open the conv', site.get(passage.get_absolute_url()).text)
    page = site.get(link[1]).text
    assert f'<li id="{link[2]}" aria-current="true">' in page
    assert f"Page {number} of 2" in page
    assert {site.get(f"{link[1]}{junk}").status_code for junk in ("x", "9" * 30, "²")} == {200}


def test_a_session_lists_its_facts_and_shows_its_owner_what_is_hidden(api, site, soul):
    session = talk(api, "Remember that I keep bees", "Noted", "Off the record, I have a <i>hernia</i>.")
    page = site.get(f"/souls/{soul.slug}/sessions/{session}/").text
    assert len(re.findall(r'href="[^"]+/memories/\d+/"', page)) == 1
    assert re.search(r"hidden</span> [^<]*I have a &lt;i&gt;hernia", page)
    assert (f'href="/souls/{soul.slug}/hidden/"' in page, "[hidden #" in page) == (True, False)


def test_a_conversation_leads_to_its_own_memories(api, site, soul, peanuts):
    talk(api, "I grow peanuts too")
    address = re.search(
        r'href="([^"]+\?conversation=\d+)"', site.get(peanuts.session.get_absolute_url()).text
    )[1]
    for query in ("", "&q=peanuts"):
        page = site.get(address + query).text
        assert ("pretty bad" in page, "I grow" in page, "one conversation" in page) == (True, False, True)


def test_a_summary_shows_no_markdown_in_the_list_or_on_its_page(api, site, soul):
    session = talk(api, "Hello", close=False)
    api.post(f"sessions/{session}/close", {"summary": "## Trip\n\nWe **booked** it.", "handoff": "- *Pack*"})
    assert ">Trip We booked it.</a>" in site.get(f"/souls/{soul.slug}/sessions/").text
    page = site.get(f"/souls/{soul.slug}/sessions/{session}/").text
    assert ("We <strong>booked</strong> it." in page, "<li><em>Pack</em></li>" in page) == (True, True)


def test_a_summary_shows_its_owner_the_words_that_are_hidden_in_it(api, site, soul):
    session = talk(api, "Remember that I take lithium every morning.", close=False)
    api.post(f"sessions/{session}/close", {"summary": "We **met**. I take lithium every morning."})
    api.post(f"memories/{Memory.objects.get(kind='fact').pk}/forget")
    page = site.get(f"/souls/{soul.slug}/sessions/{session}/").text
    assert re.search(r"We met\. <span[^>]*><span[^>]*>hidden</span> I take lithium", page)
