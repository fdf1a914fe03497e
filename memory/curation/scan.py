"""The periodic round of a store: ageing its memories, and reading the new ones for what wants a judge."""

from collections.abc import Iterator, Sequence

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery

from identity import jobs, scope
from identity.actors import Actor
from identity.models import Soul
from memory import search
from memory.curation import duplicate_rules, findings, llm_judge
from memory.memories import activity_days, importance
from memory.models import ActivityDay, Finding, Link, Memory, Store, Survey
from memory.store_lock import writing

TASK = "memory.tasks.curation.tend"
MEMORIES_A_ROUND = 200
NEIGHBOURS = 5
WAITING_PAIRS = 100
WAITING_STALE = 25

FADING = 2 * importance.FLOOR
OUTLIVED = importance.decayed(importance.NEW, 30)
# Not \b, which PostgreSQL reads as a backspace.
_PASSING = (
    r"(^|\W)(currently|right now|at the moment|for now|tomorrow|soon|upcoming"
    r"|(this|next) (week|weekend|month))(\W|$)"
)


def sweep() -> None:
    """Queue a round of each store that has changed or aged, or has something for the route."""
    with scope.all_owners():
        days = ActivityDay.objects.filter(owner=OuterRef("owner")).values("owner").annotate(n=Count("pk"))
        due = Q(survey=None) | Q(survey__version__lte=F("version"))
        due |= Q(survey__day__lt=Subquery(days.values("n")))
        if llm_judge.route():
            due |= Q(Exists(llm_judge.unasked().filter(soul=OuterRef("soul"))))
        for owner_id, pk in Store.objects.filter(due, soul__archived_at=None).values_list("owner_id", "pk"):
            jobs.enqueue(TASK, owner_id, pk)


def tend(store_id: int) -> None:
    """One bounded round. It is safe to repeat, and the next goes on where it stopped."""
    store = Store.objects.select_related("soul__owner").filter(pk=store_id, soul__archived_at=None).first()
    if store is None:
        return
    survey, _ = Survey.objects.get_or_create(owner_id=store.owner_id, store=store)
    day = activity_days.days(store.owner_id)
    if survey.day < day and importance.fade(store.soul, day):
        _raise(store.soul, list(_stale(store.soul, day)))
        survey.day = day
        survey.save(update_fields=["day"])
    if survey.version <= store.version and not _being_embedded(store.soul):
        _read_on(store, survey)
    llm_judge.judge_some(store.soul)


def _being_embedded(soul: Soul) -> bool:
    """Likeness is better with vectors, and a bulk load has more need of the worker."""
    status = search.status(Actor(soul.owner, job="curation"), soul)
    return status.embedder != "failed" and status.unindexed > 0


def _stale(soul: Soul, day: int) -> Iterator[Finding]:
    room = WAITING_STALE - findings.pending().filter(soul=soul, other=None).count()
    raised = soul.findings.filter(other=None).values("memory")
    fading = importance.at_most(soul, FADING, day)
    outlived = importance.at_most(soul, OUTLIVED, day).filter(text__iregex=_PASSING)
    reasons = {
        pk: reason
        for rows, reason in [
            (fading, "It has long gone unused, and will be archived if that goes on."),
            (outlived, "It speaks of a time that has probably passed."),
        ]
        for pk in rows.exclude(pk__in=raised).order_by("pk").values_list("pk", flat=True)[: max(room, 0)]
    }
    for pk in sorted(reasons)[:room]:
        yield Finding(memory_id=pk, kind=Finding.Kind.STALE, reason=reasons[pk])


def _read_on(store: Store, survey: Survey) -> None:
    soul = store.soul
    room = WAITING_PAIRS - findings.pending().filter(soul=soul).exclude(other=None).count()
    if room <= 0:
        return
    unread = _in_use(soul).filter(version__range=(survey.version, store.version))
    batch = list(
        unread.exclude(version=survey.version, pk__lte=survey.after).order_by("version", "pk")[
            :MEMORIES_A_ROUND
        ]
    )
    found: list[Finding] = []
    for memory, suspects in _suspects(soul, batch):
        found += suspects
        if len(found) > room:
            # This memory is read again when there is room for the rest of its findings.
            break
        survey.version, survey.after = memory.version, memory.pk
    else:
        if len(batch) < MEMORIES_A_ROUND:
            survey.version, survey.after = store.version + 1, 0
    _raise(soul, found[:room])
    survey.save(update_fields=["version", "after"])


def _suspects(soul: Soul, batch: Sequence[Memory]) -> Iterator[tuple[Memory, list[Finding]]]:
    near = search.similar(soul, batch, limit=NEIGHBOURS) if batch else {}
    others = _in_use(soul).in_bulk({pk for found in near.values() for pk, _ in found})
    ids = [memory.pk for memory in batch]
    linked = Link.objects.filter(Q(source__in=ids) | Q(target__in=ids)).values_list("source_id", "target_id")
    raised = Finding.objects.filter(Q(memory__in=ids) | Q(other__in=ids)).values_list("memory_id", "other_id")
    settled = {frozenset(pair) for pair in [*linked, *raised]}
    for memory in batch:
        found = []
        for pk, likeness in near.get(memory.pk, []):
            if pk in others and (pair := frozenset((memory.pk, pk))) not in settled:
                settled.add(pair)
                if suspicion := _suspect(memory, others[pk], likeness):
                    found.append(Finding(memory_id=min(pair), other_id=max(pair), **suspicion._asdict()))
        yield memory, found


def _suspect(a: Memory, b: Memory, likeness: float) -> duplicate_rules.Suspicion | None:
    suspicion = duplicate_rules.compare(a.text, b.text, likeness)
    # The same thing on two stated dates happened twice.
    twice = a.occurred_at and b.occurred_at and a.occurred_at != b.occurred_at
    return None if twice and suspicion and suspicion.kind == Finding.Kind.DUPLICATE else suspicion


def _raise(soul: Soul, found: Sequence[Finding]) -> None:
    if not found:
        return
    with writing(soul):
        ids = {pk for finding in found for pk in (finding.memory_id, finding.other_id) if pk}
        # They were read without the lock, and one may have been erased since.
        gone = ids - set(_in_use(soul).filter(pk__in=ids).values_list("pk", flat=True))
        for finding in found:
            finding.owner_id, finding.soul = soul.owner_id, soul
        standing = [finding for finding in found if not gone & {finding.memory_id, finding.other_id}]
        Finding.objects.bulk_create(standing, ignore_conflicts=True)


def _in_use(soul: Soul) -> QuerySet[Memory]:
    return soul.memories.filter(kind=Memory.Kind.FACT, archived_at=None)
