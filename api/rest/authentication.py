"""Authenticate a REST request by its bearer token."""

from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from identity.accounts import tokens
from identity.errors import Unauthenticated
from identity.models import Token, User
from transfer import platforms


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secret.strip():
            raise Unauthenticated('Send the soul\'s token in a header: "Authorization: Bearer TOKEN".')
        tool = request.headers.get("X-Soulkeep-Tool", "")
        token = tokens.authenticate(
            secret.strip(),
            # Only known names are stored, so a caller can neither grow the record nor put its own text in it.
            tool=tool if tool in platforms.SLUGS else "",
            is_check="X-Soulkeep-Check" in request.headers,
        )
        return token.owner, token
