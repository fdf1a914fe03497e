import zipfile

from playwright.sync_api import expect

from tests.browsers import inspect
from tests.conftest import PASSWORD


def test_an_owner_downloads_their_data_and_erases_their_account(installation, page):
    installation.serve()
    made = installation.run("init", "Juno", "--owner", "olive", "--preset", "research")
    page.goto(made.stderr.split()[-1])
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password, again").fill(PASSWORD)
    page.get_by_label("Password, again").press("Enter")
    expect(page.get_by_role("heading", name="Your souls")).to_be_visible()
    page.goto(f"{installation.url}/account/")
    inspect(page, "account")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download my data").click()
    assert b"Juno" in zipfile.ZipFile(download.value.path()).read("tables/identity_soul.jsonl")

    page.get_by_role("link", name="Erase my account").click()
    page.get_by_label("Your password").fill(PASSWORD)
    page.get_by_label("Type “erase olive”").fill("erase olive")
    inspect(page, "account-erase")
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_text("Your account and its data are erased.")).to_be_visible()
