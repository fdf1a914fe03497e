import re
import uuid
import zlib

import numpy as np
import pytest

from inference.embeddings import embedder
from memory.memories import memories
from memory.memories.memories import Fact
from memory.search import embedding, search

SYNONYMS = {"automobile": "car", "physician": "doctor"}


def bag_of_words(dimensions):
    """An endpoint's script, to which texts are alike if they share words or SYNONYMS."""

    def vector(text):
        places = [zlib.crc32(SYNONYMS.get(word, word).encode()) for word in re.findall(r"\w+", text.lower())]
        return np.bincount(np.array(places, int) % dimensions, minlength=dimensions).tolist()

    return lambda request: {
        "data": [{"index": n, "embedding": vector(text)} for n, text in enumerate(request["input"])]
    }


@pytest.fixture
def use_model(settings, endpoint):
    def use(dimensions=384):
        endpoint.says(bag_of_words(dimensions))
        settings.SOULKEEP_EMBEDDER, settings.SOULKEEP_EMBEDDER_URL = uuid.uuid4().hex, endpoint.url
        assert embedder.get_embedder().ready(wait=True)

    return use


class Shelf:
    """One soul's memories, as its owner stores and finds them."""

    def __init__(self, owner, soul):
        self.owner, self.soul = owner, soul

    def add(self, *texts, **details):
        return memories.remember(self.owner, self.soul, [Fact(text, **details) for text in texts])

    def embed(self):
        while embedding.get_status(self.owner, self.soul).unindexed:
            embedding.run(self.soul.pk)
            assert embedder.get_embedder().state == "ready"

    def search(self, query, **options):
        return search(self.owner, self.soul, query, **options)

    def find(self, query, **options):
        return [hit.memory.text for hit in self.search(query, **options).hits]


@pytest.fixture
def shelf(owner, soul):
    return Shelf(owner, soul)
