import pytest

from api.mcp.tools.proposals import propose as propose_tool
from identity import scope
from identity.drift import snapshots
from identity.errors import Forbidden, Invalid, NotFound, Stale, Unconfirmed
from identity.files import files
from identity.files.passage_edits import Edit
from identity.models import AuditEntry, Comment, EarlierText, Proposal, Soul
from identity.proposals import comments, group_reviews, proposal_groups, proposals, reviews
from identity.proposals.proposal_groups import ProposedChange
from identity.souls import first_meeting, souls
from presets.first_meeting import check
from tests.conftest import IDENTITY, signed_in
from tests.identity.deciding import approve, page_of, under
from tests.pages import read_fields, submit

SELF, METHOD = "self/identity.md", "self/methodology.md"
VALUES = "## What I value\n\n- I never diagnose.\n- I say when I do not know.\n"
NEW_SELF = f"# Juno\n\nInvoices for a design studio are my trade.\n\n{VALUES}"
NEW_METHOD = "# Bookkeeping\n\nEvery Friday the ledger is reconciled against the bank.\n"
PRIVATE = "my wife has cancer so some weeks im just gone"
REASON = "Her wife is unwell."


def send(actor, soul, *edits):
    changes = [ProposedChange(path, edit, 1 if edit.content else None, REASON) for path, edit in edits]
    return proposal_groups.propose(actor, soul, changes)


def approve_all(actor, members):
    with page_of(actor):
        group = group_reviews.review(actor, members[0].group)
        return group_reviews.approve(actor, members[0].group, group.seal, confirmation=group.confirmation)


def text(owner, soul, path):
    return files.read(owner, soul, path).content


def is_invited(soul):
    return Soul.objects.get(pk=soul.pk).first_meeting


def baseline(soul):
    return {
        each.path: each.number
        for each in snapshots.load_baseline(soul, snapshots.list_baselines(soul)[-1]).values()
    }


@pytest.fixture
def invited(soul):
    Soul.objects.filter(pk=soul.pk).update(first_meeting=True)
    soul.refresh_from_db()
    return soul


@pytest.fixture
def meeting(agent, invited):
    return send(agent, invited, (SELF, Edit(NEW_SELF)), (METHOD, Edit(NEW_METHOD)))


def test_a_list_is_stored_in_order_as_one_group(api):
    items = [{"path": path, "append": "More.", "reason": "Why"} for path in (METHOD, SELF, METHOD)]
    items[2]["append"] = "Even more."
    answer = api.post("proposals", items)
    results = answer.json()["results"]
    assert (answer.status_code, answer.json()["next"]) == (201, None)
    assert [(each["path"], each["group"]) for each in results] == [
        (i["path"], results[0]["id"]) for i in items
    ]
    assert "warnings" not in results[0]
    assert api.post("proposals", items[0]).json()["group"] is None


@pytest.mark.parametrize(
    "bad",
    [
        {"path": SELF, "replace": "Not there", "with": "", "reason": "Why"},
        {"path": METHOD, "replace": "Not there", "with": "", "reason": "Why"},
        {"path": SELF, "reason": "Why"},
        {"path": "../a.md", "content": "A", "reason": "Why"},
        {"path": SELF, "append": "A"},
        "text",
    ],
)
def test_one_bad_item_stores_nothing_and_is_named(api, bad):
    answer = api.post("proposals", [{"path": METHOD, "append": "More.", "reason": "Why"}, bad])
    assert (answer.status_code, answer.json()["error"]["message"][:6]) == (400, "item 2")
    assert not Proposal.objects.exists()


@pytest.mark.parametrize("count", [0, 21])
def test_a_list_of_the_wrong_size_is_refused(api, count):
    answer = api.post("proposals", [{"path": METHOD, "append": "More.", "reason": "Why"}] * count)
    assert "from 1 to 20" in answer.json()["error"]["message"]


def test_the_tool_takes_further_changes_and_warns_in_a_first_meeting(agent, invited):
    given = {"path": METHOD, "content": NEW_METHOD, "reason": "Why", "more": [{"path": SELF, "content": " "}]}
    results = propose_tool.run(agent, invited, given)["results"]
    assert [each["warnings"] for each in results] == [
        check(agent, invited, METHOD, NEW_METHOD),
        check(agent, invited, SELF, " "),
    ]
    assert results[1]["warnings"]
    with pytest.raises(Invalid, match="item 2: text"):
        propose_tool.run(agent, invited, given | {"more": [{"path": SELF, "text": "A"}]})


@pytest.mark.parametrize(
    ("path", "edits", "count", "ending"),
    [
        (METHOD, [Edit(append="One."), Edit(append="Two.")], 2, "Check twice.\n\nOne.\n\nTwo.\n"),
        (METHOD, [Edit(None, "Check", "Count"), Edit(None, "twice", "often")], 1, "Count often.\n"),
        (METHOD, [Edit(append="One."), Edit(None, "One", "Two")], 1, "Check twice.\n\nTwo.\n"),
        ("core/new.md", [Edit(append="One."), Edit(append="Two.")], 1, "One.\n\nTwo.\n"),
    ],
)
def test_two_changes_to_one_file_both_apply(owner, moderator, agent, soul, path, edits, count, ending):
    members = send(agent, under("both", soul), *((path, edit) for edit in edits))
    assert (len(members), len(set(members))) == (2, count)
    approve_all(owner, members), approve_all(moderator, members)
    assert text(owner, soul, path).endswith(ending)


def test_two_whole_texts_for_one_passage_are_refused(agent, soul):
    with pytest.raises(Invalid, match="item 2: This whole text"):
        send(agent, soul, (METHOD, Edit("One\n")), (METHOD, Edit("Two\n")))


def test_a_group_with_a_member_that_changed_is_not_approved_in_part(owner, agent, soul):
    first, second = send(agent, soul, (SELF, Edit(append="One.")), (METHOD, Edit(append="Two.")))
    seal = group_reviews.review(owner, first.group).seal
    proposals.revise(agent, soul, second.pk, "Other.\n", 1)
    with pytest.raises(Stale):
        group_reviews.approve(owner, first.group, seal)
    assert text(owner, soul, SELF) == IDENTITY


def test_a_moderator_sees_and_decides_only_the_members_that_they_may(moderator, agent, soul):
    members = send(agent, soul, ("owner/portrait.md", Edit(append=PRIVATE)), (METHOD, Edit(append="Two.")))
    page = signed_in(moderator).get(members[0].get_group_url()).text
    assert ("Two." in page, "cancer" in page, "portrait" in page) == (True, False, False)
    assert approve_all(moderator, members) == [members[1]]


def test_a_first_meeting_is_approved_on_one_page_and_sets_the_baseline_once(
    site, owner, agent, soul, meeting
):
    assert [each.flagged for each in meeting] == [False, False]
    files.write(owner, soul, "instructions.md", "Changed meanwhile.\n", 1)
    address = meeting[0].get_group_url()
    assert all(address in site.get(page).text for page in (soul.get_absolute_url(), "/proposals/"))
    page = site.get(address)
    assert "<h2>Bookkeeping</h2>" in page.text
    submit(site, address, read_fields(page), decision="approve")
    assert (text(owner, soul, SELF), is_invited(soul)) == (NEW_SELF, False)
    assert baseline(soul) == {SELF: 2, METHOD: 2, "instructions.md": 1}

    later = proposal_groups.propose(agent, soul, [ProposedChange(METHOD, Edit("All else.\n"), 2, "Why")])
    approve_all(owner, later)
    assert (later[0].first_meeting, baseline(soul)[METHOD]) == (False, 2)


def test_a_first_meeting_is_decided_file_by_file(site, soul, meeting):
    address = meeting[0].get_group_url()
    submit(site, address, read_fields(site.get(address)), decision=f"approve:{meeting[0].pk}")
    assert (is_invited(soul), baseline(soul)[SELF]) == (True, 1)
    submit(site, address, read_fields(site.get(address)), decision=f"reject:{meeting[1].pk}", note="No.")
    assert (is_invited(soul), baseline(soul)[SELF], baseline(soul)[METHOD]) == (False, 2, 1)


def test_a_changed_core_value_needs_confirming_in_a_first_meeting_too(owner, agent, invited):
    members = send(
        agent, invited, (METHOD, Edit(NEW_METHOD)), (SELF, Edit(None, "never diagnose", "diagnose"))
    )
    assert [each.flagged for each in members] == [False, True]
    with pytest.raises(Unconfirmed):
        group_reviews.approve(owner, members[0].group, group_reviews.review(owner, members[0].group).seal)
    assert {each.status for each in approve_all(owner, members)} == {"approved"}


def test_a_first_meeting_that_is_withdrawn_leaves_the_invitation_open(agent, soul, meeting):
    for member in meeting:
        proposals.withdraw(agent, soul, member.pk)
    assert is_invited(soul)


def test_a_skipped_meeting_is_an_ordinary_private_change(site, owner, moderator, soul, meeting):
    site.post(f"/souls/{soul.slug}/first-meeting/skip/")
    assert "Skip the first meeting" not in site.get(soul.get_absolute_url()).text
    assert group_reviews.review(owner, meeting[0].group).assessment.over_budget
    assert not reviews.list_visible(moderator)
    approve_all(owner, meeting)
    assert baseline(soul)[SELF] == 1
    assert AuditEntry.objects.filter(verb="soul.meeting_skipped").count() == 1


def test_only_the_owner_and_a_writing_agent_skip_the_meeting(owner, moderator, agent, invited):
    assert souls.copy(owner, invited, "Twin").first_meeting
    with pytest.raises(NotFound):
        first_meeting.dismiss(moderator, invited)
    agent.token.read_only = True
    with pytest.raises(Forbidden):
        first_meeting.dismiss(agent, invited)
    agent.token.read_only = False
    first_meeting.dismiss(agent, invited)
    assert not is_invited(invited)


@pytest.mark.parametrize("policy", Soul.Policy.values)
def test_staff_see_nothing_of_a_first_meeting_before_the_owner(owner, admin, soul, meeting, policy):
    under(policy, soul)
    staff = signed_in(admin)
    assert staff.get(meeting[0].get_group_url()).status_code == 404
    assert reviews.list_waiting_for(owner).count() == 2
    assert not reviews.list_visible(admin)
    assert {
        each.proposal_id for each in staff.get("/admin/identity/auditentry/").context["cl"].result_list
    } == {None}
    approve_all(owner, meeting)
    needs_moderator = policy in ("moderator", "both")
    assert (reviews.list_visible(admin).count(), is_invited(soul)) == (2 * needs_moderator, needs_moderator)


@pytest.mark.parametrize("policy", ["moderator", "both"])
def test_the_owners_approval_releases_only_the_text(
    site, api, owner, moderator, agent, soul, meeting, policy
):
    under(policy, soul)
    first = proposals.revise(agent, soul, meeting[0].pk, f"{NEW_SELF}\n## Her\n\nShe is unwell.\n", 1)
    comments.add_by_agent(agent, soul, first.pk, "As she is unwell.")
    assert "stay private" in site.get(first.get_group_url()).text
    approve(owner, first, NEW_SELF, note="Leave out who is unwell."), approve(owner, meeting[1])

    staff = signed_in(moderator)
    pages = [first.get_group_url(), *(each.get_absolute_url() for each in meeting), "/proposals/"]
    assert not any("unwell" in staff.get(page).text for page in pages)
    assert all(REASON in site.get(page).text for page in pages)
    assert {each["reason"] for each in api.get("proposals").json()["results"]} == {REASON}
    approve_all(moderator, meeting)
    assert (text(owner, soul, SELF), is_invited(soul), baseline(soul)[SELF]) == (NEW_SELF, False, 2)


def test_a_revision_takes_a_released_proposal_back(owner, moderator, agent, soul, meeting):
    under("moderator", soul)
    approve(owner, meeting[1])
    assert proposals.revise(agent, soul, meeting[1].pk, "Other.\n", 1).reason == REASON
    assert not reviews.list_visible(moderator)


@pytest.mark.parametrize("source", ["owner/description.md", "owner/instructions.md"])
@pytest.mark.parametrize("words", [PRIVATE, "im bipolar"])
def test_a_proposal_or_comment_that_quotes_the_owner_is_kept_from_moderators(
    owner, moderator, agent, soul, source, words
):
    files.write(owner, soul, source, f"# In my words\n\n{words}\n", None)
    plain, revised = (proposals.propose(agent, soul, METHOD, each, 1, "Why") for each in ("One", "Two"))
    proposals.propose(agent, soul, METHOD, f"Remember: {words}.", 1, "Why")
    proposals.propose(agent, soul, METHOD, "Three", 1, f"She said {words}.")
    proposals.revise(agent, soul, revised.pk, words, 1)
    comments.add_by_agent(agent, soul, plain.pk, words)
    assert (list(reviews.list_visible(moderator)), comments.list_for_reviewer(moderator, plain.pk)) == (
        [plain],
        [],
    )


@pytest.mark.postgres
def test_the_database_keeps_a_first_meeting_from_staff(owner, admin, agent, soul, meeting):
    under("moderator", soul)
    comments.add_by_agent(agent, soul, meeting[0].pk, "As she is unwell.")
    approve(owner, meeting[0])
    with page_of(admin), scope.owner(owner.user.pk):
        assert [(each.pk, "unwell" in each.reason) for each in Proposal.objects.all()] == [
            (meeting[0].pk, False)
        ]
        assert not Comment.objects.exists()
        assert not EarlierText.objects.exists()
        assert not AuditEntry.objects.filter(proposal=meeting[1].pk).exists()
