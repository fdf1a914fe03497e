import shlex
import subprocess
from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect

DESCRIPTION = (
    "Help me keep my week in order: errands, birthdays and the things I promise people. "
    "Be warm, but don't just agree with me. I live in Lisbon with two kids."
)
LESSON = "I ask before I move anything in the calendar."


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def heading(page, name):
    expect(page.get_by_role("heading", name=name).first).to_be_visible()


def walk_through_the_wizard(page):
    follow(page, "Create a soul")
    heading(page, "What kind of agent")
    inspect(page, "wizard-preset")
    press(page, "Continue")

    page.get_by_label("What is its name?").fill("Juno")
    page.get_by_label("What is its job").fill("Keep my week in order")
    page.get_by_label("What should it start on").fill("Plan the move\nFind a dentist")
    page.get_by_label("What must it never do").fill("never book anything without asking\ndont bring up my ex")
    page.get_by_label("Anything else").fill(DESCRIPTION)
    page.reload()
    expect(page.get_by_label("Anything else")).to_have_value(DESCRIPTION)
    inspect(page, "wizard-interview")
    press(page, "Continue")

    heading(page, "Read Juno")
    page.go_back()
    expect(page.get_by_label("What is its name?")).to_have_value("Juno")
    press(page, "Continue")
    expect(page.locator(".sheet")).to_contain_text("Keep my week in order")
    page.get_by_role("listitem").filter(has_text="my ex").get_by_role("button", name="Make private").click()
    heading(page, "Made private")
    first_reply = page.locator(".bubble.reply").inner_text()
    page.locator("[name=warmth]").select_option("playful")
    expect(page.locator(".bubble.reply")).not_to_have_text(first_reply)
    inspect(page, "wizard-read")
    follow(page, "Edit: Identity")
    editor = page.get_by_label("Text")
    editor.fill(editor.input_value() + "\nI hum while I work.\n")
    press(page, "Done editing")
    expect(page.locator(".sheet")).to_contain_text("I hum while I work.")
    page.reload()
    press(page, "Create Juno")

    heading(page, "Juno is ready")
    inspect(page, "wizard-done")
    page.get_by_text("Use the API instead").click()
    return page.locator("#token").inner_text(), page.locator("#curl").inner_text()


def switch_self_space(page, state):
    follow(page, "Settings")
    follow(page, f"See what switching it {state} does")
    inspect(page, f"self-space-{state}")
    press(page, f"Turn personality {state}")
    expect(page.get_by_role("status")).to_have_text(f"Personality is {state}.")


def test_an_owner_creates_a_soul_and_approves_its_proposal(installation, page):
    installation.serve()
    page.goto(installation.first_admin_link)
    inspect(page, "welcome")
    become_first_admin(page, installation)
    inspect(page, "home-empty")
    token, curl = walk_through_the_wizard(page)

    def api(method, route, **arguments):
        return installation.api(token, method, route, **arguments)

    def every_file():
        listed = api("GET", "files").json()["results"]
        return {entry["path"]: api("GET", f"files/{entry['path']}").json() for entry in listed}

    prompt = subprocess.run(shlex.split(curl), capture_output=True, text=True, check=True).stdout
    assert prompt == api("GET", "bootstrap").json()["prompt"]
    assert "I hum while I work." in prompt
    assert f"{datetime.now(ZoneInfo('Pacific/Auckland')):%Y-%m-%d} (Pacific/Auckland)" in prompt

    identity = api("GET", "files/self/identity.md").json()
    change = {"content": f"{identity['content']}\n{LESSON}\n", "base_revision": identity["revision"]}
    assert api("PUT", "files/self/identity.md", json=change).status_code == 403
    seen = api(
        "POST", "observations", json={"text": "I moved the dentist twice, and both moves were undone."}
    )
    reason = "Moving appointments on my own has cost you time twice this week."
    proposal = {"path": "self/identity.md", "reason": reason, "observations": [seen.json()["id"]], **change}
    assert api("POST", "proposals", json=proposal).json()["status"] == "pending"
    assert LESSON not in api("GET", "bootstrap").text

    follow(page, "Open Juno")
    expect(page.locator("#pending-count")).to_have_text("1 pending")
    inspect(page, "overview")
    page.locator("#needs").get_by_role("link", name="1 proposal").click()
    inspect(page, "proposals")
    page.locator("main").get_by_role("link", name="Identity").click()
    expect(page.locator(".diff-text ins")).to_contain_text(LESSON)
    inspect(page, "proposal")
    press(page, "Approve")
    expect(page.locator("#pending-count")).to_have_text("0 pending")
    prompt = api("GET", "bootstrap").json()["prompt"]
    assert LESSON in prompt
    assert "was approved" in prompt

    before = every_file()
    page.goto(f"{installation.url}/souls/juno/bootstrap/")
    assert page.locator("#prompt").text_content() == prompt
    inspect(page, "inspector")
    switch_self_space(page, "off")
    inspect(page, "files-off")
    assert LESSON not in api("GET", "bootstrap").text
    assert not [path for path in every_file() if path.startswith("self/")]
    assert api("POST", "goals", json={"title": "Book the dentist"}).status_code == 201
    switch_self_space(page, "on")

    after = every_file()
    assert "Book the dentist" in after.pop("self/goals.md")["content"]
    del before["self/goals.md"]
    assert after == before
