"""The tools of MCP, as the chat's model calls them. Whatever goes wrong goes back to it as the result."""

import json
import logging
from contextlib import nullcontext
from functools import cache
from typing import Any

from django.db import transaction
from django.db.models import Max

from api.mcp import calls, tools
from api.mcp.tools.base import Tool
from chat import replies
from identity import masking
from identity.actors import Actor
from identity.errors import Invalid, Refusal
from identity.models import Soul
from identity.proposals import proposals
from inference.llm import response
from inference.llm.response import ToolCall
from serving.models import Reply, Step
from textlib.control_characters import storable

logger = logging.getLogger(__name__)

# Room for a page of `read_file` with its escapes.
RESULT_CHARS = 60_000
REPEATED = "You have already made this call, so it was not run again. Its result was:\n"


@cache
def offered() -> dict[str, Tool]:
    """The chat itself loads the bootstrap, runs the turn and closes the session."""
    own = {"bootstrap", "close_session", *(tool.name for tool in tools.turns.TOOLS)}
    return {name: tool for name, tool in tools.ALL.items() if name not in own}


def listing(actor: Actor, soul: Soul) -> list[dict[str, Any]]:
    return [_describe(tool.name) for tool in tools.list_usable(actor, soul) if tool.name in offered()]


@cache
def _describe(name: str) -> dict[str, Any]:
    tool = offered()[name]
    return response.tool(name, tool.description, tool.schema())


def run(actor: Actor, reply: Reply, round: int, call: ToolCall) -> None:
    """Store the call as a step. A write commits with its step, so no crash leaves one without the other."""
    step = _step(reply, round, call)
    writes = call.name in offered() and offered()[call.name].writes
    if not writes:
        _attempt(actor, step, call)
    with replies.changing(actor, reply):
        if writes:
            _write(actor, step, call)
        step.save()


def decline(actor: Actor, reply: Reply, round: int, call: ToolCall, why: str) -> None:
    step = _step(reply, round, call)
    step.result, step.failed = why, True
    with replies.changing(actor, reply):
        step.save()


def _step(reply: Reply, round: int, call: ToolCall) -> Step:
    soul = reply.turn.soul
    try:
        arguments = _stored(soul, call.parsed(), sort_keys=True)
    except (ValueError, RecursionError):
        arguments = masking.mask_copy(soul, call.arguments)
    # Some endpoints number each answer's calls from nought, and others refuse an id that they see twice.
    used = Step.objects.filter(reply__turn__session=reply.turn.session_id, call_id=call.id).exists()
    call_id = response.new_id() if used else call.id
    name = masking.mask_copy(soul, call.name)[: Step.TOOL_CHARS]
    return Step(
        owner_id=reply.owner_id, reply=reply, round=round, tool=name, call_id=call_id, arguments=arguments
    )


def _write(actor: Actor, step: Step, call: ToolCall) -> None:
    if done := step.reply.steps.filter(tool=step.tool, arguments=step.arguments, failed=False).first():
        step.result = REPEATED + done.result
        return
    own = proposals.listing(actor, step.reply.turn.soul).filter(author=str(actor))
    last = own.aggregate(last=Max("pk", default=0))["last"]
    _attempt(actor, step, call, writes=True)
    step.proposal = own.filter(pk__gt=last).first()


def _attempt(actor: Actor, step: Step, call: ToolCall, *, writes: bool = False) -> None:
    soul = step.reply.turn.soul
    try:
        # On SQLite a transaction is the one write lock, which a search must not hold.
        with transaction.atomic() if writes else nullcontext():
            result = _tool(call).run(actor, soul, _arguments(call))
        step.result = _fitted(
            masking.mask_copy(soul, "\n\n".join(result))
            if isinstance(result, list)
            else _stored(soul, result)
        )
    except Refusal as refusal:
        step.result, step.failed = storable(masking.mask_copy(soul, tools.explained(refusal))), True
    except Exception:
        logger.exception("The tool %s failed.", step.tool)
        step.result, step.failed = calls.FAILED, True


def _tool(call: ToolCall) -> Tool:
    if call.name not in offered():
        raise Invalid(f"There is no such tool. There are: {', '.join(offered())}.")
    return offered()[call.name]


def _arguments(call: ToolCall) -> dict[str, Any]:
    try:
        return call.parsed()
    except ValueError as error:
        raise Invalid(f"{error} Call `{call.name}` again with one JSON object.") from error


def _stored(soul: Soul, value: object, *, sort_keys: bool = False) -> str:
    return storable(json.dumps(_masked(soul, value), ensure_ascii=False, sort_keys=sort_keys))


def _masked(soul: Soul, value: object) -> object:
    """String by string: inside JSON, escapes would hide a secret, and a mark could take a quote."""
    if isinstance(value, dict):
        return {masking.mask_copy(soul, name): _masked(soul, item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(soul, item) for item in value]
    return masking.mask_copy(soul, value) if isinstance(value, str) else value


def _fitted(result: str) -> str:
    if len(result) <= RESULT_CHARS:
        return result
    note = f"Cut at {RESULT_CHARS:,} of {len(result):,} characters. Call again with a smaller `limit`."
    return f"{result[:RESULT_CHARS]}\n{note}"
