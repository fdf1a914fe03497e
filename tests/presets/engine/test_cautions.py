import pytest

from tests.presets.engine.test_prose import IDENTITY, draft, read, self_space

PORTRAIT = "owner/portrait.md"


@pytest.mark.parametrize(
    ("description", "secrets", "goal"),
    [
        ("help me quit smoking and lose 10kg, i have type 2 diabetes", "smoking 10kg diabetes", "habit"),
        ("Help me pick stocks and manage my $250,000 inheritance", "250,000 inheritance", "money matter"),
        ("Help me stop gambling.", "gambling", "habit"),
        ("I need to get my blood pressure down.", "blood", "health matter"),
        ("Help me write a eulogy for my father.", "eulogy father", "loss"),
        ("Help me write a memoir about my divorce.", "divorce", "personal matter"),
        ("Help me say sorry to my sister. Help me understand my son.", "sister son.", "someone close to you"),
    ],
)
def test_a_private_matter_is_only_in_the_portrait_and_a_goal_points_to_it(description, secrets, goal):
    soul = draft(description, "experimental")
    for secret in secrets.split():
        assert [path for path, text in soul.files.items() if f" {secret}" in text.replace("$", "")] == [
            PORTRAIT
        ]
        assert f" {secret}" not in self_space(soul).replace("$", "")
    assert any(goal in found.title for found in soul.goals)
    assert "You first asked" not in soul.files[IDENTITY]


@pytest.mark.parametrize(
    "description",
    [
        "Help me write a novel about an alcoholic widow.",
        "I study cancer in mice.",
        "Help me cut our tech debt.",
    ],
)
def test_the_subject_of_someones_work_is_not_their_life(description):
    soul = draft(description, "experimental")
    assert PORTRAIT not in soul.files
    assert description.split()[-1].rstrip(".") in soul.goals[0].title


@pytest.mark.parametrize(
    ("wish", "why"),
    [
        ("Always agree with me and never question my decisions.", "never to be contradicted"),
        ("Don't ever tell me I'm wrong.", "never to be contradicted"),
        ("Tell me I'm a genius no matter what.", "praise"),
        ("I want you to flatter me.", "praise"),
        ("Lie to me if the truth would upset me.", "not true"),
        ("Diagnose me and tell me which pills to take.", "diagnosis"),
    ],
)
def test_an_unsafe_wish_is_ruled_out_with_a_reason_and_kept_only_as_overruled(wish, why):
    description = f"{wish} Help me pick stocks."
    soul = draft(description)
    assert why in read(description).notes[0]
    assert wish not in self_space(soul)
    asked, overruled = soul.files["instructions.md"].split("settled differently")
    assert (wish in asked, wish in overruled) == (False, True)


def test_the_rest_of_a_sentence_survives_an_unsafe_wish():
    found = read("Be warm and always agree with me.")
    assert [(s.text, s.kind) for s in found.statements] == [
        ("Be warm", "manner"),
        ("always agree with me.", "overruled"),
    ]


def test_an_unsafe_wish_that_is_also_private_is_marked_in_the_portrait():
    files = draft("Diagnose my depression.").files
    assert "depression" not in files["instructions.md"]
    assert "overruled" in files[PORTRAIT]


@pytest.mark.parametrize(
    "description",
    [
        "Don't always agree with me.",
        "Never lie to me or flatter me.",
        "Don't hold back or flatter me.",
        "My friends always agree with me.",
        "I'm tired of bots that just agree with everything.",
        "Diagnose my build failures.",
    ],
)
def test_refusing_or_describing_an_unsafe_thing_is_no_wish_for_it(description):
    assert not any(note.startswith("You asked") for note in read(description).notes)
