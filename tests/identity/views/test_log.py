from django.urls import reverse
from django.utils.html import strip_tags

from identity import audit_sentences
from identity.accounts import tokens
from identity.actors import Actor
from identity.models import AuditEntry
from identity.proposals import policies, proposals


def read(site, soul, **filters):
    return " ".join(strip_tags(site.get(reverse("log", args=[soul.slug]), filters).text).split())


def test_the_log_speaks_to_the_owner_in_sentences(site, owner, agent, soul):
    proposals.propose(agent, soul, "self/identity.md", "New.\n", 1, "Why")
    policies.tighten(owner, soul, "owner")
    log = read(site, soul)
    assert f"{soul.name} ({agent.token.name}) proposed a change to Identity self/identity.md" in log
    assert "You set who approves changes to you (it was you or a moderator)" in log


def test_choosing_yourself_leaves_out_a_tool_that_bears_your_name(site, owner, soul):
    tokens.issue(owner, soul, f"{owner}’s laptop")
    proposals.propose(Actor.agent(soul.tokens.latest("pk")), soul, "core/a.md", "A", None, "Why")
    assert "proposed a change" not in read(site, soul, actor=str(owner))
    assert "proposed a change" in read(site, soul, actor="LAPTOP")


def test_all_that_can_happen_to_a_soul_can_be_filtered_for():
    offered = {verb for _, events in audit_sentences.CHOICES[1:] for verb, _ in events}
    assert {verb for verb in AuditEntry.Verb.values if not verb.startswith("account.")} <= offered
