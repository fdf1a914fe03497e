from playwright.sync_api import expect

from tests import providers
from tests.browsers import become_first_admin, inspect
from tests.conftest import PASSWORD
from tests.language_models import failure


def test_the_only_admin_sets_up_a_model_and_later_erases_their_data(installation, page, endpoint):
    installation.serve(SOULKEEP_EMBEDDER="off")
    become_first_admin(page, installation, "Dana")
    page.goto(f"{installation.url}/models/")
    inspect(page, "models-empty")
    page.get_by_role("link", name="Ollama").click()
    expect(page.get_by_label("Address")).to_have_value("http://127.0.0.1:11434/v1")

    endpoint.says(failure(404, 'model "lama3" not found'))
    page.get_by_label("Address").fill(endpoint.url)
    page.get_by_label("API key").fill("sk-1234567890")
    page.get_by_label("Model name").fill("lama3")
    endpoint.pages["/v1/models"] = {"data": [{"id": name} for name in ("gemma3:12b", "llama3", "qwen3:8b")]}
    page.get_by_role("button", name="Test and save").click()
    expect(page.get_by_text("no model named “lama3”")).to_be_visible()
    expect(page.get_by_label("Model name")).to_be_focused()
    page.get_by_text("Advanced").click()
    inspect(page, "models-wrong-name")

    endpoint.says(providers.ollama(endpoint, 4096))
    page.get_by_role("button", name="llama3").click()
    page.keyboard.press("Enter")
    expect(page.get_by_text("llama3 is saved, but")).to_be_in_viewport()
    assert endpoint.requests[-1]["key"] == "Bearer sk-1234567890"
    page.once("dialog", lambda dialog: dialog.accept())
    inspect(page, "models-tested")
    page.get_by_role("button", name="Turn off Recall").click()
    expect(page.get_by_role("link", name="Set up Recall")).to_be_visible()

    page.goto(f"{installation.url}/account/")
    page.get_by_role("link", name="Erase my data").click()
    page.get_by_label("Your password").fill(PASSWORD)
    page.get_by_label("Type “erase Dana”").fill("erase Dana")
    inspect(page, "account-erase-admin")
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_text("You are still the admin")).to_be_visible()
    page.goto(f"{installation.url}/account/")
    page.get_by_role("button", name="Sign out").click()
    inspect(page, "sign-in")
    page.get_by_label("Username").fill("dana")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.goto(f"{installation.url}/models/")
    expect(page.get_by_role("link", name="Change Chat")).to_be_visible()
