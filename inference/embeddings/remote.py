"""An embedding model behind an OpenAI-compatible endpoint.

When a request fails, a short fixed text is sent. If that is embedded, the fault lies with the request and not
with the endpoint, which then stays in use for everyone else.
"""

import re
from collections.abc import Sequence

from inference.clients import create_client
from inference.embeddings.vectors import PROBE, Vectors, normalise_rows

# The default limit of text-embeddings-inference. A lower limit is learnt from refusals.
MAX_BATCH_SIZE = 32
# A batch size that was lowered is doubled after this many full batches, since the cause may have passed.
BATCHES_BEFORE_GROWING = 10
SECONDS, PROBE_SECONDS = 20, 3
RATE_LIMIT_SECONDS, MAX_PAUSE_SECONDS = 5, 600

# 403 and 451 are how firewalls and content filters refuse a text.
_REFUSALS = {400, 403, 413, 422, 451}
# llama.cpp and older versions of Ollama answer 500 to a text that is too long.
_TOO_LONG = re.compile(r"input is too large|exceeds (?:the|maximum) (?:available )?context")


class RequestFailed(Exception):
    """One request failed, for a reason that may pass, while the endpoint still embeds other text."""


class RemoteModel:
    def __init__(self, name: str, base_url: str, key: str) -> None:
        self._name = name
        self._client = create_client(base_url, key, timeout=SECONDS)
        self.batch_size = MAX_BATCH_SIZE
        self._full_batches = 0

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Embed the texts in one request."""
        return self._request(texts, SECONDS)

    def embed_each(self, texts: Sequence[str]) -> list[Vectors | None]:
        """Embed the texts in as many requests as needed. A text that the endpoint refuses gets None."""
        found: list[Vectors | None] = []
        while len(found) < len(texts):
            found += self._embed_batch(texts[len(found) : len(found) + self.batch_size])
        return found

    def _embed_batch(self, texts: Sequence[str], *, is_retry: bool = False) -> list[Vectors | None]:
        import openai

        try:
            vectors = self.embed(texts)
        except (openai.APIError, ValueError) as error:
            if find_retry_delay(error) is not None:
                raise
            is_refusal = _is_refusal(error)
            if is_refusal and len(texts) > 1:
                return self._embed_halves(texts)
            if is_refusal and is_retry:
                return [None]
            # Probe after a refusal too: some endpoints answer 400 to everything, as for a wrong key.
            self._request([PROBE], PROBE_SECONDS)
            # After a time-out the caller has waited long enough.
            if not is_retry and not isinstance(error, openai.APITimeoutError):
                return self._embed_batch(texts, is_retry=True)
            self._halve_batch_size(len(texts))
            raise RequestFailed(describe_error(error)) from error
        self._count_success(len(texts))
        return list(vectors)

    def _embed_halves(self, texts: Sequence[str]) -> list[Vectors | None]:
        half = (len(texts) + 1) // 2
        found = self._embed_batch(texts[:half]) + self._embed_batch(texts[half:])
        if all(vector is not None for vector in found):
            self._halve_batch_size(len(texts))
        return found

    def _halve_batch_size(self, failed_size: int) -> None:
        if failed_size > 1:
            self.batch_size, self._full_batches = min(self.batch_size, (failed_size + 1) // 2), 0

    def _count_success(self, size: int) -> None:
        self._full_batches += size == self.batch_size
        if self._full_batches >= BATCHES_BEFORE_GROWING:
            self.batch_size, self._full_batches = min(2 * self.batch_size, MAX_BATCH_SIZE), 0

    def _request(self, texts: Sequence[str], seconds: float) -> Vectors:
        answer = self._client.embeddings.create(
            model=self._name, input=list(texts), encoding_format="float", timeout=seconds
        )
        if len(answer.data) != len(texts):
            raise ValueError(f"the endpoint gave {len(answer.data)} vectors for {len(texts)} texts")
        # Gemini leaves out an index of 0. With no index at all, the response's order is kept.
        return normalise_rows(
            item.embedding for item in sorted(answer.data, key=lambda item: item.index or 0)
        )


def _is_refusal(error: Exception) -> bool:
    """Return whether the same request would fail again. Missing or malformed vectors count as a refusal."""
    import openai

    if isinstance(error, openai.APIStatusError):
        is_too_long = error.status_code == 500 and bool(_TOO_LONG.search(error.message))
        return error.status_code in _REFUSALS or is_too_long
    return isinstance(error, ValueError)


def find_retry_delay(error: Exception) -> float | None:
    """Return the seconds to wait before a retry if the endpoint is rate limiting, or else None."""
    import openai

    if not isinstance(error, openai.APIStatusError) or error.status_code not in (429, 503):
        return None
    asked = error.response.headers.get("Retry-After", "")
    if asked.isdecimal():
        return min(float(asked), MAX_PAUSE_SECONDS)
    return RATE_LIMIT_SECONDS if error.status_code == 429 else None


def describe_error(error: Exception) -> str:
    """Describe the failure without the endpoint's message, which may quote a user's text or a key."""
    import openai

    if isinstance(error, openai.APIStatusError):
        return f"the endpoint answered with status {error.status_code}"
    if isinstance(error, openai.APITimeoutError):
        return "the endpoint did not answer in time"
    if isinstance(error, openai.APIConnectionError):
        return "the endpoint could not be reached"
    return "the endpoint did not answer with one vector for each text"
