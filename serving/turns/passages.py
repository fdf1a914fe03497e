"""Decide which passages are worth surfacing. Every prompt is stored as a passage, and most only ask."""

import re

from memory.forgetting import marks
from memory.models import Memory, Message
from serving.turns import message_analysis
from serving.turns.message_analysis import MessageAnalysis
from textlib import sentences

# A longer request usually includes facts about its circumstances.
MAX_REQUEST_CHARS = 200

_LEAD = r"^\W*(?:(?:and|but|so|ok|okay|now|also|please|pls|hey|hi)\W+)*"
_QUESTION = re.compile(
    rf"""{_LEAD}(?: (?:what|why|how|who|whose|where|when|which)\b(?!\ (?:i|we|an?|my|our|the|he|she|they)\b)
        | (?:can|could|would|will|should|do|does|did|is|are|am|was|have)\ (?:you|i|we|there|it)\b )""",
    re.IGNORECASE | re.VERBOSE,
)
_TASK = re.compile(
    rf"""{_LEAD}(?: write|explain|tell|show|give|list|describe|define|summari[sz]e|translate|convert|solve|fix
        | add|remove|refactor|rename|implement|review|create|generate|find|sort|parse|calculate|suggest
        | recommend|help|debug|compare|draft|continue|go\ on )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_FIRST_PERSON = re.compile(r"\b(?:i|we|my|our)\b", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;，]|\s[-–—]\s|\b(?:since|because|now that|given that)\b", re.IGNORECASE)
_ABOUT_ASSISTANT = re.compile(
    r"\b(?:did|have|had) you\b|\byou (?:\w+[^e\W]ed|said|told|gave|wrote)\b", re.IGNORECASE
)
_ABOUT_REQUEST = re.compile(r"\b(?:did|have|had|was|were) (?:i|we) ask|\b(?:i|we) asked\b", re.IGNORECASE)


def is_worth_showing(passage: Memory, message: MessageAnalysis, subject_terms: set[str]) -> bool:
    text = marks.strip(passage.text)
    if " ".join(text.split()) == message.gist:
        return False
    if passage.speaker == Message.Role.USER:
        answers = passage.context_speaker == Message.Role.ASSISTANT and sentences.is_question(passage.context)
        return is_informative(text, answers=answers) or bool(_ABOUT_REQUEST.search(message.gist))
    # A reply such as "I could not find that" would otherwise match through the question before it.
    shared = message_analysis.weigh_terms(text).keys() & (message.weights.keys() | subject_terms)
    return (bool(shared) or is_about_assistant(message)) and is_informative(text)


def is_about_assistant(message: MessageAnalysis) -> bool:
    """Return whether the message is about what the assistant said or did."""
    return bool(_ABOUT_ASSISTANT.search(message.gist))


def is_informative(text: str, *, answers: bool = False) -> bool:
    """Return whether `text` does more than ask, greet or thank. If it `answers` a question, "yes" does."""
    if len(text) > MAX_REQUEST_CHARS:
        return True
    said = [sentence for line in text.splitlines() for sentence in sentences.split(line)]
    return any(_is_statement(each) and (answers or not message_analysis.is_small_talk(each)) for each in said)


def _is_statement(sentence: str) -> bool:
    if _TASK.search(sentence):
        return bool(_FIRST_PERSON.search(sentence))
    if not (sentences.is_question(sentence) or _QUESTION.search(sentence)):
        return True
    *clauses, last = _CLAUSE_END.split(sentence)
    if clauses and _FIRST_PERSON.match(last.strip()):
        return True
    return any(message_analysis.is_personal(each) and not _QUESTION.search(each) for each in clauses)
