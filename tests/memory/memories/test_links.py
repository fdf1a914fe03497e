import pytest

from identity.souls import souls
from memory.models import Link
from tests.memory.stories import fresh, remember


def link(api, source, kind, target):
    return api.post(f"memories/{source.pk}/links", {"kind": kind, "target": str(target.pk)})


@pytest.mark.parametrize("kind", Link.Kind.values)
def test_a_link_is_made_once_shows_at_both_ends_and_can_be_removed(api, agent, soul, kind):
    a, b = remember(agent, soul, "a", "b")
    made = link(api, a, kind, b).json()
    assert link(api, a, kind, b).json() == made
    assert (made["source"]["text"], made["kind"], made["target"]["text"]) == ("a", kind, "b")
    assert [api.get(f"memories/{end.pk}/links").json()["results"] for end in (a, b)] == [[made], [made]]
    assert [api.request("DELETE", f"links/{made['id']}").status_code for _ in "12"] == [204, 404]


def test_a_link_without_a_direction_is_the_same_from_either_end(api, agent, soul):
    a, b = remember(agent, soul, "a", "b")
    assert link(api, a, "contradicts", b).json()["id"] == link(api, b, "contradicts", a).json()["id"]


def test_a_link_earns_importance_once_but_not_for_what_it_speaks_against(api, agent, soul):
    a, b, c, d = remember(agent, soul, "a", "b", "c", "d")
    for _ in "12":
        link(api, a, "supports", b)
    link(api, c, "supersedes", d)
    assert [fresh(memory).importance for memory in (a, b, c, d)] == pytest.approx([0.55, 0.55, 0.55, 0.5])


def test_no_memory_comes_to_supersede_itself(api, agent, soul):
    a, b, c = remember(agent, soul, "a", "b", "c")
    link(api, a, "supersedes", b)
    link(api, b, "supersedes", c)
    assert link(api, c, "supersedes", a).json()["error"]["code"] == "cycle"
    assert link(api, a, "supersedes", a).status_code == 400
    assert link(api, a, "likes", b).status_code == 400


def test_links_stay_within_a_soul(api, agent, owner, soul):
    other = souls.create(owner, "Other", {})
    [own], [x, y] = remember(agent, soul, "a"), remember(owner, other, "x", "y")
    theirs = Link.objects.create(owner=owner.user, source=x, target=y, kind="relates")
    assert link(api, own, "relates", x).status_code == 404
    assert api.request("DELETE", f"links/{theirs.pk}").status_code == 404
