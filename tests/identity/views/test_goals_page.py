import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity.souls import goals

PAGE = "/souls/juno/goals/"


@pytest.fixture
def pair(owner, soul):
    return [goals.add(owner, soul, title).pk for title in ("Move", "Paint")]


def test_a_button_on_an_outdated_page_leads_to_the_current_list_and_says_why(site, owner, agent, soul, pair):
    first, second = pair
    goals.update(agent, soul, first, status="done")
    assert "nothing was moved" in site.post(f"{PAGE}{second}/move/", {"before": first}, follow=True).text
    goals.remove(owner, soul, first)
    for act in ("move", "remove", "status"):
        page = site.post(f"{PAGE}{first}/{act}/", {"before": second, "status": "done"}, follow=True)
        assert (page.status_code, "has been removed" in page.text) == (200, True)
    assert "has been removed" in site.get(f"{PAGE}{first}/").text


@pytest.mark.parametrize(("before", "status"), [("", 400), ("up", 400), (-1, 400), (10**30, 302)])
def test_a_move_to_no_goal_changes_nothing(site, soul, pair, before, status):
    assert site.post(f"{PAGE}{pair[1]}/move/", {"before": before}).status_code == status
    assert list(soul.goals.values_list("pk", flat=True)) == pair


def test_queries_stay_flat_as_the_goals_grow(site, owner, soul):
    counts = []
    for more in (2, 0, 8):
        for number in range(more):
            goals.add(owner, soul, f"Chore {len(counts)}.{number}")
        first, last = soul.goals.first().pk, soul.goals.last().pk
        with CaptureQueriesContext(connection) as queries:
            site.post(f"{PAGE}{last}/move/", {"before": first}, follow=True)
        counts.append(len(queries))
    assert counts[1] == counts[2]
