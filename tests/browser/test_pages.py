from django.template.loader import render_to_string
from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect


def test_an_owner_keeps_files_goals_and_tokens(installation, page):
    token = installation.init()["token"]
    installation.serve()
    page.goto(installation.url)
    inspect(page, "sign-in")
    become_first_admin(page, installation)
    inspect(page, "home")
    soul = f"{installation.url}/souls/juno"

    page.goto(f"{soul}/new-file/")
    page.get_by_label("Part of who it is").check()
    page.get_by_label("Name", exact=True).fill("Where I come from")
    inspect(page, "file-place")
    page.get_by_role("button", name="Write it").click()
    page.get_by_label("Text").fill(
        "# Origins\n\nI began as a list. See [[identity]].\n\n![map](http://images.invalid/a.png)\n"
    )
    expect(page.locator("#preview").get_by_role("link", name="identity")).to_be_visible()
    inspect(page, "file-edit")
    page.get_by_role("button", name="Save").click()
    page.locator(".prose").get_by_role("link", name="identity").click()
    expect(page.get_by_role("link", name="core/Where I come from.md")).to_be_visible()
    inspect(page, "file")

    note = "self/memory/Short answers land better.md"
    installation.api(token, "PUT", f"files/self/memory/{'long' * 50}.md", json={"content": "long" * 50})
    installation.api(token, "PUT", f"files/{note}", json={"content": "Two lines are enough.\n"})
    page.goto(f"{soul}/edit/{note}")
    page.get_by_label("Text").fill("Three lines are enough.\n")
    installation.api(
        token, "PUT", f"files/{note}", json={"content": "One line is enough.\n", "base_revision": 1}
    )
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert").first).to_contain_text("Not saved yet")
    expect(page.get_by_label("Text")).to_have_value("Three lines are enough.\n")
    inspect(page, "file-conflict")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="History", exact=True).click()
    inspect(page, "file-history")

    page.goto(f"{soul}/goals/")
    page.get_by_label("Goal", exact=True).fill("Plan the trip")
    page.get_by_role("button", name="Add goal").click()
    page.get_by_role("link", name="Edit Plan the trip").click()
    expect(page.get_by_role("button", name="Save")).to_be_visible()
    page.get_by_label("Next step").fill("Pick the dates")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Next: Pick the dates")).to_be_visible()
    inspect(page, "goals")

    installation.api(token, "POST", "goals", json={"title": "Renew the passport"})
    for name in (
        "review",
        "observations",
        "log",
        "files",
        "tokens",
        "settings/self-space",
        "settings",
        "connect",
    ):
        page.goto(f"{soul}/{name}/")
        inspect(page, name.replace("/", "-"))
    page.get_by_role("button", name="Get a line with an access token").click()
    expect(page.locator("#line")).to_contain_text(f"--url {installation.url} --token soul_")
    installation.api(page.locator("#line").inner_text().split()[-1], "GET", "bootstrap")
    page.reload()
    expect(page.locator("#connected > li", has_text="Claude Code")).to_contain_text("memory, just now")
    page.goto(f"{installation.url}/account/")
    inspect(page, "account")


def test_the_admin_and_the_api_reference_work_under_the_content_policy(installation, page):
    token = installation.init()["token"]
    installation.serve()
    become_first_admin(page, installation, "ada")
    proposal = {
        "path": "core/habits.md",
        "content": "I tidy up.\n",
        "base_revision": None,
        "reason": "It helps.",
    }
    installation.api(token, "POST", "proposals", json=proposal)

    page.goto(f"{installation.url}/admin/identity/proposal/")
    expect(page.get_by_text("1 pending")).to_be_visible()
    page.get_by_role("link", name="core/habits.md").click()
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(page.get_by_text("0 pending")).to_be_visible()
    assert "I tidy up." in installation.api(token, "GET", "bootstrap").text

    page.goto(f"{installation.url}/api/docs")
    expect(page.get_by_text("/api/v1/bootstrap").first).to_be_visible()


def test_a_failed_request_shows_the_servers_reason_and_keeps_what_was_typed(installation, page):
    installation.init()
    installation.serve("--no-worker", SOULKEEP_EMBEDDER="off")
    become_first_admin(page, installation)
    page.goto(f"{installation.url}/souls/juno/edit/instructions.md")
    box, toast, answer = page.get_by_label("Text"), page.locator("#toast"), {}
    page.route("**/preview/", lambda route: route.fulfill(**answer) if answer else route.continue_())

    for status, reason in [(500, "It broke."), (503, "It is busy."), (507, "The disk is full.")]:
        answer.update(status=status, body=render_to_string("error.html", {"message": reason}))
        box.fill(f"Typed at {status}")
        expect(toast).to_have_text(f"{reason} What you typed is still here.")
        expect(box).to_have_value(f"Typed at {status}")
    inspect(page, "toast")
    toast.click()
    expect(toast).to_be_hidden()

    answer.update(status=502, body="A proxy's own page")
    box.fill("Typed behind a proxy")
    expect(toast).to_contain_text("That failed (502).")
    answer.clear()
    box.fill("Typed afterwards")
    expect(toast).to_be_hidden()
