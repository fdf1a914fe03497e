"""Who is calling."""

from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from identity import tokens
from identity.errors import Unauthenticated
from identity.models import Token, User


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secret.strip():
            raise Unauthenticated('Send the soul\'s token in a header: "Authorization: Bearer TOKEN".')
        token = tokens.authenticate(secret.strip())
        return token.owner, token
