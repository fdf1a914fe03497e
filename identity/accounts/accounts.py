"""Accounts, and the one-time links that create them or set their passwords.

Functions without an actor check no permission. They serve the command line, whose user can open the database
anyway, or a link, whose secret is the permission.
"""

from datetime import timedelta
from functools import cache
from zoneinfo import available_timezones

from django.conf import settings
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from identity import audit
from identity.accounts import credentials, usernames
from identity.actors import Actor
from identity.errors import Conflict, Forbidden, Invalid, NotFound
from identity.models import AccountLink, AuditEntry, User

Purpose = AccountLink.Purpose
Verb = AuditEntry.Verb
LINK_LIFETIME = timedelta(days=7)
MODERATORS = "Moderators"
COMMAND_LINE = "the command line"
ADMINS = Q(is_active=True, is_staff=True, is_superuser=True)


@cache
def list_time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def get_machine_time_zone() -> str:
    """Return the server's time zone, or "" for UTC.

    Most servers and containers are in UTC, so it says little about where anyone lives.
    """
    name: str = settings.SOULKEEP_TIME_ZONE
    return name if name in list_time_zones() and name not in ("UTC", "Etc/UTC") else ""


def set_time_zone(actor: Actor, name: str) -> None:
    actor.require_person()
    if name not in list_time_zones():
        raise Invalid(f"{name!r} is not a known time zone.")
    actor.user.time_zone, actor.user.time_zone_guessed = name, False
    actor.user.save(update_fields=["time_zone", "time_zone_guessed"])


@transaction.atomic
def rename(actor: Actor, user: User, username: str) -> None:
    actor.require_admin()
    previous = User.objects.select_for_update(no_key=True).get(pk=user.pk).username
    if username != previous:
        usernames.require_free(username, for_user=user)
        user.username = username
        user.save(update_fields=["username"])
        audit.record_for_account(user, str(actor), Verb.ACCOUNT_RENAMED, f"{previous} to {username}")


def get_moderators_group() -> Group:
    return Group.objects.get_or_create(name=MODERATORS)[0]


def set_role(actor: Actor, user: User, *, active: bool, moderator: bool, admin: bool) -> None:
    """Set a user's role, and whether they are active. An admin is always a moderator too."""
    actor.require_admin()
    if user == actor.user and not (active and admin):
        raise Forbidden("You cannot take your own rights away, so that there is always an admin left.")
    _store_role(str(actor), user, active=active, moderator=moderator or admin, admin=admin)


@transaction.atomic
def _store_role(by: str, user: User, *, active: bool, moderator: bool, admin: bool) -> None:
    """Keep `is_staff` in step with the group: the admin site requires it, and it needs no query to read."""
    previous = describe_role(User.objects.select_for_update(no_key=True).get(pk=user.pk))
    user.is_active, user.is_staff, user.is_superuser = active, moderator, admin
    user.save(update_fields=["is_active", "is_staff", "is_superuser"])
    if moderator:
        user.groups.add(get_moderators_group())
    else:
        user.groups.remove(get_moderators_group())
    if (now := describe_role(user)) != previous:
        user.role_changed_at = timezone.now()
        user.save(update_fields=["role_changed_at"])
        audit.record_for_account(user, by, Verb.ROLE, f"{user} from {previous} to {now}")


def is_last_admin(actor: Actor) -> bool:
    return actor.is_admin and not User.objects.filter(ADMINS).exclude(pk=actor.user.pk).exists()


def describe_role(user: User) -> str:
    return user.role if user.is_active else f"inactive {user.role}"


def create_first_admin_link() -> str | None:
    """Create a link that makes the first admin, replacing any earlier one. None if an admin exists."""
    AccountLink.objects.filter(purpose=Purpose.FIRST_ADMIN).delete()
    if User.objects.filter(is_superuser=True, is_active=True).exists():
        return None
    return _create_link(Purpose.FIRST_ADMIN, COMMAND_LINE)


@transaction.atomic
def create_invitation_link(actor: Actor) -> str:
    actor.require_admin()
    audit.record_for_account(actor.user, str(actor), Verb.INVITED)
    return _create_link(Purpose.INVITATION, str(actor))


def create_reset_link(actor: Actor, user: User) -> str:
    actor.require_admin()
    return create_password_link(user, str(actor))


@transaction.atomic
def create_password_link(user: User, by: str = COMMAND_LINE) -> str:
    AccountLink.objects.filter(user=user).delete()
    audit.record_for_account(user, by, Verb.LINK_MADE, user.username)
    return _create_link(Purpose.PASSWORD, by, user)


def _create_link(purpose: AccountLink.Purpose, by: str, user: User | None = None) -> str:
    secret = credentials.generate()
    expires_at = timezone.now() + LINK_LIFETIME
    AccountLink.objects.create(
        purpose=purpose, user=user, digest=credentials.hash_secret(secret), expires_at=expires_at, made_by=by
    )
    return reverse("welcome", args=[secret])


@transaction.atomic
def find_or_create(username: str) -> tuple[User, bool]:
    """Return the user of that name, and whether they were just created (without a password)."""
    if user := find(username):
        return user, False
    new = _build_user(username)
    defaults = {name: getattr(new, name) for name in ("password", "time_zone", "time_zone_guessed")}
    user, is_new = User.objects.get_or_create(username=new.username, defaults=defaults)
    if is_new:
        audit.record_for_account(user, COMMAND_LINE, Verb.ACCOUNT_CREATED, user.username)
    return user, is_new


def get(username: str) -> User:
    if user := find(username):
        return user
    raise NotFound(f"There is no user {username!r}.")


def find(username: str) -> User | None:
    return usernames.find(username)


def _build_user(username: str) -> User:
    zone = get_machine_time_zone()
    user = User(username=User.normalize_username(username), time_zone=zone, time_zone_guessed=bool(zone))
    user.set_unusable_password()
    try:
        user.clean_fields()
    except ValidationError as error:
        raise Invalid(f"{username!r} cannot be a username. {' '.join(error.messages)}") from error
    usernames.require_free(user.username)
    return user


def recreate_admin(erased: User) -> User:
    """Create an empty admin account that signs in as the erased one did.

    It has its own id and join date, so backups and revocations do not take it for the erased one.
    """
    kept = {
        name: getattr(erased, name) for name in ("username", "password", "time_zone", "time_zone_guessed")
    }
    user = User.objects.create(**kept, is_staff=True, is_superuser=True)
    user.groups.add(get_moderators_group())
    audit.record_for_account(user, user.username, Verb.ACCOUNT_CREATED, user.username)
    return user


def get_link(secret: str) -> AccountLink:
    links = AccountLink.objects.filter(expires_at__gt=timezone.now()).exclude(user__is_active=False)
    if link := links.filter(digest=credentials.hash_secret(secret)).select_related("user").first():
        return link
    raise NotFound("This link has been used, replaced or has expired. Ask an admin for a new one.")


@transaction.atomic
def redeem_link(link: AccountLink, username: str, password: str) -> User:
    """Use up a link and set the password. `username` is ignored if the link already names a user."""
    if not AccountLink.objects.filter(pk=link.pk).delete()[0]:
        raise NotFound("This link has been used. Ask an admin for a new one.")
    first_admin = link.purpose == Purpose.FIRST_ADMIN
    user = link.user or find(username) or _build_user(username)
    # Whoever can read the server's console may claim an account that `soulkeep init` made.
    may_claim = first_admin and not user.has_usable_password()
    if user.pk and not link.user and not may_claim:
        raise Conflict(f"The username {username} is taken. Choose another.")
    is_new = user.pk is None
    user.set_password(password)
    # Only the password, since the account may have been deactivated after the link was opened.
    user.save(update_fields=None if is_new else ["password", "password_changed_at"])
    verb = Verb.ACCOUNT_CREATED if is_new else Verb.LINK_USED
    audit.record_for_account(user, _describe_holder(link), verb, user.username)
    if first_admin:
        _store_role(audit.FIRST_ADMIN_LINK, user, active=user.is_active, moderator=True, admin=True)
    AccountLink.objects.filter(user=user).delete()
    return user


def _describe_holder(link: AccountLink) -> str:
    """Name the link's creator for the audit log, because nothing shows who opened the link."""
    if link.purpose == Purpose.FIRST_ADMIN:
        return audit.FIRST_ADMIN_LINK
    kind = "an invitation" if link.purpose == Purpose.INVITATION else "a password link"
    return f"someone with {kind} from {link.made_by}" if link.made_by else f"someone with {kind}"


def clear_expired_links() -> None:
    AccountLink.objects.filter(expires_at__lte=timezone.now()).delete()
