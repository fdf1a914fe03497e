"""Remove hidden or erased words from turns, chat steps, background runs and idempotency receipts."""

import json
from typing import Any

from django.utils import timezone

from identity import masking
from identity.models import Opinion
from memory.forgetting.removal import Removal
from memory.forgetting.similar_sentences import Similarity, Statements
from memory.models import Message
from serving import masked_secrets
from serving.bootstrap.working_memory import inbox
from serving.models import Receipt, Reply, Run, Source, Step, Surfacing, Turn
from serving.turns.history import UNANSWERED_PREFIX

RUN_NOTE = "Its text was erased, since it drew on words that were hidden or erased."
_TEXT_FIELDS = ("text", "source", "quote", "summary", "precis", "handoff", "title")


def clear_copies(removed: Removal) -> None:
    run_texts = _clear_runs(removed)
    statements = Statements([*removed.subjects, *removed.words, *run_texts], removed.soul.owner.username)
    _clear_turns(removed)
    cleaner = ResponseCleaner(removed, statements, has_runs=bool(run_texts))
    for step in Step.objects.filter(reply__turn__soul=removed.soul, message=None):
        _save_changed(step, arguments=cleaner.clean(step.arguments), result=cleaner.clean(step.result))
    for reply in Reply.objects.filter(turn__soul=removed.soul).exclude(draft=""):
        _save_changed(reply, draft=statements.cut(reply.draft, Similarity.LOOSE))
    # Receipts are edited and not deleted, so that a late retry cannot store the words again.
    for receipt in Receipt.objects.filter(token__soul=removed.soul):
        _save_changed(receipt, body=cleaner.clean(receipt.body))
    if removed.erases:
        masked_secrets.delete_unused(removed.soul, masking.find_tags(removed.words))
        _clear_opinions(removed)


def _clear_opinions(removed: Removal) -> None:
    opinions = Opinion.objects.filter(soul=removed.soul)
    # A worker may be reading the words now. Without its row it stores nothing, and the page queues a new job.
    opinions.filter(state=Opinion.State.WAITING, objections=[]).delete()
    for opinion in opinions.exclude(objections=[]):
        for objection in opinion.objections:
            cut = {name: removed.statements.cut(objection[name]) for name in ("value", "quote", "reason")}
            if any(cut[name] != objection[name] for name in cut):
                objection |= cut | {"reason": RUN_NOTE}
        opinion.save(update_fields=["objections"])


def _save_changed(row: Any, **texts: str) -> None:
    if any(getattr(row, name) != text for name, text in texts.items()):
        type(row).objects.filter(pk=row.pk).update(**texts)


def _clear_runs(removed: Removal) -> set[str]:
    """Blank the runs that used the words, whole, since an LLM may have reworded them. Return their texts."""
    sources = Source.objects.filter(run__soul=removed.soul).values_list("run", "memory", "session")
    sourced = {
        run
        for run, memory, session in sources
        if memory in removed.memory_ids or session in removed.session_ids
    }
    cleared = set()
    for run in removed.soul.runs.filter(erased=False):
        if run.pk in sourced or removed.statements.find(f"{run.given}\n{run.text}"):
            cleared |= {run.given, run.text} - {""}
            if not run.finished_at:
                # Stop the run: its worker has seen the text, so its answer must be discarded.
                run.state, run.held_until, run.finished_at = Run.State.STOPPED, None, timezone.now()
            run.given, run.text, run.note, run.erased = "", "", RUN_NOTE, True
            run.save()
            run.sources.all().delete()
    return cleared


def _clear_turns(removed: Removal) -> None:
    """Blank the search queries of turns, which take words from their session and its surfaced memories."""
    shown = Surfacing.objects.filter(turn__soul=removed.soul).values_list("memory", "turn__session")
    sessions = removed.session_ids | {session for memory, session in shown if memory in removed.memory_ids}
    Turn.objects.filter(session__in=sessions).update(query="")
    Surfacing.objects.filter(turn__session__in=sessions, memory__hidden=True).delete()
    if removed.erases:
        # The key of an unanswered message is a hash of its text.
        Message.objects.filter(session__in=removed.session_ids, key__startswith=UNANSWERED_PREFIX).update(
            key=""
        )


class ResponseCleaner:
    """Removes the words from a stored API response or tool result."""

    def __init__(self, removed: Removal, statements: Statements, *, has_runs: bool = False) -> None:
        self._statements, self._names, self._has_runs = statements, removed.names, has_runs
        self._memories, self._sessions = set(map(str, removed.memory_ids)), set(map(str, removed.session_ids))

    def clean(self, stored: str) -> str:
        try:
            answer = json.loads(stored)
        except (ValueError, RecursionError):
            return self._statements.cut(stored)
        cleaned = self._clean(answer)
        return stored if cleaned == answer else json.dumps(cleaned, ensure_ascii=False)

    def _clean(self, value: Any, name: str = "") -> Any:
        if isinstance(value, list):
            return [self._clean(item, name) for item in value]
        if isinstance(value, dict):
            own_id = str(value.get("id"))
            # Match memories and sessions by id, since the response may hold a text that was later replaced.
            is_changed_memory = "source" in value and own_id in self._memories
            is_changed_session = "precis" in value and own_id in self._sessions
            if is_changed_memory or is_changed_session:
                value = value | {field: "" for field in _TEXT_FIELDS if field in value}
            return {key: self._clean(item, key) for key, item in value.items()}
        if not isinstance(value, str) or name in ("id", "status", "kind", "origin"):
            return value
        if name == "name" and value in self._names:
            return ""
        if name == "prompt" and self._has_runs:
            value = inbox.strip_from(value)
        # A query has a few of the words, in any order.
        return self._statements.cut(value, Similarity.LOOSE if name == "query" else Similarity.CLOSE)
