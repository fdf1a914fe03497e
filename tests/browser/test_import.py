from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect
from tests.serving.imports.samples import ARSCONTEXTA, OPENCLAW, under, zipped


def test_an_owner_uploads_a_workspace_and_ends_with_its_token(installation, page):
    installation.serve()
    become_first_admin(page, installation)
    page.goto(f"{installation.url}/import/")
    inspect(page, "import")
    long_name = {f"notes/{'bees' * 42}.md": f"See https://example.org/{'a' * 90}"}
    both = zipped(under("marl", ARSCONTEXTA) | under("agents/wren", OPENCLAW | long_name))
    page.get_by_label("A zip").set_input_files(
        {"name": "a.zip", "mimeType": "application/zip", "buffer": both}
    )
    page.get_by_role("button", name="Preview the import").click()
    page.get_by_role("link", name="Take agents/wren instead").click()
    expect(page.get_by_label("Name")).to_have_value("Wren")
    expect(page.get_by_text("Be useful before you are pleasant.")).to_be_visible()
    inspect(page, "import-preview")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", name="Wren is ready")).to_be_visible()
    expect(page.get_by_text("Bearer soul_")).to_be_visible()
