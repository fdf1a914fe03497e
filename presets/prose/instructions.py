"""Write the agent's public and private instructions, the files that are not in its own voice."""

from functools import cache
from string import Template

from presets.catalog import DATA, GENERAL, load_builtin
from presets.prose import owner_lines
from presets.prose.writer import Writer, format_bullets, join_blocks, join_sentences


@cache
def _load_template() -> Template:
    return Template((DATA / "templates" / "instructions.md").read_text(encoding="utf-8"))


def write_public(writer: Writer) -> str:
    """Write the instructions. Switching self space does not rewrite them, so they must hold either way."""
    derivation, shared = writer.derivation, writer.shared
    given = derivation.answers.select(private=False)
    filing = writer.domains[0].filing or load_builtin().domains[GENERAL].filing
    assert filing is not None
    summaries = (domain.summary for domain in writer.domains if not (given.job and domain.slug == GENERAL))
    purpose = join_blocks(
        given.job and shared("instruct.job"),
        owner_lines.format_job(given.job),
        join_sentences(*summaries),
        owner_lines.format_language(given.language) or shared("instruct.language"),
        "" if derivation.self_space else describe_voice(writer),
        owner_lines.format_rules(given.rules),
    )
    return _load_template().substitute(
        name=writer.name,
        purpose=purpose.rstrip(),
        state="on" if derivation.self_space else "off",
        memory_example=filing.memory,
        self_example=filing.self_knowledge,
        places=format_bullets(shared(f"instruct.{name}") for name in (*derivation.extensions, "doubt")),
        sensitive=f" {shared('instruct.sensitive')}" if any(d.sensitive for d in writer.domains) else "",
        linking=shared("instruct.link_notes" if "memory" in derivation.extensions else "instruct.link_files"),
        evolution=shared(f"instruct.{derivation.evolution}"),
    )


def write_private(writer: Writer) -> str:
    given = writer.derivation.answers.select(private=True)
    if not given.texts:
        return ""
    return join_blocks(
        "# Private instructions",
        writer.shared("instruct.private"),
        given.job and writer.shared("instruct.job"),
        owner_lines.format_job(given.job),
        owner_lines.format_language(given.language),
        owner_lines.format_rules(given.rules),
    )


def describe_voice(writer: Writer) -> str:
    parts = ("manner", "register", "stance", "attention")
    return join_sentences(*(writer.shared(f"instruct.{part}") for part in parts))
