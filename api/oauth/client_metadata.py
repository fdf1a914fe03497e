"""Reduce a client's metadata to what this server supports, as RFC 7591 allows.

The library refuses a client that also names a grant type or an authentication method that it lacks, and
claude.ai and ChatGPT each name one.
"""

import re
from typing import Any
from urllib.parse import urlsplit

from identity import limits
from identity.errors import Invalid

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
# Printable ASCII without a backslash, so that a browser finds the same host as the consent page shows.
_URI = re.compile(r"[!-\[\]-~]+")


def normalize(metadata: object) -> dict[str, Any]:
    if not isinstance(metadata, dict):
        raise Invalid("The metadata must be a JSON object.", code="invalid_client_metadata")
    grant_types = metadata.get("grant_types") or ["authorization_code"]
    if not isinstance(grant_types, list) or "authorization_code" not in grant_types:
        raise Invalid("grant_types must include authorization_code.", code="invalid_client_metadata")
    uris = metadata.get("redirect_uris")
    if not isinstance(uris, list) or not uris or not all(map(is_safe_redirect, uris)):
        raise Invalid(
            "redirect_uris must list ASCII addresses without credentials, and http only on loopback.",
            code="invalid_redirect_uri",
        )
    method = metadata.get("token_endpoint_auth_method") or "client_secret_basic"
    return metadata | {
        "client_name": _clean_name(metadata.get("client_name")),
        "grant_types": ["authorization_code", "refresh_token"],
        "token_endpoint_auth_method": "none" if method == "private_key_jwt" else method,
    }


def is_safe_redirect(uri: object) -> bool:
    if not isinstance(uri, str) or not _URI.fullmatch(uri):
        return False
    try:
        address = urlsplit(uri)
        if address.port == 0 or "@" in address.netloc:
            return False
    except ValueError:
        return False
    return address.scheme != "http" or address.hostname in LOOPBACK_HOSTS


def _clean_name(name: object) -> str:
    """Make one visible line of a name that a stranger chose, for the consent page and the audit log."""
    words = name.split() if isinstance(name, str) else []
    visible = "".join(filter(str.isprintable, " ".join(words)))
    return visible[: limits.MAX_NAME_CHARS].strip() or "An unnamed app"
