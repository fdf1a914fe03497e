"""Find and end grants. A grant is one family of refresh tokens, and the `Token` row that names it."""

from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from oauth2_provider import models as oauth

from identity import scope
from identity.accounts import credentials, tokens
from identity.errors import Unauthenticated
from identity.models import Token
from identity.views.tokens import get_site_url

SCOPE = "soul"
UNUSED_CLIENT_LIFETIME = timedelta(days=7)


def list_audiences(request: HttpRequest) -> list[str]:
    """List the spellings of the one resource, since a client names it as the owner typed it."""
    address = f"{get_site_url(request)}/mcp"
    return [address, f"{address}/"]


def authenticate(request: HttpRequest) -> Token | None:
    """Return the token behind the request's OAuth access token, or None if it has no such access token."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        return None
    with scope.all_owners():
        access = (
            oauth.AccessToken.objects.select_related("refresh_token")
            .filter(token_checksum=credentials.hash_secret(secret.strip()), refresh_token__isnull=False)
            .first()
        )
    if access is None:
        return None
    if access.is_expired():
        raise Unauthenticated("This access token has expired. Refresh it.")
    if not set(access.resource) & set(list_audiences(request)):
        raise Unauthenticated("This access token was issued for another address. Sign in again.")
    return tokens.accept(tokens.find_for_grant(access.refresh_token.token_family))


def find_family(secret: str) -> UUID | None:
    """Return the family of an access or refresh token."""
    digest = credentials.hash_secret(secret)
    found = oauth.RefreshToken.objects.filter(
        Q(token_checksum=digest) | Q(access_token__in=oauth.AccessToken.objects.filter(token_checksum=digest))
    )
    return found.values_list("token_family", flat=True).first()


def list_ended() -> QuerySet[Token]:
    """List the unrevoked tokens of grants that have no refresh token left."""
    live = oauth.RefreshToken.objects.filter(revoked=None).values("token_family")
    granted = Token.objects.filter(oauth_family__isnull=False, revoked_at=None)
    return granted.exclude(oauth_family__in=live).select_related("soul", "owner")


def revoke_if_ended(family: UUID | None, cause: str) -> None:
    for token in list_ended().filter(oauth_family=family):
        tokens.revoke_grant(token, cause)


def clear_expired() -> None:
    """Delete expired codes and tokens and unused clients, and revoke the grants that expired."""
    with scope.all_owners():
        oauth.clear_expired()
        for token in list(list_ended()):
            tokens.revoke_grant(token, "expiry")
        unused = oauth.Application.objects.filter(refreshtoken=None, grant=None)
        unused.filter(updated__lt=timezone.now() - UNUSED_CLIENT_LIFETIME).delete()
