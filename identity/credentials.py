"""Random secrets that are shown once and stored as hashes."""

import hashlib
import secrets


def generate(prefix: str = "") -> str:
    return prefix + secrets.token_hex(24)


def digest(secret: str) -> str:
    # A fast hash is enough: 192 random bits cannot be guessed, however cheap a guess is.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
