"""The manual against itself and against the command."""

import re
import tomllib
from pathlib import Path

import click
import pytest

from soulkeep import PACKAGES
from soulkeep.cli import main

CHECKOUT = Path(__file__).parents[1]
README = CHECKOUT / "README.md"
PAGES = [README, CHECKOUT / "CONTRIBUTING.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def links(page):
    """Each local link, as a file and an anchor."""
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [(page.parent / name if name else page, anchor) for name, anchor in targets]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.is_file() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_every_source_path_in_the_architecture_page_exists():
    folders = "|".join([*PACKAGES, "tests"])
    paths = re.findall(rf"`((?:{folders})/[\w/.]*)`", prose(CHECKOUT / "docs/architecture.md"))
    assert len(paths) > 20
    assert [path for path in paths if not (CHECKOUT / path).exists()] == []


def test_pyproject_and_dockerignore_list_the_same_packages_as_the_source():
    tools = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]
    assert tools["mypy"]["packages"] == tools["importlinter"]["contracts"][0]["layers"] == list(PACKAGES)
    assert set(PACKAGES) <= set(tools["hatch"]["build"]["targets"]["wheel"]["only-include"])
    assert {f"!{package}" for package in PACKAGES} <= set((CHECKOUT / ".dockerignore").read_text().split())


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {file for file, _ in links(README)}


def commands(group, *above):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, *above, name)
        else:
            yield " ".join([*above, name]), command


def test_every_command_is_listed_with_every_option():
    usages = re.findall(r"`([^`\n]*)`", prose(CHECKOUT / "docs/settings.md").split("## Commands")[1])
    missing = []
    for name, command in commands(main):
        words = set(re.findall(r"[\w-]+", " ".join(u for u in usages if f"{u} ".startswith(f"{name} "))))
        public = [p for p in command.params if isinstance(p, click.Option) and not p.hidden]
        options = [{*option.opts, *option.secondary_opts} for option in public]
        missing += [(name, wanted) for wanted in [{name.split()[-1]}, *options] if not wanted & words]
    assert missing == []
