import threading

from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect
from tests.language_models import BREAK, HANG, calling, stream
from tests.model_page import set_model

FACT = "Olive’s sister Marta lives in Porto, and keeps bees."


def set_up(installation, page):
    installation.serve(SOULKEEP_EMBEDDER="off")
    become_first_admin(page, installation)
    token = installation.init()["token"]
    memory = installation.api(token, "POST", "memories", json={"text": FACT}).json()["id"]
    page.goto(f"{installation.url}/souls/juno/chat/")
    return token, memory


def add_route(page, endpoint):
    chat = page.url
    page.get_by_role("link", name="Set up a language model").click()
    # A stream is held open while the page is inspected, which takes minutes on a busy machine.
    set_model(page, endpoint, "conversation", timeout=600)
    page.goto(chat)


def say(page, message):
    expect(page.locator("#send")).to_be_visible()
    page.get_by_label("Message").fill(message)
    page.get_by_label("Message").press("Enter")


def test_an_owner_adds_a_route_talks_and_tries_the_proposal_that_comes_of_it(installation, page, endpoint):
    _, memory = set_up(installation, page)
    inspect(page, "chat-no-model")
    page.get_by_role("link", name="Try its recall").click()
    page.get_by_label("A message that you might send").fill("Where does my sister Marta live?")
    page.get_by_role("button", name="Show memories").click()
    expect(page.get_by_role("link", name=FACT)).to_be_visible()
    inspect(page, "chat-recall")
    page.get_by_role("link", name="Back to Chat").click()
    add_route(page, endpoint)
    inspect(page, "chat-new")

    go_on, last = threading.Event(), page.locator(".entry").last
    endpoint.says(stream("She lives ", go_on, f"in **Porto**. [[memory {memory}]]"))
    box = page.get_by_label("Message")
    box.fill("Where does my sister")
    box.press("Shift+Enter")
    box.press_sequentially("Marta live?")
    box.press("Enter")
    expect(page.locator(".draft")).to_have_text("She lives")
    expect(box).to_have_value("")
    box.fill("Typed meanwhile")
    page.reload()
    expect(page.locator(".draft")).to_have_text("She lives")
    expect(box).to_have_value("Typed meanwhile")
    inspect(page, "chat-streaming")
    page.context.set_offline(True)
    expect(page.locator("#toast")).to_be_visible()
    go_on.set()
    page.context.set_offline(False)
    expect(page.locator("#announcer")).to_contain_text("She lives in Porto")
    expect(last.get_by_text("used", exact=True)).to_be_visible()
    assert endpoint.requests[0]["messages"][-1]["content"].endswith("my sister\nMarta live?")

    change = {"path": "self/identity.md", "append": "I answer in verse.", "reason": "Olive asked for it."}
    endpoint.says(
        calling(("recall", {"query": "bees"}), ("propose", '{"path": '), text="Let me look."),
        calling(("propose", change)),
        "I have asked for that:\n\n- one change\n- to `self/identity.md`",
    )
    say(page, "From now on, answer in verse.")
    expect(last).to_contain_text("I have asked for that")
    expect(page.locator("#pending-count")).to_contain_text("1")
    last.locator("summary", has_text="failed").click()
    expect(last.get_by_text("not valid JSON")).to_be_visible()
    inspect(page, "chat-tools")

    last.get_by_role("link", name="review proposal").click()
    endpoint.says(lambda body: "Roses are red." if "I answer in verse" in str(body) else "Plain words.")
    for name, address in [
        ("site", page.url),
        ("admin", f"{installation.url}/admin/identity/proposal/1/change/"),
    ]:
        page.goto(address)
        page.get_by_text("Try before approving").click()
        page.get_by_label("A question for Juno").fill("How do you speak?")
        page.get_by_role("button", name="Ask both").click()
        expect(page.get_by_role("region", name="Without the change")).to_contain_text("Plain words.")
        expect(page.get_by_role("region", name="With the change")).to_contain_text("Roses are red.")
        inspect(page, f"chat-trial-{name}")


def test_no_failure_loses_a_message_or_a_word(installation, page, endpoint):
    set_up(installation, page)
    add_route(page, endpoint)
    last, again = page.locator(".entry").last, page.get_by_role("button", name="Try again")

    lines, more = "A line.\n\n" * 60, threading.Event()
    endpoint.says(429, stream("Half a", BREAK), stream(lines, more, "Another line.", HANG))
    say(page, "Tell me a story.")
    expect(last).to_contain_text("limiting requests (429)")
    again.click()
    expect(last).to_contain_text("broke before the answer was complete")
    expect(last.get_by_text("Half a")).to_be_visible()
    inspect(page, "chat-broken")

    again.click()
    expect(page.locator(".draft p").nth(59)).to_be_in_viewport()
    page.mouse.wheel(0, -10_000)
    page.wait_for_function("() => scrollY === 0")
    more.set()
    expect(page.locator(".draft")).to_contain_text("Another line.")
    assert page.evaluate("scrollY") == 0
    page.get_by_role("button", name="Stop").click()
    expect(last).to_contain_text("You stopped it.")
    expect(last).to_contain_text("Another line.")
    assert endpoint.hung_up.wait(20)

    endpoint.says(stream("Before the crash", HANG), "After it.")
    say(page, "Another?")
    expect(page.locator(".draft")).to_have_text("Before the crash")
    path = page.url.removeprefix(installation.url)
    installation.process.kill()
    page.goto(installation.serve(SOULKEEP_EMBEDDER="off").url + path)
    expect(last).to_contain_text("The server stopped", timeout=60_000)
    expect(last.get_by_text("Before the crash")).to_be_visible()
    again.click()
    expect(last).to_contain_text("After it.")

    page.get_by_role("button", name="End conversation").click()
    expect(page.get_by_role("heading", name="This conversation has ended")).to_be_visible()
    assert "Traceback" not in installation.output
