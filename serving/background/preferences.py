"""The owner's settings for unprompted work: on or off, quiet hours and the daily cap."""

from datetime import time

from django.utils import timezone

from identity.actors import Actor
from identity.errors import Invalid
from identity.models import Soul
from identity.transactions import Verb, lock_soul, record
from serving.background import runs
from serving.models import Heartbeat

MAX_DAILY_CAP = 24


def get(actor: Actor, soul: Soul) -> Heartbeat:
    """Return the soul's settings, or unsaved defaults (off) if the owner has never set any."""
    actor.require_reader(soul)
    heartbeat = Heartbeat.objects.filter(soul=soul).first() or Heartbeat(owner_id=soul.owner_id)
    heartbeat.soul = soul
    return heartbeat


def configure(
    actor: Actor, soul: Soul, *, on: bool, quiet_from: time | None, quiet_until: time | None, daily_cap: int
) -> Heartbeat:
    """Save the settings. Switching off stops unfinished runs, and keeps the inbox."""
    actor.require_owner(soul)
    if (quiet_from is None) != (quiet_until is None):
        raise Invalid("Quiet hours need both a start and an end. Leave both empty for none.")
    if quiet_from is not None and quiet_from == quiet_until:
        raise Invalid("Quiet hours cannot end when they start. Leave both empty for none.")
    if not 1 <= daily_cap <= MAX_DAILY_CAP:
        raise Invalid(f"Choose between 1 and {MAX_DAILY_CAP} messages a day.")
    with lock_soul(soul):
        heartbeat = get(actor, soul)
        wanted = {"on": on, "quiet_from": quiet_from, "quiet_until": quiet_until, "daily_cap": daily_cap}
        if any(getattr(heartbeat, name) != value for name, value in wanted.items()):
            heartbeat, _ = Heartbeat.objects.update_or_create(
                owner_id=soul.owner_id, soul=soul, defaults=wanted
            )
            record(actor, soul, Verb.UNPROMPTED, f"{'on' if on else 'off'} ({describe_limits(heartbeat)})")
        if not on:
            runs.stop(runs.list_unfinished().filter(soul=soul), "Background work was switched off.")
    return heartbeat


def describe_limits(heartbeat: Heartbeat) -> str:
    start, end, cap = heartbeat.quiet_from, heartbeat.quiet_until, heartbeat.daily_cap
    quiet = "no quiet hours" if start is None else f"quiet from {start:%H:%M} to {end:%H:%M}"
    return f"{quiet}, at most {cap} message{'s' * (cap != 1)} a day"


def is_quiet(heartbeat: Heartbeat) -> bool:
    start, end = heartbeat.quiet_from, heartbeat.quiet_until
    if start is None or end is None:
        return False
    now = timezone.localtime(timezone=heartbeat.soul.owner.zone).time()
    return start <= now < end if start < end else now >= start or now < end
