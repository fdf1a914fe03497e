import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity import masking
from identity.files import files
from identity.proposals import proposals
from identity.souls import souls
from memory.forgetting import hiding
from serving import waiting
from tests.conftest import signed_in
from tests.memory.stories import raised, remember
from tests.pages import read_fields, submit

LISTS = ("/waiting/", "/souls/juno/review/")


@pytest.fixture
def one_of_each(owner, agent, soul):
    proposals.propose(agent, soul, "instructions.md", "Be brief.\n", 1, "It reads better.")
    files.write(agent, soul, "self/memory/short-answers.md", "They land better.\n", None)
    hiding.forget(agent, soul, remember(agent, soul, "I snore")[0].pk)
    masking.mask(soul, "My PIN is 2024.")
    raised(owner, soul)


@pytest.mark.parametrize("address", LISTS)
def test_all_that_waits_is_in_one_list_and_in_the_headers_count(site, one_of_each, address):
    page = site.get(address)
    for words in (
        "It reads better.",
        "Short answers",
        "asked to forget",
        "looked like a password",
        "#finding-",
    ):
        assert words in page.text
    assert page.context["pending_count"]() == 5
    assert "No decision is waiting" not in page.text


def test_the_home_leads_to_each_thing_that_waits(site, one_of_each):
    page = site.get("/souls/juno/").text
    for words in (
        "1 proposal<",
        "1 file that",
        "1 hidden thing",
        "1 possible password",
        "1 thing to tidy up",
    ):
        assert words in page


@pytest.mark.parametrize("address", LISTS)
def test_keeping_a_write_returns_to_the_list_that_showed_it(site, agent, soul, address):
    files.write(agent, soul, "self/memory/a.md", "A note.\n", None)
    fields = read_fields(site.get(address))
    assert submit(site, "/souls/juno/review/self/memory/a.md", fields, verdict="keep").url == address
    assert "No decision is waiting" in site.get(address).text


def test_a_moderator_is_shown_the_proposal_and_nothing_else(one_of_each, moderator, outsider):
    page = signed_in(moderator).get("/waiting/")
    assert page.context["pending_count"]() == 1
    assert "It reads better." in page.text
    assert not any(words in page.text for words in ("Short answers", "#hiding-", "#secret-", "#finding-"))
    assert "No decision is waiting" in signed_in(outsider).get("/waiting/").text


def test_an_archived_soul_asks_for_nothing(owner, soul, one_of_each):
    souls.set_archived(owner, soul, True)
    assert [rows.count() for rows in waiting.list_waiting(owner)] == [0] * 5


def test_a_note_that_is_out_of_use_does_not_wait(owner, agent, soul):
    files.write(agent, soul, "self/memory/a.md", "A note.\n", None)
    assert waiting.count_by_soul(owner) == {soul.pk: 1}
    type(soul).objects.filter(pk=soul.pk).update(self_space=False)
    assert waiting.count_by_soul(owner) == {}


def test_health_findings_are_in_the_list_too(site, owner, soul):
    files.write(owner, soul, "core/a.md", "See [[nowhere]].\n", None)
    for address in ("/souls/juno/review/", "/souls/juno/checks/"):
        assert "/souls/juno/health/#dangling_link" in site.get(address).text
    assert "/souls/juno/checks/" in site.get("/waiting/").text


@pytest.mark.parametrize("address", ["/", "/waiting/"])
def test_more_souls_take_no_more_queries(site, owner, one_of_each, address):
    def count():
        with CaptureQueriesContext(connection) as queries:
            assert site.get(address).status_code == 200
        return len(queries)

    def add_soul(name):
        other = souls.create(owner, name, {})
        masking.mask(other, "My PIN is 2024.")
        raised(owner, other)

    add_soul("A")
    count()
    few = count()
    for name in "BC":
        add_soul(name)
    assert count() == few
