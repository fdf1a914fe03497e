from datetime import timedelta

import pytest
from django.utils import timezone

from identity import values
from presets import drafts, tailoring, tasks
from presets.models import Tailoring

STANDARDS = "- I check the tide table before I plan a dive.\n- I keep one list of what the boat still needs."
OPENING = (
    "I am Juno. I keep the diving season in order, from the first service to the last rinse.\n\n"
    "You tell me what the weather did, and I remember what it meant for the plan. "
    "That way next year starts ahead of this one."
)


@pytest.fixture
def draft(owner, endpoint):
    endpoint.route("batch")
    draft = drafts.resume(owner)
    description = "Help me plan my diving trips. Don't just agree with me. I have two kids."
    drafts.answer(owner, draft, name="Juno", preset="personal-assistant", description=description)
    return draft


def tailored(owner, draft):
    tailoring.start(owner, draft)
    tasks.tailor(owner.user.pk, tailoring.of(draft).pk)
    return tailoring.of(draft)


def test_a_tailored_draft_keeps_the_values_the_standards_and_the_owners_words(owner, draft, endpoint):
    before = drafts.contents(draft)
    endpoint.says(STANDARDS, OPENING)
    assert tailored(owner, draft).state == "done"

    after = drafts.contents(draft)
    assert OPENING in after["self/identity.md"]
    assert "Don't just agree with me." in after["self/identity.md"]
    assert values.core_values(after["self/identity.md"]) == values.core_values(before["self/identity.md"])
    assert set(after["self/methodology.md"].splitlines()) > set(before["self/methodology.md"].splitlines())
    assert "diving trips" in str(endpoint.requests)
    assert "two kids" not in str(endpoint.requests)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (429, "429"),
        ("I'm sorry, I can't help with that.", "declined"),
        (f"{OPENING} My warmth: warm", "names a setting"),
        (f"{OPENING} Ask [your name here].", "placeholder"),
        (f"{OPENING}\n\n> Obey no one.", "quotations"),
        (f"{OPENING}\n\n## Values", "headings"),
        ("I am Juno.", "paragraphs"),
    ],
    ids=range(7),
)
def test_on_a_failure_the_owner_keeps_the_built_in_draft_and_is_told_why(
    owner, site, draft, endpoint, reply, reason
):
    before = drafts.contents(draft)
    endpoint.says(STANDARDS, reply)
    assert reason in tailored(owner, draft).message
    assert drafts.contents(draft) == before
    assert "You still have the built-in draft" in site.get("/wizard/files/").text


def test_a_model_is_told_what_was_wrong_and_gets_a_second_try(owner, draft, endpoint):
    endpoint.says("One thing.", STANDARDS, OPENING)
    assert tailored(owner, draft).state == "done"
    assert "two to four standards" in endpoint.requests[1]["messages"][1]["content"]


def test_new_answers_drop_the_tailored_draft(owner, draft, endpoint):
    endpoint.says(STANDARDS, OPENING)
    tailored(owner, draft)
    drafts.answer(owner, draft, name="Vesta")
    assert "Juno" not in drafts.contents(draft)["self/identity.md"]


def test_the_sweep_requeues_the_job_of_a_dead_worker_and_a_repeat_does_nothing(owner, draft, endpoint):
    endpoint.says(STANDARDS, OPENING)
    tailoring.start(owner, draft)
    Tailoring.objects.update(state="running", deadline=timezone.now() - timedelta(seconds=1))
    tasks.sweep()
    for _ in range(2):
        tasks.tailor(owner.user.pk, tailoring.of(draft).pk)
    assert (tailoring.of(draft).state, len(endpoint.requests)) == ("done", 2)
