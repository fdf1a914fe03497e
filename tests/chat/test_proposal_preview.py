import pytest
from django.apps import apps

from identity.files import files
from identity.models import Owned
from identity.proposals import proposals, reviews
from identity.souls import goals
from serving.bootstrap import bootstrap
from tests.conftest import IDENTITY, signed_in
from tests.language_models import BREAK, stream

PLAYBOOK = "# Packing\n\nRoll the shirts.\n"


@pytest.fixture
def ask(endpoint, db):
    def ask(actor, proposal):
        endpoint.requests.clear()
        page = signed_in(actor).post(f"/proposals/{proposal.pk}/try/", {"question": "Who are you?"})
        prompts = [request["messages"][0]["content"] for request in endpoint.requests]
        return page, sorted(prompts, key=lambda prompt: "I sing" in prompt)

    endpoint.route("conversation")
    endpoint.says(lambda body: "La la." if "I sing" in str(body) else "Juno.")
    return ask


def propose(agent, soul, path="self/identity.md", text=IDENTITY, base=1):
    return proposals.propose(agent, soul, path, f"{text}\nI sing.\n", base, "Asked to.")


def prompt(owner, soul):
    soul.refresh_from_db()
    parts = bootstrap.build(owner, soul).sections
    return "".join(section.text for section in parts if section.path != "working-memory")


def rows():
    return {model: model.objects.count() for model in apps.get_models() if issubclass(model, Owned)}


@pytest.mark.parametrize(
    ("path", "text", "base"),
    [
        ("self/identity.md", IDENTITY, 1),
        ("core/voice.md", "# Voice\n", None),
        ("shared/instructions.md", "", None),
    ],
)
def test_the_prompts_are_the_bootstraps_before_and_after_approval(
    ask, endpoint, owner, agent, soul, path, text, base
):
    proposal = propose(agent, soul, path, text, base)
    review = reviews.review(owner, proposal.pk)
    before, stored = prompt(owner, soul), rows()
    page, prompts = ask(owner, proposal)
    assert page.text.index("<p>Juno.") < page.text.index("<p>La la.")
    assert (prompt(owner, soul), rows()) == (before, stored)
    assert not any("tools" in request for request in endpoint.requests)

    reviews.approve(owner, proposal.pk, review.seal, confirmation=review.confirmation)
    assert prompts == [before, prompt(owner, soul)]
    assert ask(owner, proposal)[1] == []


def test_a_file_that_loads_on_demand_is_opened_for_both_sides(ask, owner, agent, soul):
    files.write(owner, soul, "playbook/packing.md", PLAYBOOK, None)
    _, prompts = ask(owner, propose(agent, soul, "playbook/packing.md", PLAYBOOK))
    assert [(PLAYBOOK in prompt, "I sing" in prompt) for prompt in prompts] == [(True, False), (True, True)]


def test_a_moderators_prompts_hold_only_the_touched_file(ask, owner, agent, moderator, outsider, soul):
    files.write(owner, soul, "owner/portrait.md", "Olive is private.", None)
    goals.add(owner, soul, "A private goal")
    proposal = propose(agent, soul)
    page, prompts = ask(moderator, proposal)
    assert "only the files that this proposal touches" in page.text
    for sent in prompts:
        assert sent.count("<section") == 2
        assert IDENTITY in sent
        assert "private" not in sent

    assert ask(outsider, proposal)[0].status_code == 404
    assert ask(moderator, propose(agent, soul, "owner/portrait.md"))[0].status_code == 404


def test_a_side_that_fails_says_why_beside_the_other(ask, endpoint, owner, agent, soul):
    endpoint.says(lambda body: stream("La", BREAK) if "I sing" in str(body) else "Juno.")
    page, _ = ask(owner, propose(agent, soul))
    assert all(words in page.text for words in ("<p>Juno.", "<p>La", "broke", "Who are you?"))


def test_without_a_route_the_review_offers_a_trial_only_to_an_admin(site, admin, agent, soul):
    address = propose(agent, soul).get_absolute_url()
    assert "Try before approving" not in site.get(address).text
    assert "Try before approving" in signed_in(admin).get(address).text
