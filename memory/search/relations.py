"""What curation has said of a soul's memories. It is little, and is read whole after any change."""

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

    def named_by(self, asked: set[str]) -> list[Names]:
        """The entities with several names, of which these terms hold one."""
        return [names for names in self.entities if any(map(asked.issuperset, names))]

    def chains(self, memory_ids: Iterable[int]) -> dict[int, list[int]]:
        """The successors of these memories, and theirs in turn."""
        found, waiting = {}, list(memory_ids)
        while waiting:
            if (old := waiting.pop()) not in found and old in self.successors:
                found[old] = self.successors[old]
                waiting += found[old]
        return found


def read(soul_id: int) -> Relations:
    successors, names = defaultdict(list), defaultdict(list)
    # Those of the owner's other souls do no harm, and a join to leave them out would scan every memory.
    links = Link.objects.filter(kind=Link.Kind.SUPERSEDES)
    for old, passage, new, new_passage in links.values_list(
        "target_id", "target__passage_id", "source_id", "source__passage_id"
    ):
        successors[old].append(new)
        # The words that a fact came from are as outdated as it is.
        if passage and passage not in (new, new_passage):
            successors[passage].append(new)
    # An entity that was only found in a text has one name.
    aliases = Alias.objects.filter(entity__soul_id=soul_id, entity__state=Entity.State.NAMED)
    for entity_id, name in aliases.values_list("entity_id", "name"):
        if found := terms.of_query(name):
            names[entity_id].append(found)
    return Relations(dict(successors), [each for each in names.values() if len(each) > 1])
