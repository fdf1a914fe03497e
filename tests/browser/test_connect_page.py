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
        expect(line).to_have_text("soulkeep connect claude-code --prompt-hook --soul juno")
        switch.uncheck()
        expect(line).to_have_text("soulkeep connect claude-code --no-prompt-hook --soul juno")
        plain.get_by_role("button", name="Get a line with a token").click()
        expect(line).to_contain_text(f"--no-prompt-hook --url {installation.url} --token soul_")
        without_capture = line.inner_text()
        switch.check()
        expect(line).to_have_text(without_capture.replace("--no-prompt-hook", "--prompt-hook"))
