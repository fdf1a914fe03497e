import pytest

from identity.files import files, passage_edits
from identity.models import Proposal
from identity.proposals import bulk_reviews, proposals, reviews
from tests.conftest import IDENTITY, signed_in
from tests.identity.deciding import under
from tests.pages import read_fields, submit

METHOD = "self/methodology.md"


@pytest.fixture
def append(agent, soul):
    return lambda words, path="playbook/a.md": passage_edits.propose(
        agent, soul, path, passage_edits.Edit(append=words), None, "So."
    )


@pytest.fixture(autouse=True)
def _a_long_playbook(owner, soul):
    files.write(
        owner,
        soul,
        "playbook/a.md",
        "# Tea\n\n" + "".join(f"Step {n} of the brew.\n" for n in range(40)),
        None,
    )


def address_of(*chosen):
    return "/proposals/selected/?" + "&".join(f"id={each.pk}" for each in chosen)


def statuses(*chosen):
    return [Proposal.objects.get(pk=each.pk).status for each in chosen]


def test_selected_proposals_are_approved_together_but_never_a_flagged_one(site, owner, agent, soul, append):
    flagged = proposals.propose(agent, soul, "self/identity.md", IDENTITY.replace("never ", ""), 1, "Bolder.")
    chosen = [append("One."), flagged, append("Two.")]
    page = site.get(address_of(*chosen))
    assert "Approve 2" in page.text
    submit(site, address_of(*chosen), read_fields(page), decision="approve")
    assert statuses(*chosen) == ["approved", "pending", "approved"]
    assert files.read(owner, soul, "playbook/a.md").content.endswith("One.\n\nTwo.\n")
    assert f"Not decided: proposal {flagged.pk}. A flagged" in site.get("/proposals/").text


def test_a_proposal_that_earlier_approvals_make_flagged_is_left(owner, append, monkeypatch):
    chosen = [append("One."), append("Two.")]
    seals = {each.proposal.pk: each.seal for each in bulk_reviews.review(owner, [each.pk for each in chosen])}
    monkeypatch.setattr(
        "identity.proposals.flags.is_flagged",
        lambda soul, texts, meeting: "One.\n\nTwo." in texts["playbook/a.md"],
    )
    assert bulk_reviews.approve(owner, seals).left == {chosen[1].pk: bulk_reviews.FLAGGED}


@pytest.mark.parametrize(("decision", "status"), [("approve", "approved"), ("reject", "rejected")])
def test_a_proposal_that_was_revised_or_not_shown_is_not_decided(site, agent, soul, append, decision, status):
    kept, revised, unseen = append("One."), append("Two."), append("Three.")
    opened = read_fields(site.get(address_of(kept, revised)))
    passage_edits.revise(agent, soul, revised.pk, passage_edits.Edit(append="Other."), None)
    submit(site, address_of(kept, revised, unseen), opened, decision=decision, note="Read.")
    assert statuses(kept, revised, unseen) == [status, "pending", "pending"]


def test_both_parties_approve_a_selection_for_one_file(site, moderator, soul, append):
    under("both", soul)
    chosen = [append("One."), append("Two."), append("Three.")]
    for browser in (site, signed_in(moderator)):
        assert statuses(*chosen) == ["pending"] * 3
        submit(
            browser, address_of(*chosen), read_fields(browser.get(address_of(*chosen))), decision="approve"
        )
    assert statuses(*chosen) == ["approved"] * 3


def test_a_selection_gives_no_one_more_than_they_may_see_or_decide(
    site, owner, outsider, moderator, soul, append
):
    under("owner", soul)
    chosen = [append("One."), append("She is tired.", "owner/portrait.md")]
    opened = read_fields(site.get(address_of(*chosen)))
    for person in (outsider, moderator):
        browser = signed_in(person)
        assert "tired" not in browser.get(address_of(*chosen)).text
        for decision in ("approve", "reject"):
            submit(browser, address_of(*chosen), opened, decision=decision, note="No.")
    assert statuses(*chosen) == ["pending"] * 2


def test_a_rejection_without_a_note_decides_nothing(site, append):
    address = address_of(append("One."))
    refused = submit(site, address, read_fields(site.get(address)), decision="reject")
    assert (refused.status_code, Proposal.objects.get().status) == (400, "pending")


@pytest.mark.parametrize("query", ["", "id=x", "id=" + "9" * 30, "&".join(f"id={n}" for n in range(101))])
def test_a_bad_selection_leads_back_to_the_queue(site, query):
    assert "Select from 1 to 100" in site.get(f"/proposals/selected/?{query}", follow=True).text


@pytest.mark.parametrize("page", ["/", "/proposals/", "/admin/identity/proposal/"])
def test_a_row_shows_the_change_in_words(page, moderator, agent, soul):
    passage_edits.propose(agent, soul, METHOD, passage_edits.Edit(None, "twice", "<once>"), None, "Faster.")
    html = signed_in(moderator).get(page).text
    assert all(words in html for words in ("Check twice.</del>", "Check &lt;once&gt;.</ins>", "Faster."))


def test_the_admin_leads_to_the_same_selection(moderator, append):
    chosen = [append("One."), append("Two.")]
    body = {"action": "decide_together", "_selected_action": [each.pk for each in chosen]}
    assert signed_in(moderator).post("/admin/identity/proposal/", body)["Location"] == address_of(*chosen)


def test_a_decision_leads_to_the_next_proposal_and_the_last_to_waiting(site, owner, append):
    first, second, third = append("One."), append("Two."), append("Three.")
    went_to = []
    for proposal in (second, third, first):
        body = {"decision": "approve", "seal": reviews.review(owner, proposal.pk).seal}
        went_to.append(site.post(proposal.get_absolute_url(), body)["Location"])
    assert went_to == [third.get_absolute_url(), first.get_absolute_url(), "/waiting/"]
