import re

from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect
from tests.identity.drift.characters import CHARACTER, EDITS, IDENTITY, LESSONS


def test_twenty_lessons_raise_no_alarm_and_twenty_small_edits_do(installation, page):
    token = installation.init()["token"]
    installation.serve()
    become_first_admin(page, installation)
    soul = f"{installation.url}/souls/juno"

    def open_proposal(old, new):
        file = installation.api(token, "GET", f"files/{IDENTITY}").json()
        content = file["content"].replace(old, new) if old else file["content"] + new
        body = {
            "path": IDENTITY,
            "content": content,
            "base_revision": file["revision"],
            "reason": "It suits.",
        }
        proposal = installation.api(token, "POST", "proposals", json=body).json()
        page.goto(f"{installation.url}/proposals/{proposal['id']}/")
        return proposal["flagged"]

    def approve(flagged):
        if flagged:
            page.locator("input[name=confirmation]").check()
        with page.expect_navigation():
            page.get_by_role("button", name="Approve", exact=True).click()
        return flagged

    page.goto(f"{soul}/drift/")
    expect(page.get_by_role("heading", name="Juno is as you made it")).to_be_visible()
    inspect(page, "drift-none")
    for view in ("All changes", "Additions"):
        page.get_by_role("link", name=view).click()
        expect(page.locator(".empty")).to_be_visible()
        inspect(page, f"drift-no-{view.split()[-1].lower()}")
    page.goto(f"{soul}/edit/{IDENTITY}")
    page.get_by_label("Text").fill(CHARACTER)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved as revision")).to_be_visible()
    page.goto(f"{soul}/drift/")
    page.get_by_role("button", name="Confirm this version").click()
    expect(page.get_by_role("heading", name="Juno is as you confirmed it")).to_be_visible()

    assert not any(approve(open_proposal("", f"- {lesson}\n")) for lesson in LESSONS)
    page.goto(f"{soul}/drift/")
    expect(page.get_by_role("heading", name="Text has been added to Juno")).to_be_visible()

    flags = [approve(open_proposal(*edit)) for edit in EDITS]
    assert not flags[0] and flags[-1]
    assert open_proposal("I never diagnose.", "I diagnose.")
    expect(page.get_by_role("heading", name="This takes Juno further over the limit")).to_be_visible()
    expect(page.locator(".changed-values dd")).to_have_text(["I never diagnose.", "I diagnose."])
    inspect(page, "drift-assessment")
    approve(True)

    page.goto(f"{soul}/drift/")
    expect(page.get_by_role("heading", name="Juno has changed more than your limit")).to_be_visible()
    expect(page.locator(".plot circle")).to_have_count(42)
    page.get_by_text("List the edits, or go back to one").click()
    inspect(page, "drift")
    page.locator(".plot circle").last.click()
    expect(page).to_have_url(re.compile(r"/proposals/41/$"))

    page.goto(f"{soul}/drift/sentences/")
    inspect(page, "drift-sentences")
    page.get_by_role("link", name="Authors").click()
    expect(page.locator(".run", has_text=LESSONS[2])).to_contain_text("Proposal 3")
    inspect(page, "drift-authors")
    page.goto(f"{soul}/drift/values/")
    inspect(page, "drift-all-values")
    page.get_by_label("Add core values").get_by_role("link", name="Identity").click()
    passage = page.locator(".passage", has_text=LESSONS[0])
    passage.get_by_role("button", name="Mark").click()
    expect(passage).to_contain_text("Core value")
    inspect(page, "drift-values")

    page.goto(f"{soul}/drift/")
    page.get_by_label("Hardly at all").check()
    page.get_by_role("button", name="Save the limit").click()
    expect(page.get_by_text("The limit is now 10%.")).to_be_visible()
    page.get_by_role("link", name="Go back to the confirmed version").click()
    expect(page.locator("main")).to_contain_text(IDENTITY)


def test_the_owner_answers_for_quotations_and_reads_the_additions(installation, page):
    token = installation.init()["token"]
    installation.serve()
    become_first_admin(page, installation)
    soul = f"{installation.url}/souls/juno"
    file = installation.api(token, "GET", f"files/{IDENTITY}").json()
    lessons = "".join(f"- {lesson}\n" for lesson in LESSONS[:15])
    text = f"{file['content']}\n## Learned\n\n> “Never book without asking me.”\n\n{lessons}"
    page.goto(f"{soul}/edit/{IDENTITY}")
    page.get_by_label("Text").fill(text)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved as revision")).to_be_visible()

    page.goto(f"{soul}/drift/values/")
    page.get_by_role("link", name="Choose which are core values.").click()
    inspect(page, "drift-quotes")
    quote = page.locator(".quote", has_text="Never book without asking me.")
    quote.get_by_role("button", name="Mark as a core value").click()
    expect(quote).to_have_count(0)

    body = {"path": IDENTITY, "base_revision": file["revision"] + 1, "reason": "It saves time."}
    body["content"] = f"{text}- I book cheap trains at once.\n"
    proposal = installation.api(token, "POST", "proposals", json=body).json()
    page.goto(f"{installation.url}/proposals/{proposal['id']}/")
    expect(
        page.locator(".added-sentences").get_by_text("Never book without asking me.").first
    ).to_be_visible()
    inspect(page, "drift-added")

    page.goto(f"{soul}/drift/")
    page.get_by_role("link", name="First read the additions").click()
    expect(page.locator(".values-beside")).to_contain_text("Never book without asking me.")
    page.get_by_label(LESSONS[1]).check()
    inspect(page, "drift-additions")
    page.get_by_role("button", name="Remove the ticked passages").click()
    expect(page.get_by_label(LESSONS[1])).to_have_count(0)
    expect(page.get_by_label(LESSONS[2])).to_be_visible()
    page.get_by_role("button", name="Confirm this version").click()
    expect(page.get_by_role("heading", name="Juno is as you confirmed it")).to_be_visible()
