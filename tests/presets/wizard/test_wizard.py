import pytest

from identity.files import files
from identity.models import Soul
from identity.souls import souls
from presets.wizard import drafts
from tests.conftest import signed_in

GO = {"continue": "yes"}
QUESTIONS, READ = "/wizard/questions/", "/wizard/read/"
ANSWERS = {"name": "Juno", "job": "Plan my week", "rules": "no emojis\r\nnever mention my divorce"}


@pytest.fixture
def begun(site):
    site.post("/wizard/", {"preset": "personal-assistant", **GO})
    site.post(QUESTIONS, {**ANSWERS, **GO})


def holding(words):
    return sorted(
        Soul.objects.get().files.filter(head__content__contains=words).values_list("path", flat=True)
    )


@pytest.mark.parametrize(
    ("preset", "ticked", "on"),
    [
        ("personal-assistant", "", True),
        ("research", "on", False),
        ("experimental", "on", True),
        ("experimental", "", False),
    ],
)
def test_three_screens_give_a_soul_whose_preset_decides_self_space_or_leaves_it(site, preset, ticked, on):
    assert site.post("/wizard/", {"preset": preset, "self_space": ticked, **GO}).url == QUESTIONS
    assert site.post(QUESTIONS, {"name": "Juno", "job": "Plan my week", **GO}).url == READ
    assert 'id="token"' in site.post(READ, GO, follow=True).text
    assert Soul.objects.get().self_space == on


def test_a_step_cannot_be_reached_before_the_answers_that_it_needs(site, outsider, begun):
    assert site.get(READ).status_code == 200
    assert signed_in(outsider).get(READ).url == "/wizard/"
    assert site.post(QUESTIONS, {"name": "Juno", "job": " ", **GO}).status_code == 400
    assert site.get(READ).url == QUESTIONS


def test_each_line_is_one_goal_with_or_without_a_bullet(site, begun):
    site.post(QUESTIONS, {**ANSWERS, "goals": "- Q1 taxes. And VAT.\r\n\r\n-5 °C storage test\r\n", **GO})
    site.post(READ, GO)
    assert [goal.title for goal in Soul.objects.get().goals.all()] == [
        "Q1 taxes. And VAT.",
        "-5 °C storage test",
    ]


@pytest.mark.parametrize("button", [{}, {"back": "yes"}])
def test_typing_is_saved_before_the_form_is_complete(site, begun, button):
    assert site.post(QUESTIONS, {"name": "", "description": "Half a thou", **button}).status_code in (
        204,
        302,
    )
    assert "Half a thou</textarea>" in site.get(QUESTIONS).text


def test_an_overlong_answer_is_kept_and_the_limit_is_named(site, begun):
    assert "at most 500 characters" in site.post(QUESTIONS, {**ANSWERS, "goals": "word " * 300, **GO}).text
    assert "word " * 300 in site.get(READ, follow=True).text


def test_an_answer_made_private_leaves_every_file_that_others_see_and_stays_so_when_edited(site, begun):
    for text in ("Plan my week", "never mention my divorce", "no emojis"):
        site.post(READ, {"hide": text})
    site.post(READ, {"unhide": "no emojis"})
    edited = {"job": "Plan my whole week", "rules": "no emojis", "private_rules": "never raise my divorce"}
    site.post(QUESTIONS, {"name": "Juno", **edited, **GO})
    site.post(READ, GO)
    assert holding("whole week") == holding("divorce") == ["owner/instructions.md"]
    assert holding("no emojis") == ["instructions.md"]


def test_an_edit_outlasts_a_change_of_voice(site, owner, begun):
    before = drafts.build_contents(owner, drafts.resume(owner))["self/identity.md"]
    site.post(f"{READ}?edit=self/identity.md", {"content": f"Mine first.\r\n\r\n{before}"})
    site.post(READ, {"warmth": "playful"})
    site.post(READ, GO)
    after = files.read(owner, souls.get(owner, "juno"), "self/identity.md").content
    assert after.startswith("Mine first.\n\n")
    assert after != f"Mine first.\n\n{before}"


def test_goals_edited_in_the_preview_become_rows_or_the_line_is_named(site, begun):
    address = f"{READ}?edit=self/goals.md"
    assert "Line 2" in site.post(address, {"content": "- Mine\nProse", **GO}).text
    site.post(address, {"content": "- Mine\n", **GO})
    assert [goal.title for goal in Soul.objects.get().goals.all()] == ["Mine"]


def test_pressing_create_twice_makes_one_soul(site, begun):
    site.post(READ, GO)
    site.post(READ, GO)
    assert Soul.objects.count() == 1
