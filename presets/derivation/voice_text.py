"""Word a passage of a data file in one of the 24 voices."""

import re
from collections.abc import Mapping

from presets.catalog import GENERAL, Catalog, load_builtin

Voice = Mapping[str, str]

NEGATIVE = re.compile(r"\b(do|does|did|is|are|was|were|has|have|would|could|should) not\b(?! only)")
# Only where a clause starts: "who I am" and "as it is" cannot be contracted.
SUBJECT = re.compile(
    r"(^|[.,;:?!] |\b(?:and|but|so|if|when|because|until|then|unless|once|think) )"
    r"(I am|I will|I would|(?:you|we|they) (?:are|will|would)|(?:it|that|there|here) is|let us)(?= \w)",
    re.IGNORECASE,
)
CONTRACTIONS = {"am": "'m", "will": "'ll", "would": "'d", "are": "'re", "is": "'s", "us": "'s"}


def say(passage: str | Mapping[str, str] | None, voice: Voice) -> str:
    """Pick the wording whose key matches most of this voice, and add contractions if the voice is casual."""
    if passage is None:
        return ""
    if not isinstance(passage, str):
        fitting = [key for key in passage if set(key.split()) <= {"any", *voice.values()}]
        passage = passage.get(max(fitting, key=lambda key: len(set(key.split()) - {"any"}), default=""), "")
    return _add_contractions(passage) if voice["formality"] == "casual" else passage


def _add_contractions(text: str) -> str:
    def shorten(match: re.Match[str]) -> str:
        subject, verb = match[2].split()
        return f"{match[1]}{subject}{CONTRACTIONS[verb.lower()]}"

    text = NEGATIVE.sub(r"\1n't", text).replace("cannot", "can't").replace("will not", "won't")
    return SUBJECT.sub(shorten, text.replace("Do not", "Don't"))


def build_exchange(domain: str, voice: Voice, catalog: Catalog) -> tuple[str, str]:
    sample = catalog.domains[domain].sample or load_builtin().domains[GENERAL].sample
    assert sample is not None
    care = sample.care if voice["emotional_awareness"] == "attentive" else None
    return sample.message, " ".join(say(part, voice) for part in (care, sample.answer, sample.view) if part)
