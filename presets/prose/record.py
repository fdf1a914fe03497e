"""Write ops/derivation.md: the settings that a soul was made with, and none of the owner's words."""

import yaml

from presets.prose.writer import Writer, join_blocks


def write_record(writer: Writer) -> str:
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
