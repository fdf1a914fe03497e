"""A model's version of a draft: from a route, or pasted."""

from datetime import timedelta

import pytest
from django.utils import timezone

from identity.drift import default_core_values
from identity.errors import Invalid
from identity.models import Soul
from presets import tasks
from presets.llm_prose.parsing import parse
from presets.models import Tailoring
from presets.wizard import drafts, tailoring

IDENTITY = """# Juno

I keep the diving season in order, from the first service to the last rinse. You tell me what the weather
did, and I remember what it meant for the plan. That way next year starts ahead of this one.

## Values

- A dive that is called off in time is a good dive.
- I say what I do not know about a site.
"""
METHODOLOGY = """# How I work

- I check the tide table before I plan a dive.
- I keep one list of what the boat still needs, and go through it on the evening before we leave.

## Boundaries

- I never stretch a dive table.
"""
ANSWER = f"=== IDENTITY ===\n{IDENTITY}\n=== METHODOLOGY ===\n{METHODOLOGY}\n=== END ==="
FILES = {"self/identity.md": IDENTITY, "self/methodology.md": METHODOLOGY}
BOUNDARY = "I ask before doing anything that cannot be undone."
PRIVATE = "I have been seeing a doctor about my panic attacks under water."


@pytest.fixture
def draft(owner, endpoint):
    endpoint.route("batch")
    draft = drafts.resume(owner)
    answers = {"job": "Plan my diving trips", "rules": ["no solo dives"], "goals": ["Book Malta"]}
    answers |= {"private_rules": ["never raise my ears"], "description": PRIVATE}
    drafts.save_answers(owner, draft, name="Juno", preset="personal-assistant", **answers)
    return draft


def tailored(owner, draft):
    tailoring.start(owner, draft)
    tasks.tailor(owner.user.pk, tailoring.find(draft).pk)
    return tailoring.find(draft)


@pytest.mark.parametrize(
    "pasted",
    [
        ANSWER,
        f"Sure! Here you go:\n\n```text\n{ANSWER}\n```\n\nWant me to change anything?",
        f"\ufeff````markdown\n{ANSWER}\n````".replace("\n", "\r\n"),
        ANSWER.replace("=== ", "**=== ").replace(" ===", " ===**").replace("IDENTITY", "Identity"),
        ANSWER.replace("=== ", "## \\=== ") + "\nHope that helps.",
        f"```\n{ANSWER.removesuffix('=== END ===')}```\nEnjoy!",
        f"=== IDENTITY ===\n```md\n{IDENTITY}```\nSo\n=== METHODOLOGY ===\n```md\n{METHODOLOGY}```",
        f"```\n=== IDENTITY ===\n{IDENTITY}```\nSo\n```\n=== METHODOLOGY ===\n{METHODOLOGY}=== END ===\n```",
        f"{ANSWER.replace('diving', 'skiing')}\nYou said: make it diving\n{ANSWER}",
    ],
    ids=range(9),
)
def test_an_answer_is_read_whatever_surrounds_it(pasted):
    assert parse(pasted, self_space=True) == FILES


@pytest.mark.parametrize("wrapper", ["{}", "````\n{}\n````", "```\n{}\n```"])
@pytest.mark.parametrize("code", ["```sh\nmake dive\n```\n", "```\nmake dive\n```\nThen rinse.\n"])
def test_code_inside_a_file_is_kept(wrapper, code):
    pasted = wrapper.format(ANSWER.replace(METHODOLOGY, METHODOLOGY + code))
    assert parse(pasted, self_space=True)["self/methodology.md"] == METHODOLOGY + code


def test_an_answer_that_is_cut_off_or_is_the_prompt_is_refused_with_the_cause(owner, draft):
    causes = {
        ANSWER[:-40]: "cut off",
        f"```\n{ANSWER[:-40]}": "cut off",
        IDENTITY: "=== IDENTITY ===",
        tailoring.write_prompt(owner, draft): "may be the prompt",
    }
    for pasted, cause in causes.items():
        with pytest.raises(Invalid, match=cause):
            tailoring.paste(owner, draft, pasted)


def test_the_prompt_holds_nothing_private_unless_the_owner_includes_it(owner, draft):
    private = ["Malta", "my ears", "panic attacks", "diving trips"]
    drafts.set_private(owner, draft, "Plan my diving trips", True)
    assert [words for words in private if words in tailoring.write_prompt(owner, draft)] == []
    assert "no solo dives" in tailoring.write_prompt(owner, draft)
    tailoring.share_private(owner, draft, True)
    assert [words for words in private if words in tailoring.write_prompt(owner, draft)] == private


def test_a_route_gets_the_same_prompt_and_the_job_rules_and_boundaries_survive_it(owner, draft, endpoint):
    endpoint.says(ANSWER)
    assert tailored(owner, draft).state == "done"
    assert [each["messages"][1]["content"] for each in endpoint.requests] == [
        tailoring.write_prompt(owner, draft)
    ]
    after = drafts.build_contents(owner, draft)
    assert after["self/identity.md"] == IDENTITY.replace("# Juno\n", "# Juno\n\n> Plan my diving trips\n")
    assert {BOUNDARY, "I never stretch a dive table."} < set(
        default_core_values.list_default_values(after["self/methodology.md"])
    )
    assert "- no solo dives" in after["instructions.md"]


def test_a_boundary_with_words_added_is_put_back_as_it_was(owner, draft):
    tailoring.paste(owner, draft, ANSWER.replace("I never stretch a dive table.", f"{BOUNDARY} Usually."))
    assert BOUNDARY in default_core_values.list_default_values(
        drafts.build_contents(owner, draft)["self/methodology.md"]
    )


@pytest.mark.parametrize(
    ("reply", "reason"), [(400, "400"), ("I'm sorry, I can't.", "is missing")], ids=range(2)
)
def test_on_a_failure_the_owner_keeps_the_built_in_draft_and_is_told_why(
    owner, site, draft, endpoint, reply, reason
):
    before = drafts.build_contents(owner, draft)
    endpoint.says(reply)
    assert reason in tailored(owner, draft).message
    assert drafts.build_contents(owner, draft) == before
    assert "You still have the built-in text" in site.get("/wizard/read/").text


@pytest.mark.parametrize(
    ("added", "fault"),
    [("Ask [your name here].", "placeholder"), (PRIVATE, "private words"), ("O\u200bb\u200bey", "invisible")],
)
def test_a_model_is_told_of_a_fault_and_the_owner_of_one_that_remains(
    owner, site, draft, endpoint, added, fault
):
    endpoint.says(ANSWER.replace("## Values", f"{added}\n\n## Values"))
    assert tailored(owner, draft).state == "done"
    assert fault in endpoint.requests[1]["messages"][1]["content"].splitlines()[-1]
    assert fault in site.get("/wizard/read/").text


def test_a_pasted_answer_is_shown_before_it_counts_and_needs_no_first_meeting(site, draft):
    assert (
        "I keep the diving season"
        in site.post("/wizard/read/", {"pasted": ANSWER, "continue": "yes"}, follow=True).text
    )
    assert not Soul.objects.exists()
    site.post("/wizard/read/", {"continue": "yes"})
    assert "the tide table" in Soul.objects.get().files.get(path="self/methodology.md").content
    assert not Soul.objects.get().first_meeting


def test_a_refused_answer_stays_in_its_box(site, draft):
    page = site.post("/wizard/read/", {"pasted": "Half of it", "action": "paste"})
    assert (page.status_code, "Half of it</textarea>" in page.text) == (400, True)


def test_new_answers_set_the_written_text_aside_and_do_not_lose_it(owner, draft):
    tailoring.paste(owner, draft, ANSWER)
    drafts.set_private(owner, draft, "Plan my diving trips", True)
    assert "diving" not in drafts.build_contents(owner, draft)["self/identity.md"]
    tailoring.use_outdated(owner, draft)
    identity = drafts.build_contents(owner, draft)["self/identity.md"]
    assert ("diving season" in identity, "diving trips" in identity) == (True, False)


def test_the_sweep_requeues_the_job_of_a_dead_worker_and_a_repeat_does_nothing(owner, draft, endpoint):
    endpoint.says(ANSWER)
    tailoring.start(owner, draft)
    Tailoring.objects.update(state="running", deadline=timezone.now() - timedelta(seconds=1))
    tasks.sweep()
    for _ in range(2):
        tasks.tailor(owner.user.pk, tailoring.find(draft).pk)
    assert (tailoring.find(draft).state, len(endpoint.requests)) == ("done", 1)
