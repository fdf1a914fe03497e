from identity.accounts import tokens
from soulkeep.web import navigation
from tests.memory.stories import remember
from tests.soulkeep.test_access import PAGES


def test_a_new_soul_is_led_through_the_steps_that_remain(site, owner, agent, soul, api):
    soul.tokens.update(last_used_at=None)
    page = site.get("/souls/juno/").text
    assert "Not connected" in page and "Choose a tool" in page

    assert api.request("GET", "bootstrap").status_code == 200
    page = site.get("/souls/juno/").text
    assert ">Connected<" in page and "Choose a tool" not in page and "Start a conversation" in page

    remember(agent, soul, "My sister lives in **Porto**")
    page = site.get("/souls/juno/").text
    assert "My sister lives in Porto" in page and 'id="setup"' not in page

    tokens.revoke(owner, agent.token)
    assert "Not connected" in site.get("/souls/juno/").text


def test_every_page_of_a_soul_has_a_place():
    names = {page.id for page in PAGES if "slug" in page.values[1]}
    apart = {name for name in names if name.startswith("wizard-")}
    actions = {"export", "first-meeting-skip", "judge-write"}
    assert {name for name in names - apart - actions if not navigation.locate(name)} == set()
    assert navigation.locate("drift-values")[1].label == "Core values"
    assert navigation.locate("drift-authors")[1].label == "Changes"
