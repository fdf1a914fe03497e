from playwright.sync_api import expect

from tests.browsers import inspect
from tests.conftest import PASSWORD


def test_an_owner_is_told_of_a_password_link_until_they_hide_the_notice(page, installation):
    installation.init()
    installation.serve("--no-worker")
    page.goto(installation.run("reset-password", "olive").stdout.strip())
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password, again").fill(PASSWORD)
    page.get_by_role("button", name="Set password").click()
    expect(page.locator("#account-alert")).to_contain_text("set the password of olive")
    inspect(page, "account-alert")

    page.get_by_role("link", name="Check your account’s history").click()
    expect(page.locator("#history li")).to_have_count(4)
    inspect(page, "account-history")
    page.get_by_role("button", name="Hide the notice").click()
    expect(page.get_by_role("button", name="Hide the notice")).to_have_count(0)
    page.get_by_role("link", name="Souls", exact=True).click()
    expect(page.get_by_role("heading", name="Your souls")).to_be_visible()
    expect(page.locator("#account-alert")).to_have_count(0)
