"""Issue, revoke, authenticate and rate-limit agent tokens."""

import shlex
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from identity import limits, scope
from identity.accounts import credentials, rate_limits, token_uses
from identity.actors import Actor
from identity.errors import Forbidden, NotFound, Unauthenticated
from identity.models import Soul, Token
from identity.transactions import Verb, lock_soul, record

PREFIX = "soul_"
FIRST_TOKEN_NAME = "First token"
# Recording every use would turn each read into a write.
LAST_USE_PRECISION = timedelta(minutes=1)


def issue(actor: Actor, soul: Soul, name: str, *, read_only: bool = False) -> str:
    """Create a token and return its secret, which cannot be read again."""
    secret = credentials.generate(PREFIX)
    token = Token(name=name, digest=credentials.hash_secret(secret), ending=secret[-4:], read_only=read_only)
    _store(actor, soul, token)
    return secret


def issue_for_grant(actor: Actor, soul: Soul, name: str, family: UUID, *, read_only: bool) -> None:
    """Create the token behind an OAuth grant. Its secret is discarded, so only OAuth can present it."""
    digest = credentials.hash_secret(credentials.generate())
    _store(actor, soul, Token(name=name, digest=digest, oauth_family=family, read_only=read_only))


def _store(actor: Actor, soul: Soul, token: Token) -> None:
    actor.require_owner(soul)
    token.name = limits.validate_line(token.name, "A token's name", limits.MAX_NAME_CHARS)
    token.owner_id, token.soul = soul.owner_id, soul
    with lock_soul(soul):
        token.save()
        record(actor, soul, Verb.TOKEN_CREATED, token.name)


def build_curl_command(site: str, secret: str) -> str:
    """Build a shell command that fetches the bootstrap with this token."""
    headers = ["-H", f"Authorization: Bearer {secret}", "-H", "Accept: text/markdown"]
    return shlex.join(["curl", *headers, f"{site}/api/v1/bootstrap"])


def list_tokens(actor: Actor, soul: Soul) -> QuerySet[Token]:
    actor.require_owner(soul)
    return soul.tokens.order_by("-pk")


def get(actor: Actor, soul: Soul, token_id: int) -> Token:
    if token := list_tokens(actor, soul).filter(pk=token_id).first():
        return token
    raise NotFound(f"{soul.name} has no token {token_id}.")


def revoke(actor: Actor, token: Token) -> None:
    actor.require_owner_or_admin(token.soul)
    _revoke(actor, token)


def revoke_grant(token: Token, cause: str) -> None:
    """Revoke the token of an OAuth grant that has ended. The audit entry names `cause` as its actor."""
    _revoke(Actor(token.owner, job=cause), token)


def _revoke(actor: Actor, token: Token) -> None:
    with lock_soul(token.soul, even_if_archived=True):
        if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
            record(actor, token.soul, Verb.TOKEN_REVOKED, token.name)


def find(secret: str) -> Token:
    """Return the token with that secret, with its current soul and owner, or raise `Unauthenticated`."""
    return _find(Q(digest=credentials.hash_secret(secret)))


def find_for_grant(family: UUID) -> Token:
    return _find(Q(oauth_family=family))


def _find(condition: Q) -> Token:
    with scope.all_owners():
        token = Token.objects.select_related("soul", "owner").filter(condition).first()
    if token is None or not token.owner.is_active:
        raise Unauthenticated("This token is not known here. The owner can make one on the soul's page.")
    # A token and its soul have the same owner, so `soul.owner` needs no second query.
    token.soul.owner = token.owner
    return token


def authenticate(secret: str, *, tool: str = "", is_check: bool = False) -> Token:
    """Return the token with that secret if it may be used, and record the use."""
    return accept(find(secret), tool=tool, is_check=is_check)


def accept(token: Token, *, tool: str = "", is_check: bool = False) -> Token:
    """Return a token that a request presented if it may be used, and record the use."""
    if token.revoked_at:
        raise Unauthenticated("This token was revoked. Ask the owner for a new one.")
    if token.soul.archived_at:
        raise Forbidden("This soul is archived. Ask the owner to bring it back.", code="archived")
    _enforce_rate_limit(token)
    token.tool, token.is_check = tool, is_check
    _record_use(token, "used")
    return token


def record_fetch(actor: Actor) -> None:
    """Record that an agent has loaded its soul. A check by `soulkeep status` does not count."""
    if actor.token and not actor.token.is_check:
        _record_use(actor.token, "fetched")


def record_sent(actor: Actor, what: str) -> None:
    """Record that an agent has stored something. `what` is its kind, such as "a message", not its text."""
    if actor.token:
        _record_use(actor.token, "sent", what)


def _record_use(token: Token, kind: token_uses.Kind, what: str = "") -> None:
    now, last = timezone.now(), token_uses.find_last(token, kind, token.tool)
    if not last or last.what != what or now - last.at > LAST_USE_PRECISION:
        token_uses.record(token, token_uses.Use(kind, now, token.tool, what))


def _enforce_rate_limit(token: Token) -> None:
    limit = settings.SOULKEEP_RATE_LIMIT
    rule = f"A token may make {limit:,} requests a minute."
    rate_limits.enforce(f"requests:{token.digest[:16]}", limit, 60, rule)
