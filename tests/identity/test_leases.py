from datetime import timedelta

import pytest
from django.utils import timezone

from identity.leases import Lease, LeaseLost
from memory.models import Session
from memory.sessions import sessions

LEASE = Lease("reading_due_at")
MINUTE = timedelta(minutes=1)


@pytest.fixture
def rows(owner, soul):
    session, _ = sessions.start(owner, soul)
    rows = Session.objects.filter(pk=session.pk)
    rows.update(reading_due_at=timezone.now())
    return rows


def test_of_two_claims_only_the_first_takes_the_lease_and_makes_its_changes(rows):
    assert LEASE.claim(rows, MINUTE, route_error="first")
    assert not LEASE.claim(rows, MINUTE, route_error="second")
    assert rows.get().route_error == "first"


def test_a_lease_can_be_claimed_again_from_the_moment_that_it_expires(rows, monkeypatch):
    until = LEASE.hold(rows, MINUTE)
    for now, expired in [(until - timedelta(microseconds=1), False), (until, True)]:
        monkeypatch.setattr(timezone, "now", lambda now=now: now)
        assert LEASE.has_expired(rows.get()) == LEASE.filter_expired(rows).exists() == expired
        assert LEASE.claim(rows, MINUTE) == expired


@pytest.mark.parametrize("null_is_expired", [False, True])
def test_null_counts_as_expired_only_where_the_lease_says_so(rows, null_is_expired):
    lease = Lease("reading_due_at", null_is_expired=null_is_expired)
    rows.update(reading_due_at=None)
    assert lease.has_expired(rows.get()) == null_is_expired
    assert lease.claim(rows, MINUTE) == null_is_expired


def test_the_holder_renews_again_and_again_and_a_stale_copy_cannot(rows):
    holder, stale = rows.get(), rows.get()
    LEASE.renew(holder, MINUTE)
    LEASE.renew(holder, 2 * MINUTE, route_error="holder")
    with pytest.raises(LeaseLost):
        LEASE.renew(stale, MINUTE, route_error="stale")
    assert (rows.get().reading_due_at, rows.get().route_error) == (holder.reading_due_at, "holder")


def test_a_deleted_row_cannot_be_held_or_renewed(rows):
    holder = rows.get()
    rows.delete()
    assert LEASE.hold(rows, MINUTE) is None
    with pytest.raises(LeaseLost):
        LEASE.renew(holder, MINUTE)
