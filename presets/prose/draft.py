"""Puts a soul's first files together."""

from presets.catalog import Catalog, Frozen
from presets.derivation import records
from presets.derivation.records import Derivation
from presets.derivation.speech import exchange
from presets.prose import extensions
from presets.prose.character import identity, methodology
from presets.prose.goals import DraftGoal, first_goals
from presets.prose.instructions import instructions, portrait
from presets.prose.record import record
from presets.prose.writer import Writer


class Draft(Frozen):
    files: dict[str, str]
    goals: list[DraftGoal]


def compose(derivation: Derivation, catalog: Catalog) -> Draft:
    """The same derivation and catalog always give the same draft."""
    for slug in (derivation.domain, derivation.second_domain):
        if slug and slug not in catalog.domains:
            raise ValueError(f"The domain '{slug}' is no longer installed. Add it again, or choose another.")
    writer = Writer(derivation, catalog)
    files = {records.INSTRUCTIONS: instructions(writer), records.METHODOLOGY: methodology(writer)}
    files |= extensions.files(writer)
    if writer.said("life"):
        files[records.PORTRAIT] = portrait(writer)
    files[records.RECORD] = record(writer)
    if derivation.self_space:
        # Written last, since it points at the notes; listed first, since it is read first.
        files = {records.IDENTITY: identity(writer, extensions.note_titles(files)), **files}
    return Draft(files=files, goals=first_goals(writer))


def sample_exchange(derivation: Derivation, catalog: Catalog) -> tuple[str, str]:
    """A message that an owner in this domain might send, and the reply in the derivation's voice."""
    return exchange(derivation.domain, derivation.voice, catalog)
