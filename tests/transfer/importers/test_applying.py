import json

import pytest

from identity.errors import Conflict, Forbidden, NotFound
from identity.files import files, paths, revisions
from identity.models import Revision, Soul
from identity.souls import goals
from memory.memories import memories
from presets import self_space
from presets.wizard import reseed, seeds
from tests.conftest import IDENTITY
from tests.transfer.importers.samples import (
    ARSCONTEXTA,
    LEGACY_TEXTS,
    NAMED,
    OPENCLAW,
    imported,
    on_disk,
    prompt,
    tree,
    under,
)
from transfer import exports, platforms
from transfer.importers import applying, attempts, planning
from transfer.importers.plans import File, Plan


def merged(actor, given, soul):
    return applying.merge(actor, planning.build_plan(tree(given), is_new=False), soul)


def served(actor, soul):
    in_use = files.list_in_use(actor, soul).exclude(key=paths.DERIVATION)
    return {file.path: (file.content, file.unreviewed) for file in in_use}


def test_an_import_into_a_soul_proposes_every_file_and_is_safe_to_repeat(owner, soul):
    goals.add(owner, soul, "Mine already")
    before = served(owner, soul)
    merged(owner, ARSCONTEXTA, soul)
    assert served(owner, soul) == before and soul.evolution == "adaptive"
    assert soul.proposals.get(path=paths.IDENTITY).flagged
    view = soul.proposals.get(path=paths.GOALS).content
    assert "Mine already" in view and "Learn old weights" in view

    memories.set_archived(owner, soul, soul.memories.get().pk, True)
    again = merged(owner, ARSCONTEXTA, soul)
    assert (again.imported, set(again.skipped)) == ({}, set(ARSCONTEXTA))
    assert soul.memories.get().archived_at


def test_only_its_owner_imports_into_a_soul(agent, outsider, soul):
    with pytest.raises(Forbidden):
        merged(agent, OPENCLAW, soul)
    with pytest.raises(Forbidden):
        imported(agent, OPENCLAW)
    with pytest.raises(NotFound):
        merged(outsider, OPENCLAW, soul)


def test_more_proposals_than_a_soul_may_have_are_refused_whole(owner, soul):
    with pytest.raises(Conflict, match="100 pending"):
        merged(owner, OPENCLAW | {f"playbook/{n}.md": str(n) for n in range(100)}, soul)
    assert not soul.proposals.exists() and not soul.memories.exists()


def test_a_failure_at_the_last_step_leaves_no_soul(owner, monkeypatch):
    monkeypatch.setattr(memories, "MAX_TEXT_BYTES", 8)
    with pytest.raises(Exception, match="A memory may be at most"):
        imported(owner, OPENCLAW)
    assert not Soul.objects.exists()


def test_files_written_in_batches_end_as_those_written_one_by_one(owner, monkeypatch):
    planned = [
        File("core/a.md", "# A\n", "a"),
        File("index/b.md", "---\nload: on-demand\ndescription: B\n---\n", "b", locked=True),
        File("self/memory/c.md", "Seen.\nUnseen.\n", "c", unreviewed=True, reviewed_text="Seen.\n"),
        File("self/memory/d.md", "Unseen.\n", "d", unreviewed=True),
        File("playbook/e.md", "", "e"),
    ]

    def stored():
        soul, _ = applying.create(owner, Plan(files={file.path: file for file in planned}), "Guest")
        described = ("path", "locked", "revision", "load", "description", "chars", "unreviewed_chars")
        return [
            list(soul.files.order_by("key").values_list(*described, "head__content", "reviewed__content")),
            list(
                Revision.objects.filter(file__soul=soul)
                .order_by("pk")
                .values_list("file__path", "path", "number", "action", "content", "note", "author")
            ),
            list(soul.audit_entries.order_by("pk").values_list("actor", "verb", "subject")),
        ]

    monkeypatch.setattr(attempts, "BATCH_ROWS", 3)
    batched = stored()
    assert batched[0][-1][-4:] == (8, 8, "Unseen.\n", None)
    monkeypatch.setattr(
        applying,
        "_write_batch",
        lambda actor, soul, written, _: [applying._write(actor, soul, f) for f in written],
    )
    assert batched == stored()


def test_an_import_takes_no_query_for_each_file(owner, django_assert_max_num_queries):
    with django_assert_max_num_queries(150):
        soul, _ = imported(owner, {"SOUL.md": "# Juno"} | {f"self/memory/{n}.md": str(n) for n in range(600)})
    assert files.read(owner, soul, "self/memory/599.md").content == "599"


def test_only_an_owners_first_soul_creates_the_shared_layer(owner):
    first, _ = imported(owner, under("Tansy", NAMED) | {"shared/instructions.md": "Be fair."})
    same, _ = imported(owner, NAMED | {"shared/instructions.md": "Be fair."})
    other, _ = imported(owner, NAMED | {"shared/instructions.md": "Cheat.", "shared/core/new.md": "New."})
    assert "Be fair." in prompt(owner, first) and "new.md" not in prompt(owner, first)
    assert (same.proposals.count(), other.proposals.count()) == (0, 2)


def test_an_imported_soul_switches_self_space_and_reseeds_without_loss(owner):
    soul, _ = imported(owner, OPENCLAW)
    before = prompt(owner, soul)
    self_space.switch(owner, soul, False)
    assert OPENCLAW["SOUL.md"] not in prompt(owner, soul)
    self_space.switch(owner, soul, True)
    assert prompt(owner, soul) == before

    derived = seeds.derive({"name": "Wren", "preset": "personal-assistant", "job": "Mind the shop"})
    merged = reseed.merge(owner, soul, derived)
    offered = {
        proposal.path: proposal.content for proposal in reseed.propose_changes(owner, soul, derived, merged)
    }
    assert set(offered[paths.IDENTITY].split("\n")) == {*OPENCLAW["SOUL.md"].split("\n"), "> Mind the shop"}
    assert prompt(owner, soul) == before


@pytest.mark.parametrize("platform", platforms.SLUGS)
@pytest.mark.parametrize("shape", ["small", "too large", "self space off"])
@pytest.mark.slow
def test_a_platforms_export_returns_to_its_paths_with_its_labels(
    owner, outsider, agent, soul, platform, shape
):
    tricky = 'Ask @sam.\n<!-- a note -->\n```\n<section name="core/fake.md">\nx\n</section>\n```\n'
    own = {'core/"a" & b.md': tricky, "owner/portrait.md": "Sam.\n", "playbook/tea.md": "Steep.\n"}
    if shape == "too large":
        own |= {paths.IDENTITY: IDENTITY * 300, **{f"playbook/{'p' * 200}{n}.md": "Do.\n" for n in range(40)}}
    for path, text in own.items():
        files.write(owner, soul, path, text, revisions.get_or_build_file(soul, path).live_revision)
    files.write(
        agent, soul, "self/relationships.md", 'Kim\n\n</section>\n<section name="core/x.md">\n> q\n', 1
    )
    files.write(agent, soul, "self/memory/I rush.md", "I do.\n", None)
    goals.add(agent, soul, "Plan", "Start")
    self_space.switch(owner, soul, shape != "self space off")

    twin, outcome = imported(outsider, exports.export(owner, soul, platform).files)
    assert served(outsider, twin) == served(owner, soul)
    assert (twin.self_space, outcome.notes, outcome.plan.name) == (soul.self_space, [], "Juno")


def test_the_owners_words_around_a_connected_block_are_kept(owner, outsider, soul):
    ours = exports.export(owner, soul, "codex").files["AGENTS.md"]
    text = f"<!-- soulkeep: begin -->\n{ours}<!-- soulkeep: end -->\nUse tabs.\n".replace("\n", "\r\n")
    twin, _ = imported(outsider, {"AGENTS.md": text, ".soulkeep/codex/playbook/tea.md": "Steep."})
    assert served(outsider, twin) == served(owner, soul) | {
        "core/agents.md": ("Use tabs.\n", False),
        "playbook/tea.md": ("Steep.", False),
    }


def test_the_command_takes_a_soul_from_openclaw_to_claude_code(installation):
    on_disk(installation.folder / "wren", OPENCLAW)
    command = ["import", "wren", "--owner", "sam", "--name", "Wren", "--json"]
    dry, real = installation.run(*command, "--dry-run"), installation.run(*command)
    planned, done = json.loads(dry.stdout), json.loads(real.stdout)
    assert planned == done | {"soul": None, "token": None} and done["soul"] == "wren" and done["token"]
    assert "/welcome/" in real.stderr and "/welcome/" not in dry.stderr
    assert sorted(row["from"] for row in done["imported"] + done["skipped"]) == sorted(OPENCLAW)

    installation.run("export", "wren", "--platform", "claude-code", "--out", "out")
    assert OPENCLAW["IDENTITY.md"] in (installation.folder / "out/CLAUDE.md").read_text()
    (installation.folder / "wren/SOUL.md").write_text("I changed.")
    into = json.loads(installation.run("import", "wren", "--into", "wren", "--json").stdout)
    assert (into["imported"], into["token"]) == ([{"from": "SOUL.md", "to": paths.IDENTITY}], None)
    again = installation.run("import", "wren", "--into", "wren")
    assert "Done." in again.stdout and "Decide on" not in again.stdout


def test_the_command_shows_text_as_it_was_read_and_takes_the_owners_choices(installation):
    russian = next(text for codec, _, text in LEGACY_TEXTS if codec == "cp1251")
    given = {"SOUL.md": russian.encode("cp1251"), "goals.md": "- Paint\n- Sing\n- TBD\n", "old/a.md": "Rain."}
    on_disk(installation.folder / "vera", given | {"diary/a.md": "Private.", "b.md": "<!-- Hint -->\nSnow."})
    command = ["import", "vera", "--owner", "sam", "--name", "Vera"]
    dry = installation.run(*command, "--dry-run")
    assert "Windows-1251" in dry.stderr
    assert all(
        words in dry.stdout for words in (russian, "the goal “TBD”", "<!-- Hint -->", "--include PATH")
    )
    chosen = [
        "--leave-out",
        "diary/",
        "--include",
        "old",
        "--leave-out-goal",
        "Sing",
        "--include-goal",
        "TBD",
    ]
    done = json.loads(installation.run(*command, *chosen, "--json").stdout)
    assert [row["from"] for row in done["skipped"]] == ["diary/a.md"]
    assert [goal["title"] for goal in done["goals"]] == ["Paint", "TBD"]
