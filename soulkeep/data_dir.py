"""The data folder, and the secret key kept in it."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


def locate() -> Path:
    chosen = os.environ.get("SOULKEEP_HOME")
    return Path(chosen).expanduser().resolve() if chosen else user_data_path("soulkeep", appauthor=False)


def model_cache() -> Path:
    """Outside the data folder: models can be fetched again, so they belong in no backup."""
    return user_cache_path("soulkeep", appauthor=False) / "models"


def prepare() -> Path:
    """Return the data folder, made private if it is new. One that holds other files keeps its mode."""
    home = locate()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(home.iterdir()):
        home.chmod(0o700)
    return home


def secret_key(home: Path) -> str:
    path = home / "secret_key"
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one whole key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text().strip()
