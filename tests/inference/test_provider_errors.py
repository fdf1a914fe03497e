"""An endpoint's error may quote what it was sent, and one endpoint serves every owner."""

import logging

import pytest

from identity.accounts import tokens
from identity.souls import souls
from inference.embeddings import embedder
from inference.llm import routes
from memory.memories import memories
from memory.memories.memories import Fact
from memory.search import embedding
from soulkeep.checks import services
from soulkeep.checks.problems import CheckWarning
from soulkeep.logs import Formatter
from tests.conftest import FILES, Api, signed_in
from tests.inference.embeddings.test_embedder import vectors
from tests.language_models import failure

PRIVATE = "divorce"


@pytest.fixture
def remote(endpoint, settings):
    settings.SOULKEEP_EMBEDDER, settings.SOULKEEP_EMBEDDER_URL = "remote", endpoint.url
    return endpoint


def logged(caplog):
    return "\n".join(Formatter().format(record) for record in caplog.records)


@pytest.mark.parametrize("retried", [False, True], ids=["at once", "on the next try too"])
def test_an_embedders_error_shows_one_owners_query_to_nobody_else(
    retried, remote, owner, soul, api, outsider, admin, caplog, monkeypatch
):
    caplog.set_level(logging.DEBUG)
    other = souls.create(outsider, "Vesta", FILES)
    others_api = Api(tokens.issue(outsider, other, "laptop"))
    remote.says(vectors)
    assert embedder.get_embedder().ready(wait=True)
    for actor, each in ((owner, soul), (outsider, other)):
        memories.remember(actor, each, [Fact("Keeps bees.")])
        embedding.run(each.pk)

    remote.says(failure(400, f"Cannot embed: my {PRIVATE}"))
    assert api.get(f"memories/search?q=my+{PRIVATE}").status_code == 200
    assert PRIVATE in str(remote.requests)
    if retried:
        with monkeypatch.context() as patched:
            patched.setattr(embedder, "RETRY_SECONDS", 0)
            assert not embedder.get_embedder().ready(wait=True)

    answers = [others_api.get(route) for route in ("status", "bootstrap", "memories/search?q=bees")]
    answers += [signed_in(outsider).get(page) for page in (f"/souls/{other.slug}/memories/", "/readyz")]
    answers += [signed_in(admin).get("/admin/")]
    assert {answer.status_code for answer in answers} == {200}
    seen = "".join(answer.text for answer in answers) + logged(caplog)
    assert ("status 400" in answers[0].text, PRIVATE in seen) == (True, False)


def test_the_doctor_quotes_the_answer_to_its_own_request_without_the_key(remote, settings):
    settings.SOULKEEP_EMBEDDER_KEY = "sk-very-secret"
    remote.says(failure(404, "No such model for sk-very-secret"))
    with pytest.raises(CheckWarning, match="No such model for …"):
        services.embedder()


@pytest.mark.parametrize("reply", [failure(400, PRIVATE), failure(500, PRIVATE), {"error": PRIVATE}])
def test_a_language_models_error_is_never_quoted(reply, endpoint, db, caplog):
    caplog.set_level(logging.DEBUG)
    endpoint.says(reply)
    with pytest.raises(routes.RouteError) as raised:
        routes.complete(endpoint.route("fast"), "Answer.", PRIVATE)
    logging.getLogger("serving").error("It failed.", exc_info=raised.value)
    assert PRIVATE not in str(raised.value) + logged(caplog)
