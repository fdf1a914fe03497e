"""Whether evidence plausibly bears a claim out: by wording, and by meaning when the embedder is ready."""

import re
from collections.abc import Sequence
from contextlib import suppress

from inference import embedder
from inference.vectors import Vectors
from memory.relationship import wording

SENTENCES = 4
# Cosines: one that carries a paraphrase alone, and one under which shared words count as chance.
CLOSE = 0.36
APART = 0.25
SHARE = 0.3

_JOINT = re.compile(r"[;:] |,? (?:and|but|because|since|while|although|despite|who) ")


class Support:
    """One draft's comparisons. Each sentence is embedded once."""

    def __init__(self) -> None:
        self._vectors: dict[str, Vectors] = {}

    def fault(self, claim: str, evidence: dict[str, str], *, by_clause: bool) -> str:
        """`by_clause` is for descriptions. A directive may add a remedy that its evidence does not name."""
        claim, *texts = wording.impersonal(claim, list(evidence.values()))
        sentences = wording.split(claim)
        for name, text in zip(evidence, texts, strict=True):
            if not any(self._touches(sentence, [text]) for sentence in sentences):
                return f"{name} is about something else. Cite only what bears the claim out, in its words."
        clauses = [part for part in _JOINT.split(claim) if by_clause and len(wording.telling(part)) > 1]
        if all(self._bears(each, texts) for each in sentences) and all(
            self._touches(each, texts) for each in clauses
        ):
            return ""
        return "It says more than its evidence does. Keep closer to the evidence's words, or cite more."

    def _touches(self, sentence: str, texts: Sequence[str]) -> bool:
        shared, cosine = len(_shared(sentence, texts)), self._cosine(sentence, texts)
        return shared > 0 if cosine is None else cosine >= APART or shared >= 2

    def _bears(self, sentence: str, texts: Sequence[str]) -> bool:
        shared, words = len(_shared(sentence, texts)), len(wording.telling(sentence))
        if (cosine := self._cosine(sentence, texts)) is None:
            return shared >= max(SHARE * words, min(2, words), 1)
        return cosine >= CLOSE or (cosine >= APART and shared >= max(SHARE * words, 1))

    def _cosine(self, sentence: str, texts: Sequence[str]) -> float | None:
        nearest = [each for text in texts for each in wording.closest(sentence, text, SENTENCES)]
        model, (own, *others) = embedder.current(), map(wording.bare, [sentence, *nearest])
        if model.ready_soon() and all(map(model.understands, [own, *others])):
            with suppress(embedder.Unavailable):
                if new := list({own, *others} - self._vectors.keys()):
                    self._vectors |= zip(new, model.embed(new), strict=True)
                return max(float(self._vectors[own] @ self._vectors[other]) for other in others)
        return None


def _shared(sentence: str, texts: Sequence[str]) -> set[str]:
    return wording.telling(sentence) & wording.telling("\n".join(texts))
