from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect
from tests.servers import eventually


def test_an_owner_reads_and_erases_a_conversation(installation, page):
    installation.serve()
    become_first_admin(page, installation)
    token = installation.init()["token"]

    def post(route, **body):
        return installation.api(token, "POST", route, json=body).json()

    page.goto(f"{installation.url}/souls/juno/sessions/")
    expect(page.get_by_role("heading", name="No conversations yet")).to_be_visible()
    session = f"sessions/{post('sessions', project='/home/olive/trips')['id']}"
    post(f"{session}/messages", role="user", text="Plan a week in Porto with me. My sister Ana lives there.")
    post(f"{session}/messages", role="assistant", text=f"Gladly.\nStart at https://example.org/{'a' * 90}")
    post(
        f"{session}/messages",
        role="user",
        text="I'm allergic to shellfish, so pick the restaurants with care.",
    )
    fact = {"text": "The owner is allergic to shellfish.", "quote": "allergic to shellfish"}
    post(f"{session}/close", handoff=f"## Next\n- Book the **train**.\n{'b' * 90}", facts=[fact])
    post("sessions")
    eventually(lambda: not installation.api(token, "GET", session).json()["pending"])

    page.reload()
    inspect(page, "sessions")
    page.get_by_role("link", name="Plan a week in Porto").click()
    expect(page.get_by_role("link", name="allergic to shellfish")).to_be_visible()
    inspect(page, "session")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Erase this conversation").click()
    expect(page.get_by_text("The conversation is erased")).to_be_visible()
