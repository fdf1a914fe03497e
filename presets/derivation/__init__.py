"""Suggest a soul's settings from the owner's answers. The answers themselves are kept whole."""

from inference.embeddings.cache import Embed
from presets.derivation.questions import Choice, Question, list_questions
from presets.derivation.records import Answers, Derivation
from presets.derivation.suggestions import derive

__all__ = ["Answers", "Choice", "Derivation", "Embed", "Question", "derive", "list_questions"]
