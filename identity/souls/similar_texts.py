"""Which short texts say the same thing: by meaning where the embedder is ready, and else by wording."""

import re
import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from inference.embeddings import embedder
from inference.embeddings.vectors import Vectors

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
    group_of = np.zeros(len(texts), dtype=np.intp)
    for place, row in enumerate(likeness):
        # Like the group as a whole, so that a chain of neighbours cannot join two subjects.
        means = np.bincount(group_of[:place], row[:place]) / np.bincount(group_of[:place])
        if found and means.max() >= 1:
            group_of[place] = means.argmax()
        else:
            group_of[place] = len(found)
            found.append([])
        found[group_of[place]].append(place)
    return [_sort_by_likeness(group, likeness) for group in found]


def _sort_by_likeness(group: list[int], likeness: NDArray[np.float32]) -> list[int]:
    if len(group) == 1:
        return group
    totals = likeness[group][:, group].sum(axis=1, dtype=np.float64)
    return [group[place] for place in np.argsort(-totals, kind="stable")]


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
    repeated = [term for term, count in Counter(chain.from_iterable(terms)).items() if count > 1]
    columns = {term: column for column, term in enumerate(repeated)}
    has_term = np.zeros((len(texts), len(columns)), dtype=np.float32)
    for place, own in enumerate(terms):
        has_term[place, [columns[term] for term in own if term in columns]] = 1
    sizes = np.array([len(own) for own in terms])
    likeness: NDArray[np.float32] = (has_term @ has_term.T / np.outer(sizes, sizes) ** 0.5).astype(np.float32)
    np.fill_diagonal(likeness, 1)
    return likeness


# Each write compares nearly the same texts as the one before.
@lru_cache(5000)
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
