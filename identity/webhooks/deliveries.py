"""Send each new proposal to the webhook, and retry until it is accepted or the attempts run out."""

import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from identity import jobs, scope
from identity.models import Delivery, Proposal, Webhook
from identity.privacy import HIDDEN_FROM_MODERATORS
from identity.webhooks import sending

RETRY_DELAYS = tuple(timedelta(minutes=minutes) for minutes in (0.5, 2, 10, 30, 120, 360, 960))
"""The delay after each failed attempt but the last: about a day in all."""
_BATCH_ROWS = 200
# A receiver that is down delays the next sweep by at most this long plus one attempt.
_SWEEP_SECONDS = 15


def sweep() -> None:
    stop = time.monotonic() + _SWEEP_SECONDS
    if webhook := Webhook.objects.first():
        _create_deliveries(webhook)
    with scope.all_owners():
        due = Delivery.objects.filter(due_at__lte=timezone.now()).order_by("due_at", "pk")
        found = list(due.values_list("owner_id", "pk")[:_BATCH_ROWS])
    for owner_id, delivery_id in found:
        if time.monotonic() < stop:
            with jobs.log_failure("delivery", delivery_id), scope.owner(owner_id):
                attempt(delivery_id)


def _create_deliveries(webhook: Webhook) -> None:
    """Create a delivery for each proposal that has none. A last-seen id would miss a late commit."""
    with scope.all_owners():
        new = Proposal.objects.filter(created_at__gte=webhook.created_at, delivery=None)
        found = list(
            new.exclude(HIDDEN_FROM_MODERATORS).order_by("pk").values_list("owner_id", "pk")[:_BATCH_ROWS]
        )
    for owner_id, proposal_id in found:
        with jobs.log_failure("proposal", proposal_id), scope.owner(owner_id):
            Delivery.objects.get_or_create(owner_id=owner_id, proposal_id=proposal_id)


def attempt(delivery_id: int) -> None:
    now = timezone.now()
    row = Delivery.objects.filter(pk=delivery_id)
    delivery = row.filter(due_at__lte=now).select_related("proposal__soul").first()
    if delivery is None:
        return
    proposal, attempts_made = delivery.proposal, delivery.attempts
    if proposal.owner_only or proposal.quotes_private:
        # The sweep creates a new delivery once moderators may see the proposal again.
        row.delete()
        return
    webhook = Webhook.objects.filter(created_at__lte=proposal.created_at).first()
    if webhook is None:
        row.update(due_at=None, error="The webhook was removed.")
        return
    # One UPDATE claims this attempt and schedules the next, so that no other worker sends it too, and a crash
    # is retried.
    retry_at = now + RETRY_DELAYS[attempts_made] if attempts_made < len(RETRY_DELAYS) else None
    if not row.filter(attempts=attempts_made, due_at__lte=now).update(
        attempts=attempts_made + 1, due_at=retry_at
    ):
        return
    try:
        sending.send(
            webhook, delivery.message_id, "proposal.created", proposal.created_at, _build_payload(proposal)
        )
    except sending.Undelivered as error:
        row.update(error=str(error))
    else:
        row.update(due_at=None, delivered_at=timezone.now(), error="")


def _build_payload(proposal: Proposal) -> dict[str, Any]:
    return {
        "id": str(proposal.pk),
        "soul": proposal.soul.slug,
        "path": proposal.shown_path,
        "flagged": proposal.flagged,
        "url": settings.SOULKEEP_PUBLIC_URL + proposal.get_absolute_url(),
    }
