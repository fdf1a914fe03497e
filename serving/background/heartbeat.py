"""The heartbeat: look for news, and if there is any, leave the owner one message."""

import json
import re

from django.db.models import Count, Q
from django.template.loader import render_to_string

from identity import masking
from identity.models import Soul
from identity.transactions import changing
from inference.llm import routes
from inference.models import Route
from serving.background import digest, preferences, runs
from serving.models import Heartbeat, Run

SILENT = "SILENT"
_SILENCE = re.compile(rf"\W*{SILENT}\W*(\n|\Z)", re.IGNORECASE)
# Silence does not count towards the owner's cap, and yet it costs tokens.
SILENCES_A_DAY = 10
MAX_TOKENS = 2000
MESSAGE_CHARS = 2000


def resting(heartbeat: Heartbeat) -> str:
    """Why it would say nothing now, whatever the news; or "" if it may speak."""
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
    return "silences" if today["silences"] >= SILENCES_A_DAY else ""


def beat(soul: Soul) -> None:
    """With no news it writes nothing. Otherwise the run and what it has told commit together."""
    if not _news(soul):
        return
    with changing(soul, even_if_archived=True):
        # Asked again under the lock: another worker may have told it since.
        if not (news := _news(soul)):
            return
        run = soul.runs.create(
            owner_id=soul.owner_id,
            kind=Run.Kind.HEARTBEAT,
            given=masking.mask_copy(soul, digest.written(soul, news)),
            topics=list(news),
        )
        digest.mark_told(run, news)
        if routes.find(Route.Name.BATCH):
            runs.queue(run)
        else:
            runs.finish(run, run.given)


def _news(soul: Soul) -> digest.Digest:
    actor = runs.actor_for(soul)
    # Before the cap is counted, so that a run which finishes in between is seen by one or the other.
    busy = runs.unfinished().filter(soul=soul, kind=Run.Kind.HEARTBEAT).exists()
    return {} if busy or resting(preferences.get(actor, soul)) else digest.read(actor, soul)


def deliver(run: Run, route: Route | None, note: str = "") -> None:
    """Have `route` word the message. Without one, or if it fails, the digest is the message."""
    text, by_model = run.given, False
    if route and not _is_quiet(run.soul):
        try:
            text, by_model = _worded(run, route), True
        except routes.RouteError as error:
            note = f"{error} The digest was sent as it is."
    # Asked again, since the model may have taken minutes.
    if text and _is_quiet(run.soul):
        with runs.changing(run):
            runs.stop(Run.objects.filter(pk=run.pk), "Quiet hours began first. Its news waits for their end.")
    else:
        runs.finish(run, text, by_model=by_model, note=note)


def _is_quiet(soul: Soul) -> bool:
    return preferences.is_quiet(preferences.get(runs.actor_for(soul), soul))


def _worded(run: Run, route: Route) -> str:
    data = {"agent": run.soul.name, "today": str(run.soul.owner.today), "news": run.given.split("\n")}
    runs.count_call(run, route)
    text, usage = routes.complete_with_usage(
        route,
        render_to_string("prompts/heartbeat.md", {"silent": SILENT}),
        json.dumps(data, ensure_ascii=False),
        max_tokens=MAX_TOKENS,
        seconds=min(route.timeout, runs.SECONDS),
    )
    runs.count_tokens(run, usage)
    if len(text) > MESSAGE_CHARS:
        raise routes.RouteError(f"The model wrote more than {MESSAGE_CHARS:,} characters.")
    return "" if _SILENCE.match(text) else masking.mask(run.soul, text)
