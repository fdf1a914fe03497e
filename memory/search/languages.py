"""Detect whether a soul's memories need a multilingual embedding model."""

import re

from django.db.models.functions import Left

from identity.actors import Actor
from identity.models import Soul
from inference.embeddings import embedder
from inference.embeddings.local import DEFAULT_MODEL, MULTILINGUAL_MODEL
from memory.forgetting import marks
from textlib.english import STOP_WORDS

SAMPLE_SIZE, MIN_SAMPLE_SIZE, SAMPLE_CHARS = 100, 5, 300

_WORD = re.compile(r"[^\W\d_]+")
# Frequent words of languages in Latin script. None is also a word of English prose.
_OTHER_WORDS = frozenset(
    """
    der das und ist nicht ein eine einen ich mit von zu dem auf sich auch sind wird mein meine im
    le la les des du de un une est et pas pour dans avec je il elle que qui sur au ce mon sont
    el los las una es en por para del se su mi lo al pero muy tiene
    um uma em da na ao meu minha eu ele ela foi
    di che della sono gli nel mio mia alla anche questo
    het een niet ik voor zijn op te mijn naar heeft
    och att det som jag har av inte og ikke jeg er til ett
    nie jest sie od ze za jak ale jsem jako si sau nu cu este pe
    ja ei oli ole kun az egy nem hogy ve bir bu ile
    yang dan tidak saya dengan untuk ini itu dari ke ada ang ng mga sa ya kwa ni
    """.split()  # noqa: SIM905
)
# Leave out the shortest English words and those listed, which are frequent in other languages too.
_ENGLISH_WORDS = {word for word in STOP_WORDS if len(word) > 2} - {"was", "her", "also", "for", "will", "had"}


def suggest_model(actor: Actor, soul: Soul) -> str:
    """Suggest the multilingual model if the default is in use and most recent memories are not English."""
    actor.require_reader(soul)
    if embedder.get_embedder().name != DEFAULT_MODEL:
        return ""
    latest = soul.memories.exclude(speaker="assistant").order_by("-version")
    texts = list(latest.values_list(Left("text", SAMPLE_CHARS), flat=True)[:SAMPLE_SIZE])
    is_mostly_other = len(texts) >= MIN_SAMPLE_SIZE and 2 * sum(map(is_other_language, texts)) > len(texts)
    return MULTILINGUAL_MODEL if is_mostly_other else ""


def is_other_language(text: str) -> bool:
    """Return whether a text is not English.

    One with no clue, such as a command or names, counts as English.
    """
    text = marks.strip(text)
    words = _WORD.findall(text)
    if words and not embedder.is_mostly_latin(text):
        return True
    # A capitalised word may be a name, such as José or Los Angeles.
    other = sum(word in _OTHER_WORDS or (word.islower() and not word.isascii()) for word in words)
    other += bool(words) and words[0].istitle() and words[0].lower() in _OTHER_WORDS
    return other > sum(word.lower() in _ENGLISH_WORDS for word in words)
