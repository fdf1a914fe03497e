"""mem0 in a process of its own, for `speed.py`. It reads a JSON request a line, and answers each with one."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from inference.embeddings.local import DEFAULT_MODEL, LocalModel


class SameEmbedder:
    def __init__(self) -> None:
        cache = os.getenv("SOULKEEP_MODEL_CACHE") or user_cache_path("soulkeep") / "models"
        self._model = LocalModel(DEFAULT_MODEL, Path(cache))

    def embed(self, text: str, memory_action: str | None = None) -> list[float]:
        return self.embed_batch([text])[0]

    def embed_batch(self, texts: list[str], memory_action: str | None = None) -> list[list[float]]:
        return self._model.embed(texts).tolist()


def open_store(database_url: str, name: str, embedder: SameEmbedder) -> Any:
    from mem0 import Memory

    table = {"connection_string": database_url, "collection_name": name, "embedding_model_dims": 384}
    # mem0 builds both clients at once. The embedder is replaced, and `infer=False` never calls the other.
    unused = {"provider": "openai", "config": {"api_key": "unused"}}
    store = Memory.from_config(
        {"vector_store": {"provider": "pgvector", "config": table}, "llm": unused, "embedder": unused}
    )
    store.embedding_model = embedder
    return store


def serve(database_url: str) -> None:
    embedder, stores = SameEmbedder(), {}
    for request in map(json.loads, sys.stdin):
        name = request["store"]
        if "add" in request:
            stores[name] = open_store(database_url, name, embedder)
            added = (stores[name].add(text, user_id=name, infer=False) for text in request["add"])
            answer = {"ids": [each["results"][0]["id"] for each in added]}
        else:
            started = time.perf_counter()
            found = stores[name].search(request["search"], top_k=10, filters={"user_id": name})
            elapsed = (time.perf_counter() - started) * 1000
            answer = {"ids": [each["id"] for each in found["results"]], "milliseconds": elapsed}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=folder)
        serve(sys.argv[1])
