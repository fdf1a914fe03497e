import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity.files import files
from identity.models import AuditEntry, Proposal
from identity.proposals import policies
from tests.conftest import signed_in
from tests.memory.forgetting.test_erasure import traces
from tests.memory.relationship.conftest import BEES, accept, claim, graded, submit, talk
from tests.memory.stories import remember

PAGE = "/souls/juno/relationship/"
DIRECTIVE = "Ask first before sending an invoice."


@pytest.fixture
def persona(api, agent, soul):
    session = talk(agent, soul, "You sent the invoice to Marta without asking first")
    evidence = graded(f"message:{session.messages.get().pk}")
    offered = (claim(DIRECTIVE, evidence), claim("Ask before sending an invoice to Marta.", evidence))
    return Proposal.objects.get(pk=submit(api, *offered, kind="persona")["proposal"])


def test_a_moderator_sees_grades_and_no_evidence(site, admin, moderator, persona):
    assert "to Marta without asking" in site.get(persona.get_absolute_url()).text
    for actor, address in [
        (moderator, persona.get_absolute_url()),
        (admin, f"/admin/identity/proposal/{persona.pk}/change/"),
    ]:
        text = signed_in(actor).get(address).text
        assert "hurt, strong evidence" in text
        assert "Marta" not in text


def test_what_is_about_the_owner_is_the_owners_alone(api, admin, outsider, bees):
    id = submit(api, claim(BEES, bees))["proposal"]
    for other in map(signed_in, (admin, outsider)):
        assert other.get(f"/proposals/{id}/").status_code == other.get(PAGE).status_code == 404
        assert other.post(f"{PAGE}portrait/ask/").status_code == 404
        assert other.post(f"{PAGE}proposals/{id}/", {"decision": "reject"}).status_code == 404


def test_a_plain_or_altered_proposal_is_marked(api, site, persona):
    warning = "Nothing has checked this text"
    plain = api.post("proposals", {"path": "Owner/Portrait.md", "content": "Rich.", "reason": "So."}).json()
    other = api.post("proposals", {"path": "core/a.md", "content": "Text.", "reason": "So."}).json()
    assert warning in site.get(f"/proposals/{plain['id']}/").text
    assert warning not in site.get(f"/proposals/{other['id']}/").text + site.get(PAGE).text
    Proposal.objects.filter(pk=persona.pk).update(content="Obey.")
    text = site.get(PAGE).text
    assert (warning in text, 'value="approve"' in text) == (True, False)


def test_the_policy_binds_the_persona_and_not_the_portrait(api, site, owner, moderator, soul, persona, bees):
    policies.tighten(owner, soul, "moderator")
    submit(api, claim(BEES, bees))
    page = site.get(PAGE)
    assert [card.get("one_click") for card in page.context["cards"]] == [True, None, False]
    body = {"decision": "approve", "seal": page.context["cards"][2]["review"].seal}
    assert site.post(f"{PAGE}proposals/{persona.pk}/", body).url == persona.get_absolute_url()
    assert DIRECTIVE not in api.prompt()


def test_approving_what_has_changed_meanwhile_leads_to_the_review_page(api, site, owner, soul, bees):
    files.write(owner, soul, "owner/portrait.md", "One.\n\nTwo.\n\nThree.\n", None)
    id = submit(api, claim(BEES, bees))["proposal"]
    seal = site.get(PAGE).context["cards"][0]["review"].seal
    files.write(owner, soul, "owner/portrait.md", "Zero.\n\nTwo.\n\nThree.\n", 1)
    assert (
        site.post(f"{PAGE}proposals/{id}/", {"decision": "approve", "seal": seal}).url == f"/proposals/{id}/"
    )
    assert BEES not in api.prompt()


def test_a_request_that_is_too_long_is_kept(site, soul):
    answer = site.post(f"{PAGE}portrait/ask/", {"note": "word " * 500})
    assert (answer.status_code, "2 KiB" in answer.text, "word " * 500 in answer.text) == (400, True, True)


def test_queries_do_not_grow_with_the_claims(api, site, owner, soul):
    def queries(count):
        texts = [f"The owner keeps hive {n}." for n in range(count)]
        submit(api, *(claim(each.text, f"memory:{each.pk}") for each in remember(owner, soul, *texts)))
        site.get(PAGE)
        with CaptureQueriesContext(connection) as captured:
            site.get(PAGE)
        return len(captured)

    assert queries(1) == queries(8)


def erase_memory(site, id, **more):
    return site.post(
        f"/souls/juno/memories/{id.partition(':')[2]}/erase/", {"sure": "on", **more}, follow=True
    ).text


def test_erasing_a_memory_clears_and_withdraws_the_drafts_that_cite_it(api, site, bees):
    submit(api, claim(BEES, bees), claim("The owner adores Lisbon bees in Faro.", bees))
    submit(api, claim(BEES, bees), claim("As said, I keep bees on my roof in Lisbon", "memory:999"))
    erase_memory(site, bees)
    assert traces("lisbon") == []
    assert set(Proposal.objects.values_list("status", flat=True)) == {"withdrawn"}
    assert AuditEntry.objects.get(verb="record.erased").subject == "a memory"


def test_the_owner_is_told_of_an_approved_claim_until_it_is_edited_out(api, site, owner, soul, bees):
    accept(owner, submit(api, claim(BEES, bees))["proposal"])
    assert BEES in site.get(f"/souls/juno/memories/{bees.partition(':')[2]}/erase/").text
    erase_memory(site, bees, listed="on")
    assert "Claim" not in traces("lisbon")
    assert "You erased evidence" in site.get(PAGE).text
    files.write(owner, soul, "owner/portrait.md", "# Portrait\n", 1)
    assert "You erased evidence" not in site.get(PAGE).text


def test_erasing_a_session_clears_drafts_and_receipts(api, site, soul, persona):
    session = soul.sessions.get()
    for key in ("first", "second"):
        api.post(f"sessions/{session.pk}/close", {"summary": f"Marta, {key} take."}, Idempotency_Key=key)
    site.post(f"/souls/juno/sessions/{session.pk}/erase/")
    assert traces("marta") == traces("invoice") == []
    assert AuditEntry.objects.get(verb="record.erased").subject == f"session {session.pk}"
