"""Hooks for Schemathesis, which by chance alone finds no row to act on. Loaded into it by `schema`.

Most requests get a row that is made for them, in the state that the operation needs. The rest keep the
ids that were generated.
"""

import json
import os
import random
import uuid
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any

import schemathesis

from benchmarks.faults.callers import Caller
from soulkeep.cli import database

database.set_up()

from django.utils import timezone  # noqa: E402

from identity import scope  # noqa: E402
from identity.accounts import tokens  # noqa: E402
from identity.models import Goal, Proposal  # noqa: E402
from memory.models import Draft, Finding  # noqa: E402
from serving.models import Heartbeat, Run, Turn  # noqa: E402

SHARE = 0.8
LONG_AGO = timezone.now() - timedelta(days=2)
PASSAGE = "Check twice."

caller = Caller(os.environ["FAULTS_URL"], os.environ["FAULTS_TOKEN"])
soul = tokens.find(caller.token).soul
chance = random.Random(0)


def mark() -> str:
    return uuid.uuid4().hex[:12]


def posted(route: str, **body: object) -> str:
    answer = caller.rest("POST", route, body)
    assert answer.ok, (route, answer)
    return answer.body["id"]


def stored(model: Any, **fields: object) -> int:
    """For what only the worker or the owner makes."""
    return model.objects.create(owner_id=soul.owner_id, soul=soul, **fields).pk


def memory() -> str:
    return posted("memories", text=f"Marta keeps the tea of {mark()}.")


def file() -> str:
    path = f"self/journal/{mark()}.md"
    assert caller.rest("PUT", f"files/{path}", {"content": f"{PASSAGE}\n"}).ok
    return path


def proposal() -> str:
    # At most 100 may be pending.
    Proposal.objects.filter(status=Proposal.Status.PENDING).update(status=Proposal.Status.WITHDRAWN)
    return posted("proposals", path=file(), append="Ask.", reason="It helps.")


def finding(*, judged: bool) -> int:
    made = stored(Finding, kind="duplicate", reason="Alike.", memory_id=memory(), other_id=memory())
    if judged:
        posted(f"curation/{made}/verdict", verdict=chance.choice(["merge", "keep", "supersedes"]))
    return made


ROWS: dict[str, Callable[[], object]] = {
    "curation/{id}/undo": lambda: finding(judged=True),
    "curation": lambda: finding(judged=False),
    "entities": lambda: posted("entities", name=f"Tea {mark()}"),
    "goals": lambda: posted("goals", title=f"Goal {mark()}"),
    "links": lambda: posted(f"memories/{memory()}/links", kind="supports", target=memory()),
    "memories": memory,
    "proposals": proposal,
    "reminders": lambda: posted("reminders", text="Buy tea."),
    "sessions": lambda: posted("sessions"),
    "unprompted": lambda: stored(Run, kind="heartbeat", state="done", text="Hi.", finished_at=timezone.now()),
}
"""What makes the row that `id` names, by the start of the route."""


def fit_address(route: str, case: schemathesis.Case) -> None:
    address = case.path_parameters
    if "id" in address:
        address["id"] = next(make for start, make in ROWS.items() if route.startswith(start))()
    if "turn_id" in address:
        address["turn_id"] = posted(f"sessions/{address['id']}/turns", message="Where is the tea?")
    if "path" in address:
        address["path"] = file()
    if route == "self-knowledge/source" and case.query.get("path"):
        case.query["path"] = "docs/internals/figures.md"


def fit_body(route: str, case: schemathesis.Case) -> None:
    """Only references, and only those that are there, so that a wrong shape stays wrong."""
    body = case.body

    def give(name: str, kind: type, make: Callable[[], object]) -> None:
        if type(body.get(name)) is kind:
            body[name] = make()

    give("path", str, file)
    give("base_revision", int, lambda: 1)
    give("replace", str, lambda: PASSAGE)
    give("target", str, memory)
    give("prefer", str, lambda: None)
    give("observations", list, lambda: [posted("observations", text=f"I noticed {mark()}.")])
    give("cited", list, lambda: [*body["cited"], memory()])
    if body.get("base_revision") is None and route.startswith("files"):
        case.path_parameters["path"] = f"self/journal/{mark()}.md"
    elif body.get("base_revision") is None and route == "proposals" and isinstance(body.get("path"), str):
        body["path"] = body["path"] if body.get("replace") else f"playbook/{mark()}.md"


def clear_the_way(route: str) -> None:
    if "/turns" in route:
        Turn.objects.update(held_until=None)
    if route.startswith("goals"):
        # The active ones count toward what an agent may put in the bootstrap unreviewed.
        Goal.objects.all().delete()
    if route.endswith("/drafts"):
        Draft.objects.update(created_at=LONG_AGO)
    if route == "unprompted/questions":
        Run.objects.update(created_at=LONG_AGO, finished_at=LONG_AGO, state="done")
        Heartbeat.objects.update_or_create(owner_id=soul.owner_id, soul=soul, defaults={"on": True})


@schemathesis.hook
def before_call(context: object, case: schemathesis.Case, kwargs: dict[str, Any]) -> None:
    if case.method.lower() != case.operation.method.lower() or chance.random() > SHARE:
        return
    route = case.path.removeprefix("/api/v1/")
    with scope.owner(soul.owner_id):
        clear_the_way(route)
        fit_address(route, case)
        if isinstance(case.body, dict):
            fit_body(route, case)
    if case.headers.get("Idempotency-Key", "").strip():
        case.headers["Idempotency-Key"] = mark()


@schemathesis.hook
def after_call(context: object, case: schemathesis.Case, response: schemathesis.Response) -> None:
    valid = bool(case.meta and case.meta.generation.mode.is_positive)
    said = response.content[:400].decode(errors="replace") if response.status_code >= 400 else ""
    with Path("answers.jsonl").open("a") as answers:
        print(json.dumps([case.operation.label, valid, response.status_code, said]), file=answers)
