"""Put a soul's first files together. Each of the owner's answers goes whole to one place."""

import yaml

from identity.files import goals_file, paths
from presets.catalog import Catalog
from presets.derivation.records import Derivation
from presets.derivation.voice_text import build_exchange
from presets.prose import extensions, identity_files, instructions
from presets.prose.writer import Writer, join_blocks


def compose(derivation: Derivation, catalog: Catalog) -> dict[str, str]:
    """Compose the files, by path. The same derivation and catalog always give the same files."""
    writer, answers = _make_writer(derivation, catalog), derivation.answers
    extras = extensions.write_files(writer)
    files = {
        paths.IDENTITY: derivation.self_space
        and identity_files.write_identity(writer, extensions.list_note_titles(extras)),
        paths.INSTRUCTIONS: instructions.write_public(writer),
        paths.METHODOLOGY: identity_files.write_methodology(writer),
        **extras,
        paths.PRIVATE_INSTRUCTIONS: instructions.write_private(writer),
        paths.DESCRIPTION: answers.description.strip() and answers.description,
        paths.PORTRAIT: answers.about.strip() and join_blocks(writer.shared("portrait"), answers.about),
        paths.GOALS: goals_file.format_entries(_list_goals(writer)),
        paths.DERIVATION: _write_record(writer),
    }
    return {path: text for path, text in files.items() if text}


def _make_writer(derivation: Derivation, catalog: Catalog) -> Writer:
    for slug in (derivation.domain, derivation.second_domain):
        if slug and slug not in catalog.domains:
            raise ValueError(f"The domain '{slug}' is no longer installed. Add it again, or choose another.")
    return Writer(derivation, catalog)


def _list_goals(writer: Writer) -> list[goals_file.GoalEntry]:
    """List the owner's goals. The domain's goals are a guess, so use them only if no work was described."""
    answers = writer.derivation.answers
    if answers.goals or answers.job or answers.description.strip():
        return [goals_file.GoalEntry(title) for title in answers.goals]
    usual = (goal for goal in writer.domains[0].goals if not goal.when)
    return [goals_file.GoalEntry(writer.say(goal.title), writer.say(goal.next_step)) for goal in usual]


def list_boundaries(derivation: Derivation, catalog: Catalog) -> list[str]:
    return identity_files.list_boundaries(_make_writer(derivation, catalog))


def build_sample_exchange(derivation: Derivation, catalog: Catalog) -> tuple[str, str]:
    """Return a message that an owner in this domain might send, and the reply in the soul's voice."""
    return build_exchange(derivation.domain, derivation.voice, catalog)


def _write_record(writer: Writer) -> str:
    """Write ops/derivation.md: the settings that a soul was made with, and none of the owner's words."""
    derivation = writer.derivation
    data = {
        "preset": derivation.answers.preset,
        "settings": {
            **derivation.summary(),
            "second_domain": derivation.second_domain,
            "relationship": derivation.relationship,
            "extensions": list(derivation.extensions),
        },
    }
    state = "on" if derivation.self_space else "off"
    return join_blocks(
        f"---\n{yaml.safe_dump(data, allow_unicode=True, sort_keys=False, width=110)}---",
        f"# How {writer.name} was set up",
        f"From the {derivation.answers.preset} preset, with self space {state}, "
        f"for: {'; '.join(domain.title for domain in writer.domains)}. "
        "This record is for review and for answering again. It is never part of the agent's prompt.",
    )
