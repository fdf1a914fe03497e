import pytest
from django.utils import timezone

from identity.errors import Conflict, Forbidden, Invalid, NotFound, Stale
from identity.files import files, revisions, unreviewed
from identity.models import Proposal, Soul
from identity.proposals import policies, proposals, reviews
from identity.souls import goals, rollback, souls
from identity.transactions import lock_soul
from presets import self_space
from presets.wizard import seeds
from tests.conftest import IDENTITY, person
from tests.identity.deciding import approve, sent, state, under

PATH, PEOPLE, SHARED = "self/identity.md", "self/relationships.md", "shared/instructions.md"
NOTE = "self/memory/lists.md"
TIDY = IDENTITY.replace("in order", "tidy")


@pytest.fixture
def proposal(agent, soul):
    return proposals.propose(agent, soul, PATH, TIDY, 1, "It suits me.")


def text(soul, path=PATH):
    return revisions.get_or_build_file(soul, path).content


def waiting(*actors):
    return [reviews.list_waiting_for(actor).count() for actor in actors]


@pytest.mark.parametrize(
    ("policy", "who", "result"),
    [
        *[("either", who, "approved") for who in ("owner", "moderator")],
        *[("owner", "owner", "approved"), ("owner", "moderator", None)],
        *[("moderator", "owner", None), ("moderator", "moderator", "approved")],
        *[("both", who, "pending") for who in ("owner", "moderator")],
    ],
)
def test_the_policy_says_whose_approval_applies_a_proposal(policy, who, result, soul, proposal, request):
    actor = request.getfixturevalue(who)
    under(policy, soul)
    assert waiting(actor) == [bool(result)]
    if result:
        assert approve(actor, proposal).status == result
    else:
        with pytest.raises(Forbidden, match="policy"):
            approve(actor, proposal, content="Mine")
    assert text(soul) == (TIDY if result == "approved" else IDENTITY)


def test_two_moderators_do_not_stand_in_for_the_owner(owner, moderator, admin, soul, proposal):
    under("both", soul)
    approve(moderator, proposal, note="Fine.")
    assert waiting(owner, moderator, admin) == [1, 0, 0]
    with pytest.raises(Conflict, match="waits for the owner"):
        approve(admin, proposal)
    assert (approve(owner, proposal, note="Yes.").note, text(soul)) == ("Fine.\n\nYes.", TIDY)


def test_no_one_moderates_their_own_soul(admin):
    soul = under("moderator", souls.create(admin, "Own", {PATH: IDENTITY}))
    proposal = sent(files.write, admin, soul, PATH, TIDY, 1)
    assert reviews.review(admin, proposal.pk).lacks_moderator
    with pytest.raises(Forbidden):
        approve(admin, proposal)
    assert approve(person("mona", is_staff=True), proposal).status == "approved"


def test_a_former_moderators_approval_no_longer_counts(owner, moderator, soul, proposal):
    under("both", soul)
    approve(moderator, proposal)
    moderator.user.is_staff = False
    moderator.user.save()
    assert (approve(owner, proposal).status, text(soul)) == ("pending", IDENTITY)


def test_the_owner_may_always_reject_and_a_moderator_only_where_they_decide(owner, moderator, soul, proposal):
    under("owner", soul)
    with pytest.raises(Forbidden):
        reviews.reject(moderator, proposal.pk, "No.")
    under("moderator", soul)
    assert reviews.reject(owner, proposal.pk, "No.").status == "rejected"


def test_an_edit_by_either_of_two_needs_the_other_again(owner, moderator, soul, proposal):
    under("both", soul)
    approve(moderator, proposal)
    assert approve(owner, proposal, TIDY + "Hers.\n").is_pending
    assert approve(moderator, proposal, TIDY + "His.\n").is_pending
    assert (text(soul), waiting(owner, moderator)) == (IDENTITY, [1, 0])
    assert [old.content for old in reviews.review(owner, proposal.pk).earlier] == [TIDY + "Hers.\n", TIDY]
    assert (approve(owner, proposal).edited, text(soul)) == (True, TIDY + "His.\n")


def test_a_first_approval_is_of_one_merged_text(owner, moderator, agent, soul, proposal):
    under("both", soul)
    other = proposals.propose(agent, soul, PATH, IDENTITY + "Evenings.\n", 1, "More.")
    approve(owner, proposal), approve(owner, other), approve(moderator, other)
    assert waiting(owner) == [1]
    assert approve(moderator, proposal).is_pending
    assert (approve(owner, proposal).status, text(soul)) == ("approved", TIDY + "Evenings.\n")


def test_the_owner_tightens_and_only_an_admin_relaxes(owner, agent, moderator, admin, soul):
    policies.tighten(owner, soul, "moderator")
    for change, actor in [(policies.tighten, owner), (policies.tighten, agent), (policies.assign, moderator)]:
        with pytest.raises(Forbidden):
            change(actor, soul, "owner")
    with pytest.raises(Invalid):
        policies.tighten(owner, soul, "none")
    policies.assign(admin, soul, "either")
    assert list(
        soul.audit_entries.filter(verb="soul.policy").order_by("pk").values_list("actor", "subject")
    ) == [
        ("olive", "moderator (it was either)"),
        ("ada", "either (it was moderator)"),
    ]


def go_back(owner, soul, moment, **more):
    rollback.apply(owner, soul, moment, rollback.preview(owner, soul, moment, **more).seal, **more)


ACTS = {
    "edit": lambda owner, soul, then: files.write(owner, soul, "Self/Identity.md", "New", 2),
    "create": lambda owner, soul, then: files.write(owner, soul, "core/new.md", "New", None),
    "derivation": lambda owner, soul, then: files.write(
        owner, soul, "ops/derivation.md", "---\nevolution: provisional\n---\n", 1
    ),
    "restore": lambda owner, soul, then: files.restore(owner, soul, PATH, 1),
    "rename out": lambda owner, soul, then: files.rename(owner, soul, PATH, "self/journal/a.md"),
    "rename in": lambda owner, soul, then: files.rename(owner, soul, "self/memory/a.md", "core/a.md"),
    "share": lambda owner, soul, then: files.rename(owner, soul, "self/memory/a.md", "shared/core/a.md"),
    "make private": lambda owner, soul, then: files.rename(owner, soul, PATH, "owner/portrait.md"),
    "archive": lambda owner, soul, then: files.archive(owner, soul, PATH),
    "unprotect": lambda owner, soul, then: files.protect(owner, soul, NOTE, locked=False),
    "undo": lambda owner, soul, then: unreviewed.undo(owner, soul, NOTE, 2),
    "toggle": lambda owner, soul, then: self_space.switch(owner, soul, False),
    "rollback": go_back,
}


@pytest.mark.parametrize("policy", ["moderator", "both"])
@pytest.mark.parametrize("act", ACTS.values(), ids=ACTS)
def test_the_owners_own_act_waits_for_a_moderator(act, policy, owner, agent, moderator, soul):
    then = timezone.now()
    files.write(owner, soul, PATH, TIDY, 1)
    files.write(owner, soul, "self/memory/a.md", "A claim", None)
    files.write(owner, soul, NOTE, "I like lists.\n", None)
    files.write(agent, soul, NOTE, "I love lists.\n", 1)
    files.protect(owner, soul, NOTE, locked=True)
    before = state(under(policy, soul))
    proposal = sent(act, owner, soul, then)
    assert sent(act, owner, soul, then) == proposal
    assert (state(soul), waiting(owner, moderator)) == (before, [0, 1])
    assert approve(moderator, proposal).status == "approved"
    assert state(soul) != before
    assert reviews.review(moderator, proposal.pk).proposal.title


def test_the_owner_alone_changes_a_private_file_that_is_protected(owner, soul):
    for path in (PEOPLE, "self/goals.md"):
        files.protect(owner, under("both", soul), path, locked=True)
    goals.add(owner, soul, "See a lawyer")
    files.write(owner, soul, PEOPLE, "Anna", 1)
    assert not files.protect(owner, soul, PEOPLE, locked=False).protected
    assert not soul.proposals.exists()


def test_the_door_itself_refuses_whoever_skips_the_proposal(owner, moderator, soul):
    for policy, actor in [("moderator", owner), ("moderator", moderator), ("either", moderator)]:
        with pytest.raises(Forbidden, match="needs the approval"), lock_soul(under(policy, soul)):
            revisions.append(actor, soul, revisions.get_or_build_file(soul, PATH), "New")


def test_what_the_agent_may_write_the_owner_still_edits_and_protects_at_once(owner, soul):
    files.write(owner, under("both", soul), PEOPLE, "Anna", 1)
    assert files.protect(owner, soul, PEOPLE, locked=True).protected


def test_files_about_the_owner_are_theirs_alone_under_every_policy(owner, agent, moderator, soul):
    files.write(owner, under("both", soul), "owner/portrait.md", "Secret", None)
    proposal = proposals.propose(agent, soul, "owner/portrait.md", "Secret too", 1, "Why")
    assert waiting(owner, moderator) == [1, 0]
    assert approve(owner, proposal).status == "approved"
    with pytest.raises(Invalid, match="may not read"):
        files.rename(owner, soul, "owner/portrait.md", "core/mine.md")
    assert files.rename(owner, soul, "owner/portrait.md", "owner/user-model.md").revision == 3


def test_the_shared_layer_needs_what_any_soul_needs_even_an_archived_one(owner, moderator, soul):
    strict = under("moderator", souls.create(owner, "Vesta", {}))
    souls.set_archived(owner, strict, True)
    proposal = sent(files.write, owner, under("owner", soul), SHARED, "All obey.", None)
    review = reviews.review(moderator, proposal.pk)
    assert (review.reaches, review.turn.takes_two) == (("Juno", "Vesta (archived)"), True)
    with pytest.raises(Forbidden):
        souls.create(owner, "Side door", {SHARED: "All obey."})
    assert text(soul, SHARED) == ""
    assert approve(moderator, proposal).status == "approved"


def test_a_copy_keeps_the_policy(owner, soul):
    assert Soul.objects.get(pk=seeds.copy_soul(owner, under("both", soul), "Twin").pk).policy == "both"


@pytest.mark.parametrize(
    "overtake",
    [
        lambda owner, soul: files.write(owner, soul, "self/memory/b.md", "In the way", None),
        lambda owner, soul: files.rename(owner, under("either", soul), PATH, "core/a.md"),
    ],
)
def test_an_act_that_can_no_longer_apply_is_a_conflict(overtake, owner, soul):
    proposal = sent(files.rename, owner, under("moderator", soul), PATH, "self/memory/b.md")
    overtake(owner, soul)
    assert reviews.get(owner, proposal.pk).status == "conflict"


def test_text_written_into_a_file_that_waits_to_be_moved_is_shown_again(owner, agent, moderator, soul):
    files.write(owner, soul, NOTE, "I like lists.", None)
    proposal = sent(files.rename, owner, under("both", soul), NOTE, "core/people.md")
    seal = reviews.review(moderator, proposal.pk).seal
    files.write(agent, soul, NOTE, "Smuggled", 1)
    with pytest.raises(Stale):
        reviews.approve(moderator, proposal.pk, seal)
    assert reviews.review(moderator, proposal.pk).changes == (
        (NOTE, "Smuggled", ""),
        ("core/people.md", "", "Smuggled"),
    )
    assert approve(moderator, proposal).is_pending


def test_a_revision_keeps_the_earlier_text_and_loses_approvals_and_seals(
    owner, agent, moderator, soul, proposal
):
    under("both", soul)
    approve(owner, proposal)
    seal = reviews.review(moderator, proposal.pk).seal
    revised = proposals.revise(agent, soul, proposal.pk, TIDY, 1, "A better reason.")
    with pytest.raises(Stale):
        reviews.approve(moderator, proposal.pk, seal)
    assert (revised.reason, revised.first_approver) == ("A better reason.", None)
    assert [old.reason for old in reviews.review(owner, proposal.pk).earlier] == ["It suits me."]
    assert proposals.revise(agent, soul, proposal.pk, TIDY.replace("never ", ""), 1).flagged
    assert soul.audit_entries.filter(verb="proposal.revised", proposal=proposal).count() == 2


def test_a_conflict_can_be_revised_and_a_decided_proposal_cannot(owner, agent, soul, proposal):
    files.write(owner, soul, PATH, IDENTITY.replace("in order", "safe"), 1)
    with pytest.raises(Stale):
        proposals.revise(agent, soul, proposal.pk, TIDY, 1)
    assert proposals.revise(agent, soul, proposal.pk, TIDY, 2).is_pending
    assert (approve(owner, proposal).status, proposal.earlier_texts.count()) == ("approved", 1)
    with pytest.raises(Conflict, match="already approved"):
        proposals.revise(agent, soul, proposal.pk, "Again", 3)


def test_revisions_of_one_proposal_are_limited(agent, soul, proposal, monkeypatch):
    monkeypatch.setattr("identity.limits.MAX_PROPOSAL_REVISIONS", 1)
    proposals.revise(agent, soul, proposal.pk, TIDY, 1)
    with pytest.raises(Conflict, match="send another"):
        proposals.revise(agent, soul, proposal.pk, TIDY, 1)


def test_each_revises_only_their_own(owner, agent, outsider, soul, proposal):
    own = proposals.propose(owner, soul, PATH, "Mine", 1, "Why")
    for refused in (
        lambda: proposals.revise(agent, soul, own.pk, "Ours", 1),
        lambda: proposals.withdraw(agent, soul, own.pk),
        lambda: proposals.revise(owner, soul, proposal.pk, "Ours", 1),
    ):
        with pytest.raises(Forbidden):
            refused()
    with pytest.raises(NotFound):
        proposals.revise(outsider, soul, own.pk, "Ours", 1)
    assert proposals.revise(owner, soul, own.pk, "Mine, better", 1).status == Proposal.Status.PENDING
