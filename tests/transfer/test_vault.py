import json
import random
import re
from datetime import UTC, datetime, timedelta

import pytest

from identity import drift as baselines
from identity.accounts import tokens
from identity.actors import Actor
from identity.drift import core_values, snapshots, timeline
from identity.errors import Invalid
from identity.files import files, paths, revisions, unreviewed
from identity.proposals import proposals
from identity.souls import goals, observations
from memory import reminders
from memory.memories import links, memories
from memory.memories.memories import Fact
from memory.models import Link, Memory
from memory.sessions import sessions
from presets import self_space
from presets.wizard import seeds
from serving.bootstrap import sections
from soulkeep.client import export_folder
from tests.sizes import seed_range
from tests.transfer.importers.samples import imported, prompt, tree
from transfer import vault
from transfer.importers import applying, archive_reader, planning
from transfer.importers.choices import Choices
from transfer.platforms import file_layout

PIECES = [
    *(
        "plain words",
        "\n",
        "\r\n",
        "\r",
        "\n\n",
        " ",
        "\t",
        "\ufeff",
        "\u2028",
        "\x0c",
        "👩‍🚀",
        "می‌خواهم",
        "é",
        "e\u0301",
    ),
    *("\n---\n", "\n## Memory 1\n", "\n- date: never\n", "\n> ", "```", "</section>\n", "[[a]]", "\\u0000"),
    *(file_layout.UNREVIEWED_FILE, sections.UNREVIEWED, "---\nload: on-demand\n---\n", "password: hunter22x"),
]
OWNERS_PATHS = [
    *(
        "core/a b.md",
        "core/deep/er.md",
        "core/README.md",
        "index/地图.md",
        "playbook/x.md",
        "owner/portrait.md",
    ),
    *("SOUL.md", "AGENTS.md", "other/SOUL.md", "Memories/2024-01.md", "memory/2024-01-02.md", "secrets.md"),
    *(".hidden/a.md", ".git/a.md", "node_modules/a.md", "shared/instructions.md", "self/odd.md", "goals.md"),
]
AGENTS_PATHS = ["self/relationships.md", "self/memory/I hum.md", "self/journal/2024-01-02.md"]


def grow(chance, owner):
    def text():
        return "".join(chance.choices(PIECES, k=chance.randrange(8)))

    def write(actor, path, content):
        files.write(actor, soul, path, content, revisions.get_or_build_file(soul, path).live_revision)

    agent = Actor(owner.user, job="the agent")
    soul = seeds.create_soul(owner, seeds.derive({"name": "Juno", "preset": "personal-assistant"}))
    for path in chance.sample(OWNERS_PATHS, 9):
        write(owner, path, text())
    for path in AGENTS_PATHS:
        for actor in chance.sample([owner, agent], chance.randrange(3)):
            write(actor, path, f"Note {text()}")
    for number in range(chance.choice([0, 3, 40])):
        status = chance.choice(["active", "deferred", "done", "done"])
        goals.add(
            chance.choice([owner, agent]), soul, f"Goal {number % 30} {text()[:40]}", text()[:40], status
        )
    writable = [file.path for file in files.list_in_use(owner, soul).order_by("pk") if not file.protected]
    files.protect(owner, soul, chance.choice(writable), locked=True)

    start = datetime(1990, 1, 1, tzinfo=UTC)
    dates = [None, *(start + timedelta(seconds=chance.random() * 1e9) for _ in range(3))]
    facts = [Fact(f"{text()}fact{text()}", chance.choice(dates), text()[:60]) for _ in range(12)]
    rows = memories.remember(chance.choice([owner, agent]), soul, facts)
    first, second, third = chance.sample(sorted({row.pk for row in rows}), 3)
    links.add(owner, soul, first, chance.choice(Link.Kind.values), second)
    memories.set_archived(owner, soul, second, True)
    memories.set_pinned(owner, soul, third, True)
    observations.add(agent, soul, f"Seen {text()}")
    reminders.add(agent, soul, f"Call {text()[:40]}", start)
    session, _ = sessions.start(owner, soul)
    sessions.close(owner, soul, session.pk, summary=f"Did {text()}", handoff=f"Do {text()}")
    self_space.switch(owner, soul, chance.random() < 0.7)
    return soul


def state(actor, soul):
    rows = soul.memories.order_by("pk")
    return {
        "files": {
            file.path: (file.content, file.protected, file.unreviewed, file.reviewed_content, file.load)
            for file in files.list_in_use(actor, soul)
        },
        "settings": (soul.self_space, soul.evolution, seeds.get_accepted_seed(actor, soul).derivation),
        "goals": list(soul.goals.values_list("title", "next_step", "status")),
        "memories": list(
            rows.values_list("text", "occurred_at", "source", "origin", "created_at", "archived_at", "pinned")
        ),
        "links": set(
            Link.objects.filter(source__soul=soul).values_list("source__text", "kind", "target__text")
        ),
        "observations": list(soul.observations.values_list("text", "created_at")),
        "bootstrap": re.sub(r"(Reminder|Session|Memory) \d+,", r"\1 of any id,", prompt(actor, soul)),
    }


@pytest.mark.parametrize("seed", seed_range(12))
def test_export_then_import_is_exact(owner, outsider, tmp_path, seed):
    soul = grow(random.Random(seed), owner)
    written, _ = vault.write(owner, soul)
    export_folder.write(tmp_path, written)
    twin, outcome = applying.create(outsider, planning.build_plan(archive_reader.read(tmp_path)), "Juno")
    assert state(outsider, twin) == state(owner, soul)
    assert vault.write(outsider, twin)[0] == written
    assert not soul.self_space or drift(twin) == drift(soul)
    assert (list(outcome.skipped), outcome.warnings) == ([export_folder.RECORD], [])


def test_with_self_space_off_no_self_file_leaves_and_the_owner_is_told(owner):
    soul = seeds.create_soul(owner, seeds.derive({"name": "Juno", "preset": "personal-assistant"}))
    longest = max(files.read(owner, soul, paths.IDENTITY).content.splitlines(), key=len)
    self_space.switch(owner, soul, False)
    written, warnings = vault.write(owner, soul)
    assert "ops/goals.md" in written and not any(path.startswith("self/") for path in written)
    assert longest[:40] not in "".join(written.values()) and "Personality is off" in warnings[0]


def test_what_a_vault_does_not_carry_is_named(owner, soul):
    assert vault.write(owner, soul)[1] == [
        "The folder holds the soul as it is now. It does not carry its log."
    ]
    files.archive(owner, soul, "self/relationships.md")
    tokens.issue(owner, soul, "laptop")
    sessions.start(owner, soul)
    proposals.propose(owner, soul, "core/new.md", "New.", None, "Why not.")
    soul.policy = "owner"
    [warning] = vault.write(owner, soul)[1]
    assert warning.endswith(
        "earlier revisions (1), archived files (1), access tokens (1), conversations with no summary (1), "
        "proposals (1), approval policy (the owner), log."
    )


def test_each_field_of_a_memory_is_carried_or_named_as_left_out_or_worked_out_again():
    carried = {"text", "occurred_at", "source", "origin", "created_at", "archived_at", "pinned", "importance"}
    named = {"session", "accesses", "citations", "project", "message", "passage", "quote", "hidden"}
    named |= {"kind", "speaker", "context", "context_speaker", "history_import"}
    worked_out = {"id", "owner", "soul", "digest", "version", "active_day"}
    assert {field.name for field in Memory._meta.fields} == carried | named | worked_out


IDENTITY = "# Juno\n\nI speak plainly.\n\nI keep bees.\n\n## Values\n\n- I never flatter.\n- I like lists.\n"


@pytest.fixture
def drifted(owner, soul):
    """A soul with two baselines and marks of the owner's, which has changed in every way since."""

    def write(path, content):
        files.write(owner, soul, path, content, revisions.get_or_build_file(soul, path).live_revision)

    write(paths.IDENTITY, IDENTITY)
    for path in ("core/gone.md", "core/moved.md", "core/same.md", "shared/core/house.md"):
        write(path, f"I read {path} every morning.\n")
    baselines.affirm(owner, soul, baselines.get_status(soul).seal)
    core_values.set_marked(owner, soul, paths.IDENTITY, core_values.make_handle("I speak plainly."), True)
    core_values.set_marked(owner, soul, paths.IDENTITY, core_values.make_handle("I like lists."), False)
    write(
        paths.IDENTITY, IDENTITY.replace("speak plainly", "speak plainly at times").replace("never", "often")
    )
    write("shared/core/house.md", "Shoes come off at the door.\n")
    write("core/new.md", "I hum while I work. I whistle.\n")
    write("core/new.md", "I hum while I work.\n")
    write(paths.PRIVATE_INSTRUCTIONS, "Call me Sam.\n\n## Rules\n\n- No mail.\n")
    core_values.set_marked(
        owner, soul, paths.PRIVATE_INSTRUCTIONS, core_values.make_handle("Call me Sam."), True
    )
    core_values.set_marked(
        owner, soul, "shared/core/house.md", core_values.make_handle("Shoes come off at the door."), True
    )
    files.archive(owner, soul, "core/gone.md")
    files.rename(owner, soul, "core/moved.md", "playbook/moved.md")
    return soul


def drift(soul):
    standing = baselines.get_status(soul)
    return (
        standing.now,
        list(standing.marks.values()),
        [(row.affirmed_by, row.created_at) for row in snapshots.list_baselines(soul)],
    )


@pytest.mark.parametrize("same_owner", [False, True])
def test_drift_and_core_values_read_the_same_after_a_round_trip(owner, outsider, drifted, same_owner):
    actor, written = owner if same_owner else outsider, vault.write(owner, drifted)[0]
    twin, _ = imported(actor, written)
    assert drift(twin) == drift(drifted)
    standing = baselines.get_status(twin)
    assert (
        standing.now.change > 0
        and core_values.get_file_marks(twin, paths.IDENTITY).marked["I speak plainly at times."]
        == "I speak plainly."
    )
    assert "I like lists." not in core_values.get_file_marks(twin, paths.IDENTITY).marked
    assert timeline.build_timeline(actor, standing, 60).points[-1].change == standing.now.change
    assert vault.write(actor, twin)[0] == written


def test_a_soul_at_its_baseline_has_not_moved_after_a_round_trip(owner, outsider, drifted):
    baselines.affirm(owner, drifted, baselines.get_status(drifted).seal)
    assert not baselines.get_status(imported(outsider, vault.write(owner, drifted)[0])[0]).moved


def test_a_mark_follows_an_edit_made_in_the_vault(owner, outsider, drifted):
    written = vault.write(owner, drifted)[0]
    written[paths.IDENTITY] = written[paths.IDENTITY].replace("at times", "at most times")
    twin, _ = imported(outsider, written)
    assert (
        core_values.get_file_marks(twin, paths.IDENTITY).marked["I speak plainly at most times."]
        == "I speak plainly."
    )


def test_a_vault_that_has_only_the_identitys_marks_keeps_them(owner, outsider, drifted):
    written = vault.write(owner, drifted)[0]
    earlier = json.loads(written[".soulkeep/vault.json"])
    earlier["core_values"] = earlier.pop("marks")[paths.IDENTITY]
    twin, _ = imported(outsider, written | {".soulkeep/vault.json": json.dumps(earlier)})
    assert core_values.get_file_marks(twin, paths.IDENTITY) == core_values.get_file_marks(
        drifted, paths.IDENTITY
    )


@pytest.mark.parametrize("invited", [False, True])
def test_the_invitation_to_a_first_meeting_is_carried(owner, outsider, soul, invited):
    soul.first_meeting = invited
    soul.save()
    twin, _ = imported(outsider, vault.write(owner, soul)[0])
    twin.refresh_from_db()
    assert twin.first_meeting is invited


def test_a_file_that_is_left_out_does_not_come_in_with_a_baseline(owner, outsider, drifted):
    choices = Choices(leave_out=frozenset({"core/same.md"}))
    plan = planning.build_plan(tree(vault.write(owner, drifted)[0]), choices=choices)
    assert not applying.create(outsider, plan, "Twin")[0].files.filter(path="core/same.md").exists()


def test_a_vault_without_baselines_imports_whole_and_is_its_own_baseline(owner, outsider):
    soul = grow(random.Random(1), owner)
    soul.first_meeting = False
    soul.save(update_fields=["first_meeting"])
    written = vault.write(owner, soul)[0]
    released = json.loads(written[".soulkeep/vault.json"])
    del released["baselines"], released["marks"], released["first_texts"], released["first_meeting"]
    twin, _ = imported(outsider, written | {".soulkeep/vault.json": json.dumps(released)}, "Juno")
    assert state(outsider, twin) == state(owner, soul) and not baselines.get_status(twin).moved


def test_edits_made_in_obsidian_are_imported(owner, agent, soul):
    for number in range(12):
        goals.add(owner, soul, f"Old {number}", status="done")
    files.write(agent, soul, "self/relationships.md", "# People\n\nKim.\n", 1)
    memories.remember(owner, soul, [Fact("Sam likes tea.")])
    edited = vault.write(owner, soul)[0]
    del edited[paths.METHODOLOGY]
    edited[paths.IDENTITY] += "I hum.\n"
    edited[paths.GOALS] += "\n## Active\n\n- Paint\n"
    page = edited["Memories/Undated.md"].replace("tea", "coffee")
    edited["Memories/Undated.md"] = f"{page}- date: 2020-02-02\n\nSam has a cat.\n".replace("\n", "\r\n")
    edited |= {
        "core/new.md": "New.",
        "2024-05-06.md": "Rain.",
        ".obsidian/app.json": "{}",
        ".trash/a.md": "x",
    }

    twin, outcome = imported(owner, edited)
    text = prompt(owner, twin)
    assert "I hum." in text and "New." in text and "Check twice" not in text
    assert twin.goals.count() == 13 and set(outcome.skipped) == {".obsidian/app.json", ".trash/a.md"}
    assert {m.text: m.occurred_at and m.occurred_at.year for m in twin.memories.all()} == {
        "Sam likes coffee.": 2020,
        "Sam has a cat.": None,
        "Rain.": 2024,
    }
    unreviewed.undo(owner, twin, "self/relationships.md", 2)
    assert files.read(owner, twin, "self/relationships.md").content == "# People\n"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "Upgrade Soulkeep"),
        ({"goals": [{"title": 5}]}, "damaged"),
        ({"seed": {"derivation": {}, "files": {}}}, "damaged"),
        ({"memories": "\0"}, "damaged"),
        ({"baselines": [{"files": {"../a.md": {}}}]}, "damaged"),
    ],
)
def test_a_manifest_that_cannot_be_trusted_is_refused(owner, soul, change, words):
    written = vault.write(owner, soul)[0]
    written[".soulkeep/vault.json"] = json.dumps(json.loads(written[".soulkeep/vault.json"]) | change)
    with pytest.raises(Invalid, match=words):
        imported(owner, written)
