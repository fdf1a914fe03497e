"""Prometheus metrics. Label values come from the code, never from users."""

from collections.abc import Iterator

from django.db import DatabaseError
from django.db.models import F, Q
from django.utils import timezone
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from identity import scope
from identity.models import Delivery, Proposal
from inference.embeddings import embedder
from memory.models import Facet, Memory, Session
from presets.models import Tailoring
from soulkeep.db.postgresql_timeout import database_deadline
from soulkeep.jobs import liveness

# Prometheus gives up after 10 seconds, and would then not learn that the database is down.
DATABASE_SECONDS = 8

registry = CollectorRegistry()
_requests = Counter(
    "soulkeep_requests",
    "Requests that this process answered.",
    ["method", "route", "status"],
    registry=registry,
)
_seconds = Histogram(
    "soulkeep_request_seconds",
    "From the start of a request to the end of its answer.",
    ["method", "route"],
    buckets=(0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 60),
    registry=registry,
)


def record_request(method: str, route: str, status: int, seconds: float) -> None:
    _requests.labels(method, route, status).inc()
    _seconds.labels(method, route).observe(seconds)


class _InstallationCollector(Collector):
    """Gauges that are read from the database and the broker at each scrape, so all processes agree."""

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily(
            "soulkeep_worker_last_seen_timestamp_seconds",
            "When a worker last ran a scheduled job, or 0.",
            liveness.get_last_seen() or 0,
        )
        try:
            with database_deadline(DATABASE_SECONDS), scope.all_owners():
                jobs = _count_pending_jobs()
                proposals = Proposal.objects.filter(status__in=Proposal.OPEN, owner_only=False).count()
        except DatabaseError:
            jobs = {}
        yield GaugeMetricFamily("soulkeep_database_up", "Whether the database answered.", bool(jobs))
        if jobs:
            yield GaugeMetricFamily(
                "soulkeep_pending_proposals", "Proposals that wait for a person.", proposals
            )
            pending = GaugeMetricFamily(
                "soulkeep_pending_jobs", "Rows that wait for a worker.", labels=["kind"]
            )
            for kind, number in jobs.items():
                pending.add_metric([kind], number)
            yield pending


def _count_pending_jobs() -> dict[str, int]:
    now = timezone.now()
    return {
        "embedding": _count_unembedded(),
        "reading": Session.objects.filter(reading_due_at__lte=now, soul__archived_at=None).count(),
        "drafting": Facet.objects.filter(try_at__lte=now, asks_agent=False, soul__archived_at=None).count(),
        "tailoring": Tailoring.objects.filter(state=Tailoring.State.QUEUED).count(),
        "webhook": Delivery.objects.filter(due_at__lte=now).count(),
    }


def _count_unembedded() -> int:
    model = embedder.get_embedder()
    if model.state == "off":
        return 0
    version, after = F("soul__embedding_cursor__version"), F("soul__embedding_cursor__after")
    reached = Q(soul__embedding_cursor__model=model.name) & (
        Q(version__lt=version) | Q(version=version, pk__lte=after)
    )
    live = Memory.objects.filter(soul__archived_at=None)
    return max(live.count() - live.filter(reached).count(), 0)


registry.register(_InstallationCollector())
ProcessCollector(registry=registry)
