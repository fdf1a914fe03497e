from playwright.sync_api import expect

from tests.browser.test_chat import add_route, say, set_up
from tests.browsers import inspect
from tests.language_models import stream


def test_the_chat_says_who_said_a_passage_and_when(installation, page, endpoint):
    token, _ = set_up(installation, page)
    session = installation.api(token, "POST", "sessions", json={"project": "family"}).json()["id"]
    said = [("assistant", "How is your sister Marta?"), ("user", "Marta moved to Braga")]
    messages = [{"role": role, "text": text, "occurred_at": "2025-03-12T06:00:00Z"} for role, text in said]
    installation.api(token, "POST", f"sessions/{session}/messages", json=messages)

    page.get_by_role("link", name="Try its recall").click()
    page.get_by_label("A message that you might send").fill("Where does my sister Marta live?")
    page.get_by_role("button", name="Show memories").click()
    expect(page.get_by_role("link", name="How is your sister Marta?")).to_contain_text("Braga")
    expect(page.get_by_text("You said this on 12 Mar 2025, in family", exact=True)).to_be_visible()
    inspect(page, "chat-passage-preview")

    page.get_by_role("link", name="Back to Chat").click()
    add_route(page, endpoint)
    endpoint.says(stream("In Braga."))
    say(page, "Where does my sister Marta live?")
    expect(page.locator(".workings")).to_contain_text("You said this on 12 Mar 2025, in family")
    inspect(page, "chat-passage")
