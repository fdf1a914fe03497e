"""Announcing each new proposal, until the receiver takes it or the attempts run out."""

import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from identity import jobs, scope
from identity.models import Delivery, Proposal, Webhook
from identity.privacy import KEPT_FROM_MODERATORS
from identity.webhooks import sending

WAITS = tuple(timedelta(minutes=minutes) for minutes in (0.5, 2, 10, 30, 120, 360, 960))
"""After each failed attempt but the last: about a day in all."""
_BATCH = 200
# A receiver that is down then keeps the next sweep waiting no longer than this and one attempt.
_SWEEP_SECONDS = 15


def sweep() -> None:
    stop = time.monotonic() + _SWEEP_SECONDS
    if webhook := Webhook.objects.first():
        _open_new(webhook)
    with scope.all_owners():
        due = Delivery.objects.filter(due_at__lte=timezone.now()).order_by("due_at", "pk")
        found = list(due.values_list("owner_id", "pk")[:_BATCH])
    for owner_id, delivery_id in found:
        if time.monotonic() < stop:
            with jobs.log_failure("delivery", delivery_id), scope.owner(owner_id):
                attempt(delivery_id)


def _open_new(webhook: Webhook) -> None:
    """Found by having no delivery, and not by a last id seen, which a late commit would slip behind."""
    with scope.all_owners():
        new = Proposal.objects.filter(created_at__gte=webhook.created_at, delivery=None)
        found = list(new.exclude(KEPT_FROM_MODERATORS).order_by("pk").values_list("owner_id", "pk")[:_BATCH])
    for owner_id, proposal_id in found:
        with jobs.log_failure("proposal", proposal_id), scope.owner(owner_id):
            Delivery.objects.get_or_create(owner_id=owner_id, proposal_id=proposal_id)


def attempt(delivery_id: int) -> None:
    now = timezone.now()
    row = Delivery.objects.filter(pk=delivery_id)
    delivery = row.filter(due_at__lte=now).select_related("proposal__soul").first()
    if delivery is None:
        return
    proposal, made = delivery.proposal, delivery.attempts
    if proposal.owner_only or proposal.quotes_private:
        # The sweep opens a new delivery once moderators may see the proposal again.
        row.delete()
        return
    webhook = Webhook.objects.filter(created_at__lte=proposal.created_at).first()
    if webhook is None:
        row.update(due_at=None, error="The webhook was removed.")
        return
    # One statement claims the attempt and books the next, so that a rival loses and a crash loses nothing.
    retry_at = now + WAITS[made] if made < len(WAITS) else None
    if not row.filter(attempts=made, due_at__lte=now).update(attempts=made + 1, due_at=retry_at):
        return
    try:
        sending.send(webhook, delivery.message_id, "proposal.created", proposal.created_at, _data(proposal))
    except sending.Undelivered as error:
        row.update(error=str(error))
    else:
        row.update(due_at=None, delivered_at=timezone.now(), error="")


def _data(proposal: Proposal) -> dict[str, Any]:
    return {
        "id": str(proposal.pk),
        "soul": proposal.soul.slug,
        "path": proposal.shown_path,
        "flagged": proposal.flagged,
        "url": settings.SOULKEEP_PUBLIC_URL + proposal.get_absolute_url(),
    }
