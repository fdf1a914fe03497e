"""Check the broker, the secret key, file permissions, LLM routes and the embedder."""

import os
import shlex
import stat
import tempfile
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from identity.errors import describe_cause
from inference import encryption
from inference.embeddings import embedder as embedders
from inference.embeddings import remote
from inference.models import Route
from soulkeep.checks.problems import CheckWarning, Problem
from textlib import chunks

MIN_KEY_CHARS = 32
BROKER_SECONDS = 3


def broker() -> str:
    from soulkeep.celery import app

    try:
        options = {"socket_connect_timeout": BROKER_SECONDS, "socket_timeout": BROKER_SECONDS}
        with app.connection_for_write(connect_timeout=BROKER_SECONDS, transport_options=options) as link:
            link.ensure_connection(max_retries=0)
            where = "the data folder" if settings.CELERY_BROKER_URL.startswith("folder:") else link.as_uri()
            return f"Jobs are queued in {where}."
    except Exception as error:
        # Each transport raises its own exceptions, and so does an unknown transport.
        remedy = "Start Redis, correct CELERY_BROKER_URL, or unset it to queue jobs in the data folder."
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            remedy = (
                "In CELERY_BROKER_URL, use the host name that is on Redis's certificate."
                " For a private certificate authority, add ?ssl_ca_certs=/path/to/ca.pem."
            )
        raise Problem(f"Cannot reach the broker: {describe_cause(error)}.", remedy) from error


def secret_key() -> str:
    try:
        key = settings.SECRET_KEY
    except ImproperlyConfigured:
        key = ""
    if len(key) < MIN_KEY_CHARS or len(set(key)) < 5 or key.startswith("django-insecure"):
        remedy = f"Delete {settings.SOULKEEP_HOME / 'secret_key'}, and a new one is made."
        if os.getenv("SOULKEEP_SECRET_KEY"):
            remedy = f"Set SOULKEEP_SECRET_KEY to at least {MIN_KEY_CHARS} random characters, or unset it."
        raise Problem("The secret key could be guessed.", remedy)
    return "It is long and varied."


def permissions() -> str:
    folder: Path = settings.SOULKEEP_HOME
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        remedy = "Give it to the account that runs Soulkeep, or set SOULKEEP_HOME to another."
        raise Problem(f"Cannot write in {folder}: {error.strerror}.", remedy) from error
    private = [folder / "secret_key"]
    if connection.vendor == "sqlite":
        private += [Path(f"{connection.settings_dict['NAME']}{ending}") for ending in ("", "-wal")]
    exposed = [path for path in private if path.exists() and path.stat().st_mode & stat.S_IRWXO]
    if folder.stat().st_mode & stat.S_IWOTH:
        exposed.append(folder)
    if exposed:
        names = list(map(str, exposed))
        raise Problem(
            f"Other accounts can read or change {', '.join(names)}.", f"Run: chmod o= {shlex.join(names)}"
        )
    return f"{folder} is writable, and its secrets are private."


def routes() -> str:
    found = list(Route.objects.order_by("name"))
    if locked := [route.name for route in found if encryption.decrypt(route.sealed_key) is None]:
        raise CheckWarning(
            f"The key of the route {' and '.join(locked)} was saved under another secret key.",
            "Give every process the same SOULKEEP_SECRET_KEY, or enter the key again under Model.",
        )
    if not found:
        raise CheckWarning(
            "No language model is set, so there is no chat, and built-in rules do the rest.",
            "To add one, sign in as an admin and open Model.",
        )
    return f"Set: {', '.join(route.name for route in found)}."


def embedder() -> str:
    current = embedders.get_embedder()
    if current.ready(wait=True):
        return _try_batch(current)
    if current.state == "off":
        raise CheckWarning(
            "It is off, so search goes by wording alone.", "Unset SOULKEEP_EMBEDDER to use one."
        )
    raise CheckWarning(
        f"The embedder {current.name} is not available: {current.load_error.rstrip('.')}."
        " Search and drift go by wording alone.",
        "Check SOULKEEP_EMBEDDER, and that its model can be downloaded or is in SOULKEEP_MODEL_CACHE.",
    )


def _try_batch(current: embedders.Embedder) -> str:
    """Embed a batch like the worker's: many texts, one of them as long as a chunk."""
    texts = [f"This is test note {number}." for number in range(1, remote.MAX_BATCH_SIZE)]
    texts.append(("A longer test note goes on. " * chunks.MAX_BYTES)[: chunks.MAX_BYTES])
    try:
        current.embed(texts)
    except embedders.Refused as refusal:
        longest = max(len(texts[place]) for place in refusal.places)
        raise CheckWarning(
            f"The embedder {current.name} refused a test text of {longest} characters."
            " Such memories are found by keyword only.",
            "Raise the endpoint's limit on the length of an input, or have it truncate.",
        ) from refusal
    except embedders.Unavailable as error:
        original = error.__cause__
        if isinstance(original, remote.RequestFailed):
            original = original.__cause__
        raise CheckWarning(
            f"The embedder {current.name} takes one text, but failed on a batch of {len(texts)}:"
            f" {current.quote(original or error).rstrip('.')}.",
            "Run this again. If it still fails, see the log and the rate limits of the embedder's endpoint.",
        ) from error
    requests = f", in requests of {current.batch_size}" if current.batch_size else ""
    return f"{current.name} gives {current.dimensions} dimensions. It embedded {len(texts)} texts{requests}."
