from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect

# The choices that are wider than the room that their list leaves beside its arrow.
FIND_CLIPPED_CHOICES = """selects => selects.flatMap(select => {
    const pen = document.createElement("canvas").getContext("2d"), style = getComputedStyle(select);
    pen.font = style.font;
    const room = select.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight) - 20;
    return [...select.options].map(option => option.text).filter(text => pen.measureText(text).width > room);
})"""


def test_the_wizard_leads_from_a_kind_of_agent_to_connecting_a_tool(installation, page):
    installation.serve()
    become_first_admin(page, installation)
    page.goto(f"{installation.url}/wizard/")
    page.get_by_label("Experimental").check()
    page.get_by_label("Give it a personality").uncheck()
    inspect(page, "wizard-kind")
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("What is its name?").fill("Juno")
    page.get_by_label("What is its job").fill("Keep my week in order")
    page.get_by_text("Who can see my answers?").click()
    inspect(page, "wizard-questions")
    page.get_by_role("button", name="Continue").click()

    page.get_by_text("More choices").click()
    inspect(page, "wizard-choices")
    page.set_viewport_size({"width": 390, "height": 860})
    assert page.locator("select").evaluate_all(FIND_CLIPPED_CHOICES) == []
    page.get_by_role("button", name="Create Juno").click()

    expect(page.get_by_role("heading", name="Next, connect a tool")).to_be_visible()
    expect(page.locator("#curl")).to_be_hidden()
    inspect(page, "wizard-ready")
    page.get_by_text("Use the API instead").click()
    expect(page.locator("#curl")).to_contain_text(page.locator("#token").inner_text())
    inspect(page, "wizard-ready-api")
    page.get_by_role("link", name="Connect a tool").click()
    expect(page).to_have_url(f"{installation.url}/souls/juno/connect/")

    page.goto(f"{installation.url}/souls/juno/settings/self-space/")
    expect(page.locator("details[open]", has_text="self/identity.md")).to_contain_text(
        "Keep my week in order"
    )
    inspect(page, "personality-off")
