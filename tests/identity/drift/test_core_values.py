import pytest
from django.core.cache import cache
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from identity import drift
from identity.drift import core_values, set_baseline, snapshots
from identity.errors import Forbidden, Invalid, NotFound, Stale
from identity.files import files, history_erasure
from identity.proposals import reviews
from identity.souls import souls
from identity.templatetags.drift import drift_effects
from identity.transactions import lock_soul
from presets import self_space
from tests.identity.drift.characters import IDENTITY, edit, propose, write

VALUE, HONEST, OWN = "I never diagnose.", "I say when I do not know.", "I keep things in order."


@pytest.fixture
def soul(owner):
    return souls.create(owner, "Juno", {IDENTITY: f"# Juno\n\n{OWN}\n\n## Values\n\n- {VALUE}\n- {HONEST}\n"})


def list_marked(soul):
    found = core_values.get_marks(soul)
    cache.clear()
    assert core_values.get_marks(soul) == found
    return {value for each in found.values() for value in each.held}


def is_flagged(owner, soul, old, new):
    return drift.assess(
        soul, {IDENTITY: files.read(owner, soul, IDENTITY).content.replace(old, new)}
    ).values_touched


def test_the_owner_alone_marks_and_unmarks(owner, agent, soul):
    assert list_marked(soul) == {VALUE, HONEST}
    with pytest.raises(Forbidden):
        core_values.set_marked(agent, soul, IDENTITY, core_values.make_handle(VALUE), False)
    with pytest.raises(Stale):
        core_values.set_marked(owner, soul, IDENTITY, core_values.make_handle("I was never there."), True)
    core_values.set_marked(owner, soul, IDENTITY, core_values.make_handle(VALUE), False)
    core_values.set_marked(owner, soul, IDENTITY, core_values.make_handle(OWN), True)
    edit(owner, soul, "# Juno", "# June")
    assert list_marked(soul) == list_marked(souls.copy(owner, soul, "Twin")) == {OWN, HONEST}
    assert is_flagged(owner, soul, OWN, "") == (OWN,) and is_flagged(owner, soul, VALUE, "") == ()
    assert [entry.verb for entry in soul.audit_entries.filter(verb__startswith="value").order_by("pk")] == [
        "value.unmarked",
        "value.marked",
    ]


def test_marks_outlive_their_heading_and_every_word(owner, soul):
    edit(owner, soul, HONEST, f"{HONEST}\n- I keep secrets.")
    edit(owner, soul, "## Values", "## Odds and ends")
    edit(owner, soul, VALUE, "Medical verdicts are for doctors.")
    edit(owner, soul, HONEST, "I say when.\n- I do not know.")
    assert list_marked(soul) == {
        "Medical verdicts are for doctors.",
        "I say when.",
        "I do not know.",
        "I keep secrets.",
    }
    assert is_flagged(owner, soul, "I keep secrets.", "I never keep secrets.") == ("I keep secrets.",)


def test_a_removed_value_is_marked_again_when_it_returns(owner, soul):
    core_values.set_marked(owner, soul, IDENTITY, core_values.make_handle(OWN), True)
    edit(owner, soul, f"{OWN}\n", "")
    assert core_values.get_file_marks(soul, IDENTITY).lost == {OWN}
    files.restore(owner, soul, IDENTITY, 1)
    assert OWN in list_marked(soul)


def test_a_value_cannot_slip_out_of_the_identity_unflagged(owner, soul):
    text = files.read(owner, soul, IDENTITY).content.replace(f"- {VALUE}\n", "")
    assert drift.assess(soul, {IDENTITY: text, "core/aside.md": VALUE}).values_touched == (VALUE,)
    assert VALUE in is_flagged(owner, soul, VALUE, f"<!-- {VALUE} -->")


def test_affirming_keeps_the_marks_and_lets_go_of_what_is_gone(owner, soul):
    edit(owner, soul, f"## Values\n\n- {VALUE}\n", "## Habits\n\n")
    assert [shift.before for shift in drift.get_status(soul).values_changed] == [VALUE, HONEST]
    drift.affirm(owner, soul, drift.get_status(soul).seal)
    assert list(core_values.get_file_marks(soul, IDENTITY).marked) == [HONEST]


def test_an_edit_that_was_rolled_back_leaves_no_mark(owner, soul):
    with transaction.atomic():
        edit(owner, soul, HONEST, f"{HONEST}\n- I keep secrets.")
        assert "I keep secrets." in core_values.get_file_marks(soul, IDENTITY).marked
        transaction.set_rollback(True)
    write(owner, soul, f"{VALUE}\n\n{HONEST}\n")
    assert set(core_values.get_file_marks(soul, IDENTITY).marked) == {VALUE, HONEST}


RULE = "Never email a client."
RULES = f"## Rules\n\n- {RULE}\n"
PRIVATE = "owner/instructions.md"


@pytest.mark.parametrize(
    "path", ["instructions.md", "self/methodology.md", "shared/instructions.md", "playbook/mail.md", PRIVATE]
)
def test_a_rule_is_guarded_and_marks_are_copied_in_every_protected_file(owner, soul, path):
    text = f"I sort the post.\n\n{RULES}"
    write(owner, soul, text, path)
    core_values.set_marked(owner, soul, path, core_values.make_handle("I sort the post."), True)
    self_space.switch(owner, soul, False)
    for each in (soul, souls.copy(owner, soul, "Twin")):
        assert drift.assess(each, {path: text.replace("Never", "Do not")}).values_touched == (RULE,)
        assert set(drift.assess(each, {path: None}).values_touched) == {RULE, "I sort the post."}
        assert not drift.assess(each, {path: f"{text}- Be brief.\n"}).flagged


def test_a_file_that_the_agent_writes_has_values_only_once_it_is_protected(owner, agent, soul):
    note = "self/memory/mail.md"
    write(agent, soul, "## Rules\n\n- A draft.\n- Another.\n", note)
    write(agent, soul, RULES, note)
    assert RULE not in list_marked(soul)
    with pytest.raises(Invalid, match="protected"):
        core_values.set_marked(owner, soul, note, core_values.make_handle(RULE), True)
    files.protect(owner, soul, note, locked=True)
    assert list(core_values.get_file_marks(soul, note).marked) == [RULE]


def test_a_private_rule_enters_no_baseline_and_reaches_no_moderator(owner, agent, moderator, outsider, soul):
    write(owner, soul, RULES, PRIVATE)
    write(owner, soul, "## Rules\n\n- Be brief.\n", "instructions.md")
    drift.affirm(owner, soul, drift.get_status(soul).seal)
    assert not soul.baselines.filter(files__revision__path=PRIVATE).exists()
    public = propose(agent, soul, "", "\nI hum.\n", "instructions.md")
    private = propose(agent, soul, "Never", "Always", PRIVATE)
    assert private.flagged and reviews.review(owner, private.pk).confirmation

    def seen(actor, proposal):
        assessment = reviews.review(actor, proposal.pk).assessment
        return {value.text for value in drift_effects(assessment, actor.user)["values"]}

    assert seen(owner, public) == {VALUE, HONEST, RULE, "Be brief."}
    assert seen(moderator, public) == {"Be brief."}
    for actor, proposal in [(moderator, private), (outsider, public)]:
        with pytest.raises(NotFound):
            seen(actor, proposal)


def test_a_private_file_that_is_made_public_leaves_its_earlier_rules_behind(owner, soul):
    write(owner, soul, f"{RULES}\n## More rules\n\n- Never mention my divorce.\n", PRIVATE)
    write(owner, soul, RULES, PRIVATE)
    files.rename(owner, soul, PRIVATE, "core/rules.md")
    assert core_values.get_file_marks(soul, "core/rules.md").marked == {RULE: RULE}


def test_erased_words_leave_the_marks_of_a_private_file(owner, soul):
    file = write(owner, soul, "I sort the post. Ask Ingrid first.\n", PRIVATE)
    core_values.set_marked(owner, soul, PRIVATE, core_values.make_handle(file.content.strip()), True)
    assert "Ingrid" in str(core_values.get_marks(soul))

    def cut(text):
        return text.replace("Ask Ingrid first.", "[erased]")

    with lock_soul(soul):
        file.head.content = cut(file.content)
        history_erasure.rewrite_revision(file.head)
        history_erasure.finish(owner, soul, file, cut)
    assert core_values.get_file_marks(soul, PRIVATE).held == ["I sort the post. [erased]"]
    assert "Ingrid" not in f"{core_values.get_marks(soul)}{list(soul.markings.values())}"


def test_marks_that_the_last_release_stored_find_their_passages(owner, soul):
    file = write(
        owner, soul, "> Ask me\n> first.\n\n## Values\n\n- I am ~~loud~~ calm.\n- I hum. <!-- x -->\n"
    )
    stored = [["> Ask me > first."] * 2, ["I am calm."] * 2]
    soul.markings.create(owner=owner.user, revision=file.head, marked=stored, unmarked=["I hum."])
    held = core_values.get_file_marks(soul, IDENTITY)
    assert (held.held, held.lost) == (["Ask me first.", "I am ~~loud~~ calm."], frozenset())


def test_storing_a_baseline_lets_go_of_values_that_its_texts_lack(owner, soul):
    write(owner, soul, f"## Values\n\n- {HONEST}\n")
    with lock_soul(soul):
        set_baseline.store_baseline(
            soul, [version.pk for version in snapshots.load_current(soul, {}).values()]
        )
    assert core_values.get_file_marks(soul, IDENTITY).marked == {HONEST: HONEST}


def test_listing_the_values_reads_only_files_that_changed(owner, soul, monkeypatch):
    def count_cold_queries(numbers):
        for number in numbers:
            write(owner, soul, f"Step {number}.\n", f"playbook/{number}.md")
        cache.clear()
        with CaptureQueriesContext(connection) as captured:
            core_values.get_marks(soul)
        return len(captured)

    assert count_cold_queries(range(2)) == count_cold_queries(range(2, 20))
    read, original = [], core_values._read_contents
    monkeypatch.setattr(
        core_values, "_read_contents", lambda versions: read.extend(versions) or original(versions)
    )
    core_values.get_marks(soul)
    write(owner, soul, RULES, "playbook/3.md")
    assert core_values.get_file_marks(soul, "playbook/3.md").held == [RULE]
    assert {version.path for version in read} == {"playbook/3.md"}
