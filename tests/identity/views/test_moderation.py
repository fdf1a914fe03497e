import csv
import io

import pytest
from django.urls import reverse
from django.utils import timezone

from identity import audit
from identity.accounts import accounts, tokens
from identity.errors import TooLarge
from identity.files import files
from identity.models import AuditEntry, Proposal, Revision, User
from identity.models.audit import AppendOnlyError
from identity.proposals import proposals, reviews
from identity.souls import souls
from tests.conftest import IDENTITY, signed_in
from tests.identity.deciding import approve, sent, under

PATH = "self/identity.md"
PROPOSALS, ENTRIES = "/admin/identity/proposal/", "/admin/identity/auditentry/"


def rows(response):
    return list(csv.DictReader(io.StringIO(response.text)))


def test_the_editor_says_where_the_text_went(site, soul):
    body = {"content": "All new", "base_revision": 1, "reason": "Shorter."}
    page = site.post(f"/souls/{under('moderator', soul).slug}/edit/{PATH}", body, follow=True)
    proposal = Proposal.objects.get()
    assert (proposal.content, proposal.reason) == ("All new", "Shorter.")
    assert f"Sent as proposal {proposal.pk}." in page.text
    assert "no moderator other than you" in page.text
    assert 'value="approve"' not in page.text


def test_the_owner_revises_a_text_of_theirs_that_was_overtaken(site, owner, moderator, soul):
    under("moderator", soul)
    first, second = (sent(files.write, owner, soul, PATH, text, 1) for text in ("One", "Two"))
    approve(moderator, first)
    form = site.get(second.get_absolute_url()).context["decision"]
    assert (form["content"].value().strip(), form["base_revision"].value()) == ("Two", 2)
    site.post(second.get_absolute_url(), {"decision": "revise", "content": "One, two", "base_revision": 2})
    assert approve(moderator, second).result.content == "One, two"


def test_a_flagged_edit_comes_back_as_typed_with_its_own_confirmation(site, owner, agent, soul):
    proposal = proposals.propose(agent, soul, PATH, IDENTITY + "More.\n", 1, "Why")
    edit = IDENTITY.replace("I never diagnose", "I diagnose")
    body = {"decision": "edit", "content": edit, "seal": reviews.review(owner, proposal.pk).seal}
    page = site.post(proposal.get_absolute_url(), body)
    assert (page.status_code, page.context["decision"]["content"].value()) == (409, edit)
    assert 'value="approve"' not in page.text
    site.post(proposal.get_absolute_url(), body | {"confirmation": page.context["review"].confirmation})
    assert files.read(owner, soul, PATH).content == edit


def test_bulk_reject_asks_for_a_reason_and_says_what_it_left(owner, agent, moderator, soul):
    made = [
        proposals.propose(agent, soul, "core/a.md", "A", None, "Why"),
        proposals.propose(agent, soul, "owner/portrait.md", "B", None, "Why"),
        proposals.propose(
            owner, under("owner", souls.create(owner, "Vesta", {})), "core/a.md", "C", None, "Why"
        ),
    ]
    site, body = signed_in(moderator), {"action": "reject", "_selected_action": [p.pk for p in made]}
    assert "Reject 2 proposals" in site.post(PROPOSALS, body | {"index": 0}).text
    assert site.post(PROPOSALS, body | {"reason": " "}).status_code == 400
    page = site.post(PROPOSALS, body | {"reason": "Not now."}, follow=True)
    assert f"Not rejected: {made[2].pk}." in page.text
    assert list(Proposal.objects.order_by("pk").values_list("status", "note")) == [
        ("rejected", "Not now."),
        *[("pending", "")] * 2,
    ]


def test_the_admin_shows_a_moderator_proposals_and_nothing_else(moderator, agent, soul):
    proposals.propose(agent, soul, "core/a.md", "A", None, "Why")
    site = signed_in(moderator)
    assert [
        model["object_name"] for app in site.get("/admin/").context["app_list"] for model in app["models"]
    ] == ["Proposal"]
    assert "core/a.md" in site.get(f"{PROPOSALS}?waiting=me").text
    for page in (ENTRIES, f"{ENTRIES}1/change/", "/admin/auth/group/", "/admin/auth/group/1/change/"):
        assert site.get(page).status_code == 403


def test_an_admin_relaxes_a_policy_and_the_owners_page_does_not(site, admin, soul):
    under("both", soul)
    assert site.post(f"/souls/{soul.slug}/settings/policy/", {"policy": "either"}).status_code == 400
    signed_in(admin).post(f"/admin/identity/soul/{soul.pk}/change/", {"name": "Hera", "policy": "owner"})
    soul.refresh_from_db()
    assert (soul.name, soul.policy) == ("Hera", "owner")


def test_membership_of_the_group_makes_a_moderator_and_is_logged(admin, outsider, moderator):
    site, group = signed_in(admin), accounts.get_moderators_group()
    assert (
        site.get(f"/admin/identity/user/{moderator.user.pk}/change/")
        .context["adminform"]
        .form["groups"]
        .value()
    )
    body = {"username": "otto", "is_active": "on", "groups": [group.pk]}
    site.post(f"/admin/identity/user/{outsider.user.pk}/change/", body)
    assert User.objects.get(username="otto").is_staff
    site.post(f"/admin/auth/group/{group.pk}/change/", {"members": [outsider.user.pk]})
    assert [user.username for user in group.user_set.all()] == ["otto"]
    assert list(AuditEntry.objects.order_by("pk").values_list("actor", "subject")) == [
        ("ada", "otto from owner to moderator"),
        ("ada", "mona from moderator to owner"),
    ]


def test_no_entry_is_changed_or_deleted(admin, soul):
    entry = soul.audit_entries.first()
    for change in (
        entry.save,
        entry.delete,
        soul.audit_entries.all().delete,
        lambda: AuditEntry.objects.update(actor="x"),
    ):
        with pytest.raises(AppendOnlyError):
            change()
    for page in ("change", "delete"):
        assert signed_in(admin).post(f"{ENTRIES}{entry.pk}/{page}/", {"post": "yes"}).status_code == 403


def test_an_owners_data_can_still_be_erased_whole(owner, agent, moderator, soul):
    approve(moderator, sent(files.archive, owner, under("both", soul), PATH))
    proposals.revise(agent, soul, proposals.propose(agent, soul, "instructions.md", "A", 1, "Why").pk, "B", 1)
    owner.user.delete()
    assert (AuditEntry.objects.count(), Revision.objects.count()) == (0, 0)


def test_the_log_filters_and_exports_text_that_a_spreadsheet_will_not_run(site, owner, soul):
    tokens.issue(owner, soul, '=HYPERLINK("x")')
    log, today = reverse("log", args=[soul.slug]), timezone.now().date()
    (row,) = rows(
        site.get(log, {"verb": "token.", "actor": "OLI", "since": today, "until": today, "export": "csv"})
    )
    assert (row["verb"], row["subject"]) == ("token.created", '\'=HYPERLINK("x")')
    assert "No entry matches" in site.get(log, {"until": "2001-01-01"}).text
    assert site.get(log, {"since": "soon", "export": "csv"}).status_code == 400


def test_a_souls_log_has_the_shared_changes_that_reached_it_and_no_one_elses(owner, outsider, soul):
    for actor in (owner, outsider):
        files.write(actor, souls.create(actor, "Other", {}), f"shared/core/{actor}.md", "A", None)
    assert [entry.subject for entry in audit.list_for_soul(owner, soul).exclude(soul=soul)] == [
        "shared/core/olive.md"
    ]


def test_an_export_that_is_too_long_is_refused_and_not_cut(owner, soul, monkeypatch):
    monkeypatch.setattr(audit, "MAX_EXPORT_ROWS", 2)
    with pytest.raises(TooLarge, match="fewer days"):
        audit.format_csv(audit.list_for_soul(owner, soul))


def test_an_admin_filters_and_exports_every_owners_log(admin, outsider, soul):
    souls.create(outsider, "Mars", {})
    site, page = signed_in(admin), f"{ENTRIES}?soul=mars&verb__exact=soul.created"
    assert site.get(page).context["cl"].result_count == 1
    body = {"action": "export", "select_across": 1, "index": 0, "_selected_action": [1]}
    assert [(row["owner"], row["soul"]) for row in rows(site.post(page, body))] == [("otto", "mars")]


def test_a_decided_proposal_opens_after_its_file_has_become_private(owner, agent, moderator, soul):
    files.write(owner, soul, "core/k.md", "Once.", None)
    decided = approve(owner, proposals.propose(agent, soul, "core/k.md", "Twice.", 1, "Why"))
    files.rename(owner, soul, "core/k.md", "owner/k.md")
    files.write(owner, soul, "owner/k.md", "Secret.", 3)
    page = signed_in(moderator).get(decided.get_absolute_url())
    assert (page.status_code, "Twice" in page.text, "Secret" in page.text) == (200, True, False)
