"""Export a soul as a vault: a folder of its files that opens in Obsidian and can be imported again."""

from itertools import count
from typing import Any, TypeVar

from django.db.models import QuerySet
from pydantic import BaseModel

from identity.actors import Actor
from identity.files import files, paths
from identity.models import SelfFile, Soul
from memory.memories import activity_days, importance, memories
from memory.models import Link, Memory
from presets.wizard import seeds
from transfer.importers.plans import Note
from transfer.vault import baselines, manifest, memory_notes, omissions
from transfer.vault.manifest import FileState, GoalState, Manifest, SeedState

MEMORIES = "Memories"
State = TypeVar("State", bound=BaseModel)


def write(actor: Actor, soul: Soul) -> tuple[dict[str, str], list[str]]:
    """Return the vault's files by path, and warnings that name everything that the vault leaves out."""
    actor.require_owner(soul)
    in_use = sorted(
        files.list_in_use(actor, soul).select_related("head", "reviewed"), key=lambda file: file.key
    )
    served = {paths.get_display_path(file.path, soul.self_space): file for file in in_use}
    taken = {file.key.partition("/")[0] for file in in_use}
    names = (MEMORIES if number == 1 else f"{MEMORIES} {number}" for number in count(1))
    vault = Manifest(
        version=manifest.VERSION,
        self_space=soul.self_space,
        evolution=Soul.Evolution(soul.evolution),
        first_meeting=soul.first_meeting,
        memories=next(name for name in names if paths.make_key(name) not in taken),
        files={path: _export_file_state(file) for path, file in served.items()},
        goals=[GoalState.model_validate(goal) for goal in soul.goals.values("title", "next_step", "status")],
        seed=_export_seed(actor, soul),
        observations=_export_rows(soul.observations.all(), manifest.ObservationState),
        reminders=_export_rows(soul.reminders.all(), manifest.ReminderState),
        sessions=_export_rows(soul.sessions.exclude(summary="", handoff=""), manifest.SessionState),
        baselines=baselines.export_baselines(soul),
        first_texts=baselines.export_first_texts(soul),
        marks=baselines.export_marks(soul),
    )
    written = {path: file.content for path, file in served.items() if vault.files[path].text is None}
    for name, text in memory_notes.write(_export_notes(actor, soul)).items():
        written[f"{vault.memories}/{name}"] = text
    written[manifest.PATH] = manifest.write(vault)
    return written, list(omissions.describe(soul))


def _export_rows(rows: QuerySet[Any], state: type[State]) -> list[State]:
    return [state.model_validate(row) for row in rows.order_by("pk").values(*state.model_fields)]


def _export_file_state(file: SelfFile) -> FileState:
    folders = file.key.split("/")[:-1]
    return FileState(
        locked=file.locked,
        unreviewed=file.unreviewed,
        reviewed_text=file.reviewed.content if file.unreviewed and file.reviewed else None,
        text=file.content if {".git", ".soulkeep"} & set(folders) else None,
    )


def _export_seed(actor: Actor, soul: Soul) -> SeedState | None:
    seed = seeds.get_accepted_seed(actor, soul)
    if not seed:
        return None
    composed = {
        path: seed.files[path] for path in sorted(seed.files) if paths.get_served_path(path, soul.self_space)
    }
    return SeedState(derivation=seed.derivation, files=composed)


def _export_notes(actor: Actor, soul: Soul) -> list[Note]:
    day = activity_days.count(soul.owner_id)
    rows = memories.list_facts(actor, soul).order_by("pk")
    notes = {memory.pk: to_note(memory, number, day) for number, memory in enumerate(rows, start=1)}
    links = Link.objects.filter(source__in=rows.values("pk")).order_by("target_id", "kind")
    for source, kind, target in links.values_list("source_id", "kind", "target_id"):
        if source in notes and target in notes:
            notes[source].links.append((kind, notes[target].number or 0))
    return list(notes.values())


def to_note(memory: Memory, number: int, day: int) -> Note:
    state = {name: getattr(memory, name) for name in ("origin", "created_at", "archived_at", "pinned")}
    state["importance"] = round(importance.compute_current(memory, day), 4)
    return Note(memory.text, memory.occurred_at, memory.source, state, number)
