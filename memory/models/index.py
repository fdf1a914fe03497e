"""Models of the search index: embeddings, embedding progress and saved segments."""

from typing import Any

import numpy as np
from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper
from pgvector import Vector

from identity.models import Owned, Soul
from inference.embeddings.vectors import Vectors
from memory.models.memories import Memory


class VectorField(models.Field[Vectors, Vectors]):
    """A pgvector column on PostgreSQL, and pgvector's binary form on SQLite.

    The length is not fixed, since embedding models differ.
    """

    def db_type(self, connection: BaseDatabaseWrapper) -> str:
        return "vector" if connection.vendor == "postgresql" else "blob"

    def get_db_prep_value(self, value: Any, connection: BaseDatabaseWrapper, prepared: bool = False) -> Any:
        return Vector(value).to_text() if connection.vendor == "postgresql" else Vector(value).to_binary()

    def select_format(self, compiler: Any, sql: str, params: Any) -> tuple[str, Any]:
        # Select the binary form: printing and parsing numbers would take most of a large soul's load time.
        return f"vector_send({sql})" if compiler.connection.vendor == "postgresql" else sql, params

    def from_db_value(self, value: bytes, expression: Any, connection: BaseDatabaseWrapper) -> Vectors:
        return np.frombuffer(value, ">f4", offset=4).astype(np.float32)


class Embedding(Owned):
    """The vector of one chunk of a memory. It is valid while its version is higher than the memory's.

    A chunk that the model refused has a row too, with `dimensions` of 0, which no search reads. Its `vector`
    is a single zero, since pgvector has no empty vector.
    """

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="embeddings", db_index=False)
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="embeddings")
    passage = models.PositiveSmallIntegerField()
    model = models.TextField()
    dimensions = models.PositiveIntegerField()
    version = models.PositiveBigIntegerField(help_text="The store's, when this was saved.")
    vector = VectorField()

    class Meta:
        indexes = [
            models.Index(fields=["soul", "version"]),
            models.Index(
                fields=["soul", "dimensions"], condition=models.Q(dimensions=0), name="refused_chunks"
            ),
        ]
        constraints = [models.UniqueConstraint(fields=["memory", "passage"], name="one_vector_a_passage")]

    def __str__(self) -> str:
        return f"Chunk {self.passage} of {self.memory_id}"


class EmbeddingCursor(Owned):
    """How far one model has embedded a soul's memories, in the order of their versions and ids."""

    soul = models.OneToOneField(Soul, models.CASCADE, related_name="embedding_cursor")
    model = models.TextField()
    dimensions = models.PositiveIntegerField()
    version = models.PositiveBigIntegerField(help_text="Of the last memory embedded.")
    after = models.PositiveBigIntegerField(help_text="Its id.")

    def __str__(self) -> str:
        return f"{self.model} after {self.after}"


class IndexSegment(Owned):
    """The saved search index of a range of a soul's memories, as arrays. See `memory.search.segments`."""

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="index_segments")
    first_id = models.PositiveBigIntegerField()
    last_id = models.PositiveBigIntegerField()
    format = models.PositiveSmallIntegerField()
    zone = models.TextField(help_text="The owner's time zone, in which dates were read.")
    model = models.TextField()
    dimensions = models.PositiveIntegerField()

    records = models.BinaryField()
    lengths = models.BinaryField()
    terms = models.TextField()
    starts = models.BinaryField()
    documents = models.BinaryField()
    # The vector columns come last, since SQLite reads through every column before the requested one.
    labels = models.BinaryField()
    scales = models.BinaryField()
    codes = models.BinaryField()

    def __str__(self) -> str:
        return f"Memories {self.first_id} to {self.last_id}"
