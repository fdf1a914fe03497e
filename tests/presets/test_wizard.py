import pytest

from identity import files, souls
from identity.models import Soul
from presets import drafts
from tests.conftest import signed_in

GO = {"continue": "yes"}
IDENTITY = "/wizard/files/?file=self/identity.md"


@pytest.fixture
def begun(site):
    site.post("/wizard/", {"preset": "personal-assistant", **GO})
    site.post("/wizard/purpose/", {"name": "Juno", "description": "Help me plan my week.", **GO})


@pytest.mark.parametrize(
    ("preset", "ticked", "on"),
    [
        ("personal-assistant", "", True),
        ("research", "on", False),
        ("experimental", "on", True),
        ("experimental", "", False),
    ],
)
def test_the_preset_decides_self_space_or_leaves_it_to_the_owner(site, preset, ticked, on):
    site.post("/wizard/", {"preset": preset, "self_space": ticked, **GO})
    site.post("/wizard/purpose/", {"name": "Juno", **GO})
    assert 'id="token"' in site.post("/wizard/files/", GO, follow=True).text
    assert Soul.objects.get().self_space == on


def test_a_step_cannot_be_reached_before_the_answers_that_it_needs(site, outsider, begun):
    assert site.get("/wizard/files/").status_code == 200
    assert signed_in(outsider).get("/wizard/files/").url == "/wizard/"


def test_typing_is_saved_before_the_form_is_complete(site):
    site.post("/wizard/", {"preset": "research", **GO})
    assert site.post("/wizard/purpose/", {"name": "", "description": "Half a thou"}).status_code == 204
    assert "Half a thou</textarea>" in site.get("/wizard/purpose/").text


def test_an_overlong_description_is_kept_and_the_limit_is_named(site, begun):
    page = site.post("/wizard/purpose/", {"name": "Juno", "description": "word " * 3000, **GO})
    assert "10,000" in page.text
    assert "word " * 3000 in site.get("/wizard/files/", follow=True).text


def test_an_edit_outlasts_a_change_of_voice(site, owner, begun):
    before = drafts.contents(drafts.resume(owner))["self/identity.md"]
    site.post(IDENTITY, {"content": f"Mine first.\r\n\r\n{before}"})
    site.post("/wizard/voice/", {"warmth": "playful", **GO})
    site.post("/wizard/files/", GO)
    after = files.read(owner, souls.get(owner, "juno"), "self/identity.md").content
    assert after.startswith("Mine first.\n\n")
    assert after != f"Mine first.\n\n{before}"


def test_goals_edited_in_the_preview_become_rows_or_the_line_is_named(site, begun):
    address = "/wizard/files/?file=self/goals.md"
    assert "Line 2" in site.post(address, {"content": "- Mine\nProse", **GO}).text
    site.post(address, {"content": "- Mine\n", **GO})
    assert [goal.title for goal in Soul.objects.get().goals.all()] == ["Mine"]


def test_pressing_create_twice_makes_one_soul(site, begun):
    site.post("/wizard/files/", GO)
    site.post("/wizard/files/", GO)
    assert Soul.objects.count() == 1


def test_back_saves_what_was_typed_even_without_scripts(site, begun):
    assert (
        site.post("/wizard/purpose/", {"name": "", "description": "Typed", "back": "yes"}).url == "/wizard/"
    )
    assert "Typed</textarea>" in site.get("/wizard/purpose/").text
