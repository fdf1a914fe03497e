import re

import pytest
from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect

PHONE = {"width": 390, "height": 760}
NOTES = "playbook/notes.md"
IDENTITY = "self/identity.md"


@pytest.fixture
def api(installation, page):
    token = installation.init()["token"]
    installation.serve()
    become_first_admin(page, installation)
    return lambda method, route, body=None: installation.api(token, method, route, json=body).json()


def test_an_owner_reads_and_approves_a_group(installation, page, api):
    method = "# Keeping the books\n\nEvery Friday I match **each invoice** with the bank.\n"
    changes = [
        {"path": "self/methodology.md", "content": method, "base_revision": 1, "reason": "You do invoices."},
        {
            "path": IDENTITY,
            "append": "I know the studio's clients. <!-- And more. -->",
            "reason": "As agreed.",
        },
    ]
    api("POST", "proposals", changes)
    page.goto(f"{installation.url}/proposals/")
    page.get_by_role("link", name="Read the whole").or_(
        page.get_by_role("link", name="Read its whole")
    ).first.click()
    expect(page.get_by_role("heading", name="Keeping the books")).to_be_visible()
    expect(page.locator(".findings")).to_contain_text("And more.")
    inspect(page, "proposal-group")
    for confirmation in page.locator("[name=confirmation]").all():
        confirmation.check()
    page.get_by_role("button", name="Approve all").click()
    expect(page.get_by_role("status")).to_contain_text("Approved")
    assert api("GET", "files/self/methodology.md")["content"] == method


def test_an_owner_decides_with_one_thumb_and_no_typing(installation, page, browser, api):
    changes = [
        {"path": IDENTITY, "append": "I say **when** I am unsure.", "reason": "I guessed twice this week."},
        {"path": "self/methodology.md", "append": "I answer in verse.", "reason": "It is more fun."},
        {"path": NOTES, "content": "# Notes\n\n- Tea is at four.\n", "reason": "So that I remember."},
    ]
    first, second, third = (api("POST", "proposals", change)["id"] for change in changes)
    page.goto(f"{installation.url}/proposals/{first}/")
    inspect(page, "proposal-plain")
    page.get_by_role("button", name="Reject").click()
    inspect(page, "proposal-reasons")

    state = page.context.storage_state()
    phone = browser.new_context(
        viewport=PHONE, has_touch=True, is_mobile=True, storage_state=state
    ).new_page()
    phone.goto(f"{installation.url}/proposals/")
    phone.locator("[data-row]").first.tap()
    expect(phone.locator(".diff-text ins")).to_be_in_viewport(ratio=1)
    expect(phone.locator(".keys")).to_be_hidden()
    for name in ("Reject", "Approve"):
        box = phone.get_by_role("button", name=name).bounding_box()
        assert box["height"] >= 48 and PHONE["height"] - 80 < box["y"] < PHONE["height"] - 48
    phone.get_by_role("button", name="Approve").tap()

    expect(phone.get_by_role("heading", name="How it works", level=1)).to_be_visible()
    phone.get_by_role("button", name="Reject").tap()
    phone.get_by_role("button", name="Not now").tap()

    expect(phone.get_by_role("heading", name="Notes", level=1)).to_be_visible()
    phone.get_by_role("button", name="Reject").tap()
    phone.get_by_role("button", name="Write my own").tap()
    phone.keyboard.type("It is at five.")
    phone.get_by_role("button", name="Reject").tap()
    expect(phone).to_have_url(re.compile("/waiting/$"))
    decided = [api("GET", f"proposals/{pk}") for pk in (first, second, third)]
    assert [(each["status"], each["note"]) for each in decided] == [
        ("approved", ""),
        ("rejected", "Not now. Ask me again later."),
        ("rejected", "It is at five."),
    ]
    page.goto(f"{installation.url}/proposals/{second}/")
    inspect(page, "proposal-decided")


def test_an_owner_decides_a_hundred_mixed_proposals_and_none_is_closed_unseen(installation, page, api):
    def propose(path, **edit):
        marker = f"mark{len(markers):03}"
        edit = {name: text.format(marker) if isinstance(text, str) else text for name, text in edit.items()}
        markers[api("POST", "proposals", {"path": path, "reason": "It would help.", **edit})["id"]] = marker

    def statuses():
        return {each["id"]: each["status"] for each in api("GET", "proposals?limit=200")["results"]}

    def decide_selected(query, button):
        page.goto(f"{installation.url}/proposals/?{query}")
        page.get_by_label("Select all").check()
        page.get_by_role("button", name="Decide the selected").click()
        page.get_by_label("Note to the agent").fill("Read together.")
        seen.update(re.findall(r"mark\d+", page.locator("main").inner_text()))
        expect(page.get_by_role("button", name=button)).to_be_in_viewport()
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("heading", name="Waiting").first).to_be_visible()

    page.goto(f"{installation.url}/souls/juno/edit/{NOTES}")
    page.get_by_label("Text").fill("# Notes\n\nTea is at four.\n\n- First.\n")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("status")).to_be_visible()
    identity = api("GET", f"files/{IDENTITY}")["content"]
    markers, seen = {}, set()
    for number in range(20):
        propose(NOTES, append="- Tip {}.")
        propose(f"owner/fact-{max(number, 1)}.md", content="She said {}.\n")
        propose(f"junk-{number}.md", content="Junk {}.\n")
        propose(f"junk-{number}b.md", content="More junk {}.\n")
        if number < 4:
            propose(NOTES, replace="at four", **{"with": "at {}"})
        elif number < 6:
            propose(IDENTITY, content="# Nobody {}\n", base_revision=1)
        else:
            propose(NOTES, replace="# Notes\n", **{"with": "# Notes\n\nRemember {}.\n"})
    assert len(markers) == 100
    page.goto(f"{installation.url}/proposals/")
    inspect(page, "queue-full")
    page.goto(f"{installation.url}/admin/identity/proposal/")
    expect(page.get_by_text("Tip mark000.")).to_be_visible()
    inspect(page, "admin-queue-full")
    page.goto(f"{installation.url}/proposals/selected/?id=1&id=2&id=5&id=25")
    inspect(page, "selection")

    page.set_viewport_size(PHONE)
    decide_selected("q=junk", "Reject")
    decide_selected("", "Approve")
    decide_selected("", "Approve")
    page.goto(f"{installation.url}/proposals/")
    page.locator("[data-row]").first.click()
    inspect(page, "proposal-conflict")
    page.set_viewport_size(PHONE)
    resolved = 0
    while page.locator("#verdicts").count():
        seen.update(re.findall(r"mark\d+", page.locator(".diff").first.inner_text()))
        expect(page.locator("#verdicts")).to_be_in_viewport(ratio=1)
        with page.expect_navigation():
            if "Identity" in page.locator("h1").inner_text():
                page.get_by_label("Note to the agent").fill("Stay as you are.")
                page.get_by_role("button", name="Reject").click()
                continue
            resolved += page.get_by_text("Resolve the conflict").count()
            for confirmation in page.locator("[name=confirmation]").all():
                confirmation.check()
            page.get_by_role("button", name="Approve").click()

    expect(page).to_have_url(re.compile("/waiting/$"))
    page.goto(f"{installation.url}/proposals/")
    inspect(page, "queue-empty")
    assert sorted(statuses().values()) == ["approved"] * 58 + ["rejected"] * 42
    assert (seen, resolved) == (set(markers.values()), 4)
    notes = api("GET", f"files/{NOTES}")["content"]
    assert (notes.count("- Tip mark"), notes.count("Remember mark")) == (20, 14)
    assert api("GET", f"files/{IDENTITY}")["content"] == identity
