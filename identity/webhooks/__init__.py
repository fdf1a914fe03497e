"""Admin settings for the webhook that announces new proposals. `deliveries` sends the announcements."""

import re
import uuid
from urllib.parse import urlsplit

from django.utils import timezone

from identity.actors import Actor
from identity.errors import Conflict, Invalid
from identity.models import Webhook
from identity.webhooks import sending, signing
from inference import encryption


def get_current(actor: Actor) -> Webhook | None:
    actor.require_admin()
    return Webhook.objects.first()


def set_address(actor: Actor, url: str) -> str | None:
    """Set the webhook's URL. If that creates the webhook, return its secret, which is shown only once."""
    actor.require_admin()
    secret = signing.generate_secret()
    address = {"url": _validate_url(url)}
    _, created = Webhook.objects.update_or_create(
        pk=1, defaults=address, create_defaults={**address, "sealed_secret": encryption.encrypt(secret)}
    )
    return secret if created else None


def _validate_url(url: str) -> str:
    url = url.strip()
    if len(url) > Webhook.URL_CHARS:
        raise Invalid(f"The address may be at most {Webhook.URL_CHARS:,} characters.")
    if not re.fullmatch(r"(?i:https?)://[!-~]+", url):
        raise Invalid("Give an http:// or https:// address, in ASCII and without spaces.")
    try:
        address = urlsplit(url)
        is_valid = (address.hostname or "").encode("idna") and address.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise Invalid("The address needs a valid host, and any port must be from 1 to 65535.")
    if "@" in address.netloc:
        raise Invalid("Leave the name and password out of the address. The signature shows who is sending.")
    return url


def _require_webhook(actor: Actor) -> Webhook:
    if webhook := get_current(actor):
        return webhook
    raise Conflict("There is no webhook. Save its address first.")


def renew_secret(actor: Actor) -> str:
    webhook, secret = _require_webhook(actor), signing.generate_secret()
    webhook.sealed_secret = encryption.encrypt(secret)
    webhook.save(update_fields=["sealed_secret"])
    return secret


def remove(actor: Actor) -> None:
    _require_webhook(actor).delete()


def send_test(actor: Actor) -> None:
    try:
        sending.send(_require_webhook(actor), uuid.uuid4(), "webhook.test", timezone.now(), {})
    except sending.Undelivered as error:
        raise Conflict(f"The test failed. {error}") from error
