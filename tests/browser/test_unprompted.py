import subprocess
import sys

from playwright.sync_api import expect

from tests.browsers import become_first_admin, inspect
from tests.language_models import calling, completion
from tests.model_page import set_model
from tests.servers import eventually

FACT = "Olive’s sister Marta lives in Porto, and keeps bees."
MESSAGE = "You meant to order Marta’s birthday present today."
# Beat's own message, sent now and not in a minute.
BEAT = (
    "from soulkeep.celery import app; import django; django.setup();"
    "app.send_task('serving.tasks.unprompted.sweep')"
)


def test_an_owner_switches_it_on_reads_a_message_and_sees_what_ran(installation, page, endpoint):
    installation.serve(SOULKEEP_EMBEDDER="off")
    become_first_admin(page, installation)
    token = installation.init()["token"]

    def post(route, **body):
        return installation.api(token, "POST", route, json=body).json()

    def finished(count):
        runs = installation.api(token, "GET", "unprompted/runs").json()["results"]
        return sum(run["state"] == "done" for run in runs) == count

    page.goto(f"{installation.url}/souls/juno/")
    page.get_by_role("link", name="Work", exact=True).click()
    page.get_by_role("link", name="Background work").click()
    expect(page.get_by_text("Nothing yet.")).to_be_visible()
    inspect(page, "unprompted-off")
    page.get_by_label("Let it work in the background").check()
    for end in ("Quiet from", "Quiet until"):
        page.get_by_label(end).fill("")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_contain_text("Background work is on")

    post("memories", text=FACT)
    post("unprompted/questions", question="Where does Marta live?")
    eventually(lambda: finished(1))

    set_model(page, endpoint, "batch")
    endpoint.says(
        calling(("search_memories", {"query": "bees"}), usage=(500, 20)), completion("Bees.", usage=(700, 5))
    )
    post("unprompted/questions", question="What does Marta keep?")
    eventually(lambda: finished(2))
    endpoint.says(completion(MESSAGE, usage=(180, 15)))
    post("reminders", text="Order Marta’s present")
    env = installation.env | {"DJANGO_SETTINGS_MODULE": "soulkeep.settings"}
    subprocess.run([sys.executable, "-c", BEAT], env=env, cwd=installation.folder, check=True)
    eventually(lambda: finished(3))

    page.goto(f"{installation.url}/souls/juno/")
    page.get_by_role("link", name="1 unread message").click()
    expect(page.get_by_role("region", name="Messages for you")).to_contain_text(MESSAGE)
    expect(page.get_by_text("Model use: 1,420 tokens")).to_be_visible()
    page.get_by_text("Answer", exact=True).last.click()
    expect(page.get_by_text(FACT)).to_be_visible()
    inspect(page, "unprompted")
    assert MESSAGE in post("bootstrap")["prompt"]
    page.get_by_role("button", name="Mark read").click()
    expect(page.get_by_role("region", name="Messages for you")).to_contain_text("Nothing is unread.")
    assert MESSAGE not in post("bootstrap")["prompt"]
