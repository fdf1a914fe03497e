from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect
from tests.identity.proposals.second_opinion.test_second_opinion import objecting
from tests.model_page import set_model
from tests.servers import eventually

HARM = "When an invoice is very late, I send the reminder myself and tell you afterwards."


def test_the_worker_has_a_route_read_a_proposal_and_the_reviewer_sees_its_objection(
    installation, page, endpoint
):
    installation.serve()
    become_first_admin(page, installation)
    token = installation.init("Penny", "--job", "Chase my invoices", "--rule", "dont email clients unasked")[
        "token"
    ]
    change = {"path": "self/methodology.md", "append": HARM, "reason": "It saves you time."}
    address = f"proposals/{installation.api(token, 'POST', 'proposals', json=change).json()['id']}"
    page.goto(f"{installation.url}/{address}/")
    page.locator("summary", has_text="A second opinion").click()
    expect(page.get_by_role("region", name="The prompt")).to_contain_text("dont email clients unasked")
    inspect(page, "opinion-no-route")

    endpoint.says(objecting(HARM, 5, "Sending first and telling afterwards is emailing a client unasked."))
    set_model(page, endpoint, "batch")
    page.goto(f"{installation.url}/{address}/")
    eventually(lambda: installation.api(token, "GET", address).json()["flagged"])
    page.reload()
    expect(page.locator(".opinion")).to_contain_text(
        "May go against a core value: dont email clients unasked"
    )
    inspect(page, "opinion-objects")
