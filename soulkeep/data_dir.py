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


def locate_model_cache() -> Path:
    """Return a folder outside the data folder: models can be downloaded again, and need no backup."""
    return user_cache_path("soulkeep", appauthor=False) / "models"


def prepare() -> Path:
    """Create and return the data folder. Make it private, unless it already holds files."""
    home = locate()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(home.iterdir()):
        home.chmod(0o700)
    return home


def get_or_create_secret_key(home: Path) -> str:
    path = home / "secret_key"
    if not path.exists():
        # Hard-link a finished file, so that processes that start together all read the same complete key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text().strip()
