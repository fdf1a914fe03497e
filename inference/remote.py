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
