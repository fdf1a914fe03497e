from datetime import timedelta

from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect
from tests.transfer.history.exports import BEES, BREAD, MARCH, conversation, zip_export

WORKER_MS = 60_000


def upload(page, name, content):
    page.get_by_label("Your export").set_input_files(
        {"name": name, "mimeType": "application/zip", "buffer": content}
    )
    page.get_by_role("button", name="Preview the import").click()


def test_an_owner_uploads_an_export_leaves_one_out_and_removes_the_import(installation, page):
    installation.serve(SOULKEEP_EMBEDDER="off")
    become_first_admin(page, installation)
    installation.init()
    page.goto(f"{installation.url}/souls/juno/")
    page.get_by_role("link", name="Connections").click()
    page.get_by_role("link", name="Import and export").click()
    page.get_by_role("link", name="Import past conversations").click()
    inspect(page, "history-empty")
    upload(page, "notes.zip", b"not a zip")
    expect(page.get_by_text("No conversation was found")).to_be_visible(timeout=WORKER_MS)
    inspect(page, "history-nothing")
    page.get_by_role("button", name="Cancel").click()

    # Larger than a request may be, and than Django keeps in memory.
    padding = {"conversation_id": "torn", "title": "Torn page", "mapping": "x" * 9 * 2**20}
    export = zip_export(
        conversation("bees", *BEES, title="Requeening before the summer"),
        conversation("bread", *BREAD, start=MARCH + timedelta(days=400)),
        conversation("long", *BREAD, title="sourdough" * 20),
        padding,
    )
    upload(page, "a.zip", export)
    expect(page.get_by_text("3 conversations with 6 messages")).to_be_visible(timeout=WORKER_MS)
    page.get_by_label("Leave out Bread").check()
    inspect(page, "history-preview")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("It added 2 conversations")).to_be_visible(timeout=WORKER_MS)
    inspect(page, "history-done")
    page.get_by_role("link", name="See the conversations").click()
    page.get_by_role("link", name="Requeening before the summer").click()
    expect(page.get_by_role("main")).to_contain_text("14 March 2023")
    expect(page.get_by_role("main")).to_contain_text("ChatGPT")
    inspect(page, "history-session")

    page.goto(f"{installation.url}/import/juno/history/")
    inspect(page, "history")
    page.get_by_role("link", name="from ChatGPT").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove this import").click()
    expect(page.get_by_role("heading", name="Import past conversations")).to_be_visible()
    expect(page.get_by_role("heading", name="Your imports")).to_be_hidden(timeout=WORKER_MS)


def test_an_upload_that_is_still_being_read_can_be_cancelled(installation, page):
    installation.serve("--no-worker", SOULKEEP_EMBEDDER="off")
    become_first_admin(page, installation)
    installation.init()
    page.goto(f"{installation.url}/import/juno/history/")
    upload(page, "a.zip", zip_export(conversation("bees", *BEES)))
    expect(page.get_by_role("progressbar")).to_be_visible()
    inspect(page, "history-reading")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("heading", name="Import past conversations")).to_be_visible()
    expect(page.get_by_role("heading", name="Your imports")).to_be_hidden()
