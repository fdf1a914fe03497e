"""The library's storage hooks, extended to hash codes and to keep a `Token` row for each grant."""

from typing import Any

from django.db import transaction
from oauth2_provider.models import Application, Grant, RefreshToken
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauthlib.common import Request
from oauthlib.oauth2 import InvalidGrantError

from api.oauth import grants
from identity import scope
from identity.accounts import credentials, tokens
from identity.actors import Actor
from identity.errors import Refusal, Unauthenticated
from identity.models import User
from identity.souls import souls


def generate_token(request: Request) -> str:
    """Use the form of an agent's token, which masking recognises."""
    return credentials.generate(tokens.PREFIX)


class Validator(OAuth2Validator):
    def validate_scopes(
        self, client_id: str, scopes: list[str], client: Application, request: Request
    ) -> bool:
        """Grant the one scope whatever was asked for, since the owner's choice sets the rights."""
        request.scopes = [grants.SCOPE]
        return True

    def is_within_original_scope(self, scopes: list[str], refresh_token: str, request: Request) -> bool:
        return self.validate_scopes(request.client_id, scopes, request.client, request)

    def save_authorization_code(self, client_id: str, code: dict[str, str], request: Request) -> None:
        super().save_authorization_code(client_id, {"code": credentials.hash_secret(code["code"])}, request)

    def validate_code(self, client_id: str, code: str, client: Application, request: Request) -> bool:
        # Every later step looks the code up by `request.code`.
        request.code = credentials.hash_secret(code)
        return super().validate_code(client_id, request.code, client, request) and request.user.is_active

    def invalidate_authorization_code(self, client_id: str, code: str, request: Request) -> None:
        """Do nothing, since `save_bearer_token` deleted the code in its transaction."""

    def validate_refresh_token(self, refresh_token: str, client: Application, request: Request) -> bool:
        if not super().validate_refresh_token(refresh_token, client, request):
            grants.revoke_if_ended(grants.find_family(refresh_token), "a reused refresh token")
            return False
        try:
            return not tokens.find_for_grant(request.refresh_token_instance.token_family).revoked_at
        except Unauthenticated:
            return False

    def save_bearer_token(self, token: dict[str, Any], request: Request) -> None:
        with transaction.atomic():
            # Of two requests with one code or refresh token, the second waits here and then finds it spent.
            User.objects.select_for_update(no_key=True).filter(pk=request.user.pk).first()
            is_new_grant = request.grant_type == "authorization_code"
            if is_new_grant:
                unspent = Grant.objects.filter(code=request.code)
            else:
                unspent = RefreshToken.objects.filter(pk=request.refresh_token_instance.pk, revoked=None)
            if not unspent.exists():
                raise InvalidGrantError(request=request)
            super().save_bearer_token(token, request)
            if is_new_grant:
                unspent.delete()
                _issue_token(request, token["refresh_token"])

    def revoke_token(self, token: str, token_type_hint: str | None, request: Request) -> None:
        family = grants.find_family(token)
        super().revoke_token(token, token_type_hint, request)
        grants.revoke_if_ended(family, "the app")


def _issue_token(request: Request, refresh_token: str) -> None:
    """Create the `Token` row as the person who consented. Their choices were stored as the code's claims."""
    actor, chosen = Actor(request.user), request.claims
    family = RefreshToken.objects.get(token_checksum=credentials.hash_secret(refresh_token)).token_family
    try:
        with scope.owner(actor.user.pk):
            soul = souls.get(actor, chosen["soul"])
            tokens.issue_for_grant(actor, soul, chosen["name"], family, read_only=chosen["read_only"])
    except Refusal as refusal:
        raise InvalidGrantError(refusal.message, request=request) from refusal
