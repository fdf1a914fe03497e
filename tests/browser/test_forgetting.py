from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect

SAID = [
    ("user", "Remember that I take lithium every morning."),
    ("assistant", "Noted: lithium, each morning. Shall I remind you?"),
    ("user", "Are lithium batteries safe on a plane?"),
    ("user", "Off the record, I have a hernia."),
    ("assistant", "I am sorry to hear of the hernia."),
]


def test_an_owner_erases_a_memory_with_its_echoes_and_restores_hidden_words(installation, page):
    installation.serve()
    become_first_admin(page, installation)
    soul = installation.init()

    def api(method, route, body=None):
        return installation.api(soul["token"], method, route, json=body)

    api("POST", "sessions", {})
    for role, text in SAID:
        api("POST", "sessions/1/messages", {"role": role, "text": text})
    api("POST", "goals", {"title": "Take lithium every morning"})
    memory = api("GET", "memories").json()["results"][0]["id"]

    page.goto(f"{installation.url}/souls/{soul['soul']}/memories/{memory}/erase/")
    expect(page.get_by_label("each morning")).to_be_checked()
    expect(page.get_by_label("batteries")).not_to_be_checked()
    inspect(page, "erase-choices")
    page.get_by_label("I understand").check()
    page.get_by_role("button", name="Erase for good").click()
    page.get_by_role("link", name="Hidden").click()
    inspect(page, "hidden")
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_role("heading", name="Nothing is hidden")).to_be_visible()
    texts = [message["text"] for message in api("GET", "sessions/1/messages").json()["results"]]
    assert texts == [
        "Remember that [erased]",
        "[erased] Shall I remind you?",
        *(text for _, text in SAID[2:]),
    ]
