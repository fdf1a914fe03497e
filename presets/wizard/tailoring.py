"""Have an LLM rewrite a draft: through a route in a background job, or from an answer the owner pastes."""

from collections.abc import Mapping
from datetime import timedelta

from django.db import transaction

from identity import jobs, limits, scope
from identity.actors import Actor
from identity.errors import Conflict, Invalid, Refusal
from identity.files import paths
from identity.leases import Lease
from inference.llm import routes
from inference.models import Route
from presets.llm_prose import checks, parsing, prompt, repairs
from presets.models import Draft, Tailoring
from presets.wizard import drafts

State = Tailoring.State
TASK = "presets.tasks.tailor"
LEASE = Lease("deadline")
LEASE_MARGIN = timedelta(seconds=60)
MAX_ATTEMPTS = 2
MAX_TOKENS = 6000
SYSTEM_PROMPT = (
    "You write the files from which an AI agent works. Follow the format that you are given exactly."
)
PASTED = "Your own AI"


def find_route() -> Route | None:
    return routes.find(Route.Name.CONVERSATION, Route.Name.BATCH, Route.Name.FAST)


def find(draft: Draft) -> Tailoring | None:
    return Tailoring.objects.filter(draft=draft).first()


def _read_present(actor: Actor, draft: Draft) -> dict[str, str]:
    """Return an existing soul's files for the LLM to start from, so that their edits are kept."""
    return drafts.compose(actor, draft) if draft.soul else {}


def write_prompt(actor: Actor, draft: Draft) -> str:
    derived = drafts.get_derivation(draft)
    return prompt.write(derived, private=draft.shares_private, present=_read_present(actor, draft))


def _repair(actor: Actor, draft: Draft, files: Mapping[str, str]) -> dict[str, str]:
    derived = drafts.get_derivation(draft)
    return repairs.repair(files, derived, prompt.list_boundaries(derived, _read_present(actor, draft)))


def _read_answer(actor: Actor, draft: Draft, answer: str) -> dict[str, str]:
    limits.validate_text(answer, "The answer", limits.MAX_FILE_BYTES // 2)
    return _repair(actor, draft, parsing.parse(answer, self_space=drafts.get_derivation(draft).self_space))


def find_faults(actor: Actor, draft: Draft, files: Mapping[str, str]) -> list[str]:
    derived = drafts.get_derivation(draft)
    boundaries = prompt.list_boundaries(derived, _read_present(actor, draft))
    private = checks.list_private(derived.answers)
    return [
        fault
        for path in (paths.IDENTITY, paths.METHODOLOGY)
        if path in files
        for fault in checks.find_faults(path, files[path], derived.answers, boundaries, private)
    ]


@transaction.atomic
def share_private(actor: Actor, draft: Draft, shares: bool) -> None:
    drafts.lock(actor, draft)
    draft.shares_private = shares
    draft.save(update_fields=["shares_private"])


def paste(actor: Actor, draft: Draft, answer: str) -> None:
    files = _read_answer(actor, draft, answer)
    with transaction.atomic():
        drop(actor, draft)
        Tailoring.objects.create(owner=actor.user, draft=draft, state=State.DONE, message=PASTED, files=files)


def use_outdated(actor: Actor, draft: Draft) -> None:
    """Use the LLM's text after all, although the answers changed since it was written."""
    written = find(draft)
    if written and written.state == State.OUTDATED and paths.METHODOLOGY in written.files:
        files = _repair(actor, draft, written.files)
        Tailoring.objects.filter(pk=written.pk).update(state=State.DONE, files=files)


@transaction.atomic
def start(actor: Actor, draft: Draft) -> None:
    if find_route() is None:
        raise Conflict("No AI model is set up. An admin can add one.")
    drop(actor, draft)
    jobs.enqueue(TASK, draft.owner_id, Tailoring.objects.create(owner=actor.user, draft=draft).pk)


@transaction.atomic
def drop(actor: Actor, draft: Draft) -> None:
    """Go back to the built-in draft. A running job finds its row deleted, and changes nothing."""
    drafts.lock(actor, draft)
    Tailoring.objects.filter(draft=draft).delete()


def run(tailoring_id: int) -> None:
    row = Tailoring.objects.filter(pk=tailoring_id)
    # Claim the job in one statement, so that it runs once even if the sweep has queued it again.
    claimed = LEASE.hold(row.filter(state=State.QUEUED), LEASE_MARGIN, state=State.RUNNING)
    tailoring = row.select_related("draft__owner").first()
    if not claimed or not tailoring:
        return
    try:
        route = find_route()
        if route is None:
            raise routes.RouteError("The model was removed from this site.")
        duration = timedelta(seconds=route.timeout * MAX_ATTEMPTS) + LEASE_MARGIN
        LEASE.hold(row, duration, message=f"{route.model} is writing.")
        files = _ask_llm(route, Actor(tailoring.draft.owner), tailoring.draft)
    except (routes.RouteError, Refusal) as error:
        row.update(state=State.FAILED, message=str(error))
    else:
        row.update(state=State.DONE, message=route.model, files=files)


def _ask_llm(route: Route, actor: Actor, draft: Draft) -> dict[str, str]:
    """Ask the LLM, and retry once with the faults of its answer. The owner is shown any that remain."""
    request, faults, files = write_prompt(actor, draft), list[str](), None
    for _ in range(MAX_ATTEMPTS):
        retry = f"\nAn earlier answer had these faults. Avoid them: {' '.join(faults)}" if faults else ""
        answer = routes.complete(route, SYSTEM_PROMPT, request + retry, max_tokens=MAX_TOKENS)
        try:
            files = _read_answer(actor, draft, answer)
            faults = find_faults(actor, draft, files)
        except Invalid as error:
            faults = [error.message]
        if not faults:
            break
    if files is None:
        raise routes.RouteError(f"What the model wrote could not be used. {faults[0]}")
    return files


def sweep() -> None:
    """Requeue the jobs whose worker died, and enqueue all that are waiting."""
    with scope.all_owners():
        abandoned = LEASE.filter_expired(Tailoring.objects.filter(state=State.RUNNING))
        abandoned.update(state=State.QUEUED)
        for owner_id, pk in Tailoring.objects.filter(state=State.QUEUED).values_list("owner_id", "pk"):
            jobs.enqueue(TASK, owner_id, pk)
