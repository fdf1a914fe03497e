"""All that is left: notes become memories, whatever their folder is called, and the rest is skipped."""

from identity import encodings, frontmatter
from serving.imports import aliases, dates, splitting, trees
from serving.imports.folders import MARKDOWN, Folder
from serving.imports.plans import printable

TITLE = "notes"


def read(folder: Folder) -> None:
    for source in folder.matching(".*"):
        if trees.is_secret(source.name):
            folder.drop(source, trees.SECRET)
        elif trees.is_vendored(source.name):
            folder.drop(source, "It belongs to an installed package, or to the system.")
    for source in folder.matching(r".*\.ya?ml"):
        if encodings.is_text(source.data):
            aliases.check(source.path, source.text())
    folder.skip(r"(?:.*/)?\..*|hooks/.*", "It is a tool's own file, and neither a persona nor a note.")
    folder.skip(rf"_?templates/.*{MARKDOWN}", "It is a template for notes, and not a note.")
    folder.skip(
        rf".*/(?:claude|agents){MARKDOWN}", "It instructs an agent in one folder, and not everywhere."
    )
    folder.skip(r"(?:.*/)?(?:licen[cs]e|requirements|robots)\.(?:md|txt)", "It is not a note.")

    for source, text in folder.texts(folder.matching(rf".*(?:{MARKDOWN}|\.txt)")):
        folder.plan.add_notes(source.path, splitting.notes(source.path, text, name=source.name))
        fields = frontmatter.parse(text).fields
        stated = [source.stem, *(fields.get(name, "") for name in splitting.DATE_FIELDS)]
        if unclear := next(filter(dates.is_ambiguous, stated), None):
            folder.plan.warnings.append(
                f"In {printable(source.path)}, {unclear!r} could be day or month first, so it dates nothing. "
                "Write it as YYYY-MM-DD."
            )
    folder.skip(".*", "It is not Markdown or plain text.")
