"""Supersession links and entity aliases for search. They are few, so all are reloaded after any change."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from memory.models import Alias, Entity, Link
from memory.search.keywords import Names
from textlib import terms


@dataclass(frozen=True)
class Relations:
    successors: dict[int, list[int]] = field(default_factory=dict)
    entities: list[Names] = field(default_factory=list)

    def find_named(self, asked: set[str]) -> list[Names]:
        """Find the entities that have several names, one of which is wholly among the `asked` terms."""
        return [names for names in self.entities if any(map(asked.issuperset, names))]

    def find_successors(self, memory_ids: Iterable[int]) -> dict[int, list[int]]:
        """Map these memories, and their successors at any depth, to their direct successors."""
        found, waiting = {}, list(memory_ids)
        while waiting:
            old = waiting.pop()
            if old not in found and old in self.successors:
                found[old] = self.successors[old]
                waiting += found[old]
        return found


def read(soul_id: int) -> Relations:
    successors, names = defaultdict(list), defaultdict(list)
    # Links of the owner's other souls do no harm, and a join to leave them out would scan every memory.
    links = Link.objects.filter(kind=Link.Kind.SUPERSEDES)
    for old, passage, new, new_passage in links.values_list(
        "target_id", "target__passage_id", "source_id", "source__passage_id"
    ):
        successors[old].append(new)
        # The passage that a superseded fact came from is outdated too.
        if passage and passage not in (new, new_passage):
            successors[passage].append(new)
    # Only `NAMED` entities can have several names.
    aliases = Alias.objects.filter(entity__soul_id=soul_id, entity__state=Entity.State.NAMED)
    for entity_id, name in aliases.values_list("entity_id", "name"):
        if found := terms.analyze_query(name):
            names[entity_id].append(found)
    return Relations(dict(successors), [each for each in names.values() if len(each) > 1])
