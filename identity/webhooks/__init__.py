"""The webhook that announces new proposals, as an admin sets it up. `deliveries` does the announcing."""

import re
import uuid
from urllib.parse import urlsplit

from django.utils import timezone

from identity.actors import Actor
from identity.errors import Conflict, Invalid
from identity.models import Webhook
from identity.webhooks import sending, signing
from inference import encryption


def current(actor: Actor) -> Webhook | None:
    actor.require_admin()
    return Webhook.objects.first()


def set_address(actor: Actor, url: str) -> str | None:
    """Point the webhook at `url`. If that sets it up, return its secret, which is not shown again."""
    actor.require_admin()
    secret = signing.new_secret()
    address = {"url": _checked_address(url)}
    _, created = Webhook.objects.update_or_create(
        pk=1, defaults=address, create_defaults={**address, "sealed_secret": encryption.seal(secret)}
    )
    return secret if created else None


def _checked_address(url: str) -> str:
    url = url.strip()
    if len(url) > Webhook.URL_CHARS:
        raise Invalid(f"The address may be at most {Webhook.URL_CHARS:,} characters.")
    if not re.fullmatch(r"(?i:https?)://[!-~]+", url):
        raise Invalid("Give an http:// or https:// address, in ASCII and without spaces.")
    try:
        address = urlsplit(url)
        reachable = (address.hostname or "").encode("idna") and address.port != 0
    except ValueError:
        reachable = False
    if not reachable:
        raise Invalid("The address needs a valid host, and any port must be from 1 to 65535.")
    if "@" in address.netloc:
        raise Invalid("Leave the name and password out of the address. The signature shows who is sending.")
    return url


def _existing(actor: Actor) -> Webhook:
    if webhook := current(actor):
        return webhook
    raise Conflict("There is no webhook. Save its address first.")


def renew_secret(actor: Actor) -> str:
    webhook, secret = _existing(actor), signing.new_secret()
    webhook.sealed_secret = encryption.seal(secret)
    webhook.save(update_fields=["sealed_secret"])
    return secret


def remove(actor: Actor) -> None:
    _existing(actor).delete()


def send_test(actor: Actor) -> None:
    try:
        sending.send(_existing(actor), uuid.uuid4(), "webhook.test", timezone.now(), {})
    except sending.Undelivered as error:
        raise Conflict(f"The test failed. {error}") from error
