import pytest

from identity.errors import Invalid
from identity.files import paths
from tests.transfer.importers.samples import ARSCONTEXTA, OPENCLAW, imported, tree, under
from transfer.importers import planning
from transfer.importers.choices import LEFT_OUT, Choices, clean_paths

SOUL = {"SOUL.md": "I am Wren.\n"}


def plan_with(files, **chosen):
    choices = Choices(**chosen)
    plan = planning.build_plan(tree(files), choices=choices)
    choices.check(plan)
    return plan


def texts(plan):
    return [note.text for note in plan.notes]


@pytest.mark.parametrize(
    "folder",
    [
        *(
            "ops/quarantine",
            "_archive",
            "99 Archive",
            "04-Archives",
            "zz_old",
            ".trash",
            "Trash",
            "notes/OLD",
        ),
        *("memory/backup-2024-03-01", "memory.bak", "old notes", "oldStuff", "Drafts", "deprecated_prompts"),
        *(
            "self/memory/archived",
            "core/old",
            "skills/_disabled/mail",
            "DO NOT USE",
            "归档",
            "Архив",
            "🗑️ Trash",
        ),
        *("backup before migration", "archive_v2", "project-x-old", "quarantine-hallucinated", "backups/may"),
    ],
)
@pytest.mark.parametrize("agent", [OPENCLAW, ARSCONTEXTA], ids=["workspace", "vault"])
def test_a_folder_that_is_not_in_use_is_listed_and_imported_only_when_asked(agent, folder):
    path = f"{folder}/cats.md"
    files = agent | {path: "Sam has nine cats."}
    plan = plan_with(files)
    assert "not in use" in plan.skipped[path] and path in plan.set_aside
    assert "nine cats" not in str((plan.files, plan.notes))
    plan = plan_with(files, include=clean_paths([f"./{folder}/"]))
    assert "nine cats" in str((plan.files, plan.notes))


@pytest.mark.parametrize(
    "path",
    [
        *("Old Testament/a.md", "backup strategy/a.md", "gold/a.md", "household/a.md", "drafting/a.md"),
        *("memory/nightly-backup.md", "notes/archive.md", "skills/backup/SKILL.md", "2024/may/a.md"),
    ],
)
def test_a_name_that_only_resembles_one_is_imported(path):
    assert path in plan_with(SOUL | {path: "Sam has nine cats."}).imported


def test_old_copies_of_files_are_set_aside():
    copies = dict.fromkeys(["MEMORY.old.md", "SOUL-backup-2.md", "memory/bees.bak.md"], "Once true.")
    assert set(plan_with(SOUL | copies).set_aside) == set(copies)


def test_an_agent_in_a_backup_folder_is_taken_only_if_there_is_no_other():
    assert set(plan_with(under("backup", SOUL)).imported) == {"backup/SOUL.md"}
    assert plan_with(under("backup", SOUL) | under("wren", SOUL)).root == "wren"


@pytest.mark.parametrize(
    "title",
    [
        *("(Empty until the first project starts.)", "_No active goals yet._", "[Your goal here]", "TBD"),
        *(
            "{{goal}}",
            "None yet",
            "Nothing here yet — check back later",
            "Add your first goal here",
            "（暂无）",
        ),
    ],
)
def test_a_placeholder_is_listed_and_becomes_a_goal_only_when_asked(title):
    files = SOUL | {"goals.md": f"## Active\n\n- {title}\n- Paint\n"}
    plan = plan_with(files)
    assert ([goal.title for goal in plan.goals], list(plan.skipped_goals)) == (["Paint"], [title])
    assert [goal.title for goal in plan_with(files, include_goals={title}).goals] == [title, "Paint"]


def test_goals_that_resemble_placeholders_are_goals():
    titles = [
        "Empty the attic",
        "No sugar until May",
        "(Re)write it (soon)",
        "[[Salt]]",
        "[A](b)",
        "Add tests",
    ]
    plan = plan_with(SOUL | {"goals.md": "".join(f"- {title}\n" for title in titles)})
    assert [goal.title for goal in plan.goals] == titles


def test_goals_in_a_comment_are_no_goals_and_the_file_is_kept():
    text = "## Active\n<!--\n- Learn Greek\n-->\n- Paint <!-- one a line -->\n"
    plan = plan_with(SOUL | {"goals.md": text})
    assert [goal.title for goal in plan.goals] == ["Paint"]
    assert plan.files["ops/imported-goals.md"].text == text


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_templates_comments_and_placeholders_are_listed_and_are_no_memories(end):
    note = (
        "# Memory\n\n## Key decisions\n\n<!-- List them here.\n\n- like this\n-->\n\n"
        "## Lessons learned\n\n_(Nothing yet.)_\n\n## Allergies\n\nNone\n\n"
        "## Sam\n\n- Keeps bees. %% check %%\n- **Zone:** (fill in)\n- (He was ill that day.)\n"
        "- Writes `<!-- more -->` in posts.\n"
    )
    files = SOUL | {"MEMORY.md": note.replace("\n", end)}
    plan = plan_with(files)
    assert texts(plan) == [
        "Allergies\nNone",
        "Sam\nKeeps bees.",
        "Sam\n(He was ill that day.)",
        "Sam\nWrites `<!-- more -->` in posts.",
    ]
    assert len(plan.template_text["MEMORY.md"]) == 4
    assert "List them here" in "".join(texts(plan_with(files, include_template_text=True)))


def test_a_software_projects_documents_are_set_aside_and_a_readme_of_notes_is_not():
    long = "It counts bees.\n\nIt is fast.\n\nIt is small.\n"
    project = {
        "tool/README.md": long,
        "tool/CHANGELOG.md": long,
        "README.md": f"{long}\n    pip install bees",
    }
    plan = plan_with(SOUL | project | {"tool/package.json": "{}", "people/README.md": long})
    assert (set(plan.set_aside), set(plan.imported)) == (set(project), {"SOUL.md", "people/README.md"})


def test_all_that_a_rule_set_aside_can_be_included():
    files = OPENCLAW | {
        "templates/a.md": "Day.",
        ".notes/a.md": "Hid.",
        "a/CLAUDE.md": "Here.",
        "LICENSE.md": "MIT",
    }
    suggested = frozenset(plan_with(files).set_aside)
    assert len(suggested) == 6 and suggested <= plan_with(files, include=suggested).imported.keys()


def test_the_owner_leaves_out_files_folders_and_goals_and_the_nearest_choice_counts():
    files = ARSCONTEXTA | {"diary/a.md": "Private.", "diary/b.md": "Fine."}
    plan = plan_with(
        files,
        leave_out=frozenset({"diary", "self/values.md"}),
        include=frozenset({"diary/b.md"}),
        leave_out_goals=frozenset({"Learn old weights"}),
    )
    assert {path for path, why in plan.skipped.items() if why == LEFT_OUT} == {"diary/a.md", "self/values.md"}
    assert "diary/b.md" in plan.imported and not plan.has("core/values.md")
    assert "Learn old weights" not in [goal.title for goal in plan.goals]


def test_a_note_does_not_become_the_identity_because_the_rest_was_left_out():
    assert not plan_with(SOUL | {"bees.md": "Buzz."}, leave_out=frozenset(SOUL)).has(paths.IDENTITY)


@pytest.mark.parametrize(
    ("chosen", "words"),
    [
        ({"leave_out": frozenset({"memroy"})}, "no file or folder 'memroy'"),
        ({"leave_out_goals": frozenset({"Fly"})}, "no goal 'Fly'"),
        ({"include": frozenset({".env"})}, "cannot be included. It holds secrets"),
    ],
)
def test_a_choice_that_would_have_no_effect_is_refused(chosen, words):
    with pytest.raises(Invalid, match=words):
        plan_with(OPENCLAW, **chosen)


def test_a_quarantine_gives_the_soul_no_memory(owner):
    soul, _ = imported(owner, SOUL | {"ops/quarantine/a.md": "Invented by a model, do not use."})
    assert not soul.memories.exists()
