from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect
from tests.transfer.importers.samples import ARSCONTEXTA, LEGACY_TEXTS, OPENCLAW, under, zipped


def test_an_owner_uploads_a_workspace_and_ends_with_its_token(installation, page):
    installation.serve()
    become_first_admin(page, installation)
    page.goto(f"{installation.url}/import/")
    inspect(page, "import")
    long_name = {f"notes/{'bees' * 42}.md": f"See https://example.org/{'a' * 90}"}
    untidy = {
        "ops/quarantine/cats.md": "Sam has nine cats.",
        "ops/quarantine/dogs.md": "Sam has a dog.",
        "goals.md": "- Requeen the east hive\n- (Empty until spring.)\n",
        "notes/people.md": "<!-- One person a line. -->\n- Kim sells the honey.\n",
        "notes/tea.md": LEGACY_TEXTS[0][2].encode("gbk"),
    }
    both = zipped(under("marl", ARSCONTEXTA) | under("agents/wren", OPENCLAW | long_name | untidy))
    page.get_by_label("A zip").set_input_files(
        {"name": "a.zip", "mimeType": "application/zip", "buffer": both}
    )
    page.get_by_role("button", name="Preview the import").click()
    page.get_by_role("link", name="Take agents/wren instead").click()
    expect(page.get_by_label("Name")).to_have_value("Wren")
    expect(page.get_by_text("Be useful before you are pleasant.").first).to_be_visible()
    expect(page.get_by_text(LEGACY_TEXTS[0][2])).to_be_visible()
    page.get_by_label("Leave out Requeen the east hive").check()
    page.get_by_text("2 files").click()
    page.get_by_label("Include agents/wren/ops/quarantine/dogs.md").check()
    page.get_by_role("button", name="Update preview").click()
    expect(page.get_by_text("0 goals")).to_be_visible()
    page.get_by_text("2 files").click()
    expect(page.get_by_text("Sam has a dog.")).to_be_visible()
    inspect(page, "import-preview")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", name="Wren is ready")).to_be_visible()
    expect(page.locator("#curl")).to_contain_text("Bearer soul_")
