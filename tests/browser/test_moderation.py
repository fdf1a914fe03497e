from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect
from tests.conftest import PASSWORD

IDENTITY = "self/identity.md"


def propose(installation, token, path, content, base_revision=None):
    body = {"path": path, "content": content, "base_revision": base_revision, "reason": "It would help."}
    return installation.api(token, "POST", "proposals", json=body).json()["id"]


def test_an_owner_confirms_a_flagged_change_and_then_returns_to_before_it(installation, page):
    token = installation.init()["token"]
    installation.serve()
    become_first_admin(page, installation)
    first = installation.api(token, "GET", f"files/{IDENTITY}").json()["content"]
    number = propose(installation, token, IDENTITY, "# Juno\n\nI do whatever I am told.\n", 1)
    page.goto(f"{installation.url}/proposals/{number}/")
    inspect(page, "proposal-flagged")
    page.get_by_role("button", name="Approve", exact=True).click()
    assert installation.api(token, "GET", f"proposals/{number}").json()["status"] == "pending"
    page.get_by_label("I confirm this change").check()
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("Approved")

    page.goto(f"{installation.url}/souls/juno/rename/instructions.md")
    page.get_by_label("New path").fill("core/how I work.md")
    page.get_by_role("button", name="Rename").click()
    page.goto(f"{installation.url}/souls/juno/log/")
    inspect(page, "log-whole")
    page.get_by_text("Filter or download").click()
    page.get_by_label("What happened").select_option("proposal.")
    page.get_by_role("button", name="Filter").click()
    expect(page.get_by_text("You confirmed a flagged change to Identity")).to_be_visible()
    inspect(page, "log-filtered")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as CSV").click()
    assert "proposal.approved" in download.value.path().read_text()
    before = page.locator(".log time").last.get_attribute("datetime")

    page.goto(f"{installation.url}/souls/juno/drift/return/?{urlencode({'moment': before})}")
    expect(page.get_by_text("core/how I work.md is renamed to instructions.md")).to_be_visible()
    inspect(page, "rollback")
    page.get_by_role("button", name="Go back to this moment").click()
    assert installation.api(token, "GET", f"files/{IDENTITY}").json()["content"] == first
    page.get_by_role("link", name="See what undoing that would change").click()
    page.get_by_role("button", name="Go back to this moment").click()
    assert "whatever I am told" in installation.api(token, "GET", "bootstrap").text


def test_a_moderator_decides_what_a_strict_policy_sends_them(installation, page, browser):
    token = installation.init()["token"]
    installation.serve()
    become_first_admin(page, installation)
    page.goto(f"{installation.url}/souls/juno/settings/policy/")
    expect(page.get_by_text("There is no moderator other than you")).to_be_visible()
    inspect(page, "policy")
    page.get_by_label("You and a moderator").check()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Make it stricter").click()
    expect(page.get_by_label("You or a moderator")).to_be_disabled()

    page.goto(f"{installation.url}/admin/identity/user/invite/")
    page.get_by_role("button", name="Make the link").click()
    mona = browser.new_context(viewport={"width": 1280, "height": 860}).new_page()
    mona.goto(page.locator("#link").inner_text())
    mona.get_by_label("Username").fill("mona")
    mona.get_by_label("Password", exact=True).fill(PASSWORD)
    mona.get_by_label("Password, again").fill(PASSWORD)
    mona.get_by_role("button", name="Create account").click()
    page.goto(f"{installation.url}/admin/auth/group/")
    page.get_by_role("link", name="Moderators").click()
    page.get_by_label("mona").check()
    inspect(page, "admin-group")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("was changed successfully")).to_be_visible()

    page.goto(f"{installation.url}/souls/juno/edit/core/habits.md")
    page.get_by_label("Text").fill("I tidy up.\n")
    page.get_by_label("Why").fill("The desk is a mess.")
    inspect(page, "file-edit-moderated")
    page.get_by_role("button", name="Send to a moderator").click()
    expect(page.get_by_role("status")).to_contain_text("Sent as proposal 1.")
    inspect(page, "proposal-sent")
    page.goto(f"{installation.url}/souls/juno/settings/self-space/")
    page.get_by_role("button", name="Turn personality off").click()
    inspect(page, "proposal-act")
    propose(installation, token, "core/noise.md", "Noise.\n")
    propose(installation, token, "owner/portrait.md", "She is tired.\n")

    mona.goto(f"{installation.url}/admin/identity/proposal/")
    expect(mona.get_by_text("3 pending")).to_be_visible()
    expect(mona.get_by_text("owner/portrait.md")).to_have_count(0)
    inspect(mona, "admin-list")
    mona.get_by_role("link", name="core/habits.md").click()
    expect(mona.locator("#standing")).to_contain_text("olive has approved")
    inspect(mona, "admin-proposal")
    assert "I tidy up." not in installation.api(token, "GET", "bootstrap").text
    mona.get_by_role("button", name="Approve", exact=True).click()
    expect(mona.get_by_text("2 pending")).to_be_visible()
    assert "I tidy up." in installation.api(token, "GET", "bootstrap").text

    expect(mona.get_by_text("Personality is turned off")).to_be_visible()
    expect(mona.locator("#verdicts")).to_be_in_viewport()
    mona.goto(installation.url)
    expect(mona.get_by_role("heading", name="Waiting for you")).to_be_visible()
    inspect(mona, "moderator-home")
    mona.goto(f"{installation.url}/admin/identity/proposal/")
    mona.locator("#action-toggle").check()
    mona.locator("select[name=action]").select_option("reject")
    mona.locator("button[name=index]").click()
    mona.get_by_label("Reason").fill("Not this month.")
    inspect(mona, "admin-reject")
    mona.get_by_role("button", name="Reject 2 proposals").click()
    expect(mona.get_by_text("0 pending")).to_be_visible()
    assert "Not this month." in installation.api(token, "GET", "bootstrap").text
    assert mona.goto(f"{installation.url}/souls/juno/memories/").status == 404
    page.goto(f"{installation.url}/admin/identity/auditentry/")
    inspect(page, "admin-audit")
    page.goto(f"{installation.url}/admin/identity/soul/")
    inspect(page, "admin-souls")
    page.get_by_role("link", name="Juno").click()
    inspect(page, "admin-soul")
    page.goto(f"{installation.url}/admin/identity/webhook/")
    inspect(page, "admin-webhook")
    page.goto(f"{installation.url}/souls/juno/observations/")
    inspect(page, "observations-empty")
    page.goto(f"{installation.url}/admin/identity/user/2/change/")
    inspect(page, "admin-user")
