"""From an owner's answers to a soul's settings, with the reason for each."""

from presets.derivation.likeness import Embed
from presets.derivation.reading import derive
from presets.derivation.records import Answers, Choice, Conflict, Derivation, Question, Signal, Statement
from presets.derivation.review import correctable, questions, voice_questions

__all__ = [
    "Answers",
    "Choice",
    "Conflict",
    "Derivation",
    "Embed",
    "Question",
    "Signal",
    "Statement",
    "correctable",
    "derive",
    "questions",
    "voice_questions",
]
