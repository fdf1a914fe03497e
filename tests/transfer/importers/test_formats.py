import json

import pytest

from identity.errors import Invalid, TooLarge
from identity.files import files, paths
from identity.models import Revision, Soul
from tests.transfer.importers import samples
from tests.transfer.importers.samples import ARSCONTEXTA, NAMED, OPENCLAW, imported, prompt, tree, under
from transfer.importers import excerpts, planning

PERSONA = ("SOUL.md", "IDENTITY.md", "AGENTS.md", "USER.md", "TOOLS.md")


def remembered(soul):
    return {
        memory.text: memory.occurred_at and memory.occurred_at.astimezone(soul.owner.zone).date().isoformat()
        for memory in soul.memories.all()
    }


def test_an_openclaw_workspace_keeps_its_persona_whole_and_its_notes_dated(owner):
    owner.user.time_zone = "America/Los_Angeles"
    soul, outcome = imported(owner, OPENCLAW)
    assert all(OPENCLAW[name] in prompt(owner, soul) for name in PERSONA)
    assert outcome.imported["USER.md"] == ["owner/portrait.md"]
    assert outcome.imported["skills/weigh-hive/SKILL.md"] == ["playbook/weigh-hive.md"]
    assert set(outcome.skipped) == {".env", "BOOTSTRAP.md", "memory/README.md", "skills/weigh-hive/scale.py"}
    assert remembered(soul) == {
        "Family\nSam's sister Inês lives in Porto.": None,
        "Family\n2023-05-24: Sam sold the van.": "2023-05-24",
        "Hives\nThe east hive swarmed at noon.\n\nWe caught it.": "2024-03-09",
    }
    assert set(soul.memories.values_list("origin", "source")) == {
        ("import", "MEMORY.md"),
        ("import", "memory/2024-03-09.md"),
    }
    assert (soul.evolution, soul.self_space, outcome.plan.name) == ("adaptive", True, "Wren")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_lower_case_names_and_windows_files_give_the_same_soul(encoding):
    saved = {path.lower(): text.replace("\n", "\r\n").encode(encoding) for path, text in OPENCLAW.items()}
    plain, windows = planning.build_plan(tree(OPENCLAW)), planning.build_plan(tree(saved))
    assert {key: file.text.replace("\r\n", "\n") for key, file in windows.files.items()} == {
        key: file.text for key, file in plain.files.items()
    }
    assert [(n.text, n.occurred_at) for n in windows.notes] == [(n.text, n.occurred_at) for n in plain.notes]


@pytest.mark.parametrize(("codec", "name", "text"), samples.LEGACY_TEXTS, ids=lambda value: value[:9])
@pytest.mark.parametrize("path", ["SOUL.md", "card.json", "card.png", "agent.af"])
def test_a_file_in_a_windows_code_page_is_read_and_shown(path, codec, name, text):
    fields = {"agents": [{"system": text}]} if path == "agent.af" else {"name": "A", "personality": text}
    data = (f"# Soul\n\n{text}\n" if path == "SOUL.md" else json.dumps(fields, ensure_ascii=False)).encode(
        codec
    )
    plan = planning.build_plan(tree({path: samples.png(chara=data) if path == "card.png" else data}))
    assert text in plan.files[paths.IDENTITY].text and text in excerpts.collect(plan)[path]
    assert f"{path} is not UTF-8, and read as {name}." in plan.warnings[-1]


@pytest.mark.parametrize("is_new", [True, False])
@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"a.json": '{"name": "A",\n}'}, "a.json is not valid JSON: there is a trailing comma in line 1"),
        ({"a.png": samples.png(), "card.json": "[1,]"}, "card.json is not valid JSON: there is a trailing"),
        ({"a.json": samples.card(2)[:90]}, "a.json is not valid JSON: it is cut short"),
        ({"a.json": "{'name': 1}"}, "a.json is not valid JSON: .* line 1, column 2"),
        ({"a.json": '{"spec": "chara_card_v2"}'}, "a.json is a Character Card whose “data” is missing"),
        ({"a.json": "[]"}, "a.json is JSON, but neither"),
        (
            {"a.png": samples.png(chara='{"a": 1,}')},
            "a.png holds a damaged Character Card: .* trailing comma",
        ),
        ({"a.png": samples.png(chara=samples.card(2))[:200]}, "a.png holds a damaged .* cut short"),
        ({"a.png": samples.png()}, "a.png is a picture with no Character Card"),
        ({"a.af": '{"agents": ['}, "a.af is not valid JSON: it is cut short"),
        ({"a.af": "{}"}, "a.af is not a Letta agent file"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause_first(given, words, is_new):
    with pytest.raises(Invalid, match=f"^{words}"):
        planning.build_plan(tree(given), is_new=is_new)


def test_a_damaged_card_beside_an_agent_is_listed_with_its_cause():
    plan = planning.build_plan(tree(OPENCLAW | {"odile.json": samples.card(2)[:-1]}))
    assert "cut short" in plan.skipped["odile.json"]


@pytest.mark.parametrize(
    ("identity", "name"),
    [("- **名字：** 小满\n", "小满"), ("- **Name:**\n  _(pick one)_\n", ""), ("- Vibe: calm\n", "")],
)
def test_the_name_is_suggested_only_where_one_is_filled_in(identity, name):
    assert planning.build_plan(tree({"IDENTITY.md": identity})).name == name


def test_a_hermes_home_gives_a_memory_for_each_entry(owner):
    home = {
        "SOUL.md": "I am brief.",
        "memories/USER.md": "Likes maps\n§\nHates calls",
        "memories/MEMORY.md": "The server is in Oslo\n§\nBackups run on Sundays",
        "config.yaml": "model: any",
    }
    soul, _ = imported(owner, home)
    assert set(remembered(soul)) == {"The server is in Oslo", "Backups run on Sundays"}
    assert "Likes maps\n§\nHates calls" in prompt(owner, soul)


def test_a_vault_inside_a_code_repository_is_found_and_its_goals_become_goals(owner):
    repository = {"CLAUDE.md": "Run the linter.", "docs/api.md": "GET /x", **under("vault", ARSCONTEXTA)}
    soul, outcome = imported(owner, repository)
    text = prompt(owner, soul)
    assert all(ARSCONTEXTA[name] in text for name in ("CLAUDE.md", "self/identity.md", "self/values.md"))
    assert set(outcome.skipped) == {"CLAUDE.md", "docs/api.md", "vault/templates/claim.md"}
    assert list(soul.goals.values_list("title", "next_step", "status")) == [
        ("Map the salt routes", "read the Lübeck ledgers", "active"),
        ("Learn old weights", "find a table", "active"),
        ("Index the letters", "", "done"),
        ("Visit the archive", "", "deferred"),
    ]
    assert files.read(owner, soul, "ops/imported-goals.md").content == samples.GOALS
    [(note, date)] = remembered(soul).items()
    assert (date, soul.evolution) == ("2022-11-03", "stable")
    assert note.startswith("Salt paid for the city walls\nTolls funded them\n\nThe toll doubled in 1370.")


def test_a_vault_with_only_ops_has_self_space_off(owner):
    vault = {
        "CLAUDE.md": "Orient first.",
        "ops/goals.md": "- Sort",
        "ops/methodology/methodology.md": "Slowly.",
    }
    soul, outcome = imported(owner, vault)
    assert not soul.self_space
    assert outcome.imported["ops/goals.md"] == ["ops/goals.md"]
    assert all(words in prompt(owner, soul) for words in ("Orient first.", "- Sort", "Slowly."))


@pytest.mark.parametrize("name", ["Tansy", "Another name"])
def test_a_vault_named_for_its_soul_keeps_its_layers(owner, name):
    soul, outcome = imported(owner, NAMED, name)
    assert outcome.imported["Tansy.md"] == [paths.IDENTITY]
    text = prompt(owner, soul)
    assert [path for path in NAMED if NAMED[path] not in text] == ["index/people.md", "playbook/review.md"]


@pytest.mark.parametrize("name", ["CLAUDE.md", "agents.md", "Pip.md", ".claude/CLAUDE.md"])
def test_a_lone_file_is_the_identity_however_long(owner, name):
    text = "Talk like a pirate, {{name}} @someone 👩‍🚀.\n" * 900
    soul, _ = imported(owner, {name: text})
    assert files.read(owner, soul, paths.IDENTITY).content == text


def test_what_a_context_file_brings_in_loads_too_and_a_copy_loads_once(owner):
    text = "Be kind. See @docs/voice.md\n"
    soul, _ = imported(owner, {"AGENTS.md": text, "CLAUDE.md": text, "docs/voice.md": "Whisper."})
    assert (prompt(owner, soul).count(text), prompt(owner, soul).count("Whisper.")) == (1, 1)


@pytest.mark.parametrize(
    "given",
    [
        {"odile.json": samples.card(2)},
        {"card.json": samples.card(3), "assets/icon.png": samples.png()},
        {"odile.png": samples.png(chara=samples.card(2))},
        {"odile.png": samples.png(chara=samples.card(2, personality="Outdated."), ccv3=samples.card(3))},
    ],
)
def test_a_character_card_loads_its_persona_and_not_its_creators_notes(owner, given):
    soul, _ = imported(owner, given)
    text = prompt(owner, soul)
    absent = [name for name, value in samples.CARD.items() if isinstance(value, str) and value not in text]
    assert absent == ["creator_notes"]
    assert "whale oil" in text and "ghost" not in text
    assert list(remembered(soul)) == ["ferry\nThe ferry comes on Mondays."]
    assert all(
        word in files.read(owner, soul, "ops/card.md").content for word in ("warm model", "grey", "ghost")
    )


@pytest.mark.parametrize("value", [None, 7, [1, {}], {"entries": [3, {"content": []}]}])
def test_a_card_with_fields_of_any_type_still_imports(owner, value):
    soul, _ = imported(
        owner, {"c.json": samples.card(2, **dict.fromkeys(samples.CARD, value) | {"scenario": "Fog"})}
    )
    assert "Fog" in prompt(owner, soul)


@pytest.mark.parametrize("encode", [json.dumps, lambda file: json.dumps(json.dumps(file))])
def test_a_letta_agent_loads_its_blocks_and_leaves_its_secrets(owner, encode):
    soul, outcome = imported(owner, {"basil.af": encode(samples.LETTA)})
    text = prompt(owner, soul)
    assert all(
        words in text for words in ("patient cook", "twins", "saffron", "shop's code", "blocks current")
    )
    assert "sweep" not in text and "Sage" in outcome.warnings[-1]
    assert not Revision.objects.filter(content__regex="marzipan|nougat").exists()
    assert "I only sweep." in prompt(owner, imported(owner, {"basil.af": encode(samples.LETTA)}, "Sage")[0])


def test_two_agents_in_one_tree_are_never_mixed(owner):
    both = under("a", OPENCLAW) | under("b", ARSCONTEXTA)
    for name, taken, left in (("Wren", "a", "b"), ("Marl", "b", "a"), ("Neither", "a", "b")):
        plan = planning.build_plan(tree(both), name=name)
        assert len({path[0] for path in plan.imported}) == 1 and "several agents" in plan.warnings[0]
        if name != "Neither":
            assert (plan.root, plan.other_roots) == (taken, [left])
    nested = planning.build_plan(
        tree(OPENCLAW | under("old", {"SOUL.md": "I shout.", "memory/a.md": "Loud."}))
    )
    assert "another agent" in nested.skipped["old/memory/a.md"]
    assert planning.build_plan(tree(both), root="b/").root == "b"
    with pytest.raises(Invalid, match="Those found: a, b"):
        planning.build_plan(tree(both), root="c")


def test_names_that_a_path_cannot_have_are_mapped_and_none_is_dropped(owner):
    names = ["A.md", "a.md", "tab\there.md", " .md", "x.md/y.md", "a\\b.md", "\udcff.md", "长" * 120 + ".md"]
    names += ["长" * 121 + ".md", "a long name " * 14 + ".md", "Ａ.markdown", "＼／.md"]
    odd = {f"core/{name}": f"Marker {number}.\n" for number, name in enumerate(names)}
    soul, _ = imported(owner, NAMED | odd)
    assert all(text in prompt(owner, soul) for text in odd.values())


@pytest.mark.parametrize(
    ("given", "refusal", "words"),
    [
        (OPENCLAW | {"IDENTITY.md": "x" * (2**20 + 1)}, TooLarge, "IDENTITY.md: .* 1 MiB"),
        (OPENCLAW | {"SOUL.md": b"\0\1\0\0\2"}, Invalid, "SOUL.md: This is not text"),
        ({"main.py": "", "README.md": "A library."}, Invalid, "No agent was found"),
        ({"main.ts": "", "tsconfig.json": "{,}"}, Invalid, "^No agent was found"),
        ({"SOUL.md": " \n"}, Invalid, "It is empty"),
    ],
)
def test_what_cannot_be_imported_whole_is_refused_and_leaves_nothing(owner, given, refusal, words):
    with pytest.raises(refusal, match=words):
        imported(owner, given)
    assert not Soul.objects.exists()
