from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect


def test_an_owner_goes_from_home_to_a_finding_and_fixes_it(installation, page):
    installation.serve()
    become_first_admin(page, installation)
    token = installation.init()["token"]
    page.goto(f"{installation.url}/souls/juno/health/")
    expect(page.get_by_text("Nothing is out of place")).to_be_visible()
    inspect(page, "health-empty")

    written = {
        "self/journal/monday.md": "Olive's sister is getting married in June.",
        "self/memory/Methodology.md": f"Currently working on the move.\n\n[[packing]] [[{'boxes' * 30}]]",
    }
    for path, content in written.items():
        installation.api(token, "PUT", f"files/{path}", json={"content": content})
    installation.api(token, "POST", "memories", json={"text": "I tend to over-explain simple things."})
    page.goto(f"{installation.url}/souls/juno/")
    finding = page.get_by_role("link", name="Personal facts in the agent's own files")
    expect(finding).to_be_visible()
    inspect(page, "health-card")
    finding.click()
    expect(page.get_by_text("getting married in June")).to_be_visible()
    inspect(page, "health")

    page.get_by_role("link", name="Edit for self/journal/monday.md").click()
    page.get_by_label("Text").fill("I asked too many questions at once.")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_contain_text("Saved")
    page.goto(f"{installation.url}/souls/juno/health/")
    expect(page.get_by_role("heading", name="Links that lead nowhere")).to_be_visible()
    expect(page.get_by_text("getting married in June")).to_have_count(0)
