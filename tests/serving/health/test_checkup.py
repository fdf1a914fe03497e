import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity import limits
from identity.errors import NotFound
from identity.files import files
from identity.souls import goals, souls
from memory.memories import memories
from memory.sessions import sessions
from presets import self_space
from presets.catalog import load_builtin
from presets.wizard import seeds
from serving import health
from serving.health import checkup
from tests.conftest import IDENTITY
from tests.transfer.importers import samples

TRAIT = "I tend to over-explain in my answers."


@pytest.fixture
def write(owner, soul):
    def write(path, content):
        current = files.list_in_use(owner, soul).filter(path=path).first()
        files.write(owner, soul, path, content, current and current.revision)

    return write


@pytest.fixture
def found(owner, soul):
    return lambda: [(f.code, f.path, f.line) for f in health.examine(owner, soul)]


def remember(actor, soul, *said):
    return memories.remember(actor, soul, [memories.Fact(text) for text in said])


@pytest.mark.parametrize("preset", load_builtin().presets)
def test_a_new_soul_is_healthy_with_self_space_on_and_off(owner, preset):
    for domain in load_builtin().domains:
        answers = {"name": "Ada", "preset": preset, "corrections": {"domain": domain}}
        soul = seeds.create_soul(owner, seeds.derive(answers))
        assert health.examine(owner, soul) == []
        self_space.switch(owner, soul, not soul.self_space)
        assert health.examine(owner, soul) == []


@pytest.mark.parametrize(
    ("workspace", "expected"),
    [
        (samples.OPENCLAW, []),
        (samples.ARSCONTEXTA, [("unindexed_note", "self/memory/I skim tables too fast.md")]),
        (samples.NAMED, [("unindexed_note", "playbook/review.md")]),
        ({"card.json": samples.card(2)}, []),
        ({"basil.af": json.dumps(samples.LETTA)}, []),
    ],
)
def test_an_imported_workspace_raises_only_what_is_true(owner, workspace, expected):
    soul, _ = samples.imported(owner, workspace, "Tansy")
    assert [(finding.code, finding.path) for finding in health.examine(owner, soul)] == expected


def test_size_is_counted_in_bytes_and_the_entry_in_characters(write, found):
    write("playbook/fits.md", "é" * 25_000)
    write("playbook/large.md", "é" * 25_001)
    write("self/identity.md", IDENTITY + "I am brief. " * 700)
    assert found() == [("bloated_entry", "self/identity.md", None), ("large_file", "playbook/large.md", None)]


def test_a_link_dangles_unless_it_is_code_or_leads_somewhere(owner, soul, write):
    write(
        "core/map.md",
        "[[Goals|mine]], [[#top]], ![[cat.png]], `[[code]]` and [this](../self/identity.md#top)\r\n"
        "~~~\n[[fenced]]\n~~~\n"
        "[[gone]] and [web](https://example.org/a.md)\n"
        "[lost](core/lost%20one.md)\n",
    )
    dangling = [(finding.line, finding.excerpt) for finding in health.examine(owner, soul)]
    assert dangling == [(5, "gone"), (6, "core/lost one.md")]


def test_archiving_a_file_leaves_its_links_dangling(owner, soul, write, found):
    write("core/past.md", "Long ago.")
    write("core/map.md", "See [[past]].")
    assert found() == []
    files.archive(owner, soul, "core/past.md")
    assert found() == [("dangling_link", "core/map.md", 1)]


def test_a_note_is_indexed_by_any_chain_of_links_from_a_map(write, found):
    for name, content in {
        "one": "[[two]]",
        "two": "",
        "by path": "",
        "ring": "[[loop]]",
        "loop": "[[ring]]",
    }.items():
        write(f"self/memory/{name}.md", content)
    write("playbook/deploy.md", "Steps.")
    write(
        "index/map.md", "---\nload: on-demand\n---\n[[one]]\n- self/memory/by path.md\n- `playbook/deploy.md`"
    )
    assert [path for _, path, _ in found()] == ["self/memory/loop.md", "self/memory/ring.md"]


def test_the_fix_for_an_unindexed_note_gives_a_link_that_reaches_it(owner, soul, write):
    write("core/pace.md", "Slow.")
    write("self/memory/pace.md", "Slower.")
    assert "[[self/memory/pace]]" in health.examine(owner, soul)[0].fix


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("shared/core/writing-style.md", "core/Writing Style.md", True),
        ("shared/core/behaviour.md", "playbook/behaviors_v2.md", True),
        ("core/code-review.md", "playbook/reviewing code.md", True),
        ("shared/core/日记.md", "core/日记.md", True),
        ("core/plan-2026.md", "playbook/plan-2027.md", False),
        ("core/habit.md", "core/habits.md", False),
        ("core/README.md", "playbook/README.md", False),
        ("core/tools.md", "self/journal/tools.md", False),
        ("shared/instructions.md", "core/identity.md", False),
    ],
)
def test_names_are_alike_across_layers_only(write, found, first, second, alike):
    write(first, "A")
    write(second, "B")
    assert found() == ([("similar_names", second, None)] if alike else [])


def test_wording_is_found_at_its_line(write, found):
    write("owner/portrait.md", "- **Name:** Kim\n")
    write("self/identity.md", "---\nwarmth: warm\n---\nI am Juno, and I\nlisten. Kim\nlives in Oslo.\n")
    write("self/relationships.md", "# People\n\nKim likes bullets.\n\n- The build is down right now.\n")
    assert found() == [
        ("owner_fact_in_self", "self/identity.md", 5),
        ("status_in_self", "self/relationships.md", 5),
        ("settings_in_identity", "self/identity.md", 2),
    ]


def test_a_memory_about_the_agent_is_found_until_it_is_pinned_or_archived(owner, agent, soul):
    pinned, archived, kept, _ = remember(agent, soul, *(f"{n}\n{TRAIT}" for n in "ABC"), "Olive keeps bees.")
    remember(owner, soul, TRAIT)
    memories.set_pinned(owner, soul, pinned.pk, True)
    memories.set_archived(owner, soul, archived.pk, True)
    assert [(f.code, f.memory, f.line) for f in health.examine(owner, soul)] == [
        ("self_knowledge_in_memory", kept.pk, 2)
    ]


def test_goals_are_stale_after_five_sessions_without_an_update(agent, soul, found):
    def work(times):
        for _ in range(times):
            sessions.close(agent, soul, sessions.start(agent, soul)[0].pk)

    goal = goals.add(agent, soul, "Plan")
    work(4)
    assert found() == []
    work(1)
    assert found() == [("stale_goals", "self/goals.md", None)]
    goals.update(agent, soul, goal.pk, next_step="Begin")
    assert found() == []
    goals.update(agent, soul, goal.pk, status="done")
    work(5)
    assert found() == []


def test_with_self_space_off_nothing_tells_of_a_hidden_file(owner, agent, soul, write):
    write("self/memory/secret.md", "The owner is pregnant. [[nowhere]]")
    write("core/secret.md", "[[self/memory/secret]] and [[self/memory/never-was]]")
    write("self/methodology.md", "The build is down right now.")
    remember(agent, soul, TRAIT)
    self_space.switch(owner, soul, False)
    result = health.examine(agent, soul)
    assert [(finding.code, finding.path) for finding in result] == [
        ("status_in_self", "ops/methodology/methodology.md"),
        ("self_knowledge_in_memory", None),
        ("dangling_link", "core/secret.md"),
        ("dangling_link", "core/secret.md"),
    ]
    assert not any("self/" in finding.message + finding.fix for finding in result)


def test_only_its_owner_and_its_agent_examine_a_soul(owner, agent, outsider, moderator, soul):
    for actor, target in [(outsider, soul), (moderator, soul), (agent, souls.create(owner, "Other", {}))]:
        with pytest.raises(NotFound):
            health.examine(actor, target)


def test_long_lists_are_cut_with_a_count_and_cost_no_more_queries(owner, agent, soul, write):
    def examined():
        with CaptureQueriesContext(connection) as queries:
            return health.examine(owner, soul), len(queries)

    remember(agent, soul, f"{TRAIT} 0")
    _, few = examined()
    for number in range(60):
        write(f"self/journal/{number}.md", "[[gone]]")
    remember(agent, soul, *(f"{TRAIT} {number}" for number in range(1, 70)))
    result, many = examined()
    assert many == few
    assert (len(result), health.count_findings(result), result[49].more, result[99].more) == (
        100,
        130,
        20,
        10,
    )


def test_files_past_the_reading_limit_are_counted_and_still_measured(monkeypatch, write, found):
    monkeypatch.setattr(checkup, "MAX_READ_CHARS", 1000)
    write("self/journal/long.md", "[[gone]] " * 6000)
    assert found() == [("large_file", "self/journal/long.md", None), ("partly_checked", None, None)]


@pytest.mark.parametrize("unit", ["a", "[[", "](", "`", "I am ", "Aa-", "“", "memory/.md", " "])
@pytest.mark.slow
def test_a_file_of_the_greatest_size_is_read_whatever_it_repeats(write, found, unit):
    write("self/identity.md", unit * (limits.MAX_FILE_BYTES // len(unit.encode())))
    assert [code for code, _, _ in found()] == ["bloated_entry", "large_file"]
