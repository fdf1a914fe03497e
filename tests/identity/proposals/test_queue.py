from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from identity.errors import Proposed
from identity.files import files
from identity.models import Proposal
from identity.proposals import comments, policies, proposals, reviews
from identity.souls import souls
from tests.conftest import FILES, IDENTITY, signed_in


def listed(browser, query=""):
    return [row.proposal.title for row in browser.get(f"/proposals/?{query}").context["page"]]


@pytest.fixture
def waiting(agent, soul, owner, outsider):
    old = proposals.propose(agent, soul, "playbook/tea.md", "Warm the pot.\n", None, "For guests.")
    Proposal.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=9))
    proposals.propose(agent, soul, "self/identity.md", IDENTITY.replace("never ", ""), 1, "Bolder.")
    proposals.propose(agent, soul, "owner/portrait.md", "Likes tea.\n", None, "Seen often.")
    reviews.reject(owner, proposals.propose(agent, soul, "notes.md", "x\n", None, "A note.").pk, "No.")
    proposals.propose(
        outsider, souls.create(outsider, "Argo", FILES), "shared/core/a.md", "a\n", None, "Mine."
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", ["playbook/tea.md", "self/identity.md", "owner/portrait.md"]),
        ("flagged=yes", ["self/identity.md"]),
        ("kind=playbook", ["playbook/tea.md"]),
        ("kind=other&show=all", ["notes.md"]),
        ("age=7", ["playbook/tea.md"]),
        ("q=POT+guests", ["playbook/tea.md"]),
        ("show=decided", ["notes.md"]),
        ("show=approved", []),
        ("sort=flagged", ["self/identity.md", "playbook/tea.md", "owner/portrait.md"]),
        ("soul=argo", []),
        ("owner=otto", []),
    ],
)
def test_an_owner_filters_and_sorts_their_own(site, waiting, query, expected):
    assert listed(site, query) == expected


def test_a_moderator_filters_across_owners_and_finds_nothing_about_them(moderator, waiting):
    browser = signed_in(moderator)
    assert listed(browser, "q=tea") == ["playbook/tea.md"]
    assert listed(browser, "owner=otto") == listed(browser, "kind=shared") == ["shared/core/a.md"]
    assert listed(browser, "kind=owner") == []


@pytest.mark.parametrize("query", ["age=soon", "q=%00", "soul=%00", "sort=x"])
def test_a_bad_filter_is_named_and_selects_nothing(site, waiting, query):
    response = site.get(f"/proposals/?{query}")
    assert (response.status_code, list(response.context["page"])) == (400, [])
    assert "errorlist" in response.text


def test_a_row_says_who_must_still_approve(site, owner, moderator, agent, soul):
    policies.tighten(owner, soul, "both")
    proposal = proposals.propose(agent, soul, "core/a.md", "a\n", None, "Why not.")
    assert "Waits for you and a moderator" in site.get("/proposals/").text
    reviews.approve(owner, proposal.pk, reviews.review(owner, proposal.pk).seal)
    assert "Waits for a moderator" in site.get("/proposals/").text
    assert (listed(site, "show=mine"), listed(signed_in(moderator), "show=mine")) == ([], ["core/a.md"])


def test_an_act_is_listed_by_its_title(site, owner, soul):
    policies.tighten(owner, soul, "moderator")
    with pytest.raises(Proposed):
        files.archive(owner, soul, "instructions.md")
    assert listed(site, "kind=archive") == ["Archive instructions.md"]


def test_the_queue_makes_as_many_queries_for_many_as_for_one(moderator, owner):
    browser, counts = signed_in(moderator), []
    for name in "ABC":
        proposal = proposals.propose(owner, souls.create(owner, name, FILES), "core/a.md", "a\n", None, "So.")
        comments.add_by_reviewer(moderator, proposal.pk, "Why?")
        with CaptureQueriesContext(connection) as queries:
            assert "1 comment" in browser.get("/proposals/").text
        counts.append(len(queries))
    assert len(set(counts)) == 1
