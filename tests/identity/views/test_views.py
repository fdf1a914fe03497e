import re

import pytest
from django.test import Client

from identity.files import files
from identity.proposals import proposals, reviews
from tests.conftest import signed_in

EDIT = "/souls/juno/edit/instructions.md"


def seal_on(page):
    return re.search(r'name="seal" value="([^"]+)"', page.text)[1]


def test_a_stale_save_keeps_the_typed_text_and_can_be_saved_again(site, owner, soul):
    files.write(owner, soul, "instructions.md", "Theirs", 1)
    page = site.post(EDIT, {"content": "Mine <b>", "base_revision": 1})
    assert page.status_code == 409
    assert "Mine &lt;b&gt;</textarea>" in page.text
    assert 'name="base_revision" value="2"' in page.text
    assert files.read(owner, soul, "instructions.md").content == "Theirs"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_browser_does_not_change_a_files_line_endings(ending, site, owner, soul):
    files.write(owner, soul, "instructions.md", f"a{ending}", 1)
    site.post(EDIT, {"content": "\r\na\r\nb  \r\n", "base_revision": 2})
    assert files.read(owner, soul, "instructions.md").content == f"{ending}a{ending}b  {ending}"


def test_an_oversized_save_names_the_limit_and_keeps_the_text(site, soul):
    page = site.post(EDIT, {"content": "é" * 600_000, "base_revision": 1})
    assert page.status_code == 400
    assert "1 MiB" in page.text
    assert "é" * 600_000 in page.text


def test_the_answer_to_the_placing_question_decides_how_a_file_loads(site, soul):
    page = site.post("/souls/juno/new-file/", {"place": "head", "name": "Why? #1"}, follow=True)
    assert page.request["PATH_INFO"] == "/souls/juno/edit/shared/core/Why? #1.md"
    assert "load: head" in page.text
    assert "A path" in site.post("/souls/juno/new-file/", {"place": "core", "name": "../up"}).text


def test_an_edit_that_comes_too_late_to_approve_is_handed_back(site, owner, agent, soul):
    proposal = proposals.propose(agent, soul, "instructions.md", "Asked", 1, "Why")
    seal = seal_on(site.get(proposal.get_absolute_url()))
    files.write(owner, soul, "instructions.md", "Newer", 1)
    page = site.post(proposal.get_absolute_url(), {"decision": "edit", "seal": seal, "content": "My edit"})
    assert page.status_code == 409
    assert "My edit</textarea>" in page.text


def test_a_refusal_of_a_button_returns_to_the_page_with_the_reason(site, soul):
    here = "http://testserver/souls/juno/files/"
    page = site.post("/souls/juno/archive/self/goals.md", headers={"Referer": here}, follow=True)
    assert "it stays where it is" in page.text


def test_a_lapsed_session_does_not_swap_the_sign_in_page_over_an_editor(soul):
    assert Client().post("/souls/juno/preview/", headers={"HX-Request": "true"}).status_code == 401


def test_a_button_pressed_after_the_sign_in_has_ended_leads_to_a_page_that_says_what_to_do(site, soul):
    button = "/souls/juno/settings/archive/"
    assert Client().post(button).url == f"/sign-in/?next={button}"
    page = site.get(button)
    assert (page.status_code, page["Allow"]) == (405, "POST")
    assert "Nothing was changed" in page.text


def test_the_keys_that_decide_are_named_only_while_there_is_something_to_decide(site, owner, agent, soul):
    proposal = proposals.propose(agent, soul, "core/habits.md", "I tidy up.\n", None, "It helps.")
    assert "<kbd>a</kbd>" in site.get(proposal.get_absolute_url()).text
    reviews.reject(owner, proposal.pk, "No.")
    decided = site.get(proposal.get_absolute_url()).text
    assert ("<kbd>u</kbd>" in decided, "<kbd>a</kbd>" in decided) == (True, False)


def test_a_moderator_decides_in_the_admin_and_sees_nothing_else_there(moderator, agent, soul):
    proposal = proposals.propose(agent, soul, "instructions.md", "Asked", 1, "Why")
    browser, address = signed_in(moderator), f"/admin/identity/proposal/{proposal.pk}/change/"
    browser.post(address, {"decision": "approve", "seal": seal_on(browser.get(address))})
    assert reviews.get(moderator, proposal.pk).status == "approved"
    assert {browser.get(f"/admin/identity/{name}/").status_code for name in ("user", "soul", "token")} == {
        403
    }
    assert browser.post("/admin/identity/user/invite/").status_code == 403


def test_an_admin_revokes_tokens_and_can_neither_create_one_nor_delete_anything(admin, api, soul):
    browser = signed_in(admin)
    browser.post("/admin/identity/token/", {"action": "revoke", "_selected_action": soul.tokens.get().pk})
    assert api.get("files").status_code == 401
    assert str(soul.audit_entries.last()) == "ada revoked the token laptop"
    for refused in ("token/add/", f"soul/{soul.pk}/delete/", f"user/{soul.owner_id}/delete/"):
        assert browser.get(f"/admin/identity/{refused}").status_code == 403


def test_an_admin_renames_a_soul_promotes_a_user_and_makes_links(admin, owner, api, soul):
    browser = signed_in(admin)
    browser.post(f"/admin/identity/soul/{soul.pk}/change/", {"name": "Hera", "policy": "either"})
    assert "Soul: Hera" in api.prompt()
    user = f"/admin/identity/user/{owner.user.pk}"
    browser.post(f"{user}/change/", {"username": "olive", "is_active": "on", "is_superuser": "on"})
    owner.user.refresh_from_db()
    assert owner.is_admin
    for address in ("/admin/identity/user/invite/", f"{user}/password-link/"):
        assert "/welcome/" not in browser.get(address).text
        assert Client().get(re.search(r'id="link">([^<]+)', browser.post(address).text)[1]).status_code == 200
