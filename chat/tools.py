"""Run the MCP tools for the chat's model. Any error goes back to the model as the tool's result."""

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
from textlib.control_characters import make_storable

logger = logging.getLogger(__name__)

# Room for a page of `read_file` with its escapes.
RESULT_CHARS = 60_000
REPEATED = "You have already made this call, so it was not run again. Its result was:\n"


@cache
def get_offered() -> dict[str, Tool]:
    """Return the MCP tools, except those for the bootstrap, turns and closing, which the chat handles."""
    own = {"bootstrap", "close_session", *(tool.name for tool in tools.turns.TOOLS)}
    return {name: tool for name, tool in tools.ALL.items() if name not in own}


def describe_tools(actor: Actor, soul: Soul) -> list[dict[str, Any]]:
    return [_describe(tool.name) for tool in tools.list_usable(actor, soul) if tool.name in get_offered()]


@cache
def _describe(name: str) -> dict[str, Any]:
    tool = get_offered()[name]
    return response.describe_tool(name, tool.description, tool.schema())


def run(actor: Actor, reply: Reply, round: int, call: ToolCall) -> None:
    """Run the call and store it as a step.

    A write commits together with its step, so a crash cannot leave one without the other.
    """
    step = _build_step(reply, round, call)
    writes = call.name in get_offered() and get_offered()[call.name].writes
    if not writes:
        _call_tool(actor, step, call)
    with replies.lock_reply(actor, reply):
        if writes:
            _call_writing_tool(actor, step, call)
        step.save()


def decline(actor: Actor, reply: Reply, round: int, call: ToolCall, why: str) -> None:
    """Store the call as a failed step, without running it."""
    step = _build_step(reply, round, call)
    step.result, step.failed = why, True
    with replies.lock_reply(actor, reply):
        step.save()


def _build_step(reply: Reply, round: int, call: ToolCall) -> Step:
    soul = reply.turn.soul
    try:
        arguments = _serialize(soul, call.parsed(), sort_keys=True)
    except (ValueError, RecursionError):
        arguments = masking.mask_copy(soul, call.arguments)
    # Some endpoints number each answer's calls from zero, and others refuse an id that they see twice.
    used = Step.objects.filter(reply__turn__session=reply.turn.session_id, call_id=call.id).exists()
    call_id = response.make_call_id() if used else call.id
    name = masking.mask_copy(soul, call.name)[: Step.TOOL_CHARS]
    return Step(
        owner_id=reply.owner_id, reply=reply, round=round, tool=name, call_id=call_id, arguments=arguments
    )


def _call_writing_tool(actor: Actor, step: Step, call: ToolCall) -> None:
    if done := step.reply.steps.filter(tool=step.tool, arguments=step.arguments, failed=False).first():
        step.result = REPEATED + done.result
        return
    own = proposals.list_proposals(actor, step.reply.turn.soul).filter(author=str(actor))
    last = own.aggregate(last=Max("pk", default=0))["last"]
    _call_tool(actor, step, call, writes=True)
    step.proposal = own.filter(pk__gt=last).first()


def _call_tool(actor: Actor, step: Step, call: ToolCall, *, writes: bool = False) -> None:
    soul = step.reply.turn.soul
    try:
        # On SQLite a transaction takes the global write lock, which a search must not hold.
        with transaction.atomic() if writes else nullcontext():
            result = _get_tool(call).run(actor, soul, _parse_arguments(call))
        step.result = _truncate(
            masking.mask_copy(soul, "\n\n".join(result))
            if isinstance(result, list)
            else _serialize(soul, result)
        )
    except Refusal as refusal:
        step.result, step.failed = make_storable(masking.mask_copy(soul, tools.format_refusal(refusal))), True
    except Exception:
        logger.exception("The tool %s failed.", step.tool)
        step.result, step.failed = calls.FAILED, True


def _get_tool(call: ToolCall) -> Tool:
    if call.name not in get_offered():
        raise Invalid(f"There is no such tool. There are: {', '.join(get_offered())}.")
    return get_offered()[call.name]


def _parse_arguments(call: ToolCall) -> dict[str, Any]:
    try:
        return call.parsed()
    except ValueError as error:
        raise Invalid(f"{error} Call `{call.name}` again with one JSON object.") from error


def _serialize(soul: Soul, value: object, *, sort_keys: bool = False) -> str:
    return make_storable(json.dumps(_mask_strings(soul, value), ensure_ascii=False, sort_keys=sort_keys))


def _mask_strings(soul: Soul, value: object) -> object:
    """Mask secrets string by string, before the value is serialized.

    In JSON text, escapes would hide a secret, and a mask could replace a closing quote.
    """
    if isinstance(value, dict):
        return {masking.mask_copy(soul, name): _mask_strings(soul, item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_mask_strings(soul, item) for item in value]
    return masking.mask_copy(soul, value) if isinstance(value, str) else value


def _truncate(result: str) -> str:
    if len(result) <= RESULT_CHARS:
        return result
    note = f"Cut at {RESULT_CHARS:,} of {len(result):,} characters. Call again with a smaller `limit`."
    return f"{result[:RESULT_CHARS]}\n{note}"
