"""Run every health check on a soul. Files that the self-space setting hides are neither read nor named."""

import threading
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain

from cachetools import LRUCache
from django.db.models import Count, Max, Q
from django.db.models.functions import Left

from identity.actors import Actor
from identity.files import files, paths, roles
from identity.models import Goal, Revision, SelfFile, Soul
from identity.souls import goals
from memory.sessions import sessions
from serving.health import content_checks, english, findings, layout_checks, memory_checks, texts
from serving.health.findings import Finding

MAX_FINDINGS_PER_CODE = 50
MAX_READ_CHARS = 4_000_000
MAX_READ_FILES = 20_000
STALE_SESSIONS = 5
# An owner's name is near the top of their portrait.
PORTRAIT_CHARS = 2_000

_file_findings: LRUCache[int, tuple[object, list[Finding]]] = LRUCache(200)
_lock = threading.Lock()


def examine(actor: Actor, soul: Soul) -> list[Finding]:
    actor.require_reader(soul)
    context = build_check_context(actor, soul)
    memory_findings = memory_checks.list_findings(actor, soul, context.names, MAX_FINDINGS_PER_CODE)
    found = chain(_list_for_files(actor, soul, context), memory_findings, _check_goals(actor, soul))
    return findings.group_and_limit(found, MAX_FINDINGS_PER_CODE)


def build_check_context(actor: Actor, soul: Soul) -> content_checks.CheckContext:
    portrait = files.list_in_use(actor, soul).filter(key=roles.PORTRAIT.pattern)
    opening = portrait.values_list(Left("head__content", PORTRAIT_CHARS), flat=True).first() or ""
    owner = (actor.user.username, *english.get_pattern("naming").findall(opening)[:2])
    return content_checks.CheckContext(english.Names(soul.name, owner), _build_lazy_resolver(actor, soul))


def _build_lazy_resolver(actor: Actor, soul: Soul) -> Callable[[str], str | None]:
    """Return a link resolver that loads the soul's paths on first use, since most writes have no link."""
    resolver = cache(lambda: files.build_link_resolver(actor, soul))

    def resolve(target: str) -> str | None:
        path = resolver().resolve(target)
        return path and paths.get_display_path(path, soul.self_space)

    return resolve


def _list_for_files(actor: Actor, soul: Soul, context: content_checks.CheckContext) -> list[Finding]:
    """Return the findings for files, cached until the soul's stamp changes, as it does with any file."""
    stamp = Soul.objects.filter(pk=soul.pk).values_list("stamp", flat=True).first()
    state = (stamp, soul.self_space, context.names)
    with _lock:
        cached = _file_findings.get(soul.pk)
    if cached and cached[0] == state:
        return cached[1]
    found = findings.group_and_limit(_check_files(actor, soul, context), MAX_FINDINGS_PER_CODE)
    with _lock:
        _file_findings[soul.pk] = state, found
    return found


def _check_files(actor: Actor, soul: Soul, context: content_checks.CheckContext) -> Iterator[Finding]:
    rows = files.list_in_use(actor, soul).only("path", "key", "head_id", "load", "chars")
    in_use = {
        paths.get_display_path(file.path, soul.self_space): file for file in sorted(rows, key=lambda f: f.key)
    }
    entry_points = {path for path, file in in_use.items() if _is_entry_point(file)}
    stored = dict(
        Revision.objects.filter(pk__in=_choose_revisions(list(in_use.values()))).values_list("pk", "content")
    )
    read = {}
    for path, file in in_use.items():
        content = stored.get(file.head_id or 0)
        if content is None:
            yield from content_checks.check_size(path, file.chars, file.chars)
        else:
            read[path] = texts.read(content)
            yield from content_checks.check_file(path, content, read[path], context)
    yield from layout_checks.find_unindexed_notes(in_use, entry_points, read, context.resolve)
    yield from layout_checks.find_similar_names(in_use)
    unread = len(in_use) - len(read)
    if unread:
        yield findings.build_for_file("partly_checked", None, files=unread)


def _is_entry_point(file: SelfFile) -> bool:
    """Whether the agent finds a file without following a link: it always loads, or is an index."""
    return file.load == roles.Load.WHOLE or file.role is roles.INDEX


def _choose_revisions(in_use: list[SelfFile]) -> list[int | None]:
    """Choose the revisions that fit the limits: entry points, then notes, then logs, each newest first."""
    chosen, room = [], MAX_READ_CHARS
    for file in sorted(in_use, key=lambda f: (not _is_entry_point(f), f.load == roles.Load.FOLDER, -f.pk)):
        if file.chars <= room:
            chosen.append(file.head_id)
            room -= file.chars
    return chosen[:MAX_READ_FILES]


def _check_goals(actor: Actor, soul: Soul) -> Iterator[Finding]:
    state = goals.list_goals(actor, soul).aggregate(
        updated=Max("updated_at"), active=Count("pk", filter=Q(status=Goal.Status.ACTIVE))
    )
    if state["active"]:
        since = (
            sessions.list_sessions(actor, soul)
            .filter(created_at__gt=state["updated"], imported=False)
            .exclude(closed_at=None)
        )
        count = since.count()
        if count >= STALE_SESSIONS:
            yield findings.build_for_file(
                "stale_goals", paths.get_display_path(paths.GOALS, soul.self_space), sessions=count
            )
