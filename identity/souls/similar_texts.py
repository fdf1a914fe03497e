"""Group similar short texts: by embeddings if the embedder is ready, and otherwise by shared words."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from inference.embeddings import embedder
from inference.embeddings.cache import embed_cached
from textlib import terms
from textlib.english import STOP_WORDS

_MIN_EMBEDDING_SIMILARITY = 0.45
_MIN_TERM_SIMILARITY = 0.33
_MAX_CHARS = 600
# Stems are cut short, which also joins the forms of a word in languages that have no stemmer.
_STEM_CHARS = 5
# Chinese and Japanese have no spaces, so there each pair of characters is a term.
_TERM = re.compile(
    r"(?=([\u2e80-\u9fff]{2}))|([\uac00-\ud7a3]{2}|[^\W\d_\u2e80-\u9fff]{3})[^\W\u2e80-\u9fff]*"
)
_STOP_WORDS = STOP_WORDS | frozenset(
    """without today yesterday still keep kept often tend notice noticed session time two three
    times""".split()  # noqa: SIM905
)

_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b")
_SPEAKER = re.compile(
    r"\b([A-Z][a-z]+) "
    r"(?:(?:ask|want|like|need)(?:ed|s)|said|says|told|tells|wrote|prefer|correct|complain|had to)"
)
_THE_OWNER = re.compile(r"\b(?:the|my) (?:user|owner)\b", re.IGNORECASE)


def group_texts(texts: Sequence[str]) -> list[list[int]]:
    """Return groups of indexes into `texts`. The most typical text of a group comes first."""
    if not texts:
        return []
    similarity = _score_similarity(_remove_names([text[:_MAX_CHARS] for text in texts]))
    found: list[list[int]] = []
    group_of = np.zeros(len(texts), dtype=np.intp)
    for index, row in enumerate(similarity):
        # Compare with the group's average, so that a chain of similar pairs cannot join two subjects.
        means = np.bincount(group_of[:index], row[:index]) / np.bincount(group_of[:index])
        if found and means.max() >= 1:
            group_of[index] = means.argmax()
        else:
            group_of[index] = len(found)
            found.append([])
        found[group_of[index]].append(index)
    return [_sort_by_similarity(group, similarity) for group in found]


def _sort_by_similarity(group: list[int], similarity: NDArray[np.float32]) -> list[int]:
    if len(group) == 1:
        return group
    totals = similarity[group][:, group].sum(axis=1, dtype=np.float64)
    return [group[index] for index in np.argsort(-totals, kind="stable")]


def _remove_names(texts: list[str]) -> list[str]:
    """Replace people's names, because an embedder finds any two short texts about one person similar."""
    names = {name for text in texts for name in _SPEAKER.findall(text)}
    return [
        _CAPITALISED.sub(lambda word: "they" if word[0] in names else word[0], _THE_OWNER.sub("they", text))
        for text in texts
    ]


def _score_similarity(texts: list[str]) -> NDArray[np.float32]:
    """Score each pair of texts. A score of 1 or more means that they are similar."""
    similarity = _score_shared_terms(texts) / np.float32(_MIN_TERM_SIMILARITY)
    model = embedder.get_embedder()
    known = [index for index, text in enumerate(texts) if model.understands(text)]
    if len(known) > 1 and model.ready():
        with suppress(embedder.Unavailable):
            vectors = embed_cached(model.embed, [texts[index] for index in known])
            similarity[np.ix_(known, known)] = vectors @ vectors.T / _MIN_EMBEDDING_SIMILARITY
    return similarity


def _score_shared_terms(texts: list[str]) -> NDArray[np.float32]:
    term_sets = [_extract_terms(text) for text in texts]
    repeated = [term for term, count in Counter(chain.from_iterable(term_sets)).items() if count > 1]
    columns = {term: column for column, term in enumerate(repeated)}
    has_term = np.zeros((len(texts), len(columns)), dtype=np.float32)
    for index, own in enumerate(term_sets):
        has_term[index, [columns[term] for term in own if term in columns]] = 1
    sizes = np.array([len(own) for own in term_sets])
    similarity: NDArray[np.float32] = (has_term @ has_term.T / np.outer(sizes, sizes) ** 0.5).astype(
        np.float32
    )
    np.fill_diagonal(similarity, 1)
    return similarity


# Each write compares nearly the same texts as the one before.
@lru_cache(5000)
def _extract_terms(text: str) -> set[str]:
    words = {found[1] or found[0] for found in _TERM.finditer(text.casefold())} - _STOP_WORDS
    return {terms.stem(word)[:_STEM_CHARS] for word in words} or {text}
