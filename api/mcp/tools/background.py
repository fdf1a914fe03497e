"""The tools for unprompted work."""

from api.mcp.tools.base import STORED_DATA_NOTE, Id, Offset, Result, Text, build_page, read_tool, write_tool
from api.rest.background import Run, RunState
from identity.actors import Actor
from identity.models import Soul
from serving.background import inbox, preferences, questions, runs

PAGE_SIZE = 10


def _is_on(actor: Actor, soul: Soul) -> bool:
    return preferences.get(actor, soul).on


def _is_on_or_has_run(actor: Actor, soul: Soul) -> bool:
    return _is_on(actor, soul) or runs.list_runs(actor, soul).exists()


@write_tool(when=_is_on)
def ask_in_background(actor: Actor, soul: Soul, question: Text) -> Result:
    """Have memory searched, for a later report."""
    return dict(RunState(questions.ask(actor, soul, question)).data)


@read_tool(when=_is_on_or_has_run)
def read_unprompted(actor: Actor, soul: Soul, id: Id | None = None, offset: Offset = 0) -> Result:
    """Read inbox messages and reports."""
    if id is not None:
        return {"note": STORED_DATA_NOTE, "results": [Run(runs.get(actor, soul, id)).data]}
    rows = runs.list_runs(actor, soul)
    total = rows.count()
    return build_page([Run(run).data for run in rows[min(offset, total) :][:PAGE_SIZE]], offset, total)


@write_tool(when=_is_on_or_has_run)
def dismiss_unprompted(actor: Actor, soul: Soul, id: Id) -> Result:
    """Clear a message or report once used."""
    return dict(RunState(inbox.dismiss(actor, soul, id)).data)


TOOLS = (ask_in_background, read_unprompted, dismiss_unprompted)
