from itertools import combinations
from pathlib import Path

import pytest
import yaml

from identity.models import Observation, Proposal
from identity.souls import observations, recurring_observations, similar_texts
from inference.embeddings import embedder
from tests.conftest import signed_in

LONG = ["My answer was too long again.", "Olive said that my answers are too long.", "Too long an answer."]


@pytest.fixture
def by_meaning(settings, embed):
    settings.SOULKEEP_EMBEDDER = ""
    assert embedder.get_embedder().ready(wait=True)


def pairs_found():
    labelled = yaml.safe_load(Path(__file__).with_name("observations.yaml").read_text())
    labels, texts = zip(*((n, text) for n, group in enumerate(labelled) for text in group), strict=True)
    pairs = [pair for group in similar_texts.group_texts(texts) for pair in combinations(group, 2)]
    assert all(labels[one] == labels[other] for one, other in pairs)
    return len(pairs)


def test_wording_alone_groups_some_and_nothing_wrongly():
    assert pairs_found() >= 9


def test_meaning_groups_nearly_all_and_is_not_misled_by_the_owners_name(by_meaning):
    assert pairs_found() >= 13


def test_the_agent_is_told_when_an_observation_recurs(api):
    first, other, second = (
        api.post("observations", {"text": text}).json() for text in (LONG[0], "I forgot a birthday.", LONG[1])
    )
    assert first["recurs"] is other["recurs"] is None
    assert second["recurs"]["observations"] == [first["id"], second["id"]]


def test_a_secret_in_an_observation_is_not_stored(api):
    api.post("observations", {"text": "I printed DB_PASSWORD=hunter2hunter2 in a log."})
    assert "hunter2" not in Observation.objects.get().text


@pytest.fixture
def ids(agent, soul):
    return [observations.add(agent, soul, text).pk for text in LONG[:2]]


def test_a_group_becomes_a_proposal_with_its_evidence_and_nags_no_more(site, api, ids):
    assert "Noticed 2 times" in site.get("/souls/juno/observations/").text
    address = f"/souls/juno/observations/{ids[0]}/draft/"
    draft = site.get(address).context["form"].initial
    assert draft["path"] == "self/methodology.md"
    assert "too long" not in str(draft)
    refused = site.post(address, {**draft, "path": "../x.md", "passage": "I am brief.", "evidence": ids})
    assert (refused.status_code, "I am brief." in refused.text, LONG[1] in refused.text) == (400, True, True)

    site.post(address, {**draft, "passage": "I am brief.", "evidence": ids})
    proposal = Proposal.objects.get()
    assert proposal.content.endswith("Check twice.\n\nI am brief.\n")
    assert (proposal.is_pending, proposal.observations.count()) == (True, 2)
    assert api.post("observations", {"text": LONG[2]}).json()["recurs"] is None
    assert "Recurring" not in site.get("/souls/juno/observations/").text


def test_a_dismissed_group_stays_away_as_it_grows(site, owner, outsider, agent, soul, ids):
    dismiss = "/souls/juno/observations/dismiss/"
    assert signed_in(outsider).post(dismiss, {"evidence": ids}).status_code == 404
    assert recurring_observations.list_groups(owner, soul)
    site.post(dismiss, {"evidence": ids})
    for text in LONG:
        observations.add(agent, soul, text)
    assert recurring_observations.list_groups(owner, soul) == []
    assert Observation.objects.count() == 5
