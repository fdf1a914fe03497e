import json

from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect
from tests.memory.relationship.conftest import BEES, claim, graded
from tests.memory.relationship.test_drafting import drafted, verdicts
from tests.model_page import set_model
from tests.servers import eventually

HENS = "The owner has three hens."


def test_the_owner_asks_rejects_approves_and_edits(installation, page, endpoint):
    installation.serve()
    become_first_admin(page, installation)
    token = installation.init()["token"]
    address = f"{installation.url}/souls/juno/relationship/"
    portrait, persona = (page.get_by_role("region", name=name) for name in ("Who you are", "How it speaks"))

    def post(route, **body):
        return installation.api(token, "POST", route, json=body).json()

    bees = f"memory:{post('memories', text='I keep bees on my roof in Lisbon')['id']}"
    hens = f"memory:{post('memories', text='I have three hens')['id']}"
    seen = post("observations", text="I sent an invoice without asking first, and it had to be recalled.")
    page.goto(address)
    portrait.get_by_text("Ask for a").click()
    portrait.get_by_label("What should the next draft do?").fill("Start with my animals.")
    portrait.get_by_role("button", name="Ask").click()
    expect(portrait).to_contain_text("Waiting for Juno")
    inspect(page, "relationship-asked")

    post(
        "relationship/portrait/drafts",
        claims=[
            claim(HENS, {"id": hens, "quote": "three hens"}),
            claim("The owner is a pilot.", {"id": hens, "quote": "I fly"}),
        ],
    )
    directive = claim("Ask first before sending an invoice.", graded(f"observation:{seen['id']}"))
    post("relationship/persona/drafts", claims=[directive])
    page.reload()
    expect(portrait).to_contain_text("1 claim failed the check")
    expect(persona).to_contain_text("hurt, strong evidence")
    inspect(page, "relationship-drafts")
    persona.get_by_role("link", name="See the change").click()
    inspect(page, "relationship-review")
    page.goto(address)
    portrait.get_by_role("button", name="Reject").click()
    expect(page.get_by_role("status")).to_contain_text("Rejected")

    set_model(page, endpoint, "batch")
    endpoint.says(drafted(claim(BEES, bees), claim(HENS, hens)), verdicts(True))
    page.goto(address)
    portrait.get_by_text("Ask for a").click()
    portrait.get_by_label("What should the next draft do?").fill("The bees, please.")
    portrait.get_by_role("button", name="Ask").click()
    eventually(lambda: installation.api(token, "GET", "relationship").json()["results"][0]["proposal"])
    assert json.loads(endpoint.requests[0]["messages"][1]["content"])["request"] == "The bees, please."
    page.reload()
    expect(portrait).to_contain_text("the model scripted found")
    portrait.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("status")).to_contain_text("Approved")
    prompt = installation.api(token, "GET", "bootstrap").text
    assert (BEES in prompt, HENS in prompt) == (True, False)
    portrait.get_by_role("link", name="Edit “Who you are”").click()
    expect(page.get_by_label("Text")).to_have_value(f"# Portrait\n\n{BEES}\n")
