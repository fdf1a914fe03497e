"""Fetch the metadata document of a client whose id is an HTTPS address."""

import threading
from concurrent.futures import Future
from typing import Any
from urllib.parse import urlsplit

from django.urls import reverse
from oauth2_provider.cimd import CIMDError, SafeMetadataFetcher
from oauth2_provider.settings import oauth2_settings
from oauthlib.common import Request

from api.oauth import client_metadata
from identity.accounts import rate_limits
from identity.errors import Invalid

FETCHES_A_MINUTE = 30

Fetched = tuple[dict[str, Any], int]


class FetchPermission:
    """Only the consent page, which needs a signed-in person, may make the server fetch an address."""

    def has_permission(self, request: Request, client_id: str) -> bool:
        if urlsplit(request.uri).path != reverse("oauth2_provider:authorize"):
            return False
        rule = f"The server looks up {FETCHES_A_MINUTE} apps a minute."
        rate_limits.enforce("oauth-fetches", FETCHES_A_MINUTE, 60, rule)
        return True


class Fetcher(SafeMetadataFetcher):
    """The library checks and pins the address, limits the size, and follows no redirect."""

    def fetch(self, client_id: str) -> Fetched:
        document, max_age = self._fetch_before_deadline(client_id)
        try:
            # A published document can hold no secret, so the default is a public client.
            return client_metadata.normalize({"token_endpoint_auth_method": "none"} | document), max_age
        except Invalid as error:
            raise CIMDError(error.message) from error

    def _fetch_before_deadline(self, client_id: str) -> Fetched:
        """The library's timeout restarts with each byte, and does not cover name resolution."""
        result: Future[Fetched] = Future()
        fetch = super().fetch

        def run() -> None:
            try:
                result.set_result(fetch(client_id))
            except Exception as error:
                result.set_exception(error)

        threading.Thread(target=run, name="oauth-fetch", daemon=True).start()
        try:
            return result.result(oauth2_settings.CIMD_FETCH_TIMEOUT_SECONDS)
        except TimeoutError as error:
            raise CIMDError("the document did not arrive in time") from error
