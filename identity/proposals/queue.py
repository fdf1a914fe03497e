"""The review queue: filter, sort and paginate the proposals that a person may see, across souls."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import BooleanField, Case, Count, ExpressionWrapper, F, Q, QuerySet, When
from django.utils import timezone

from identity import privacy, scope
from identity.actors import Actor
from identity.files import paths, roles
from identity.models import Proposal
from identity.proposals import excerpts, policies, reviews, titles
from identity.proposals.policies import Party
from identity.proposals.review_details import ApprovalState

OLD_AFTER = timedelta(days=7)
PAGE_SIZE = 50
Status, Act = Proposal.Status, Proposal.Act
# Open proposals, oldest first; then decided ones, latest first.
DEFAULT_ORDER = (Case(When(~Q(status__in=Proposal.OPEN), then=F("decided_at"))).desc(nulls_first=True), "pk")


def _match_roles(*wanted: roles.Role) -> Q:
    found = Q()
    for role in wanted:
        found |= (
            Q(key=role.pattern) if role.is_one_file else Q(key__startswith=role.pattern.removesuffix("*.md"))
        )
    return found & Q(act=Act.WRITE)


_FILE_KINDS = {
    "identity": ("Who it is", _match_roles(roles.IDENTITY, roles.PERSONA, roles.CORE)),
    "instructions": ("How it works", _match_roles(roles.INSTRUCTIONS, roles.METHODOLOGY)),
    "playbook": ("Playbooks and indexes", _match_roles(roles.PLAYBOOK, roles.INDEX)),
    "shared": ("Shared between souls", Q(shared=True)),
    "owner": ("About you", privacy.PRIVATE_FILE),
}
_KINDS = {
    **_FILE_KINDS,
    "other": ("Other files", Q(*(~rule for _, rule in _FILE_KINDS.values()), act=Act.WRITE)),
    **{act.value: (label, Q(act=act)) for act, label in titles.KINDS.items()},
}
_AGES = {"1": "Over a day", "7": "Over a week", "30": "Over a month"}
_SORTS = {
    "oldest": ("Oldest first", ["pk"]),
    "newest": ("Newest first", ["-pk"]),
    "flagged": ("Flagged first", ["-flagged", "pk"]),
    "soul": ("By soul", ["soul__name", "soul_id", "pk"]),
}


def _build_choice_field(label: str, default: str, choices: Mapping[str, Any]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=[("", default), *choices.items()], required=False)


class QueueFilter(forms.Form):
    """The queue's query parameters. An invalid value is reported, and selects nothing."""

    q = forms.CharField(label="Has the words", required=False, max_length=200, widget=forms.SearchInput)
    show = _build_choice_field(
        "Status",
        "Open",
        {"mine": "Waiting for me", "decided": "Decided", **dict(Status.choices[1:]), "all": "All"},
    )
    soul = forms.CharField(required=False, widget=forms.Select)
    owner = forms.CharField(required=False, widget=forms.Select)
    kind = _build_choice_field("About", "Anything", {name: label for name, (label, _) in _KINDS.items()})
    flagged = _build_choice_field("Flagged", "Any", {"yes": "Flagged", "no": "Not flagged"})
    age = _build_choice_field("Age", "Any", _AGES)
    sort = _build_choice_field(
        "Order", "Longest waiting first", {name: label for name, (label, _) in _SORTS.items()}
    )


@dataclass(frozen=True)
class QueueRow:
    proposal: Proposal
    turn: ApprovalState
    comments: int
    excerpt: excerpts.Excerpt

    @property
    def reason(self) -> str:
        return self.proposal.own_reason if self.turn.party == Party.OWNER else self.proposal.reason

    @property
    def is_selectable(self) -> bool:
        return self.proposal.is_open and self.turn.may_reject

    @property
    def is_old(self) -> bool:
        return self.proposal.is_open and timezone.now() - self.proposal.created_at > OLD_AFTER


def _filter_and_sort(actor: Actor, wanted: QueueFilter) -> QuerySet[Proposal]:
    if not wanted.is_valid():
        return reviews.list_visible(actor).none().order_by("pk")
    asked = wanted.cleaned_data
    rows = _filter_by_status(actor, asked["show"])
    if asked["soul"]:
        rows = rows.filter(soul__slug=asked["soul"])
    if asked["owner"]:
        rows = rows.filter(owner__username=asked["owner"])
    if asked["kind"]:
        rows = rows.filter(_KINDS[asked["kind"]][1])
    if asked["flagged"]:
        rows = rows.filter(flagged=asked["flagged"] == "yes")
    if asked["age"]:
        rows = rows.filter(created_at__lt=timezone.now() - timedelta(days=int(asked["age"])))
    for word in asked["q"].split():
        readable = Q(owner=actor.user) | ~Q(key=paths.DERIVATION)
        in_text = Q(reason__icontains=word) | Q(readable, content__icontains=word)
        rows = rows.filter(in_text | Q(key__contains=paths.make_key(word)) | Q(soul__name__icontains=word))
    if asked["sort"]:
        return rows.order_by(*_SORTS[asked["sort"]][1])
    return rows.order_by(*DEFAULT_ORDER)


def _filter_by_status(actor: Actor, show: str) -> QuerySet[Proposal]:
    match show:
        case "":
            return reviews.list_pending(actor)
        case "mine":
            return reviews.list_waiting_for(actor)
        case "decided":
            return reviews.list_visible(actor).exclude(status__in=Proposal.OPEN)
        case "all":
            return reviews.list_visible(actor)
    return reviews.list_visible(actor).filter(status=show)


def get_page(
    actor: Actor, wanted: QueueFilter, number: str | None = None, size: int = PAGE_SIZE
) -> Page[Any]:
    """Return a page of `QueueRow`s."""
    with scope.all_owners():
        ids = _filter_and_sort(actor, wanted).values_list("pk", flat=True)
        found: Page[Any] = Paginator(ids, size).get_page(number)
        found.object_list = list_rows(actor, found.object_list)
    return found


def list_rows(actor: Actor, proposal_ids: Iterable[int]) -> list[QueueRow]:
    """Build the rows of those proposals that this person may see, in the order given."""
    ids = list(proposal_ids)
    with scope.all_owners():
        needs = {
            party.name: ExpressionWrapper(policies.match_approver(party), BooleanField()) for party in Party
        }
        chosen = reviews.list_visible(actor).filter(pk__in=ids)
        whole = chosen.select_related("soul", "owner", "first_approver", "base")
        proposals = {
            each.pk: each for each in whole.annotate(**needs, own_reason=privacy.select_own_reason())
        }
        readable = Q(owner=actor.user) | Q(comments__private=False)
        comments = dict(chosen.values_list("pk").annotate(count=Count("comments", filter=readable)))
    in_order = [proposals[pk] for pk in ids if pk in proposals]
    return [
        QueueRow(
            each,
            _build_approval_state(actor, each),
            comments.get(each.pk, 0),
            excerpts.build_excerpt(actor, each),
        )
        for each in in_order
    ]


def _build_approval_state(actor: Actor, proposal: Proposal) -> ApprovalState:
    """Compute the approval state from the annotations that `list_rows` adds, with no query."""
    needed = frozenset(party for party in Party if getattr(proposal, party.name))
    if paths.is_private(proposal.path):
        needed = frozenset({Party.OWNER})
    party = policies.get_party(actor.user, proposal.soul)
    given = policies.get_party(proposal.first_approver, proposal.soul)
    return ApprovalState(party, needed, given)


def list_souls_and_owners(actor: Actor) -> list[tuple[str, str, str]]:
    """List the slug, name and owner of each soul that has a proposal which this person may see."""
    with scope.all_owners():
        souls = reviews.list_visible(actor).values_list("soul__slug", "soul__name", "owner__username")
        return list(souls.order_by("soul__name", "soul__slug").distinct())


def find_neighbours(actor: Actor, wanted: QueueFilter, proposal_id: int) -> tuple[int | None, int | None]:
    """Return the ids before and after this proposal. If it has left the queue, the next is the first."""
    with scope.all_owners():
        ids: list[int | None] = [None, *_filter_and_sort(actor, wanted).values_list("pk", flat=True), None]
    if proposal_id not in ids:
        return None, ids[1]
    index = ids.index(proposal_id)
    return ids[index - 1], ids[index + 1]


def list_following(actor: Actor, wanted: QueueFilter, proposal_id: int) -> list[int]:
    """List the rest of the queue: the ids after this proposal, and then those before it."""
    with scope.all_owners():
        ids = list(_filter_and_sort(actor, wanted).values_list("pk", flat=True))
    if proposal_id not in ids:
        return ids
    index = ids.index(proposal_id)
    return ids[index + 1 :] + ids[:index]


def find_waiting(actor: Actor, proposal_ids: list[int]) -> Proposal | None:
    """Return the first of these proposals that waits for this person."""
    waiting = reviews.list_waiting_for(actor).only("owner", "group")
    by_id = {proposal.pk: proposal for proposal in waiting}
    return next((by_id[pk] for pk in proposal_ids if pk in by_id), None)
