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

NAMES_A_MEMORY = 50
# Past this many words it is quicker to read every alias, and a query's parameters run out.
_WORDS_A_LOOKUP = 5000


def attach(soul: Soul, memories: Sequence[Memory]) -> None:
    """Make the mentions of these new or corrected memories match their text. Runs inside `writing`."""
    words = {memory.pk: names.words(memory.text) for memory in memories}
    written = {memory.pk: _written_names(memory.text) for memory in memories}
    rows = _aliases_starting(soul, set().union(*words.values()))
    known = {key: (pk, state) for key, pk, state in rows.values_list("key", "entity_id", "entity__state")}
    known |= _learn(soul, known, [item for found in written.values() for item in found.items()])

    by_first_word = defaultdict(list)
    for key, (_, state) in known.items():
        if state != State.DOUBTFUL:
            by_first_word[key.partition(" ")[0]].append(key)
    mentions = set()
    for pk, text_words in words.items():
        likely = [key for word in by_first_word.keys() & text_words for key in by_first_word[word]]
        mentions |= {(pk, known[key][0]) for key in [*written[pk], *names.among(likely, text_words)]}

    earlier = Mention.objects.filter(memory_id__in=words)
    if once_mentioned := list(earlier.values_list("entity_id", flat=True)):
        earlier.delete()
    bulk_writes.insert(Mention(owner_id=soul.owner_id), ("memory_id", "entity_id"), sorted(mentions))
    if once_mentioned:
        by_rules = soul.entities.filter(state__in=[State.DOUBTFUL, State.FOUND])
        by_rules.filter(pk__in=once_mentioned, mentions=None).delete()


def _written_names(text: str) -> dict[str, names.Name]:
    found = sorted(islice(names.find(text), NAMES_A_MEMORY), key=lambda name: name.sure)
    keyed = ((names.key(name.text), name) for name in found)
    return {key: name for key, name in keyed if key and max(len(key), len(name.text)) <= Entity.NAME_CHARS}


def _learn(
    soul: Soul, known: dict[str, tuple[int, str]], seen: Sequence[tuple[str, names.Name]]
) -> dict[str, tuple[int, str]]:
    """Add the names that are new, and confirm the doubtful ones that are now sure."""
    sure = {key for key, name in seen if name.sure}
    confirmed = {key: known[key][0] for key in sure if key in known and known[key][1] == State.DOUBTFUL}
    Entity.objects.filter(pk__in=confirmed.values()).update(state=State.FOUND)
    spellings = {key: name.text for key, name in reversed(seen) if key not in known}
    new = {
        key: _entity(soul, name, State.FOUND if key in sure else State.DOUBTFUL)
        for key, name in reversed(spellings.items())
    }
    Entity.objects.bulk_create(new.values())
    Alias.objects.bulk_create(_alias(entity, entity.name, key) for key, entity in new.items())
    learnt = {key: (entity.pk, entity.state) for key, entity in new.items()}
    return learnt | {key: (pk, State.FOUND) for key, pk in confirmed.items()}


def _entity(soul: Soul, name: str, state: str) -> Entity:
    return Entity(owner_id=soul.owner_id, soul_id=soul.pk, name=name, state=state)


def _alias(entity: Entity, name: str, key: str) -> Alias:
    whose = {"owner_id": entity.owner_id, "soul_id": entity.soul_id, "entity_id": entity.pk}
    return Alias(**whose, name=name, key=key, first_word=key.partition(" ")[0])


def _mention(soul: Soul, pairs: Iterable[tuple[int, int]]) -> None:
    rows = (Mention(owner_id=soul.owner_id, memory_id=memory, entity_id=entity) for memory, entity in pairs)
    Mention.objects.bulk_create(rows, batch_size=5000, ignore_conflicts=True)


def _aliases_starting(soul: Soul, words: Collection[str]) -> QuerySet[Alias]:
    aliases = Alias.objects.filter(soul_id=soul.pk)
    return aliases.filter(first_word__in=words) if len(words) <= _WORDS_A_LOOKUP else aliases


def named_in(soul: Soul, text: str, states: Collection[str] = Entity.IN_USE) -> list[int]:
    """The ids of the known entities that `text` names, by any alias and in any case."""
    words = names.words(text)
    rows = _aliases_starting(soul, set(words)).values_list("key", "entity_id", "entity__state")
    likely = {key: pk for key, pk, state in rows if state in states}
    return sorted({likely[key] for key in names.among(likely, words)})


def listing(actor: Actor, soul: Soul, query: str = "", *, dismissed: bool = False) -> QuerySet[Entity]:
    """With their aliases, and the number of their memories as `mentioned`."""
    actor.require_reader(soul)
    rows = soul.entities.filter(state__in=[State.DISMISSED] if dismissed else Entity.IN_USE)
    if key := names.key(query):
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


def called(actor: Actor, soul: Soul, name: str) -> Entity:
    actor.require_reader(soul)
    if entity := soul.entities.filter(aliases__key=names.key(name), state__in=Entity.IN_USE).first():
        return entity
    raise NotFound(f"No entity is called “{name}”. Give one of its names in full.")


def of(memory: Memory) -> QuerySet[Entity]:
    return Entity.objects.filter(mentions__memory=memory, state__in=Entity.IN_USE).order_by("name")


def add(actor: Actor, soul: Soul, name: str) -> Entity:
    """The entity of this name, new if need be: for names that no capital gives away."""
    actor.require_writer(soul)
    name, key = _checked(actor, name)
    with writing(soul):
        if alias := soul.aliases.filter(key=key).first():
            entity = alias.entity
        else:
            entity = _entity(soul, name, State.NAMED)
            entity.save()
        _name(actor, soul, entity, name, key)
    return get(actor, soul, entity.pk)


def add_alias(actor: Actor, soul: Soul, entity_id: int, name: str) -> Entity:
    """Give an entity another name. An entity that has the name already is joined to this one."""
    actor.require_writer(soul)
    with writing(soul):
        _name(actor, soul, get(actor, soul, entity_id), *_checked(actor, name))
    return get(actor, soul, entity_id)


def rename(actor: Actor, soul: Soul, entity_id: int, name: str) -> None:
    """The earlier name stays as an alias."""
    actor.require_owner(soul)
    name, key = _checked(actor, name)
    with writing(soul):
        entity = get(actor, soul, entity_id)
        _name(actor, soul, entity, name, key)
        entity.aliases.filter(key=key).update(name=name)
        soul.entities.filter(pk=entity_id).update(name=name)


def split_off(actor: Actor, soul: Soul, entity_id: int, alias_id: int) -> None:
    """Make an alias an entity of its own, which takes back a mistaken alias or join."""
    actor.require_owner(soul)
    with writing(soul):
        entity = get(actor, soul, entity_id)
        alias = entity.aliases.exclude(key=names.key(entity.name)).filter(pk=alias_id).first()
        if alias is None:
            raise Invalid(f"That is not one of the other names of {entity.name}. Reload the page.")
        alias.entity = _entity(soul, alias.name, State.FOUND)
        alias.entity.save()
        alias.save()
        mentioning = soul.memories.filter(mentions__entity=entity)
        left = _naming(mentioning, list(entity.aliases.values_list("key", flat=True)))
        moved = _naming(mentioning, [alias.key])
        entity.mentions.all().delete()
        _mention(soul, [*((pk, entity.pk) for pk in left), *((pk, alias.entity.pk) for pk in moved)])
        if not moved:
            alias.entity.delete()


def set_dismissed(actor: Actor, soul: Soul, entity_id: int, dismissed: bool) -> None:
    """A dismissed entity counts for nothing in search, and its names do not make a new one."""
    actor.require_owner(soul)
    with writing(soul):
        entity = get(actor, soul, entity_id)
        entity.state = State.DISMISSED if dismissed else State.NAMED
        entity.save(update_fields=["state"])


def _checked(actor: Actor, name: str) -> tuple[str, str]:
    name = limits.validate_line(name, "A name", Entity.NAME_CHARS)
    if not actor.is_person:
        masking.require_none(name, "This name")
    if not (key := names.key(name)):
        raise Invalid("A name needs a letter or a digit.")
    if len(key) > Entity.NAME_CHARS:
        raise Invalid("This name is too long to look for. Shorten it.")
    return name, key


def _name(actor: Actor, soul: Soul, entity: Entity, name: str, key: str) -> None:
    holder = soul.entities.filter(aliases__key=key).first()
    if not actor.is_person and State.DISMISSED in (entity.state, holder and holder.state):
        raise Conflict("The owner has dismissed this entity. Ask them to bring it back.", code="dismissed")
    if holder is None:
        _alias(entity, name, key).save()
    elif holder != entity:
        holder.aliases.update(entity=entity)
        holder.mentions.exclude(memory__in=entity.mentions.values("memory")).update(entity=entity)
        holder.delete()
    _mention(soul, ((pk, entity.pk) for pk in _naming(soul.memories.filter(kind=Memory.Kind.FACT), [key])))
    entity.state = State.NAMED
    entity.save(update_fields=["state"])


def _naming(memories: QuerySet[Memory], keys: Sequence[str]) -> list[int]:
    """Read in Python, since neither database folds case and accents as `names` does."""
    first_words = [key.partition(" ")[0] for key in keys]
    folded = ((pk, names.fold(text)) for pk, text in memories.values_list("pk", "text").iterator())
    likely = ((pk, text) for pk, text in folded if any(word in text for word in first_words))
    return [pk for pk, text in likely if names.among(keys, names.words(text))]
