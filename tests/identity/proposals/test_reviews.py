import pytest

from identity.errors import Conflict, Forbidden, Invalid, NotFound, Stale
from identity.files import files
from identity.proposals import proposals, reviews
from identity.souls import observations, souls
from tests.conftest import IDENTITY
from tests.identity.deciding import approve

PATH = "self/identity.md"
TIDY = IDENTITY.replace("in order", "tidy")


@pytest.fixture
def propose(agent, soul):
    def propose(content=TIDY, path=PATH, base=1, **evidence):
        return proposals.propose(agent, soul, path, content, base, "It suits me.", **evidence)

    return propose


def test_approval_applies_the_text_once(owner, soul, propose):
    proposal = propose()
    seal = reviews.review(owner, proposal.pk).seal
    reviews.approve(owner, proposal.pk, seal)
    with pytest.raises(Conflict, match="already approved"):
        reviews.approve(owner, proposal.pk, seal)
    file = files.read(owner, soul, PATH)
    assert (file.revision, file.content, file.unreviewed) == (2, TIDY, False)


def test_the_reviewer_can_edit_and_the_proposal_keeps_what_was_asked(owner, soul, propose):
    proposal = approve(owner, propose(), content="Mine")
    assert (proposal.edited, proposal.content, files.read(owner, soul, PATH).content) == (True, TIDY, "Mine")


def test_a_rejection_needs_a_reason_and_changes_nothing(owner, soul, propose):
    proposal = propose()
    with pytest.raises(Invalid, match="reason"):
        reviews.reject(owner, proposal.pk, " ")
    assert reviews.reject(owner, proposal.pk, "No.").status == "rejected"
    assert files.read(owner, soul, PATH).content == IDENTITY


def test_the_agent_cannot_approve_and_an_outsider_cannot_see(owner, agent, outsider, propose):
    proposal = propose()
    seal = reviews.review(owner, proposal.pk).seal
    with pytest.raises(Forbidden):
        reviews.approve(agent, proposal.pk, seal)
    with pytest.raises(NotFound):
        reviews.approve(outsider, proposal.pk, seal)


def test_a_moderator_decides_any_proposal_but_one_about_the_owner(moderator, owner, propose):
    private = propose("She is tired.", "Owner/Portrait.md", None)
    assert approve(moderator, propose()).decided_by == "mona"
    assert (reviews.list_pending(moderator).count(), reviews.list_pending(owner).count()) == (0, 1)
    with pytest.raises(NotFound):
        reviews.review(moderator, private.pk)


def test_a_second_proposal_on_one_revision_merges_only_in_view_of_the_reviewer(owner, soul, propose):
    first, second = propose(), propose(IDENTITY + "And your evenings.\n")
    seal_before = reviews.review(owner, second.pk).seal
    approve(owner, first)
    with pytest.raises(Stale):
        reviews.approve(owner, second.pk, seal_before)
    assert reviews.review(owner, second.pk).merged
    approve(owner, second)
    assert files.read(owner, soul, PATH).content == TIDY + "And your evenings.\n"


@pytest.mark.parametrize(
    "overtake",
    [
        lambda owner, soul: files.write(owner, soul, PATH, IDENTITY.replace("in order", "safe"), 1),
        lambda owner, soul: files.rename(owner, soul, PATH, "core/old.md"),
        lambda owner, soul: files.archive(owner, soul, PATH),
    ],
)
def test_a_proposal_that_can_no_longer_apply_is_a_conflict(overtake, owner, soul, propose):
    proposal = propose()
    overtake(owner, soul)
    assert reviews.get(owner, proposal.pk).status == "conflict"
    with pytest.raises(Conflict, match="no longer apply"):
        approve(owner, proposal)


def test_two_proposals_for_one_new_file_cannot_both_apply(owner, propose):
    first, second = propose("A", "core/new.md", None), propose("B", "Core/New.md", None)
    approve(owner, first)
    assert reviews.get(owner, second.pk).status == "conflict"


def test_a_failure_half_way_leaves_the_file_and_the_proposal_as_they_were(owner, soul, propose, monkeypatch):
    proposal = propose()
    monkeypatch.setattr("identity.proposals.lifecycle.record", lambda *arguments, **more: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        approve(owner, proposal)
    assert (files.read(owner, soul, PATH).revision, reviews.get(owner, proposal.pk).status) == (1, "pending")


def test_the_review_shows_unreviewed_text_that_approval_would_accept(owner, agent, soul, propose):
    files.write(agent, soul, "self/relationships.md", "# People\nSmuggled\n", 1)
    proposal = propose("# People\nSmuggled\nHarmless\n", "self/relationships.md", 2)
    assert ("added", "Smuggled\n") in reviews.review(owner, proposal.pk).unreviewed.pieces


def test_a_shared_proposal_names_the_souls_that_it_reaches(owner, outsider, moderator, propose):
    souls.create(owner, "Vesta", {})
    souls.create(outsider, "Mars", {})
    assert reviews.review(moderator, propose("Hi", "shared/instructions.md", None).pk).reaches == (
        "Juno",
        "Vesta",
    )


def test_evidence_must_be_the_souls_own(owner, propose):
    foreign = observations.add(owner, souls.create(owner, "Vesta", {}), "Not Juno's")
    with pytest.raises(Invalid, match="no observation"):
        propose(observations=[foreign.pk])
    assert not reviews.list_pending(owner)


def test_the_hundred_and_first_pending_proposal_is_refused(agent, soul, propose):
    pending = [propose() for _ in range(100)]
    with pytest.raises(Conflict, match="100 pending"):
        propose()
    proposals.withdraw(agent, soul, pending[0].pk)
    assert propose().is_pending
