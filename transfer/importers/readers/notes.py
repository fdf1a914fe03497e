"""Read the files that no other reader took: text files become memories, and the rest is skipped."""

import re

from identity import encodings
from textlib import frontmatter
from transfer.importers import archive_reader, damaged_files, dates, placeholders, splitting, yaml_limits
from transfer.importers.folders import MARKDOWN, TEXT_FILE, Folder, Source
from transfer.importers.plans import make_printable

TITLE = "notes"
_PROJECT_DOCS = (
    r"(?:.*/)?(?:readme|change(?:log|s)|contributing|code[-_]of[-_]conduct|(?-i:SECURITY|INSTALL|AUTHORS|NOTICE))"
    r"(?:[._-][a-z]{2}(?:[_-][a-z]{2,4})?)?\.(?:md|markdown|txt)"
)
_PROJECT_FILE = re.compile(
    r"(?:^|(?<=/))(?:package\.json|(?:pyproject|cargo)\.toml|go\.mod|pom\.xml|(?:gem|make|docker)file"
    r"|composer\.json|cmakelists\.txt|requirements\.txt|licen[cs]e(?:\.\w+)?|src/.*"
    r"|[^/]+\.(?:py|[cm]?js|tsx?|go|rs|rb|java|c|cpp|cs|php|swift|kts?|gradle|csproj|sln|sh))$",
    re.IGNORECASE,
)
_PROJECT_TEXT = re.compile(
    r"^#+ \W{0,4}(?:install(?:ation|ing)?|licen[cs]e|contributing|安装)[ \t\r]*$|img\.shields\.io"
    r"|\b(?:git clone|(?:pipx?|npm|pnpm|yarn|cargo|brew|go) (?:install|add)|docker (?:run|compose))\b",
    re.IGNORECASE | re.MULTILINE,
)


def read(folder: Folder) -> None:
    for source in folder.find_matching(".*"):
        if archive_reader.is_secret(source.name):
            folder.drop(source, archive_reader.SECRET_REASON)
        elif archive_reader.is_vendored(source.name):
            folder.drop(source, "It belongs to an installed package, or to the system.")
    for source in folder.find_matching(r".*\.ya?ml"):
        if encodings.is_text(source.data):
            yaml_limits.check(source.path, source.text())
    folder.set_aside_all(
        r"(?:.*/)?\..*|hooks/.*", "It is a tool's own file, and neither a persona nor a note."
    )
    folder.set_aside_all(
        rf"(?:.*/)?[\d_. -]*templates/.*{MARKDOWN}", "It is a template for notes, and not a note."
    )
    folder.set_aside_all(
        rf".*/(?:claude|agents){MARKDOWN}", "It instructs an agent in one folder, and not everywhere."
    )
    folder.set_aside_all(r"(?:.*/)?(?:licen[cs]e|requirements|robots)\.(?:md|txt)", "It is not a note.")
    _set_aside_project_docs(folder)

    for source, text in folder.take_texts(folder.find_matching(TEXT_FILE)):
        _add_notes(folder, source, text)
        fields = frontmatter.parse(text).fields
        stated = [source.stem, *(fields.get(name, "") for name in splitting.DATE_FIELDS)]
        if unclear := next(filter(dates.is_ambiguous, stated), None):
            folder.plan.warnings.append(
                f"In {make_printable(source.path)}, {unclear!r} could be day or month first, "
                "so it dates nothing. "
                "Write it as YYYY-MM-DD."
            )
    for source in folder.find_matching(".*"):
        problem = damaged_files.explain(source.name, source.data)
        folder.drop(source, f"It {problem}" if problem else "It is not Markdown or plain text.")


def _set_aside_project_docs(folder: Folder) -> None:
    projects = {name[: found.start()] for name in folder.all_names if (found := _PROJECT_FILE.search(name))}
    for source in folder.find_matching(_PROJECT_DOCS):
        beside_code = source.name[: source.name.rfind("/") + 1] in projects
        if beside_code or (encodings.is_text(source.data) and _PROJECT_TEXT.search(source.text())):
            folder.set_aside(source, "It looks like the documentation of a software project.")


def _add_notes(folder: Folder, source: Source, text: str) -> None:
    plan = folder.plan
    rest, removed = placeholders.remove_placeholders(text)
    if removed:
        plan.template_text[source.path] = removed
    kept = text if plan.includes_template_text or not removed else rest
    plan.add_notes(source.path, splitting.split_note(source.path, kept, name=source.name))
