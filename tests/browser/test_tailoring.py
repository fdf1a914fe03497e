from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect
from tests.model_page import set_model
from tests.presets.wizard.test_tailoring import ANSWER


def test_a_soul_is_written_by_a_pasted_answer_and_by_a_route(installation, page, endpoint):
    installation.serve()
    become_first_admin(page, installation)
    page.goto(f"{installation.url}/wizard/")
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("What is its name?").fill("Juno")
    page.get_by_label("What is its job").fill("Plan my diving trips")
    page.get_by_label("Anything else").fill("I get seasick.")
    page.get_by_role("button", name="Continue").click()

    page.get_by_text("Have your own AI write it").click()
    page.get_by_label("Paste its answer").fill(f"Here it is!\n```\n{ANSWER}\n```")
    expect(page.locator("#prompt")).not_to_contain_text("seasick")
    page.get_by_label("Let the model read").check()
    expect(page.locator("#prompt")).to_contain_text("seasick")
    inspect(page, "wizard-own-ai")
    page.get_by_role("button", name="Use this answer").click()
    expect(page.locator(".sheet")).to_contain_text("I keep the diving season in order")
    inspect(page, "wizard-pasted")
    page.get_by_role("button", name="Go back to the built-in text").click()
    expect(page.locator(".sheet")).not_to_contain_text("diving season")

    endpoint.says(400)
    set_model(page, endpoint, "batch")
    page.goto(f"{installation.url}/wizard/read/")
    page.get_by_role("button", name="Have scripted write it").click()
    expect(page.get_by_role("status")).to_contain_text("400")
    inspect(page, "wizard-writing-failed")
    endpoint.says(ANSWER)
    page.get_by_role("button", name="Have scripted write it").click()
    expect(page.locator(".sheet")).to_contain_text("I keep the diving season in order")
    page.get_by_role("button", name="Create Juno").click()
    page.get_by_text("Use the API instead").click()
    assert "the tide table" in installation.api(page.locator("#token").inner_text(), "GET", "bootstrap").text
