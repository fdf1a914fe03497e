"""The /healthz, /readyz and /metrics endpoints."""

import time
from functools import cache

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare

from api.rest import errors
from soulkeep.db.postgresql_timeout import database_deadline
from soulkeep.jobs import liveness

DATABASE_SECONDS = 2


def _report_database_down() -> HttpResponse:
    return errors.build_response(
        503, "database_unavailable", "The database does not answer. Run `soulkeep doctor`."
    )


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        with database_deadline(DATABASE_SECONDS), connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return _report_database_down()
    return JsonResponse({"status": "ok"})


@login_not_required
def ready(request: HttpRequest) -> HttpResponse:
    """Report ready if the database is migrated.

    A missing broker or worker is reported but is no failure, since pending jobs wait in the database.
    """
    release = _load_migrations()
    try:
        rows = MigrationRecorder(connection).migration_qs.filter(app__in=release.migrated_apps)
        with database_deadline(DATABASE_SECONDS):
            applied = set(rows.values_list("app", "name"))
    except DatabaseError:
        return _report_database_down()
    if applied != set(release.disk_migrations):
        message = "The database is not at this release's migrations. Restart with the newest release."
        return errors.build_response(503, "other_release", message)
    last = liveness.get_last_seen()
    working = last is not None and time.time() - last < liveness.STALE_SECONDS
    return JsonResponse(
        {"status": "ok", "broker": "down" if last is None else "ok", "worker": "ok" if working else "silent"}
    )


@cache
def _load_migrations() -> MigrationLoader:
    return MigrationLoader(None)


@login_not_required
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.SOULKEEP_METRICS_TOKEN:
        raise Http404
    expected = f"Bearer {settings.SOULKEEP_METRICS_TOKEN}"
    if not constant_time_compare(request.headers.get("Authorization", ""), expected):
        return errors.build_response(401, "unauthenticated", "Send SOULKEEP_METRICS_TOKEN as a bearer token.")
    from prometheus_client.exposition import choose_encoder

    from soulkeep.web.metrics import registry

    encode, content_type = choose_encoder(request.headers.get("Accept", ""))
    return HttpResponse(encode(registry), content_type=content_type)
