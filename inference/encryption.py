"""Encryption of API keys and masked text under the secret key, so that a database dump holds none."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

# Stored values depend on this exact text, so it must not follow the name of the module.
_SALT = "inference.sealing"


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac(_SALT, "keys", algorithm="sha256").digest()))


def seal(key: str) -> str:
    return _cipher().encrypt(key.encode()).decode() if key else ""


def unseal(sealed: str) -> str | None:
    """The key, or None if it was sealed under another secret key."""
    try:
        return _cipher().decrypt(sealed).decode() if sealed else ""
    except InvalidToken:
        return None
