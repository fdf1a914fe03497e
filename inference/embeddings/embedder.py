"""Load the process's embedding model in the background. Callers work without it until it is ready."""

import logging
import threading
import time
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Literal

import numpy as np
from django.conf import settings

from inference.embeddings import remote
from inference.embeddings.local import DEFAULT_MODEL, LocalModel
from inference.embeddings.remote import RemoteModel
from inference.embeddings.vectors import PROBE, Vectors

logger = logging.getLogger(__name__)

State = Literal["ready", "loading", "off", "failed"]
RETRY_SECONDS = 60
LOAD_SECONDS = 10
_THREAD_NAME = "embedder"


class Unavailable(Exception):
    pass


class Refused(Unavailable):
    """The endpoint will not embed some of the texts. The embedder stays in use."""

    def __init__(self, places: set[int], vectors: Vectors) -> None:
        super().__init__("The embedder refused a text.")
        self.places = places
        """The indexes of the refused texts."""
        self.vectors = vectors
        """The vectors of the other texts, in order."""


class Embedder:
    def __init__(self, name: str, url: str = "", key: str = "") -> None:
        self.name, self._url, self._key = name, url, key
        self.state: State = "off" if name.lower() == "off" else "loading"
        self.error = ""
        """Every owner may read this, so it never quotes the model or the endpoint."""
        self.load_error = ""
        """Why the last load failed, in the model's or the endpoint's own words. For `doctor` alone."""
        self.dimensions = 0
        self._model: LocalModel | RemoteModel | None = None
        self._loader: threading.Thread | None = None
        self._started_at = self._failed_at = 0.0
        self._retry_after: float | None = None
        self._lock = threading.Lock()

    @property
    def batch_size(self) -> int | None:
        """How many texts one request to the endpoint takes. None for a local model."""
        return self._model.batch_size if isinstance(self._model, RemoteModel) else None

    def ready(self, *, wait: bool = False) -> bool:
        """Return whether `embed` can be called. Start loading the model, or retry after a failure."""
        with self._lock:
            pause = RETRY_SECONDS if self._retry_after is None else self._retry_after
            retry = self.state == "failed" and time.monotonic() - self._failed_at > pause
            idle = self._loader is None or not self._loader.is_alive()
            if idle and (self.state == "loading" or retry):
                self._loader = threading.Thread(target=self._load, name=_THREAD_NAME, daemon=True)
                self._started_at = time.monotonic()
                self._loader.start()
        if wait and self._loader:
            self._loader.join()
        return self.state == "ready"

    def ready_soon(self) -> bool:
        """Like `ready`, but wait long enough for a load from disk, though not for a download."""
        if not self.ready() and self._loader:
            self._loader.join(max(0, self._started_at + LOAD_SECONDS - time.monotonic()))
        return self.state == "ready"

    def understands(self, text: str) -> bool:
        """Return whether the model can read `text`. The default model finds all non-Latin texts similar."""
        return self.name != DEFAULT_MODEL or is_mostly_latin(text)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return one unit-length row for each text."""
        if self._model is None or self.state != "ready":
            raise Unavailable(self.error or f"The embedder is {self.state}.")
        try:
            if isinstance(self._model, RemoteModel):
                found = self._model.embed_each(texts)
            else:
                found = list(self._model.embed(texts))
            rows = [vector for vector in found if vector is not None]
            vectors = np.stack(rows) if rows else np.empty((0, self.dimensions), np.float32)
        except remote.RequestFailed as error:
            logger.warning("A request to the embedder %s failed: %s", self.name, error.args[0])
            raise Unavailable(f"A request to the embedder {self.name} failed: {error}.") from error
        except Exception as error:
            self._record_failure(error)
            raise Unavailable(self.error) from error
        self.dimensions = vectors.shape[1]
        if len(vectors) < len(texts):
            raise Refused({place for place, vector in enumerate(found) if vector is None}, vectors)
        return vectors

    def quote(self, error: BaseException) -> str:
        """Return the error's message without the API key. Use only if the request held no user's text."""
        return str(error).replace(self._key, "…") if self._key else str(error)

    def _load(self) -> None:
        try:
            if self._model is None and self._url:
                self._model = RemoteModel(self.name, self._url, self._key)
            elif self._model is None:
                self._model = LocalModel(self.name, settings.SOULKEEP_MODEL_CACHE)
            self.dimensions = self._model.embed([PROBE]).shape[1]
        except Exception as error:
            # Hubs, runtimes and endpoints each fail in their own way, and none may stop the server.
            self.load_error = self.quote(error)
            self._record_failure(error)
        else:
            self.state, self.error, self.load_error = "ready", "", ""

    def _record_failure(self, error: Exception) -> None:
        cause = remote.describe_error(error) if self._url else "its model could not be loaded or run"
        message = f"The embedder {self.name} is not available: {cause}. An admin can run `soulkeep doctor`."
        if message != self.error:
            # Logged as an exception object, whose message the log omits because it may quote the texts.
            logger.warning("The embedder %s is not available: %s (%s)", self.name, cause, error)
        self._retry_after = remote.find_retry_delay(error) if self._url else None
        self.state, self.error, self._failed_at = "failed", message, time.monotonic()


def is_mostly_latin(text: str) -> bool:
    if text.isascii():
        return True
    letters = [letter for letter in text[:500] if letter.isalpha()]
    return 2 * sum("LATIN" in unicodedata.name(letter, "") for letter in letters) > len(letters)


_embedder = cache(Embedder)


def get_embedder() -> Embedder:
    name = settings.SOULKEEP_EMBEDDER or DEFAULT_MODEL
    return _embedder(name, settings.SOULKEEP_EMBEDDER_URL, settings.SOULKEEP_EMBEDDER_KEY)


def wait_for_loading(seconds: float) -> bool:
    """Wait for models that are loading, and return whether all have finished. Starts no load."""
    loaders = [thread for thread in threading.enumerate() if thread.name == _THREAD_NAME]
    for loader in loaders:
        loader.join(seconds)
    return not any(loader.is_alive() for loader in loaders)
