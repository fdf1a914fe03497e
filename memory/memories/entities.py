"""The people, places and things that memories mention, each under one or more names."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from django.db.models import Count, QuerySet

from identity import limits, masking
from identity.actors import Actor
from identity.errors import Conflict, Invalid, NotFound
from identity.models import Soul
from memory import bulk_writes
from memory.extraction import names
from memory.models import Alias, Entity, Memory, Mention
from memory.store_lock import writing

State = Entity.State

MAX_NAMES_PER_MEMORY = 50
# Past this many words it is quicker to read every alias, and a query's parameters run out.
_MAX_LOOKUP_WORDS = 5000


def update_mentions(soul: Soul, memories: Sequence[Memory]) -> None:
    """Make the mentions of these new or corrected memories match their text. Call inside `writing`."""
    words = {memory.pk: names.split_words(memory.text) for memory in memories}
    written = {memory.pk: _find_names(memory.text) for memory in memories}
    rows = _list_aliases_starting_with(soul, set().union(*words.values()))
    known = {key: (pk, state) for key, pk, state in rows.values_list("key", "entity_id", "entity__state")}
    known |= _save_names(soul, known, [item for found in written.values() for item in found.items()])

    by_first_word = defaultdict(list)
    for key, (_, state) in known.items():
        if state != State.DOUBTFUL:
            by_first_word[key.partition(" ")[0]].append(key)
    mentions = set()
    for pk, text_words in words.items():
        likely = [key for word in by_first_word.keys() & text_words for key in by_first_word[word]]
        mentions |= {(pk, known[key][0]) for key in [*written[pk], *names.find_keys(likely, text_words)]}

    earlier = Mention.objects.filter(memory_id__in=words)
    if previously_mentioned := list(earlier.values_list("entity_id", flat=True)):
        earlier.delete()
    bulk_writes.insert(Mention(owner_id=soul.owner_id), ("memory_id", "entity_id"), sorted(mentions))
    if previously_mentioned:
        auto_detected = soul.entities.filter(state__in=[State.DOUBTFUL, State.FOUND])
        auto_detected.filter(pk__in=previously_mentioned, mentions=None).delete()


def _find_names(text: str) -> dict[str, names.Name]:
    found = sorted(islice(names.find(text), MAX_NAMES_PER_MEMORY), key=lambda name: name.sure)
    keyed = ((names.make_key(name.text), name) for name in found)
    return {key: name for key, name in keyed if key and max(len(key), len(name.text)) <= Entity.NAME_CHARS}


def _save_names(
    soul: Soul, known: dict[str, tuple[int, str]], seen: Sequence[tuple[str, names.Name]]
) -> dict[str, tuple[int, str]]:
    """Create entities for new names, and confirm doubtful entities whose name is now certain.

    Return the id and state of each such entity, by its name's key.
    """
    sure = {key for key, name in seen if name.sure}
    confirmed = {key: known[key][0] for key in sure if key in known and known[key][1] == State.DOUBTFUL}
    Entity.objects.filter(pk__in=confirmed.values()).update(state=State.FOUND)
    spellings = {key: name.text for key, name in reversed(seen) if key not in known}
    new = {
        key: _build_entity(soul, name, State.FOUND if key in sure else State.DOUBTFUL)
        for key, name in reversed(spellings.items())
    }
    Entity.objects.bulk_create(new.values())
    Alias.objects.bulk_create(_build_alias(entity, entity.name, key) for key, entity in new.items())
    created = {key: (entity.pk, entity.state) for key, entity in new.items()}
    return created | {key: (pk, State.FOUND) for key, pk in confirmed.items()}


def _build_entity(soul: Soul, name: str, state: str) -> Entity:
    return Entity(owner_id=soul.owner_id, soul_id=soul.pk, name=name, state=state)


def _build_alias(entity: Entity, name: str, key: str) -> Alias:
    parent_ids = {"owner_id": entity.owner_id, "soul_id": entity.soul_id, "entity_id": entity.pk}
    return Alias(**parent_ids, name=name, key=key, first_word=key.partition(" ")[0])


def _create_mentions(soul: Soul, pairs: Iterable[tuple[int, int]]) -> None:
    rows = (Mention(owner_id=soul.owner_id, memory_id=memory, entity_id=entity) for memory, entity in pairs)
    Mention.objects.bulk_create(rows, batch_size=5000, ignore_conflicts=True)


def _list_aliases_starting_with(soul: Soul, words: Collection[str]) -> QuerySet[Alias]:
    aliases = Alias.objects.filter(soul_id=soul.pk)
    return aliases.filter(first_word__in=words) if len(words) <= _MAX_LOOKUP_WORDS else aliases


def find_named_in(soul: Soul, text: str, states: Collection[str] = Entity.IN_USE) -> list[int]:
    """Return the ids of the known entities that `text` names, by any alias and in any case."""
    words = names.split_words(text)
    rows = _list_aliases_starting_with(soul, set(words)).values_list("key", "entity_id", "entity__state")
    likely = {key: pk for key, pk, state in rows if state in states}
    return sorted({likely[key] for key in names.find_keys(likely, words)})


def list_entities(actor: Actor, soul: Soul, query: str = "", *, dismissed: bool = False) -> QuerySet[Entity]:
    """List entities with their aliases, and with the number of their memories as `mentioned`."""
    actor.require_reader(soul)
    rows = soul.entities.filter(state__in=[State.DISMISSED] if dismissed else Entity.IN_USE)
    if key := names.make_key(query):
        rows = rows.filter(
            pk__in=soul.aliases.filter(key__contains=key[: Entity.NAME_CHARS]).values("entity")
        )
    return rows.annotate(mentioned=Count("mentions")).prefetch_related("aliases")


def get(actor: Actor, soul: Soul, entity_id: int) -> Entity:
    actor.require_reader(soul)
    rows = soul.entities.exclude(state=State.DOUBTFUL).annotate(mentioned=Count("mentions"))
    if entity := rows.filter(pk=entity_id).first():
        return entity
    raise NotFound(f"There is no entity {entity_id}. It may have been joined to another: look for its name.")


def get_by_name(actor: Actor, soul: Soul, name: str) -> Entity:
    actor.require_reader(soul)
    if entity := soul.entities.filter(aliases__key=names.make_key(name), state__in=Entity.IN_USE).first():
        return entity
    raise NotFound(f"No person or thing is called “{name}”. Give one of its names in full.")


def list_for_memory(memory: Memory) -> QuerySet[Entity]:
    return Entity.objects.filter(mentions__memory=memory, state__in=Entity.IN_USE).order_by("name")


def add(actor: Actor, soul: Soul, name: str) -> Entity:
    """Get or create the entity of this name. This is for names that capitalisation does not reveal."""
    actor.require_writer(soul)
    name, key = _validate_name(actor, name)
    with writing(soul):
        if alias := soul.aliases.filter(key=key).first():
            entity = alias.entity
        else:
            entity = _build_entity(soul, name, State.NAMED)
            entity.save()
        _assign_name(actor, soul, entity, name, key)
    return get(actor, soul, entity.pk)


def add_alias(actor: Actor, soul: Soul, entity_id: int, name: str) -> Entity:
    """Give an entity another name. An entity that already has the name is merged into this one."""
    actor.require_writer(soul)
    with writing(soul):
        _assign_name(actor, soul, get(actor, soul, entity_id), *_validate_name(actor, name))
    return get(actor, soul, entity_id)


def rename(actor: Actor, soul: Soul, entity_id: int, name: str) -> None:
    """Change an entity's display name. The earlier name stays as an alias."""
    actor.require_owner(soul)
    name, key = _validate_name(actor, name)
    with writing(soul):
        entity = get(actor, soul, entity_id)
        _assign_name(actor, soul, entity, name, key)
        entity.aliases.filter(key=key).update(name=name)
        soul.entities.filter(pk=entity_id).update(name=name)


def split_off(actor: Actor, soul: Soul, entity_id: int, alias_id: int) -> None:
    """Make an alias an entity of its own, to undo a mistaken alias or merge."""
    actor.require_owner(soul)
    with writing(soul):
        entity = get(actor, soul, entity_id)
        alias = entity.aliases.exclude(key=names.make_key(entity.name)).filter(pk=alias_id).first()
        if alias is None:
            raise Invalid(f"That is not one of the other names of {entity.name}. Reload the page.")
        alias.entity = _build_entity(soul, alias.name, State.FOUND)
        alias.entity.save()
        alias.save()
        mentioning = soul.memories.filter(mentions__entity=entity)
        left = _find_memories_naming(mentioning, list(entity.aliases.values_list("key", flat=True)))
        moved = _find_memories_naming(mentioning, [alias.key])
        entity.mentions.all().delete()
        _create_mentions(soul, [*((pk, entity.pk) for pk in left), *((pk, alias.entity.pk) for pk in moved)])
        if not moved:
            alias.entity.delete()


def set_dismissed(actor: Actor, soul: Soul, entity_id: int, dismissed: bool) -> None:
    """Dismiss or restore an entity. Search ignores a dismissed one, and its names create no new entity."""
    actor.require_owner(soul)
    with writing(soul):
        entity = get(actor, soul, entity_id)
        entity.state = State.DISMISSED if dismissed else State.NAMED
        entity.save(update_fields=["state"])


def _validate_name(actor: Actor, name: str) -> tuple[str, str]:
    """Return the cleaned name and its lookup key."""
    name = limits.validate_line(name, "A name", Entity.NAME_CHARS)
    if not actor.is_person:
        masking.require_no_secret(name, "This name")
    key = names.make_key(name)
    if not key:
        raise Invalid("A name needs a letter or a digit.")
    if len(key) > Entity.NAME_CHARS:
        raise Invalid("This name is too long to look for. Shorten it.")
    return name, key


def _assign_name(actor: Actor, soul: Soul, entity: Entity, name: str, key: str) -> None:
    """Give `entity` the name, merge in any entity that has it, and link the facts that mention it."""
    holder = soul.entities.filter(aliases__key=key).first()
    if not actor.is_person and State.DISMISSED in (entity.state, holder and holder.state):
        raise Conflict("The owner has dismissed this entity. Ask them to bring it back.", code="dismissed")
    if holder is None:
        _build_alias(entity, name, key).save()
    elif holder != entity:
        holder.aliases.update(entity=entity)
        holder.mentions.exclude(memory__in=entity.mentions.values("memory")).update(entity=entity)
        holder.delete()
    fact_ids = _find_memories_naming(soul.memories.filter(kind=Memory.Kind.FACT), [key])
    _create_mentions(soul, ((pk, entity.pk) for pk in fact_ids))
    entity.state = State.NAMED
    entity.save(update_fields=["state"])


def _find_memories_naming(memories: QuerySet[Memory], keys: Sequence[str]) -> list[int]:
    """Match in Python, since neither database folds case and accents as the `names` module does."""
    first_words = [key.partition(" ")[0] for key in keys]
    folded = ((pk, names.fold(text)) for pk, text in memories.values_list("pk", "text").iterator())
    likely = ((pk, text) for pk, text in folded if any(word in text for word in first_words))
    return [pk for pk, text in likely if names.find_keys(keys, names.split_words(text))]
