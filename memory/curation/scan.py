"""The periodic curation job: archive decayed memories, and scan for stale, duplicate or conflicting ones."""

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
MEMORIES_PER_RUN = 200
NEIGHBOURS = 5
MAX_PENDING_PAIRS = 100
MAX_PENDING_STALE = 25

FADING_IMPORTANCE = 2 * importance.FLOOR
OUTDATED_IMPORTANCE = importance.decay(importance.INITIAL, 30)
# Not \b, which PostgreSQL reads as a backspace.
_TEMPORARY_WORDING = (
    r"(^|\W)(currently|right now|at the moment|for now|tomorrow|soon|upcoming"
    r"|(this|next) (week|weekend|month))(\W|$)"
)


def sweep() -> None:
    """Queue a run for each store that has changed or aged, or has findings due for the LLM."""
    with scope.all_owners():
        days = ActivityDay.objects.filter(owner=OuterRef("owner")).values("owner").annotate(n=Count("pk"))
        due = Q(survey=None) | Q(survey__version__lte=F("version"))
        due |= Q(survey__day__lt=Subquery(days.values("n")))
        if llm_judge.find_route():
            due |= Q(Exists(llm_judge.list_due().filter(soul=OuterRef("soul"))))
        for owner_id, pk in Store.objects.filter(due, soul__archived_at=None).values_list("owner_id", "pk"):
            jobs.enqueue(TASK, owner_id, pk)


def run(store_id: int) -> None:
    """Curate one bounded batch.

    A run is safe to repeat, and the next run continues where this one stopped.
    """
    store = Store.objects.select_related("soul__owner").filter(pk=store_id, soul__archived_at=None).first()
    if store is None:
        return
    survey, _ = Survey.objects.get_or_create(owner_id=store.owner_id, store=store)
    day = activity_days.count(store.owner_id)
    if survey.day < day and importance.archive_decayed(store.soul, day):
        _save_findings(store.soul, list(_find_stale(store.soul, day)))
        survey.day = day
        survey.save(update_fields=["day"])
    if survey.version <= store.version and not _is_being_embedded(store.soul):
        _scan_next_batch(store, survey)
    llm_judge.judge_batch(store.soul)


def _is_being_embedded(soul: Soul) -> bool:
    """The scan waits for embedding: vectors improve similarity, and a bulk load needs the worker more."""
    status = search.get_status(Actor(soul.owner, job="curation"), soul)
    return status.embedder != "failed" and status.unindexed > 0


def _find_stale(soul: Soul, day: int) -> Iterator[Finding]:
    room = MAX_PENDING_STALE - findings.list_pending().filter(soul=soul, other=None).count()
    reported = soul.findings.filter(other=None).values("memory")
    fading = importance.list_decayed_to(soul, FADING_IMPORTANCE, day)
    aged = importance.list_decayed_to(soul, OUTDATED_IMPORTANCE, day)
    outdated = aged.filter(text__iregex=_TEMPORARY_WORDING)
    reasons = {
        pk: reason
        for rows, reason in [
            (fading, "It has long gone unused, and will be archived if that goes on."),
            (outdated, "It speaks of a time that has probably passed."),
        ]
        for pk in rows.exclude(pk__in=reported).order_by("pk").values_list("pk", flat=True)[: max(room, 0)]
    }
    for pk in sorted(reasons)[:room]:
        yield Finding(memory_id=pk, kind=Finding.Kind.STALE, reason=reasons[pk])


def _scan_next_batch(store: Store, survey: Survey) -> None:
    """Compare the next facts after the survey's cursor with their neighbours, and advance the cursor."""
    soul = store.soul
    room = MAX_PENDING_PAIRS - findings.list_pending().filter(soul=soul).exclude(other=None).count()
    if room <= 0:
        return
    unread = _list_active_facts(soul).filter(version__range=(survey.version, store.version))
    unread = unread.exclude(version=survey.version, pk__lte=survey.after)
    batch = list(unread.order_by("version", "pk")[:MEMORIES_PER_RUN])
    found: list[Finding] = []
    for memory, suspects in _find_pairs(soul, batch):
        found += suspects
        if len(found) > room:
            # This memory is read again when there is room for the rest of its findings.
            break
        survey.version, survey.after = memory.version, memory.pk
    else:
        if len(batch) < MEMORIES_PER_RUN:
            survey.version, survey.after = store.version + 1, 0
    _save_findings(soul, found[:room])
    survey.save(update_fields=["version", "after"])


def _find_pairs(soul: Soul, batch: Sequence[Memory]) -> Iterator[tuple[Memory, list[Finding]]]:
    """Yield each memory with its new findings. Pairs that are already linked or reported are skipped."""
    near = search.find_similar(soul, batch, limit=NEIGHBOURS) if batch else {}
    others = _list_active_facts(soul).in_bulk({pk for found in near.values() for pk, _ in found})
    ids = [memory.pk for memory in batch]
    linked = Link.objects.filter(Q(source__in=ids) | Q(target__in=ids)).values_list("source_id", "target_id")
    existing = Finding.objects.filter(Q(memory__in=ids) | Q(other__in=ids))
    reported = existing.values_list("memory_id", "other_id")
    seen_pairs = {frozenset(pair) for pair in [*linked, *reported]}
    for memory in batch:
        found = []
        for pk, similarity in near.get(memory.pk, []):
            pair = frozenset((memory.pk, pk))
            if pk in others and pair not in seen_pairs:
                seen_pairs.add(pair)
                if suspicion := _compare(memory, others[pk], similarity):
                    found.append(Finding(memory_id=min(pair), other_id=max(pair), **suspicion._asdict()))
        yield memory, found


def _compare(a: Memory, b: Memory, similarity: float) -> duplicate_rules.Suspicion | None:
    suspicion = duplicate_rules.compare(a.text, b.text, similarity)
    # The same event on two stated dates happened twice, and is not a duplicate.
    twice = a.occurred_at and b.occurred_at and a.occurred_at != b.occurred_at
    return None if twice and suspicion and suspicion.kind == Finding.Kind.DUPLICATE else suspicion


def _save_findings(soul: Soul, found: Sequence[Finding]) -> None:
    if not found:
        return
    with writing(soul):
        ids = {pk for finding in found for pk in (finding.memory_id, finding.other_id) if pk}
        # The memories were read without the lock, and one may have been erased since.
        gone = ids - set(_list_active_facts(soul).filter(pk__in=ids).values_list("pk", flat=True))
        for finding in found:
            finding.owner_id, finding.soul = soul.owner_id, soul
        still_valid = [finding for finding in found if not gone & {finding.memory_id, finding.other_id}]
        Finding.objects.bulk_create(still_valid, ignore_conflicts=True)


def _list_active_facts(soul: Soul) -> QuerySet[Memory]:
    return soul.memories.filter(kind=Memory.Kind.FACT, archived_at=None)
