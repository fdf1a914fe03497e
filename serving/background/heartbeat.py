"""The heartbeat: check for updates, and if there are any, leave the owner one message."""

import json
import re

from django.db.models import Count, Q
from django.template.loader import render_to_string

from identity import masking
from identity.models import Soul
from identity.transactions import lock_soul
from inference.llm import routes
from inference.models import Route
from serving.background import digest, preferences, runs
from serving.models import Heartbeat, Run

SILENT = "SILENT"
_SILENCE = re.compile(rf"\W*{SILENT}\W*(\n|\Z)", re.IGNORECASE)
# A silent run costs tokens but does not count towards the owner's daily cap, so it has its own limit.
MAX_SILENCES_PER_DAY = 10
MAX_TOKENS = 2000
MAX_MESSAGE_CHARS = 2000


def get_pause_reason(heartbeat: Heartbeat) -> str:
    """Return why the heartbeat may not send a message now, or "" if it may."""
    if not heartbeat.on or heartbeat.soul.archived_at:
        return "off"
    if preferences.is_quiet(heartbeat):
        return "quiet_hours"
    own = heartbeat.soul.runs.filter(kind=Run.Kind.HEARTBEAT)
    today = own.filter(finished_at__gte=heartbeat.soul.owner.midnight).aggregate(
        messages=Count("pk", filter=Q(state=Run.State.DONE)),
        silences=Count("pk", filter=Q(state=Run.State.SILENT)),
    )
    if today["messages"] >= heartbeat.daily_cap:
        return "daily_cap"
    return "silences" if today["silences"] >= MAX_SILENCES_PER_DAY else ""


def beat(soul: Soul) -> None:
    """Create a run if there are updates. The run and the record of what it reports commit together."""
    if not _collect_updates(soul):
        return
    with lock_soul(soul, even_if_archived=True):
        # Checked again under the lock: another worker may have reported the updates since.
        updates = _collect_updates(soul)
        if not updates:
            return
        run = soul.runs.create(
            owner_id=soul.owner_id,
            kind=Run.Kind.HEARTBEAT,
            given=masking.mask_copy(soul, digest.format_digest(soul, updates)),
            topics=list(updates),
        )
        digest.mark_reported(run, updates)
        if routes.find(Route.Name.BATCH):
            runs.queue(run)
        else:
            runs.finish(run, run.given)


def _collect_updates(soul: Soul) -> digest.Digest:
    actor = runs.get_actor(soul)
    # Checked before the daily cap, so that a run which finishes in between is seen by one of the checks.
    busy = runs.list_unfinished().filter(soul=soul, kind=Run.Kind.HEARTBEAT).exists()
    return {} if busy or get_pause_reason(preferences.get(actor, soul)) else digest.collect(actor, soul)


def deliver(run: Run, route: Route | None, note: str = "") -> None:
    """Have the LLM write the message. Without a route, or if the LLM fails, send the digest itself."""
    text, by_model = run.given, False
    if route and not _is_quiet(run.soul):
        try:
            text, by_model = _write_with_llm(run, route), True
        except routes.RouteError as error:
            note = f"{error} So you got the plain list."
    # Checked again, since the LLM may have taken minutes.
    if text and _is_quiet(run.soul):
        with runs.lock_run(run):
            runs.stop(Run.objects.filter(pk=run.pk), "Quiet hours began first. Its news waits for their end.")
    else:
        runs.finish(run, text, by_model=by_model, note=note)


def _is_quiet(soul: Soul) -> bool:
    return preferences.is_quiet(preferences.get(runs.get_actor(soul), soul))


def _write_with_llm(run: Run, route: Route) -> str:
    data = {"agent": run.soul.name, "today": str(run.soul.owner.today), "news": run.given.split("\n")}
    runs.count_call(run, route)
    text, usage = routes.complete_with_usage(
        route,
        render_to_string("prompts/heartbeat.md", {"silent": SILENT}),
        json.dumps(data, ensure_ascii=False),
        max_tokens=MAX_TOKENS,
        seconds=min(route.timeout, runs.MAX_SECONDS),
    )
    runs.count_tokens(run, usage)
    if len(text) > MAX_MESSAGE_CHARS:
        raise routes.RouteError(f"The model wrote more than {MAX_MESSAGE_CHARS:,} characters.")
    return "" if _SILENCE.match(text) else masking.mask(run.soul, text)
