"""Each answer goes whole to one known place, and the private ones go nowhere else."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from identity.accounts import tokens
from identity.actors import Actor
from identity.drift import default_core_values
from identity.errors import Invalid
from identity.files import goals_file, paths
from identity.proposals import proposals
from presets.wizard import seeds
from tests.conftest import Api

AS_PEOPLE_TYPE = [
    "I study heat stress in Acropora spp. vs. Porites. pls dont write essays, i hate that.",
    "need help w my taxes and invoices im a freelance designer. no emojis. be brief. dont ever email clients "
    "without asking me first. my wife has cancer so some weeks im just gone",
    "Soy profesora de historia. Quiero ayuda para preparar exámenes. Tomo sertralina por las mañanas.",
    "Help me plan how to come out at work",
    "I'm a race engineer. Plot tyre deg for each stint and draft notes on the character of the car.",
]


def plant(owner, **answers):
    return seeds.create_soul(owner, seeds.derive({"name": "Juno", "preset": "personal-assistant", **answers}))


def texts(soul):
    return {file.path: file.content for file in soul.files.all()}


@pytest.mark.parametrize("description", AS_PEOPLE_TYPE, ids=range(5))
@pytest.mark.parametrize("embedder", ["off", "real_model"])
def test_the_free_answer_alone_is_kept_whole_and_private_and_nothing_is_guessed(
    owner, description, embedder, request
):
    if embedder != "off":
        request.getfixturevalue(embedder)
    soul = plant(owner, description=description)
    written = texts(soul)
    assert written.pop(paths.DESCRIPTION) == description
    assert description in Api(tokens.issue(owner, soul, "t")).prompt()
    assert not soul.goals.exists()

    derived = seeds.get_accepted_seed(owner, soul).derivation
    assert derived["domain"] in ("general", *["research"] * ("Acropora" in description))
    settings = seeds.Derivation.model_validate(derived).settings
    assert written == {
        path: text
        for path, text in texts(plant(owner, description="x", corrections=settings)).items()
        if path != paths.DESCRIPTION
    }


@pytest.mark.parametrize("self_space", [True, False])
@pytest.mark.parametrize("kind", ["rules", "private_rules"])
def test_each_rule_is_a_core_value(owner, self_space, kind):
    soul = plant(owner, job="Do my taxes", self_space=self_space, **{kind: ["no emojis", "nie raten"]})
    secret = tokens.issue(owner, soul, "t")
    assert "- no emojis\n- nie raten" in Api(secret).prompt()
    file = soul.files.get(head__content__contains="nie raten")
    assert paths.is_private(file.path) == (kind == "private_rules")
    changed = file.content.replace("nie raten", "gern raten")
    agent = Actor.agent(tokens.authenticate(secret))
    assert proposals.propose(agent, soul, file.path, changed, file.revision, "Why not").flagged


def test_the_soul_says_in_which_language_it_answers(owner):
    assert "The language to answer in: Euskara" in texts(plant(owner, language="Euskara"))["instructions.md"]
    assert "the language that the owner writes in" in texts(plant(owner))["instructions.md"]


def test_what_the_owner_says_of_themselves_is_the_portrait(owner):
    about = "I live in Porto.\n\nTwo kids."
    assert [path for path, text in texts(plant(owner, about=about)).items() if about in text] == [
        paths.PORTRAIT
    ]


def test_a_description_has_no_limit_but_that_of_a_file(owner):
    assert len(texts(plant(owner, description="word " * 40_000))[paths.DESCRIPTION]) == 200_000
    with pytest.raises(Invalid, match="A goal may be at most 500 characters"):
        plant(owner, goals=["word " * 200])


PIECES = [
    "spp.",
    "vs.",
    "e.g.",
    "i hate that.",
    "and",
    "but",
    "my wife",
    ",",
    ";",
    "!",
    "#",
    "##",
    "-",
    "1.",
    ">",
]
PIECES += [
    "```",
    "<!--",
    "-->",
    "~~",
    "**",
    "$name",
    "{{ x }}",
    "Next:",
    "---",
    "で。",
    "¿qué?",
    "👩‍💻",
    "\n",
    "\t",
]
TEXT = st.lists(st.sampled_from(PIECES) | st.text("abc xyz", max_size=8), max_size=12).map(" ".join)


@seed(15)
@settings(max_examples=100, deadline=None)
@given(st.lists(TEXT, min_size=8, max_size=8), st.booleans(), st.booleans())
@pytest.mark.django_db
def test_no_answer_is_split_or_quoted_in_part(typed, self_space, private_job):
    # Each answer opens and closes with a word of its own, so a part of it anywhere would be found.
    job, *rest, description, about = (f"begin{n}q {text} end{n}q" for n, text in enumerate(typed))
    answers = {"job": job, "goals": rest[:2], "rules": rest[2:4], "private_rules": rest[4:]}
    answers |= {"description": description, "about": about, "private": ["job"] * private_job}
    files = seeds.compose(
        seeds.derive({"name": "J", "preset": "experimental", "self_space": self_space, **answers})
    )

    job, *rest = (" ".join(text.split()) for text in (job, *rest))
    with_job = (
        [paths.PRIVATE_INSTRUCTIONS] if private_job else [paths.IDENTITY] * self_space + [paths.INSTRUCTIONS]
    )
    places = [with_job, *[[paths.GOALS]] * 2, *[[paths.INSTRUCTIONS]] * 2, [paths.PRIVATE_INSTRUCTIONS]]
    places += [[paths.DESCRIPTION], [paths.PORTRAIT]]
    for n, (answer, wanted) in enumerate(zip([job, *rest, description, about], places, strict=True)):
        assert [path for path, text in files.items() if answer in text] == wanted
        left = "".join(text.replace(answer, "") for text in files.values())
        assert f"begin{n}q" not in left
        assert f"end{n}q" not in left
    assert [goal.title for goal in goals_file.parse(files[paths.GOALS])] == rest[:2]
    assert default_core_values.list_default_values(files[paths.INSTRUCTIONS]) == rest[2:4]
