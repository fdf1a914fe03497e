from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def test_a_newcomer_finds_edits_and_sets_aside_files_by_what_they_are(installation, page):
    token = installation.init()["token"]
    installation.serve()
    become_first_admin(page, installation)
    soul = f"{installation.url}/souls/juno"
    note = {"content": "Two lines are enough. See [[identity]].\n"}
    installation.api(token, "PUT", "files/self/memory/Short answers land better.md", json=note)

    page.goto(f"{soul}/files/")
    expect(page.locator(".introduction")).to_contain_text("Juno")
    page.get_by_text("Standard files not written yet").click()
    inspect(page, "files-front")
    follow(page, "Read its identity")
    expect(page).to_have_title("Identity · Juno · Soulkeep")
    expect(page.get_by_role("link", name="Short answers land better")).to_be_visible()
    inspect(page, "files-identity")
    follow(page, "Edit")
    page.get_by_label("Text").fill(page.get_by_label("Text").input_value() + "\nI hum while I work.\n")
    inspect(page, "files-editor")
    page.get_by_role("button", name="Save").click()
    follow(page, "History")
    expect(page.locator(".diff-text ins")).to_contain_text("I hum while I work.")
    inspect(page, "files-revisions")

    page.goto(f"{soul}/new-file/")
    page.get_by_label("Name", exact=True).fill("Weekly review")
    inspect(page, "files-new")
    page.get_by_role("button", name="Write it").click()
    page.get_by_role("button", name="Save").click()
    follow(page, "Rename")
    page.get_by_label("New path").fill("playbook/monthly-review.md")
    inspect(page, "files-rename")
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_role("status")).to_contain_text("Renamed to “Monthly review”.")
    page.get_by_role("button", name="Archive").click()
    expect(page.get_by_role("button", name="Restore it")).to_be_visible()
    inspect(page, "files-archived")

    page.goto(f"{soul}/bootstrap/")
    inspect(page, "startup-prompt")
    page.locator(".shares").get_by_role("link", name="How it works").click()
    expect(page).to_have_title("How it works · Juno · Soulkeep")

    page.goto(f"{soul}/files/")
    follow(page, "Turn personality off")
    inspect(page, "personality")
    page.get_by_role("button", name="Turn personality off").click()
    expect(page.locator(".file-group", has_text="Not in use")).to_contain_text("self/identity.md")
    inspect(page, "files-without-personality")
