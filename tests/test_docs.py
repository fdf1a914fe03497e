"""The manual against itself and against the source."""

import re
import tomllib
from pathlib import Path

import pytest

from scripts import generate_docs
from soulkeep import PACKAGES

CHECKOUT = Path(__file__).parents[1]
README = CHECKOUT / "README.md"
CONTENTS = CHECKOUT / "docs/README.md"
MANUAL = sorted((CHECKOUT / "docs").rglob("*.md"))
PAGES = [README, CHECKOUT / "CHANGELOG.md", CHECKOUT / "CONTRIBUTING.md", *MANUAL]
TEXT_SUFFIXES = {".py", ".html", ".md", ".yaml", ".sql", ".service"}


def name_page(page):
    return page.relative_to(CHECKOUT).as_posix()


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def links(page):
    """Each local link, as a file and an anchor."""
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in targets]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_page)
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.is_file() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_every_source_path_in_the_architecture_page_exists():
    folders = "|".join([*PACKAGES, "scripts", "tests"])
    paths = re.findall(rf"`((?:{folders})/[\w/.]*)`", prose(CHECKOUT / "docs/internals/architecture.md"))
    assert len(paths) > 20
    assert [path for path in paths if not (CHECKOUT / path).exists()] == []


def test_pyproject_and_dockerignore_list_the_same_packages_as_the_source():
    tools = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]
    assert tools["mypy"]["packages"] == tools["importlinter"]["contracts"][0]["layers"] == list(PACKAGES)
    assert set(PACKAGES) <= set(tools["hatch"]["build"]["targets"]["wheel"]["only-include"])
    assert {f"!{package}" for package in PACKAGES} <= set((CHECKOUT / ".dockerignore").read_text().split())


def test_the_contents_lead_to_every_page():
    assert set(MANUAL) - {CONTENTS} <= {file for file, _ in links(CONTENTS)}
    assert CONTENTS in {file for file, _ in links(README)}


def test_the_guides_stay_under_8000_words():
    guides = [page.read_text(encoding="utf-8") for page in MANUAL if page.parent.name == "guides"]
    assert 0 < sum(len(guide.split()) for guide in guides) < 8_000


@pytest.mark.parametrize("page", generate_docs.GENERATORS, ids=name_page)
def test_a_generated_page_is_up_to_date(page):
    assert page.read_text(encoding="utf-8") == generate_docs.render(page), "Run `make docs`."


def test_a_setting_without_a_description_stops_the_generator(monkeypatch):
    defaults = generate_docs.read_defaults() | {"SOULKEEP_NEW": 1}
    monkeypatch.setattr(generate_docs, "read_defaults", lambda: defaults)
    with pytest.raises(LookupError, match="SOULKEEP_NEW"):
        generate_docs.generate_settings()


def test_every_page_of_the_manual_that_the_source_names_exists():
    folders = [CHECKOUT / name for name in (*PACKAGES, "benchmarks", "deploy", "scripts", "templates")]
    files = [file for folder in folders for file in folder.rglob("*") if file.suffix in TEXT_SUFFIXES]
    text = "\n".join(file.read_text(encoding="utf-8") for file in [CHECKOUT / "compose.yaml", *files])
    named = set(re.findall(r"(?<![\w/@])docs/[\w/-]+\.md", text))
    assert named
    assert [path for path in named if not (CHECKOUT / path).is_file()] == []
