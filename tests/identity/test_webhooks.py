import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from django.db import connection
from django.utils import timezone

from identity import scope, tasks, webhooks
from identity.errors import Conflict, Forbidden, Invalid
from identity.models import Delivery, Proposal, Webhook
from identity.proposals import proposals
from identity.webhooks import deliveries, sending
from tests.conftest import signed_in

PAGE = "/admin/identity/webhook/"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append(
            (self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])))
        )
        self.server.answer(self)

    def log_message(self, *arguments):
        pass


def answering(status):
    def answer(handler):
        handler.send_response(status)
        handler.send_header("Location", "/elsewhere")
        handler.end_headers()

    return answer


@pytest.fixture
def receiver():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.answer = [], answering(204)
        server.url = f"http://127.0.0.1:{server.server_port}/hook?team=a"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def signing_secret(admin, receiver):
    return webhooks.set_address(admin, receiver.url)


def propose(agent, soul, path="core/habits.md"):
    return proposals.propose(agent, soul, path, "Private text.\n", None, "Private reason.")


def sweep():
    with scope.owner(None):
        tasks.sweep()


def make_due():
    Delivery.objects.exclude(due_at=None).update(due_at=timezone.now())


def test_a_new_proposal_is_announced_once_and_the_documented_check_accepts_it(
    agent, soul, receiver, signing_secret, settings
):
    settings.SOULKEEP_PUBLIC_URL = "https://soulkeep.example.org"
    proposal = propose(agent, soul)
    sweep()
    sweep()
    ((path, headers, body),) = receiver.received
    assert path == "/hook?team=a"
    assert json.loads(body)["data"] == {
        "id": str(proposal.pk),
        "soul": "juno",
        "path": "core/habits.md",
        "flagged": False,
        "url": f"https://soulkeep.example.org/proposals/{proposal.pk}/",
    }
    assert b"Private" not in body
    example = {}
    exec(
        re.search(r"```python\n(.*?)```", Path("docs/reference/webhooks.md").read_text(), re.DOTALL)[1],
        example,
    )
    assert example["is_genuine"](signing_secret, headers, body)
    assert not example["is_genuine"](signing_secret, headers, body + b" ")


def test_neither_a_backlog_nor_a_proposal_about_the_owner_is_announced(admin, agent, soul, receiver):
    propose(agent, soul)
    webhooks.set_address(admin, receiver.url)
    propose(agent, soul, "Owner/Portrait.md")
    sweep()
    assert receiver.received == []


def test_a_proposal_that_commits_after_a_later_one_is_still_announced(agent, soul, receiver, signing_secret):
    late = propose(agent, soul)
    propose(agent, soul, "core/other.md")
    late_id = late.pk
    Proposal.objects.filter(pk=late_id).update(created_at=timezone.now() - timedelta(days=1))
    sweep()
    Proposal.objects.filter(pk=late_id).update(created_at=late.created_at)
    sweep()
    assert [json.loads(body)["data"]["path"] for *_, body in receiver.received] == [
        "core/other.md",
        late.path,
    ]


def test_a_failure_is_retried_later_under_the_same_id_until_the_attempts_run_out(
    admin, agent, soul, receiver, signing_secret
):
    receiver.answer = answering(503)
    propose(agent, soul)
    sweep()
    sweep()
    assert len(receiver.received) == 1
    for _ in range(10):
        make_due()
        sweep()
    assert len(receiver.received) == 8
    assert len({headers["webhook-id"] for _, headers, _ in receiver.received}) == 1
    assert Delivery.objects.get().state == "failed"
    assert "answered 503" in signed_in(admin).get("/admin/identity/delivery/").text


def test_a_redirect_is_not_followed_and_a_later_success_clears_the_error(
    agent, soul, receiver, signing_secret
):
    receiver.answer = answering(307)
    propose(agent, soul)
    sweep()
    assert len(receiver.received) == 1
    assert "Redirects are not followed" in Delivery.objects.get().error
    receiver.answer = answering(200)
    make_due()
    sweep()
    assert (Delivery.objects.get().state, Delivery.objects.get().error) == ("delivered", "")


def test_a_receiver_that_drips_its_answer_is_cut_off(admin, receiver, signing_secret, monkeypatch):
    monkeypatch.setattr(sending, "TIMEOUT_SECONDS", 0.3)
    done = threading.Event()

    def drip(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
        while not done.wait(0.05):
            handler.wfile.write(b"x")

    receiver.answer = drip
    with pytest.raises(Conflict, match="did not answer"):
        webhooks.send_test(admin)
    done.set()


@pytest.mark.django_db(transaction=True)
def test_two_workers_never_send_the_same_attempt(agent, soul, receiver, signing_secret):
    receiver.answer = answering(500)
    propose(agent, soul)
    start = threading.Barrier(4)

    def work(_):
        start.wait()
        try:
            deliveries.sweep()
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert len(receiver.received) == Delivery.objects.get().attempts == 1


def test_removing_the_webhook_ends_its_retries(admin, agent, soul, receiver, signing_secret):
    receiver.answer = answering(500)
    propose(agent, soul)
    sweep()
    webhooks.remove(admin)
    webhooks.set_address(admin, receiver.url)
    make_due()
    sweep()
    assert len(receiver.received) == 1
    assert Delivery.objects.get().error == "The webhook was removed."


@pytest.mark.parametrize(
    "address",
    [
        "",
        "ftp://a.invalid/",
        "http://",
        "http:///x",
        "http://a b.invalid",
        "http://[",
        "http://a..invalid",
        "http://a.invalid:99999",
        "http://me:pw@a.invalid",
        "http://a.invalid/\r\nX: y",
    ],
)
def test_a_bad_address_is_refused(admin, address):
    with pytest.raises(Invalid):
        webhooks.set_address(admin, address)


def test_only_an_admin_sees_or_sets_the_address(moderator, owner, receiver):
    with pytest.raises(Forbidden):
        webhooks.set_address(owner, receiver.url)
    browser = signed_in(moderator)
    assert browser.post(PAGE, {"address": receiver.url}).status_code == 403
    assert browser.get(PAGE).status_code == browser.get("/admin/identity/delivery/").status_code == 403
    assert not Webhook.objects.exists()


def test_the_admin_shows_the_secret_once_and_can_send_a_test(admin, receiver):
    browser = signed_in(admin)
    refused = browser.post(PAGE, {"address": "typed badly"})
    assert (refused.status_code, 'value="typed badly"' in refused.text) == (400, True)
    secret = re.search(r"whsec_[^<]+", browser.post(PAGE, {"address": receiver.url}).text)[0]
    assert secret not in Webhook.objects.get().sealed_secret
    assert "whsec_" not in browser.post(PAGE, {"address": receiver.url}, follow=True).text
    assert "The test arrived" in browser.post(PAGE, {"do": "test"}, follow=True).text
    assert json.loads(receiver.received[0][2])["type"] == "webhook.test"
    assert re.search(r"whsec_[^<]+", browser.post(PAGE, {"do": "renew"}).text)[0] != secret
