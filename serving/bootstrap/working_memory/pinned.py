"""The part of working memory with the facts that the owner has pinned."""

from django.db.models import OuterRef, Subquery
from django.utils.timezone import localdate

from identity.actors import Actor
from identity.models import Soul
from memory.memories import memories, repeats
from memory.models import Memory
from serving.bootstrap.working_memory.fitting import NOTE_CHARS, fit_list, fit_note
from serving.bootstrap.working_memory.recent import name_project
from serving.interfaces import Interface

PINNED_CHARS = 2500
MAX_SHOWN = 50


def format_part(actor: Actor, soul: Soul, interface: Interface, room: int) -> str:
    rows = memories.list_facts(actor, soul).filter(pinned=True)
    successors = repeats.list_supersessions().filter(target=OuterRef("pk"), source__hidden=False)
    shown = rows.annotate(successor=Subquery(successors.values("source")[:1]))[:MAX_SHOWN]
    entries = [_describe(soul, fact, fact.successor, interface) for fact in shown]
    source = interface.name_source("memories?pinned=true", "`recall`")
    more = f"\nNot shown: {{:,}} more. {source} finds them.\n"
    return fit_list("## Facts that your owner pinned\n", entries, rows, more, min(room, PINNED_CHARS))


def _describe(soul: Soul, fact: Memory, successor: int | None, interface: Interface) -> str:
    label = f"Memory {fact.pk}, {localdate(fact.date, soul.owner.zone)}"
    if fact.project:
        label += f", project {name_project(fact.project)}"
    if successor:
        label += f", superseded by memory {successor}"
    source = interface.name_source(f"memories/{fact.pk}", "`recall`")
    return f"\n{label}:\n{fit_note(fact.text, NOTE_CHARS, source)}"
