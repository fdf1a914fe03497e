"""Which passages tell something. Every prompt is kept as a passage, and most only ask."""

import re

from memory.forgetting import marks
from memory.models import Memory, Message
from serving.turns import message_analysis
from serving.turns.message_analysis import Reading
from textlib import sentences

# A longer request has mostly set out its circumstances.
LONGEST_REQUEST = 200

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
_OWN = re.compile(r"\b(?:i|we|my|our)\b", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;，]|\s[-–—]\s|\b(?:since|because|now that|given that)\b", re.IGNORECASE)
_OF_THE_ASSISTANT = re.compile(
    r"\b(?:did|have|had) you\b|\byou (?:\w+[^e\W]ed|said|told|gave|wrote)\b", re.IGNORECASE
)
_OF_A_REQUEST = re.compile(r"\b(?:did|have|had|was|were) (?:i|we) ask|\b(?:i|we) asked\b", re.IGNORECASE)


def is_worth_showing(passage: Memory, message: Reading, subject_terms: set[str]) -> bool:
    text = marks.strip(passage.text)
    if " ".join(text.split()) == message.gist:
        return False
    if passage.speaker == Message.Role.USER:
        answers = passage.context_speaker == Message.Role.ASSISTANT and sentences.is_question(passage.context)
        return tells(text, answers=answers) or bool(_OF_A_REQUEST.search(message.gist))
    # A reply such as "I could not find that" is otherwise found by the question before it.
    shared = message_analysis.weigh(text).keys() & (message.weights.keys() | subject_terms)
    return (bool(shared) or asks_the_assistant(message)) and tells(text)


def asks_the_assistant(message: Reading) -> bool:
    """Whether it is about what the assistant said or did."""
    return bool(_OF_THE_ASSISTANT.search(message.gist))


def tells(text: str, *, answers: bool = False) -> bool:
    """Whether `text` does more than ask, greet or thank. Where it `answers` a question, "yes" is enough."""
    if len(text) > LONGEST_REQUEST:
        return True
    said = [sentence for line in text.splitlines() for sentence in sentences.split(line)]
    return any(_states(each) and (answers or not message_analysis.is_small_talk(each)) for each in said)


def _states(sentence: str) -> bool:
    if _TASK.search(sentence):
        return bool(_OWN.search(sentence))
    if not (sentences.is_question(sentence) or _QUESTION.search(sentence)):
        return True
    *clauses, last = _CLAUSE_END.split(sentence)
    if clauses and _OWN.match(last.strip()):
        return True
    return any(message_analysis.is_personal(each) and not _QUESTION.search(each) for each in clauses)
