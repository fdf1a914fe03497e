import re
import subprocess

from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect


def test_the_switch_changes_the_line_without_javascript_and_tools_are_listed(installation, page):
    token = installation.init()["token"]
    installation.serve()
    page.goto(installation.url)
    become_first_admin(page, installation)
    for tool in ("codex", "claude-code"):
        named = {"X-Soulkeep-Tool": tool, "Authorization": f"Bearer {token}"}
        api = f"{installation.url}/api/v1"
        page.request.get(f"{api}/bootstrap", headers=named)
    session = page.request.post(f"{api}/sessions", headers=named, data={"project": "shop"}).json()["id"]
    page.request.post(f"{api}/sessions/{session}/close", headers=named, data={"handoff": "Add a test."})
    for name, path in {"timeline": "sessions", "session": f"sessions/{session}", "tools": "connect"}.items():
        page.goto(f"{installation.url}/souls/juno/{path}/")
        expect(page.locator("#main")).to_contain_text("Claude Code")
        inspect(page, f"connected-{name}")
    expect(page.locator("#connected > li")).to_have_count(2)

    state = page.context.storage_state()
    with page.context.browser.new_context(storage_state=state, java_script_enabled=False) as context:
        plain = context.new_page()
        plain.goto(page.url)
        line, switch = plain.locator(".copy code:visible"), plain.get_by_role("switch")
        expect(line).to_have_text(re.compile(r"/soulkeep connect claude-code --prompt-hook --soul juno$"))
        switch.uncheck()
        expect(line).to_have_text(re.compile(r"/soulkeep connect claude-code --no-prompt-hook --soul juno$"))
        plain.get_by_role("button", name="Get a line with an access token").click()
        expect(line).to_contain_text(f"--no-prompt-hook --url {installation.url} --token soul_")
        without_capture = line.inner_text()
        switch.check()
        expect(line).to_have_text(without_capture.replace("--no-prompt-hook", "--prompt-hook"))


def test_the_line_works_in_a_terminal_that_knows_nothing_and_the_page_notices(installation, page, tmp_path):
    installation.init()
    installation.serve()
    become_first_admin(page, installation)
    page.goto(f"{installation.url}/souls/juno/connect/")
    expect(page.locator("#arrival")).to_contain_text("Waiting for Claude Code")
    inspect(page, "tools-waiting")

    project = tmp_path / "shop"
    project.mkdir()
    env = {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path)}
    env |= {name: value for name, value in installation.env.items() if name == "DATABASE_URL"}

    def paste(line):
        command = ["sh", "-c", page.locator(line).text_content()]
        done = subprocess.run(command, env=env, cwd=project, input="", capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert "Connected." in paste("#line")
    expect(page.locator("#arrival")).to_contain_text("Claude Code is connected")
    expect(page.locator("#connected")).to_contain_text("Claude Code in shop")
    page.get_by_text("If it does not work").click()
    inspect(page, "tools-connected")
    assert "Claude Code" in paste("#status-line")
    assert "is revoked" in paste("#disconnect-line")

    page.get_by_role("link", name="Any other tool").click()
    page.get_by_role("button", name="Get a line with an access token").click()
    expect(page.get_by_text("pipx install")).to_be_visible()
    inspect(page, "tools-token")

    page.get_by_role("link", name="Access tokens").click()
    page.get_by_label("Name").fill("Laptop")
    page.get_by_role("button", name="Create access token").click()
    expect(page.locator("#token")).to_contain_text("soul_")
    inspect(page, "tokens-new")

    page.get_by_role("link", name="Import and export").click()
    page.get_by_role("link", name="OpenClaw").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download for OpenClaw").click()
    assert download.value.suggested_filename == "juno-openclaw.zip"
    page.get_by_text("What it leaves out").last.click()
    inspect(page, "transfer")
    page.get_by_role("link", name="Import files").click()
    inspect(page, "import-into")
    notes = {"SOUL.md": b"I am Juno, and I keep bees.", "2024-01-02.md": b"Snow."}
    page.get_by_label("A zip").set_input_files(
        [{"name": name, "mimeType": "text/markdown", "buffer": text} for name, text in notes.items()]
    )
    page.get_by_role("button", name="Preview the import").click()
    expect(page.get_by_role("heading", name="What Juno would get")).to_be_visible()
    inspect(page, "import-into-preview")
