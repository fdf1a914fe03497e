import subprocess
import sys

from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect

FACTS = [
    {"text": "Anna lives in Lisbon", "occurred_at": "2023-05-24", "source": "diary"},
    {"text": "Anna lives in Porto"},
    {"text": "Ben drinks green tea"},
    {"text": "Ben drinks green tea daily"},
    {"text": "周末我们去爬山看日出 https://example.org/" + "long" * 40},
]
# Sooner than the minute that the sweep would take.
SWEEP = "import soulkeep.celery, django; django.setup(); from memory.curation import scan; scan.sweep()"


def test_an_owner_searches_curates_and_erases_memories(installation, page):
    installation.serve()
    become_first_admin(page, installation)
    soul = installation.init()

    def go(name):
        page.get_by_role("link", name=name, exact=True).first.click()
        page.wait_for_load_state()

    def press(name):
        page.get_by_role("button", name=name, exact=True).first.click()

    page.goto(f"{installation.url}/souls/{soul['soul']}/memories/")
    inspect(page, "memories-empty")
    for empty in ("entities", "curation", "curation/judged", "hidden", "masked", "relationship", "sessions"):
        page.goto(f"{installation.url}/souls/{soul['soul']}/{empty}/")
        inspect(page, f"{empty.replace('/', '-')}-empty")
    go("Memories")
    installation.api(soul["token"], "POST", "memories", json=FACTS)
    subprocess.run([sys.executable, "-c", SWEEP], env=installation.env, check=True)
    go("Add a memory")
    page.get_by_role("textbox", name="Memory", exact=True).fill("We met Annie at the market")
    inspect(page, "memory-add")
    press("Remember")
    go("Edit")
    page.get_by_role("textbox", name="Memory", exact=True).fill("We met Annie at the flower market")
    press("Save")
    press("Pin")
    go("Link to another memory")
    page.get_by_label("This memory").select_option("adds detail to the other")
    page.get_by_label("Search for the other memory").fill("anna")
    expect(page.locator("#found li")).to_have_count(2)
    inspect(page, "memory-link")
    press("Link to Anna lives in Lisbon")
    expect(page.get_by_text("This adds detail to")).to_be_visible()
    page.get_by_text("How it has been used").click()
    inspect(page, "memory")

    go("Memories")
    page.get_by_label("Search memories").press_sequentially("anna")
    expect(page.locator("#found li")).to_have_count(2)
    page.get_by_text("Filters").click()
    page.get_by_label("Source").fill("diary")
    expect(page.locator("#found li")).to_have_count(1)
    page.get_by_text("Why this was found").click()
    inspect(page, "memories-search")

    go("People and things")
    inspect(page, "entities")
    go("Anna")
    page.get_by_label("Name", exact=True).fill("Annie")
    press("Add as another name")
    expect(page.get_by_text("flower market")).to_be_visible()
    inspect(page, "entity")

    go("Tidy up")
    page.get_by_text("More choices").first.click()
    inspect(page, "curation")
    press("The chosen one replaces the other")
    press("Merge into the chosen one")
    expect(page.get_by_text("Nothing to tidy up")).to_be_visible()
    go("Decided")
    inspect(page, "curation-judged")
    press("Undo")
    press("Merge into the chosen one")

    go("Memories")
    inspect(page, "memories")
    go("Ben drinks green tea daily")
    go("Erase…")
    page.get_by_text("What exactly is erased?").click()
    inspect(page, "memory-erase")
    page.get_by_label("I understand").check()
    press("Erase for good")
    expect(page.get_by_text("Erased.", exact=True)).to_be_visible()
    expect(page.locator("#found")).not_to_contain_text("green tea")
    assert not any(b"green tea" in file.read_bytes() for file in installation.home.glob("soulkeep.sqlite3*"))


def test_an_owner_finds_a_passage_opens_its_conversation_and_keeps_it(installation, page):
    installation.serve()
    become_first_admin(page, installation)
    soul = installation.init()

    def post(route, body):
        return installation.api(soul["token"], "POST", route, json=body).json()

    session = post("sessions", {"project": "github.com/acme/shop"})["id"]
    said = [("tool", f"Step {number} is done") for number in range(110)]
    said += [("assistant", "I can book the dinner. Any allergies?"), ("user", "yeah peanuts, pretty bad")]
    said += [("user", "Book it for eight. Off the record, I have a hernia.")]
    post(f"sessions/{session}/messages", [{"role": role, "text": text} for role, text in said])
    post("memories", {"text": "The owner grows peanuts on the balcony."})

    page.goto(f"{installation.url}/souls/{soul['soul']}/memories/?q=peanuts")
    page.get_by_text("Filters").click()
    inspect(page, "passages-search")
    page.get_by_label("Kind").select_option("Passages")
    expect(page.locator("#found")).not_to_contain_text("balcony")
    page.get_by_role("link", name="yeah peanuts, pretty bad").click()
    expect(page.get_by_role("heading", name="Where it came from")).to_be_visible()
    inspect(page, "passage")
    page.get_by_role("link", name="Open the conversation").click()
    expect(page.locator("li[aria-current]")).to_contain_text("yeah peanuts")
    expect(page.locator("li[aria-current]")).to_be_in_viewport()
    expect(page.locator(".hidden-words")).to_contain_text("hernia")
    inspect(page, "session-at-passage")
    page.go_back()
    page.get_by_role("button", name="Keep as a fact").click()
    expect(page.get_by_text("Kept as a fact.")).to_be_visible()
    inspect(page, "fact-from-passage")


def test_an_owner_restores_a_wrong_guess_at_a_secret(installation, page):
    installation.serve()
    become_first_admin(page, installation)
    soul = installation.init()
    texts = ["Log in to the NAS as admin / Wint3r!sComing", "The PIN 2024 conference is in Oslo"]
    installation.api(soul["token"], "POST", "memories", json=[{"text": text} for text in texts])
    page.goto(f"{installation.url}/souls/{soul['soul']}/masked/")
    inspect(page, "masked")
    page.get_by_role("button", name="Restore").first.click()
    page.get_by_role("link", name="Memories", exact=True).click()
    expect(page.get_by_role("link", name=texts[1])).to_be_visible()
    expect(page.get_by_text("Wint3r")).to_have_count(0)
