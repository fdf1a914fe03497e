"""Judge findings with the LLM of the `batch` route.

The LLM only chooses among the allowed verdicts. A finding that it cannot decide is left to a person.
"""

from datetime import timedelta
from typing import Literal

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from pydantic import BaseModel

from identity.actors import Actor
from identity.errors import Refusal
from identity.models import Soul
from inference.llm import routes
from inference.llm.structured_output import Ask
from inference.models import Route
from memory.curation import findings
from memory.models import Finding, Memory, Store

FINDINGS_PER_RUN = 10
LABELS = "AB"


class Answer(BaseModel):
    verdict: str
    prefer: Literal["A", "B"] | None = None


def find_route() -> Route | None:
    return routes.find(Route.Name.BATCH)


def list_due() -> QuerySet[Finding]:
    """List the findings that the LLM has not been asked about, or that are due for a retry.

    An import of a history causes no call unless the owner asked for that.
    """
    unasked = Memory.with_hidden.filter(
        Q(pk=OuterRef("memory")) | Q(pk=OuterRef("other")),
        Q(history_import__uses_model=False) | Q(message__history_import__uses_model=False),
    )
    due = Q(asked_at=None) | Q(retry_at__lte=timezone.now(), reserved=False)
    return findings.list_pending().filter(due, ~Exists(unasked))


def judge_batch(soul: Soul) -> None:
    if (model := find_route()) is None:
        return
    # Skip while a request is in flight, or a slow route would take one more worker thread each sweep.
    asking_since = timezone.now() - timedelta(seconds=model.timeout)
    if soul.findings.filter(verdict="", note="", asked_at__gt=asking_since).exists():
        return
    actor = Actor(soul.owner, job=f"the background model ({model.model})"[:200])
    due_ids = list_due().filter(soul=soul).order_by("pk").values_list("pk", flat=True)
    for pk in list(due_ids[:FINDINGS_PER_RUN]):
        row = Finding.objects.filter(pk=pk)
        due = list_due().filter(pk=pk).first()
        if not due:
            continue
        # The conditional update lets only one worker claim the finding.
        claimed = row.filter(asked_at=due.asked_at).update(asked_at=timezone.now(), retry_at=None, note="")
        if not claimed:
            continue
        try:
            if note := _judge(actor, soul, model, findings.get(actor, soul, pk)):
                row.update(note=note)
        except Refusal as refusal:
            row.update(note=f"The background model’s choice was not applied. {refusal.message}"[:200])
        except routes.RouteError as error:
            retry_at = routes.schedule_retry(error, due.failures)
            outcome = f"The background model {'will be asked again' if retry_at else 'gave no verdict'}."
            row.update(note=f"{outcome} {error}"[:200], retry_at=retry_at, failures=due.failures + 1)
            return


def _judge(actor: Actor, soul: Soul, model: Route, finding: Finding) -> str:
    """Ask the LLM and apply its verdict. Return why no verdict was applied, or "" on success."""
    shown = dict(zip(LABELS, finding.memories, strict=False))
    data = {
        "today": soul.owner.today.isoformat(),
        "raised_because": finding.reason,
        "verdicts": finding.verdicts,
        "memories": {
            label: {"date": str(timezone.localdate(memory.date, soul.owner.zone)), "text": memory.text}
            for label, memory in shown.items()
        },
    }
    answer = Ask(model)("curation", data, Answer)
    if answer.verdict not in finding.verdicts:
        return "The background model could not decide."
    preferred = shown.get(answer.prefer or "")
    if preferred is None and answer.verdict in (Finding.Verdict.MERGE, Finding.Verdict.SUPERSEDES):
        return "The background model did not say which memory holds."
    with transaction.atomic():
        Store.objects.select_for_update(no_key=True).get(soul=soul)
        now = findings.get(actor, soul, finding.pk).memories
        if [memory.version for memory in now] != [memory.version for memory in shown.values()]:
            return "A memory was corrected while the background model was reading it."
        findings.judge(actor, soul, finding.pk, answer.verdict, preferred.pk if preferred else None)
    return ""
