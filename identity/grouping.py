"""Which short texts say the same thing: by meaning where the embedder is ready, and else by wording."""

import re
import threading
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from inference import embedder
from inference.vectors import Vectors

_SAME_MEANING = 0.45
_SAME_WORDING = 0.33
_CHARS_READ = 600
_STEM_CHARS = 5
# Chinese and Japanese have no spaces, so there each pair of characters is a term.
_TERM = re.compile(
    r"(?=([\u2e80-\u9fff]{2}))|([\uac00-\ud7a3]{2}|[^\W\d_\u2e80-\u9fff]{3})[^\W\u2e80-\u9fff]*"
)
_EMPTY_WORDS = frozenset(
    re.findall(
        r"\w+",
        """the and but for not was were are has had have did does that this these those with without when
        then than they them their she her his him you your its from into about again today yesterday too
        very just also still keep kept often tend notice noticed session time once more what which
        there been being would could should some any all because after before while out two three times""",
    )
)

_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b")
_SPEAKER = re.compile(
    r"\b([A-Z][a-z]+) "
    r"(?:(?:ask|want|like|need)(?:ed|s)|said|says|told|tells|wrote|prefer|correct|complain|had to)"
)
_THE_OWNER = re.compile(r"\b(?:the|my) (?:user|owner)\b", re.IGNORECASE)

_vectors: LRUCache[tuple[str, str], Vectors] = LRUCache(5000)
_lock = threading.Lock()


def groups(texts: Sequence[str]) -> list[list[int]]:
    """The places of `texts`, in groups. The most typical text of a group comes first."""
    if not texts:
        return []
    likeness = _likeness(_without_people([text[:_CHARS_READ] for text in texts]))
    found: list[list[int]] = []
    for place, row in enumerate(likeness):
        # Like the group as a whole, so that a chain of neighbours cannot join two subjects.
        best = max(found, key=lambda group: row[group].mean(), default=None)
        if best is not None and row[best].mean() >= 1:
            best.append(place)
        else:
            found.append([place])
    return [sorted(group, key=lambda place: -likeness[place, group].sum()) for group in found]


def _without_people(texts: list[str]) -> list[str]:
    """To an embedder, any two short texts that name the same person look alike."""
    names = {name for text in texts for name in _SPEAKER.findall(text)}
    return [
        _CAPITALISED.sub(lambda word: "they" if word[0] in names else word[0], _THE_OWNER.sub("they", text))
        for text in texts
    ]


def _likeness(texts: list[str]) -> NDArray[np.float32]:
    """For each pair, 1 or more if they are alike."""
    likeness = _by_wording(texts) / np.float32(_SAME_WORDING)
    model = embedder.current()
    known = [place for place, text in enumerate(texts) if model.understands(text)]
    if len(known) > 1 and model.ready():
        with suppress(embedder.Unavailable):
            vectors = _embedded(model, [texts[place] for place in known])
            likeness[np.ix_(known, known)] = vectors @ vectors.T / _SAME_MEANING
    return likeness


def _by_wording(texts: list[str]) -> NDArray[np.float32]:
    terms = [_terms(text) for text in texts]
    shared = [[len(one & other) / (len(one) * len(other)) ** 0.5 for other in terms] for one in terms]
    return np.array(shared, dtype=np.float32)


def _terms(text: str) -> set[str]:
    words = {found[1] or found[0] for found in _TERM.finditer(text.casefold())} - _EMPTY_WORDS
    return {re.sub(r"(?<=...)(?:ing|ed|s)$", "", word)[:_STEM_CHARS] for word in words} or {text}


def _embedded(model: embedder.Embedder, texts: list[str]) -> Vectors:
    with _lock:
        held = {text: _vectors[model.name, text] for text in texts if (model.name, text) in _vectors}
    if missing := [text for text in dict.fromkeys(texts) if text not in held]:
        held.update(zip(missing, model.embed(missing), strict=True))
        with _lock:
            _vectors.update({(model.name, text): held[text] for text in missing})
    return np.array([held[text] for text in texts])
