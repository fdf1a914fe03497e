import pytest
from django.urls import reverse

from identity.files import files
from identity.models import Proposal
from identity.proposals import proposals, reviews, titles
from tests.conftest import signed_in


@pytest.fixture
def proposal(agent, soul):
    return proposals.propose(
        agent, soul, "playbook/green-tea.md", "# Tea\n\n- Be **quick**.\n", None, "*So.*"
    )


@pytest.mark.parametrize(("typed", "note"), [("", "Not now."), ("In May.", "Not now.\n\nIn May.")])
def test_a_ready_reason_rejects_and_drops_no_typed_note(site, proposal, typed, note):
    site.post(proposal.get_absolute_url(), {"decision": "reject Not now.", "note": typed})
    proposal.refresh_from_db()
    assert (proposal.status, proposal.note) == ("rejected", note)


def test_a_ready_reason_rejects_a_selection(site, owner, proposal):
    body = {"decision": "reject Not now.", f"seal:{proposal.pk}": reviews.review(owner, proposal.pk).seal}
    assert site.post(f"/proposals/selected/?id={proposal.pk}", body).url == reverse("waiting")
    assert Proposal.objects.get().note == "Not now."


def test_a_ready_reason_rejects_one_member_of_a_group(site, agent, soul, proposal):
    other = proposals.propose(agent, soul, "playbook/coffee.md", "Grind.\n", None, "So.")
    Proposal.objects.update(group=proposal.pk)
    address = reverse("proposal-group", args=[proposal.pk])
    assert f'value="reject:{other.pk} This is not true."' in site.get(address).text
    site.post(address, {"decision": f"reject:{other.pk} This is not true."})
    assert list(Proposal.objects.order_by("pk").values_list("status", flat=True)) == ["pending", "rejected"]


def test_the_last_decision_leads_to_what_else_waits_for_that_soul(site, soul, proposal):
    response = site.post(f"{proposal.get_absolute_url()}?soul={soul.slug}", {"decision": "reject No."})
    assert response.url == reverse("soul-waiting", args=[soul.slug])


def test_a_moderator_is_not_sent_to_another_owners_soul(moderator, soul, proposal):
    address = f"{proposal.get_absolute_url()}?soul={soul.slug}"
    assert signed_in(moderator).post(address, {"decision": "reject No."}).url == reverse("waiting")


def test_a_proposal_leads_back_to_the_filtered_list(site, proposal):
    assert 'rel="up" href="/proposals/?q=tea"' in site.get(f"{proposal.get_absolute_url()}?q=tea").text


def test_a_rewrite_is_shown_whole_above_its_diff(site, owner, agent, soul):
    files.write(owner, soul, "core/a.md", "I do what is right, and say so.\n" * 10, None)
    rewrite = proposals.propose(agent, soul, "core/a.md", "I do what I am told.\n", 1, "So.")
    page = site.get(rewrite.get_absolute_url()).text
    assert page.index("I do what I am told.") < page.index("characters removed")


def test_a_row_has_the_files_title_and_no_markdown(site, soul, proposal):
    page = site.get("/proposals/").text
    assert f"{soul.name}: Green tea</a>" in page
    assert "Tea Be quick.</ins>" in page and "</span> So.</p>" in page


def test_a_row_shows_a_link_whose_address_is_all_that_changes(site, owner, agent, soul):
    old = proposals.propose(agent, soul, "playbook/a.md", "See [this](https://a.invalid).\n", None, "So.")
    reviews.approve(owner, old.pk, reviews.review(owner, old.pk).seal)
    proposals.propose(agent, soul, "playbook/a.md", "See [this](https://b.invalid).\n", 1, "So.")
    assert "b.invalid" in site.get("/proposals/").text


@pytest.mark.parametrize(
    ("act", "title"),
    [
        ("write", "Identity"),
        ("rename", "Rename “Identity”"),
        ("archive", "Archive “Identity”"),
        ("unprotect", "Stop protecting “Identity”"),
        ("unmark", "Give up a core value in “Identity”"),
        ("self_space", "Turn personality off"),
        ("rollback", "Go back to an earlier moment"),
    ],
)
def test_a_title_says_what_is_asked(act, title):
    assert titles.get_title(Proposal(act=act, path="self/identity.md", self_space=False)) == title
