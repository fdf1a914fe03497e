from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect
from tests.presets.test_tailoring import OPENING, STANDARDS


def test_an_admin_adds_a_route_and_the_worker_tailors_a_draft(installation, page, endpoint):
    installation.serve()
    become_first_admin(page, installation)
    endpoint.says("Hello", 429, STANDARDS, OPENING)
    page.goto(f"{installation.url}/admin/inference/route/add/")
    page.locator("[name=name]").select_option("batch")
    page.get_by_label("Address").fill(endpoint.url)
    page.get_by_label("Model").fill("scripted")
    page.get_by_role("button", name="Save and test").click()
    expect(page.get_by_text("Scripted answered in")).to_be_visible()

    page.goto(f"{installation.url}/wizard/")
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("What is its name?").fill("Juno")
    page.get_by_label("What is it for").fill("Plan my diving trips. Be playful. Never make jokes.")
    page.get_by_role("button", name="Continue").click()
    answer = page.locator("[name=clarify-warmth][value=playful]")
    inspect(page, "wizard-clarify")
    answer.check()
    page.get_by_role("link", name="Voice").click()
    expect(page.locator("[name=warmth][value=playful]")).to_be_checked()

    page.get_by_role("link", name="Files").click()
    page.get_by_role("button", name="Tailor the draft").click()
    expect(page.get_by_role("status")).to_contain_text("429")
    inspect(page, "wizard-tailoring-failed")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".prose")).to_contain_text("I keep the diving season in order")
    page.get_by_role("button", name="Create Juno").click()
    assert "the tide table" in installation.api(page.locator("#token").inner_text(), "GET", "bootstrap").text
