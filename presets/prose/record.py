"""ops/derivation.md: the settings, the signals behind them and where each statement went."""

import yaml

from presets.derivation.records import PORTRAIT
from presets.prose.writer import Writer, bullets, document


def record(writer: Writer) -> str:
    derivation = writer.derivation
    # Moderators may read this file and may not read the portrait, so what went there is only pointed at.
    private = {text: f"(statement {n} in {PORTRAIT})" for n, text in enumerate(writer.said("life"), start=1)}
    signals = [signal for signal in derivation.signals if signal.setting != "statement"]
    data = {
        "preset": derivation.answers.preset,
        "settings": {
            **derivation.summary(),
            "second_domain": derivation.second_domain,
            "relationship": derivation.relationship,
            "extensions": list(derivation.extensions),
        },
        "replies": dict(sorted(derivation.answers.replies.items())),
        "corrections": dict(sorted(derivation.answers.corrections.items())),
        "signals": [
            {
                "said": private.get(signal.said, signal.said),
                **signal.model_dump(include={"setting", "value", "source"}),
                "file": derivation.file_for(signal.kind),
            }
            for signal in signals
        ],
        "conflicts": [conflict.model_dump(mode="json") for conflict in derivation.conflicts],
        "routing": [
            {"said": private.get(s.text, s.text), "kind": s.kind, "file": derivation.file_for(s.kind)}
            for s in derivation.statements
        ],
    }
    state = "on" if derivation.self_space else "off"
    return document(
        f"---\n{yaml.safe_dump(data, allow_unicode=True, sort_keys=False, width=110)}---",
        f"# How {writer.name} was set up",
        f"From the {derivation.answers.preset} preset, with self space {state}, "
        f"for: {'; '.join(domain.title for domain in writer.domains)}. "
        "This record is for review and for answering again. It is never part of the agent's prompt.",
        bullets(
            dict.fromkeys(_account(private.get(signal.said, signal.said), signal.so) for signal in signals)
        ),
        "Any setting with no signal came from the preset, the domain or the plain default voice.",
    )


def _account(said: str, so: str) -> str:
    words = said.split()
    return f"You said “{' '.join(words[:25])}{' …' if len(words) > 25 else ''}”, so {so}"
