"""The Goals and Reminders pages."""

import pytest
from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect


@pytest.fixture
def post(installation, page):
    token = installation.init()["token"]
    installation.serve()
    become_first_admin(page, installation)
    page.on("dialog", lambda dialog: dialog.accept())
    return lambda route, **body: installation.api(token, "POST", route, json=body).json()


def settle(page):
    page.wait_for_function("() => !document.querySelector('.htmx-request, .htmx-settling')")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_order(page, *titles):
    expect(page.locator(".tasks strong")).to_have_text(list(titles))


def test_goals_are_ordered_and_removed_with_or_without_javascript(installation, page, post):
    page.goto(f"{installation.url}/souls/juno/goals/")
    for left in reversed(range(page.locator(".tasks > li").count())):
        page.get_by_role("button", name="Remove").first.click()
        expect(page.locator(".tasks > li")).to_have_count(left)
        settle(page)
    inspect(page, "goals-empty")
    move, paint, sing = "Plan the move to Porto before the schools open", "Paint the hall", "Join a choir"
    post("goals", title=move, next_step="Ask three firms for a quote, and compare what they insure")
    for title, status in [(paint, "active"), (sing, "active"), ("Welsh", "deferred"), ("Taxes", "done")]:
        post("goals", title=title, status=status)
    page.reload()
    inspect(page, "goals-full")
    press(page, f"Move down {move}")
    expect_order(page, paint, move, sing, "Welsh", "Taxes")
    expect(page.get_by_role("button", name=f"Move down {move}")).to_be_focused()
    settle(page)
    page.keyboard.press("Enter")
    expect_order(page, paint, sing, move, "Welsh", "Taxes")
    settle(page)
    press(page, "Remove Welsh")
    expect_order(page, paint, sing, move, "Taxes")
    assert f"> - {paint}\n> - {sing}\n> - {move}" in post("bootstrap")["prompt"]

    state = page.context.storage_state()
    with page.context.browser.new_context(storage_state=state, java_script_enabled=False) as context:
        plain = context.new_page()
        plain.goto(f"{installation.url}/souls/juno/goals/")
        press(plain, f"Move up {move}")
        expect_order(plain, paint, move, sing, "Taxes")
        press(plain, f"Move down {paint}")
        press(plain, "Remove Taxes")
        expect_order(plain, move, paint, sing)


def test_a_reminder_is_edited_completed_reopened_and_removed(installation, page, post):
    page.goto(f"{installation.url}/souls/juno/reminders/")
    inspect(page, "reminders-empty")
    for number in range(11):
        post(f"reminders/{post('reminders', text=f'Take out the bins, week {number}')['id']}/complete")
    post("reminders", text="Water the fern")
    post("reminders", text="Renew the passport", due_at="2999-01-01")
    page.reload()
    page.get_by_role("link", name="Edit Renew the passport").click()
    expect(page.get_by_label("Reminder", exact=True)).to_have_value("Renew the passport")
    page.get_by_label("Reminder", exact=True).fill("Renew both passports")
    inspect(page, "reminders-edit")
    press(page, "Save")
    expect_order(page, "Water the fern", "Renew both passports")
    press(page, "Complete Water the fern")
    expect_order(page, "Renew both passports")
    press(page, "Remove Renew both passports")
    expect(page.get_by_role("status")).to_contain_text("Removed “Renew both passports”")
    page.get_by_role("link", name="See all").click()
    expect(page.get_by_role("heading", name="Completed reminders")).to_be_visible()
    inspect(page, "reminders-completed")
    press(page, "Reopen Water the fern")
    expect_order(page, "Water the fern")
