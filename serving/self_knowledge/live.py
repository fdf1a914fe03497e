"""Read the live facts about this installation. None is cached, and none names an address or a key."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.conf import settings
from django.db import connection

from identity import limits
from identity.actors import Actor
from identity.files import files
from identity.models import Goal, Proposal, Soul
from identity.proposals import proposals
from identity.rls import policies
from identity.souls import goals, observations
from inference.embeddings import embedder
from inference.models import Route
from memory import reminders, search
from memory.curation import findings
from memory.memories import importance, memories
from memory.sessions import sessions
from serving.background import heartbeat, inbox, preferences, questions, research, runs
from serving.bootstrap import working_memory
from serving.self_knowledge.statements import Statement, load
from serving.turns import history, selection

_SEARCH = {
    "ready": "Search goes by keywords and by meaning.",
    "loading": "Until it has loaded, search goes by keywords alone.",
    "failed": "Until it works again, search goes by keywords alone.",
    "off": "Search goes by keywords alone.",
}
_ROUTES = {
    # What each route does when it is set, and what happens when it is not.
    Route.Name.CONVERSATION: (
        "The conversation model is sent my bootstrap and the chat, and writes my replies there.",
        "With no conversation route, the chat cannot reply.",
    ),
    Route.Name.FAST: (
        "The fast model is sent a turn's message, with what came just before, to make its query.",
        "With no fast route, a turn's query is made by built-in rules.",
    ),
    Route.Name.BATCH: (
        "The batch model is sent sessions' messages, for facts and summaries; the memories of findings; the "
        "evidence for drafts; and, where unprompted work is on, the heartbeat's news and what a "
        "question finds.",
        "With no batch route, nothing reads a session for facts, findings wait for me or the owner, "
        "and drafts are left to me.",
    ),
}
_PAUSE_REASONS = {
    "quiet_hours": " It is within quiet hours now.",
    "daily_cap": " It has reached today's cap.",
    "silences": " It rests until tomorrow, after the model stayed silent many times today.",
}


def list_facts(actor: Actor, soul: Soul, tools: Iterable[str]) -> Iterator[Statement]:
    status = search.get_status(actor, soul)
    yield _describe_soul(soul)
    yield _describe_approval(soul)
    yield _describe_unprompted(actor, soul)
    yield _describe_access(actor, list(tools))
    yield _describe_routes()
    yield _describe_embedder(status)
    yield _describe_counts(actor, soul, status)
    yield _describe_thresholds()
    yield _describe_jobs()
    yield _describe_storage()
    yield _describe_isolation()


def _build_fact(topic: str, text: str, **value: Any) -> Statement:
    return Statement("live", topic, text, value)


def _describe_soul(soul: Soul) -> Statement:
    self_space = (
        "on, so my identity and my notes about myself are in use"
        if soul.self_space
        else "off, so a neutral baseline stands in for an identity, and self/ is kept but not served"
    )
    return _build_fact("soul", f"I am {soul.name}. Self space is {self_space}.", self_space=soul.self_space)


def _describe_approval(soul: Soul) -> Statement:
    text = (
        f"A change to my protected files is approved by {soul.get_policy_display().lower()}. "
        f"My evolution model, which sets my drift budget, is {soul.evolution}."
    )
    return _build_fact("approval", text, policy=soul.policy, evolution=soul.evolution)


def _describe_unprompted(actor: Actor, soul: Soul) -> Statement:
    chosen = preferences.get(actor, soul)
    resting, unread = heartbeat.get_pause_reason(chosen), inbox.list_unread(actor, soul).count()
    totals = runs.count_totals(actor, soul)
    state = (
        f"on: {preferences.describe_limits(chosen)}.{_PAUSE_REASONS.get(resting, '')} "
        f"I may have {questions.MAX_PENDING} questions pending and ask {questions.MAX_PER_DAY} a day, "
        f"each with {research.MAX_ROUNDS} rounds of tools in {runs.MAX_SECONDS} seconds."
        if chosen.on
        else "off, so there is no heartbeat, and questions for the background are refused."
    )
    return _build_fact(
        "unprompted",
        f"Unprompted work is {state} Runs so far: {totals['runs']:,}, with {totals['tokens']:,} tokens. "
        f"Unread in the owner's inbox: {unread:,}.",
        on=chosen.on,
        quiet_hours=[f"{end:%H:%M}" for end in (chosen.quiet_from, chosen.quiet_until) if end is not None],
        daily_cap=chosen.daily_cap,
        resting=resting or None,
        unread=unread,
        runs=totals["runs"],
        tokens=totals["tokens"],
    )


def _describe_access(actor: Actor, tools: list[str]) -> Statement:
    read_only = bool(actor.token and actor.token.read_only)
    rights = "is read-only, so every write is refused" if read_only else "may read and write"
    text = f"The MCP tools are {', '.join(tools)}. This caller {rights}."
    return _build_fact("tools", text, tools=tools, read_only=read_only)


def _describe_routes() -> Statement:
    models = dict.fromkeys(Route.Name.values) | dict(Route.objects.values_list("name", "model"))
    named = "; ".join(f"{role}: {model or 'not set'}" for role, model in models.items())
    uses = " ".join(used if models[role] else unset for role, (used, unset) in _ROUTES.items())
    return _build_fact("routes", f"Soulkeep's own routes to language models are {named}. {uses}", **models)


def _describe_embedder(status: search.EmbeddingStatus) -> Statement:
    if status.embedder == "off":
        return _build_fact("embedder", f"The embedder is off. {_SEARCH['off']}", state="off")
    remote = bool(settings.SOULKEEP_EMBEDDER_URL)
    where = "at an endpoint that is sent memories and queries" if remote else "inside the server"
    return _build_fact(
        "embedder",
        f"The embedder is {status.model}, {where}. State: {status.embedder}. {_SEARCH[status.embedder]}",
        state=status.embedder,
        model=status.model,
        remote=remote,
        dimensions=embedder.get_embedder().dimensions or None,
    )


def _describe_counts(actor: Actor, soul: Soul, status: search.EmbeddingStatus) -> Statement:
    counts = {
        "files": files.list_in_use(actor, soul).count(),
        "memories": status.memories,
        "archived_memories": memories.list_memories(actor, soul).exclude(archived_at=None).count(),
        "memories_awaiting_embedding": status.unindexed,
        "sessions": sessions.list_sessions(actor, soul).count(),
        "active_goals": goals.list_goals(actor, soul).filter(status=Goal.Status.ACTIVE).count(),
        "observations": observations.list_observations(actor, soul).count(),
        "pending_proposals": proposals.list_proposals(actor, soul)
        .filter(status=Proposal.Status.PENDING)
        .count(),
        "waiting_reminders": reminders.list_open(actor, soul).count(),
        "waiting_findings": findings.list_waiting(actor, soul).count(),
    }
    listed = ", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items())
    return _build_fact("counts", f"This soul has {listed}.", **counts)


def _describe_thresholds() -> Statement:
    text = (
        "A memory's importance starts at {new_importance}, halves every {half_life_days} activity days, and "
        "at {importance_floor} it is archived. A session closes after {quiet_minutes:,} quiet minutes. "
        "A turn surfaces at most {surfaced_memories} memories, which fade after {fade_turns} turns. "
        "Working memory holds {working_memory_chars:,} characters, with decisions from the last "
        "{decision_days} days. I may have {unreviewed_chars:,} unreviewed characters in the bootstrap and "
        "{pending_proposals} pending proposals, and make {requests_a_minute:,} requests a minute. "
        "A file holds {file_bytes:,} bytes, and a memory {memory_bytes:,}."
    )
    values = {
        "new_importance": importance.INITIAL,
        "half_life_days": importance.HALF_LIFE,
        "importance_floor": importance.FLOOR,
        "quiet_minutes": settings.SOULKEEP_QUIET_MINUTES,
        "surfaced_memories": selection.MAX_MEMORIES,
        "fade_turns": history.FADES_AFTER_TURNS,
        "working_memory_chars": working_memory.MAX_CHARS,
        "decision_days": working_memory.decisions.DECISION_DAYS,
        "unreviewed_chars": settings.SOULKEEP_UNREVIEWED_LIMIT,
        "pending_proposals": limits.MAX_PENDING_PROPOSALS,
        "requests_a_minute": settings.SOULKEEP_RATE_LIMIT,
        "file_bytes": limits.MAX_FILE_BYTES,
        "memory_bytes": memories.MAX_TEXT_BYTES,
    }
    return _build_fact("thresholds", text.format(**values), **values)


def _describe_jobs() -> Statement:
    schedule: dict[str, Any] = settings.CELERY_BEAT_SCHEDULE
    seconds = {entry["task"]: entry["schedule"] for entry in schedule.values()}
    listed = "; ".join(
        f"every {every:,} s, one {load()['jobs'].get(task, f'runs {task}')}"
        for task, every in seconds.items()
    )
    return _build_fact(
        "background jobs", f"These jobs are scheduled, and run while a worker is up: {listed}.", **seconds
    )


def _describe_storage() -> Statement:
    scheme = settings.CELERY_BROKER_URL.partition(":")[0]
    broker = {"folder": "a folder", "redis": "Redis", "rediss": "Redis"}.get(scheme, "another broker")
    text = f"The database is {connection.display_name}, and jobs are queued in {broker}."
    return _build_fact("storage", text, database=connection.vendor, broker=broker.removeprefix("a ").lower())


def _describe_isolation() -> Statement:
    tables = policies.list_protected_tables()
    secured = _count_secured_tables(tables)
    if connection.vendor != "postgresql":
        database = f"{connection.display_name} has no row-level security, so nothing else does."
    elif secured == len(tables):
        database = "PostgreSQL enforces that too, by row-level security on every table of an owner's data."
    else:
        database = (
            f"PostgreSQL's row-level security is in force on only {secured} of the {len(tables)} tables of "
            "an owner's data, so it cannot be relied on."
        )
    text = f"Owners share one database. The application keeps them apart by scoping each query. {database}"
    return _build_fact("isolation", text, application_scoping=True, row_level_security=secured == len(tables))


def _count_secured_tables(tables: list[str]) -> int:
    """Count the tables on which row-level security is active for the server's database role."""
    if connection.vendor != "postgresql":
        return 0
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_class"
            " WHERE relname = ANY(%s) AND pg_table_is_visible(oid) AND row_security_active(oid)",
            [tables],
        )
        return cursor.fetchone()[0]
