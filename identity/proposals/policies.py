"""Approval policies: who must approve a change, and who may change the policy."""

from collections.abc import Collection
from enum import StrEnum

from django.db.models import Exists, OuterRef, Q

from identity.actors import Actor
from identity.errors import Forbidden, Invalid
from identity.files import paths, roles
from identity.models import Proposal, SelfFile, Soul, User
from identity.transactions import Verb, lock_soul, record

Policy = Soul.Policy


class Party(StrEnum):
    OWNER = "the owner"
    MODERATOR = "a moderator"


Parties = frozenset[Party]

APPROVERS: dict[str, Parties] = {
    Policy.EITHER: frozenset(),
    Policy.OWNER: frozenset({Party.OWNER}),
    Policy.MODERATOR: frozenset({Party.MODERATOR}),
    Policy.BOTH: frozenset(Party),
}
"""By policy, the parties that must all approve. If the set is empty, either party may."""


def get_approvers(soul: Soul, touched: Collection[str] = ()) -> Parties:
    """Return who must approve a change to the paths in `touched`, or, with no paths, to the soul itself."""
    if touched and all(map(paths.is_private, touched)):
        return APPROVERS[Policy.OWNER]
    return get_shared_approvers(soul) if any(map(paths.is_shared, touched)) else APPROVERS[soul.policy]


def get_proposal_approvers(proposal: Proposal) -> Parties:
    if proposal.shared:
        needed = get_shared_approvers(proposal.soul)
    else:
        needed = get_approvers(proposal.soul, [proposal.path] if proposal.path else [])
    return needed | {Party.OWNER} if proposal.owner_only else needed


def get_shared_approvers(soul: Soul) -> Parties:
    # Archived souls count: they inherit the change when they are brought back.
    policies = Soul.objects.filter(owner_id=soul.owner_id).values_list("policy", flat=True)
    return frozenset().union(*(APPROVERS[policy] for policy in policies))


def match_approver(party: Party) -> Q:
    """Build a filter for the proposals that need `party`. It ignores the rule for private files."""
    strict = [policy for policy, parties in APPROVERS.items() if party in parties]
    siblings = Soul.objects.filter(owner=OuterRef("owner"), policy__in=strict)
    by_policy = Q(soul__policy__in=strict) | Q(Exists(siblings), shared=True)
    return by_policy | Q(owner_only=True) if party == Party.OWNER else by_policy


def get_party(user: User | None, soul: Soul) -> Party | None:
    """Return the party that `user` is for this soul. No one moderates their own soul."""
    if user and user.pk == soul.owner_id:
        return Party.OWNER
    return Party.MODERATOR if user and Actor(user).is_moderator else None


def list_guarded_paths(file: SelfFile, *also: str) -> list[str]:
    """List the paths that a change to `file` touches, or [] if the file is protected at none of them."""
    touched = [file.path, *also, *([file.head.path] if file.head else [])]
    protected = file.locked or any(roles.get_role(path).protects for path in touched)
    return touched if protected else []


def needs_moderator(soul: Soul, touched: Collection[str] = ()) -> bool:
    """Return whether the owner cannot make the change alone."""
    return Party.MODERATOR in get_approvers(soul, touched)


def require_approved(actor: Actor, soul: Soul, touched: Collection[str], approved: Proposal | None) -> None:
    """Raise unless the actor and the first approver of `approved` are all the parties needed."""
    given = {get_party(actor.user, soul)}
    if approved:
        given.add(get_party(approved.first_approver, soul))
    if approved and not approved.is_text:
        # A proposal with no text is the owner's own request, which is all the approval that private files
        # need.
        touched = [path for path in touched if not paths.is_private(path)]
    needed = get_approvers(soul, touched) | (frozenset() if approved else {Party.OWNER})
    if missing := needed - given:
        raise Forbidden(
            f"This change needs the approval of {format_parties(missing)}. Send it as a proposal.",
            code="needs_proposal",
        )


def format_parties(parties: Collection[Party], reader: Party | None = None) -> str:
    """Name the parties. If the `reader` is the owner, they are "you"."""
    names = " and ".join(party for party in Party if party in parties) or "the owner or a moderator"
    return names.replace(Party.OWNER, "you") if reader == Party.OWNER else names


def has_moderator(soul: Soul) -> bool:
    return User.objects.filter(is_staff=True, is_active=True).exclude(pk=soul.owner_id).exists()


def list_stricter(policy: str) -> list[Soul.Policy]:
    return list(Policy)[Policy.values.index(policy) + 1 :]


def tighten(actor: Actor, soul: Soul, policy: str) -> None:
    """Set a stricter policy, as the owner. This never relaxes one, even for an owner who is an admin."""
    actor.require_owner(soul)
    with lock_soul(soul):
        if policy in Policy.values and policy not in (soul.policy, *list_stricter(soul.policy)):
            raise Forbidden("Only an admin can make this less strict. Ask one to change it in the admin.")
        _store(actor, soul, policy)


def assign(actor: Actor, soul: Soul, policy: str) -> None:
    """Set any policy, as an admin."""
    actor.require_admin()
    with lock_soul(soul, even_if_archived=True):
        _store(actor, soul, policy)


def _store(actor: Actor, soul: Soul, policy: str) -> None:
    if policy not in Policy.values:
        raise Invalid("A policy is either, owner, moderator or both.")
    if policy != soul.policy:
        previous, soul.policy = soul.policy, policy
        soul.save(update_fields=["policy"])
        record(actor, soul, Verb.POLICY, f"{policy} (it was {previous})")
