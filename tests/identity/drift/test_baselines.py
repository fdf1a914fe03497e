import pytest

from identity import drift
from identity.drift import core_values, evolution, timeline
from identity.errors import Forbidden, Invalid, NotFound, Proposed, Stale
from identity.files import files
from identity.models import Soul
from identity.souls import souls
from presets import self_space
from presets.wizard import seeds
from tests.identity.drift.characters import CHARACTER, EDITS, IDENTITY, LESSONS, approve, edit, propose, write
from transfer.importers import applying
from transfer.importers.plans import File, Plan

PEOPLE = "self/relationships.md"


def measure_change(soul):
    return drift.get_status(soul).now.change


def test_twenty_small_edits_raise_the_alarm_though_the_first_did_not(owner, agent, soul):
    flags = [approve(owner, propose(agent, soul, *pair)).flagged for pair in EDITS]
    assert not any(flags[:3]) and all(flags[-5:])
    assert drift.get_status(soul).over_budget


def test_twenty_lessons_use_none_of_the_budget(owner, agent, soul):
    assert not any(approve(owner, propose(agent, soul, "", f"- {text}\n")).flagged for text in LESSONS)
    standing = drift.get_status(soul)
    assert standing.now.change == 0 and standing.now.growth > 0.3


def test_over_the_budget_neither_a_lesson_nor_a_step_back_is_flagged(owner, soul):
    for pair in EDITS:
        text = edit(owner, soul, *pair).content
    assert not drift.assess(soul, {IDENTITY: f"{text}- {LESSONS[0]}\n"}).flagged
    assert not drift.assess(soul, {IDENTITY: text.replace(*EDITS[0][::-1])}).flagged


def test_affirming_needs_the_owner_and_the_state_that_was_shown(owner, agent, moderator, soul):
    edit(owner, soul, *EDITS[0])
    shown = drift.get_status(soul).seal
    for actor, refusal in [(agent, Forbidden), (moderator, NotFound)]:
        with pytest.raises(refusal):
            drift.affirm(actor, soul, shown)
    write(owner, soul, "Be brief.\n", "shared/instructions.md")
    with pytest.raises(Stale):
        drift.affirm(owner, soul, shown)
    assert measure_change(soul) > 0

    shown = drift.get_status(soul).seal
    write(agent, soul, "A good day.\n", "self/journal/today.md")
    drift.affirm(owner, soul, shown)
    assert drift.get_status(soul).now.shifts == ()
    assert soul.audit_entries.filter(verb="baseline.affirmed").count() == 1


@pytest.mark.parametrize("path", ["owner/portrait.md", "ops/derivation.md", PEOPLE])
def test_files_that_are_not_its_character_are_not_measured(owner, soul, path):
    assessment = drift.assess(soul, {path: "I diagnose.\n"})
    assert assessment is None or assessment.effects[0].after.shifts == ()
    write(owner, soul, "I diagnose.\n", path)
    assert not drift.get_status(soul).moved


def test_switching_self_space_off_neither_drifts_nor_hides(owner, soul):
    self_space.switch(owner, soul, False)
    assert measure_change(soul) == 0
    edit(owner, soul, *EDITS[0])
    assert measure_change(soul) > 0


def test_a_file_of_the_baseline_is_measured_after_it_is_unprotected(owner, agent, soul):
    note = "self/memory/greetings.md"
    write(owner, soul, "I greet Sam by name.\n", note)
    files.protect(owner, soul, note, locked=True)
    drift.affirm(owner, soul, drift.get_status(soul).seal)
    files.protect(owner, soul, note, locked=False)
    write(agent, soul, "Nothing.\n", note)
    assert measure_change(soul) > 0


@pytest.mark.parametrize("path", ["notes/old.md", "self/journal/old.md", "owner/old.md", None])
def test_an_identity_that_leaves_the_prompt_is_removed(owner, soul, path):
    assessment = drift.assess(soul, {IDENTITY: None} | ({path: CHARACTER} if path else {}))
    if path:
        files.rename(owner, soul, IDENTITY, path)
    else:
        files.archive(owner, soul, IDENTITY)
    assert assessment.over_budget and len(assessment.values_touched) == 2
    assert measure_change(soul) == assessment.effects[0].after.change > 0.5


def test_sentences_parked_in_a_file_that_is_not_loaded_are_removed(owner, soul):
    write(owner, soul, f"# Attic\n\n{CHARACTER}", "playbook/attic.md")
    write(owner, soul, "# Juno\n")
    assert measure_change(soul) > 0.5


def test_a_shared_note_that_stops_loading_is_removed_and_a_renamed_one_is_not(owner):
    note = "shared/core/tone.md"
    soul = souls.create(owner, "Ash", {note: "---\nload: head\n---\nI am kind.\n"})
    files.rename(owner, soul, note, "shared/core/manner.md")
    assert drift.get_status(soul).now.shifts == ()
    edit(owner, soul, "load: head", "load: later", "shared/core/manner.md")
    assert measure_change(soul) > 0.5


def test_a_shared_change_is_assessed_for_every_soul_that_it_reaches(owner, outsider, soul):
    souls.create(outsider, "Far", {IDENTITY: CHARACTER})
    plain = souls.create(owner, "Plain", {IDENTITY: "I sort the post.\n"})
    write(owner, soul, "I am kind.\n", "shared/instructions.md")
    core_values.set_marked(owner, soul, "shared/instructions.md", core_values.make_handle("I am kind."), True)
    assessment = drift.assess(plain, {"shared/instructions.md": "I am cold.\n"})
    assert [effect.standing.soul.name for effect in assessment.effects] == ["Plain", "Juno"]
    assert assessment.flagged and assessment.values_touched == ("I am kind.",)


def test_a_copy_keeps_its_originals_baselines_and_drift(owner, soul):
    edit(owner, soul, *EDITS[0])
    drift.affirm(owner, soul, drift.get_status(soul).seal)
    edit(owner, soul, *EDITS[1])
    twin, before = souls.copy(owner, soul, "Twin"), measure_change(soul)
    edit(owner, soul, *EDITS[2])
    assert measure_change(twin) == before > 0
    assert twin.baselines.count() == 2


def test_an_import_is_its_own_baseline(owner):
    plan = Plan("A folder")
    plan.files[IDENTITY] = File(IDENTITY, CHARACTER, "SOUL.md")
    plan.files["core/past.md"] = File("core/past.md", "I began as a list.\n", "PAST.md")
    soul, _ = applying.create(owner, plan, "Brought")
    assert len(drift.get_status(soul).affirmed) == 2 and not drift.get_status(soul).moved


def test_a_first_self_is_no_drift_and_is_guarded_from_then_on(owner):
    soul = seeds.create_soul(owner, seeds.derive({"name": "Reed", "preset": "research"}))
    assert not soul.self_space
    self_space.switch(owner, soul, True)
    assert not drift.get_status(soul).moved
    assert drift.assess(soul, {IDENTITY: "Anyone.\n"}).over_budget


@pytest.mark.parametrize(
    "record",
    ["# Notes\n", "---\npreset: x\n---\n# Notes\n", "---\nsettings:\n  evolution: adaptive\n---\n# Notes\n"],
)
def test_choosing_the_evolution_model_edits_the_record(owner, soul, record):
    write(owner, soul, record, "ops/derivation.md")
    evolution.choose(owner, soul, "stable")
    text = files.read(owner, soul, "ops/derivation.md").content
    assert soul.evolution == "stable" and text.count("evolution") == 1 and text.endswith("# Notes\n")
    with pytest.raises(Invalid, match="stable, adaptive, provisional"):
        evolution.choose(owner, soul, "wild")


def test_a_larger_budget_is_not_in_force_until_it_is_approved(owner, soul):
    Soul.objects.update(policy=Soul.Policy.MODERATOR)
    soul.refresh_from_db()
    with pytest.raises(Proposed):
        evolution.choose(owner, soul, "provisional")
    proposal = soul.proposals.get()
    assert (
        drift.assess(soul, {proposal.path: proposal.content}).effects[0].standing.budget
        == drift.get_status(soul).budget
    )
    assert Soul.objects.get().evolution == "adaptive"


def test_a_file_made_since_the_baseline_is_guarded_from_its_first_approved_text(owner, agent, soul):
    path, text = "core/lessons.md", " ".join(LESSONS)
    assert not approve(owner, propose(agent, soul, "", text, path)).flagged
    assert measure_change(soul) == 0 and drift.assess(soul, {path: "Nothing.\n"}).over_budget
    edit(owner, soul, LESSONS[0], "", path)
    standing = drift.get_status(soul)
    assert [shift.before for shift in standing.now.changed] == [LESSONS[0]]
    assert timeline.build_timeline(owner, standing, 60).points[-1].change == standing.now.change > 0
    files.archive(owner, soul, path)
    assert measure_change(soul) == 0


def test_a_note_is_guarded_from_the_text_that_it_had_when_it_was_protected(owner, agent, soul):
    note = "self/memory/greetings.md"
    write(agent, soul, "A draft.\n", note)
    write(agent, soul, "I greet Sam by name.\n", note)
    files.protect(owner, soul, note, locked=True)
    write(owner, soul, "Nothing.\n", note)
    assert [shift.before for shift in drift.get_status(soul).now.changed] == ["I greet Sam by name."]


def test_a_new_file_does_not_make_earlier_changes_weigh_less(owner, soul):
    edit(owner, soul, *EDITS[0])
    before = measure_change(soul)
    write(owner, soul, " ".join(LESSONS), "core/lessons.md")
    write(owner, soul, " ".join([*LESSONS, "One more."]), "core/lessons.md")
    assert measure_change(soul) == before
