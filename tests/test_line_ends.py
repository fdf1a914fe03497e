"""A file means the same whichever line ends its editor wrote."""

import pytest

from identity.drift import evolution
from identity.files import files, paths, revisions
from serving.health import texts
from tests.transfer.importers.samples import tree
from textlib import frontmatter
from transfer.importers import planning
from transfer.vault import memory_notes

pytestmark = pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=["lf", "crlf", "cr"])


@pytest.mark.parametrize("description", ["Tea", "Not YAML: tea"])
def test_frontmatter(end, description):
    document = frontmatter.parse(f"---\ndescription: {description}\nload: head\n---\nText".replace("\n", end))
    assert (document.fields, document.body) == ({"description": description, "load": "head"}, "Text")


def test_the_first_line_as_a_description(end):
    assert revisions.extract_description(frontmatter.parse(f"# Tea{end}{end}Steep it.")) == "Tea"


def test_the_lines_that_health_checks_read(end):
    text = texts.read("---\ndescription: Tea\n---\n\nSteep it.\n".replace("\n", end))
    assert (text.literal, text.prose) == (
        [(1, "---"), (2, "description: Tea"), (3, "---")],
        [(5, "Steep it.")],
    )


def test_the_evolution_model(end, owner, soul):
    record = "---\ndescription: Why\nevolution: adaptive\n---\n".replace("\n", end)
    files.write(
        owner,
        soul,
        paths.DERIVATION,
        record,
        revisions.get_or_build_file(soul, paths.DERIVATION).live_revision,
    )
    evolution.choose(owner, soul, "stable")
    soul.refresh_from_db()
    assert soul.evolution == "stable"
    assert revisions.get_or_build_file(soul, paths.DERIVATION).content == record.replace("adaptive", "stable")


def test_an_imported_name_and_scoped_rule(end):
    workspace = {
        "IDENTITY.md": "# IDENTITY.md\n\n- **Name:** Wren\n- **Creature:** a sparrow\n",
        ".claude/rules/hives.md": "---\ndescription: Hives\npaths: hives/*\n---\nTare the scale.\n",
    }
    plan = planning.build_plan(tree({path: text.replace("\n", end) for path, text in workspace.items()}))
    assert plan.name == "Wren"
    assert plan.has("playbook/hives.md")


def test_an_imported_evolution_model(end):
    vault = {"self/identity.md": "Marl", "ops/config.yaml": f"name: Marl{end}evolution: stable{end}"}
    assert planning.build_plan(tree(vault)).evolution == "stable"


def test_a_vaults_page_of_memories(end):
    page = "## Memory 1\n\n> Tea.\n> Green.\n\n- pinned: yes\n".replace("\n", end)
    [note], _ = memory_notes.parse("Undated.md", page)
    assert (note.text, note.state) == ("Tea.\nGreen.", {"pinned": True})
