from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect

TEA = "# Tea\n\nBoil water.\n\nSteep.\n\nPour.\n"


def test_no_button_drops_typed_text(installation, page):
    token = installation.init()["token"]
    installation.serve()
    become_first_admin(page, installation)
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))

    def api(method, route, **body):
        return installation.api(token, method, route, json=body or None).json()

    def row(text):
        return page.get_by_role("listitem").filter(has_text=text)

    trip, _ = (api("POST", "goals", title=title) for title in ("Plan the trip", "Learn Welsh"))
    page.goto(f"{installation.url}/souls/juno/goals/")
    page.get_by_label("Goal", exact=True).fill("Paint the")
    row("Learn Welsh").get_by_role("button", name="Defer").click()
    expect(row("Learn Welsh").get_by_role("button", name="Resume")).to_be_visible()
    expect(page.get_by_label("Goal", exact=True)).to_have_value("Paint the")

    row("Plan the trip").get_by_role("link", name="Edit").click()
    expect(page.get_by_label("Goal", exact=True)).to_have_value("Plan the trip")
    page.get_by_label("Next step").fill("Fly")
    api("PATCH", f"goals/{trip['id']}", next_step="Book the train")
    row("Learn Welsh").get_by_role("button", name="Resume").click()
    expect(row("Learn Welsh").get_by_role("button", name="Defer")).to_be_visible()
    expect(page.get_by_label("Next step")).to_have_value("Fly")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("“Book the train”")).to_be_visible()
    inspect(page, "goal-conflict")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Next: Fly")).to_be_visible()
    expect(page.get_by_label("Goal", exact=True)).to_have_value("Paint the")
    page.get_by_role("button", name="Add goal").click()
    expect(row("Paint the")).to_be_visible()
    expect(page.get_by_label("Goal", exact=True)).to_have_value("")

    page.goto(f"{installation.url}/souls/juno/settings/")
    page.get_by_label("Name of the copy").fill("Twin")
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_text("Renamed.")).to_be_visible()
    expect(page.get_by_label("Name of the copy")).to_have_value("Twin")
    inspect(page, "settings-copy")
    assert asked == []

    proposal = api("POST", "proposals", path="playbook/tea.md", content=TEA, reason="For guests.")
    page.goto(f"{installation.url}/proposals/{proposal['id']}/")
    assert asked == ["beforeunload"]
    page.get_by_text("Edit before approving").click()
    page.get_by_label("The file as it should be").fill(TEA + "Smile.\n")
    page.get_by_text("Edit before approving").click()
    page.get_by_text("Add a comment").click()
    page.locator("#comment-text").fill("Next time, say which tea.")
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(page.get_by_text("Approved with your edits.")).to_be_visible()
    assert api("GET", "files/playbook/tea.md")["content"] == TEA + "Smile.\n"
    assert api("GET", f"proposals/{proposal['id']}")["comments"][0]["text"] == "Next time, say which tea."

    change = {"replace": "Pour.", "with": "Pour slowly."}
    proposal = api("POST", "proposals", path="playbook/tea.md", reason="Less mess.", **change)
    page.goto(f"{installation.url}/proposals/{proposal['id']}/")
    page.get_by_text("Edit before approving").click()
    page.get_by_label("The file as it should be").fill(TEA.replace("Pour.", "Serve.") + "Smile.\n")
    api("PATCH", f"proposals/{proposal['id']}", **change | {"with": "Pour fast."})
    page.get_by_role("button", name="Approve with my edits").click()
    expect(page.get_by_text("the same passage was changed")).to_be_visible()
    inspect(page, "review-conflict")
    assert asked == ["beforeunload"]
