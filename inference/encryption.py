"""Encrypt API keys and masked text with SECRET_KEY, so that a database dump does not reveal them."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

# Stored values depend on this exact text, so it must not follow the name of the module.
_SALT = "inference.sealing"


def _create_cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac(_SALT, "keys", algorithm="sha256").digest()))


def encrypt(text: str) -> str:
    return _create_cipher().encrypt(text.encode()).decode() if text else ""


def decrypt(encrypted: str) -> str | None:
    """Return the plain text, or None if it was encrypted with another SECRET_KEY."""
    try:
        return _create_cipher().decrypt(encrypted).decode() if encrypted else ""
    except InvalidToken:
        return None
