"""An embedding model behind an OpenAI-compatible endpoint."""

from collections.abc import Sequence

from inference.clients import client_for
from inference.vectors import Vectors, unit_rows


class RemoteModel:
    def __init__(self, name: str, base_url: str, key: str) -> None:
        self._name = name
        self._client = client_for(base_url, key, timeout=20)

    def embed(self, texts: Sequence[str]) -> Vectors:
        answer = self._client.embeddings.create(model=self._name, input=list(texts), encoding_format="float")
        if len(answer.data) != len(texts):
            raise ValueError(f"the endpoint gave {len(answer.data)} vectors for {len(texts)} texts")
        return unit_rows(item.embedding for item in sorted(answer.data, key=lambda item: item.index))


def explain(error: Exception) -> str:
    """The kind of failure, with none of the endpoint's words, which may quote someone's text or a key."""
    import openai

    if isinstance(error, openai.APIStatusError):
        return f"the endpoint answered with status {error.status_code}"
    if isinstance(error, openai.APITimeoutError):
        return "the endpoint did not answer in time"
    if isinstance(error, openai.APIConnectionError):
        return "the endpoint could not be reached"
    return "the endpoint did not answer with one vector for each text"
