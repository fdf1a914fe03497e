"""The files that are not in the agent's voice: its instructions, and the portrait of its owner."""

from functools import cache
from string import Template

from presets.catalog import DATA, GENERAL, builtin
from presets.derivation.cautions import refusals
from presets.derivation.records import INSTRUCTIONS
from presets.prose.writer import Writer, bullets, document, paragraph, quoted


@cache
def _template() -> Template:
    return Template((DATA / "templates" / "instructions.md").read_text(encoding="utf-8"))


def instructions(writer: Writer) -> str:
    """Stays true when self space is switched, since switching does not rewrite it."""
    derivation, shared = writer.derivation, writer.shared
    filing = writer.domains[0].filing or builtin().domains[GENERAL].filing
    assert filing is not None
    # A goal's title only rephrases the owner, so the words behind it are kept here.
    kept = [
        statement.text
        for statement in derivation.statements
        if statement.kind == "goal" or derivation.file_for(statement.kind) == INSTRUCTIONS
        if statement.kind != "overruled"
    ]
    manner = paragraph(
        *(shared(f"instruct.{part}") for part in ("manner", "register", "stance", "attention"))
    )
    purpose = document(
        paragraph(*(domain.summary for domain in writer.domains)),
        quoted(shared("instruct.asked"), kept),
        shared("instruct.unread") if writer.said("unread") else "",
        "" if derivation.self_space else manner,
        quoted(shared("instruct.overruled"), writer.said("overruled")),
    )
    return _template().substitute(
        name=writer.name,
        purpose=purpose.rstrip(),
        state="on" if derivation.self_space else "off",
        memory_example=filing.memory,
        self_example=filing.self_knowledge,
        places=bullets(shared(f"instruct.{name}") for name in (*derivation.extensions, "doubt")),
        sensitive=f" {shared('instruct.sensitive')}" if any(d.sensitive for d in writer.domains) else "",
        linking=shared("instruct.link_notes" if "memory" in derivation.extensions else "instruct.link_files"),
        evolution=shared(f"instruct.{derivation.evolution}"),
    )


def portrait(writer: Writer) -> str:
    return document(
        "# What I know about you",
        quoted(writer.shared("portrait.opening"), writer.said("life")),
        writer.shared("portrait.overruled") if any(map(refusals, writer.said("life"))) else "",
        writer.shared("portrait.closing"),
    )
