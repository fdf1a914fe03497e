"""The presets and domains of this installation: those that ship, and those that an admin added."""

from functools import lru_cache
from itertools import product

from identity.errors import Invalid
from presets import catalog, derivation, prose
from presets.catalog import VOICE, Catalog, Domain, Preset
from presets.derivation import questions
from presets.models import DataFile


def load_catalog(without: DataFile | None = None) -> Catalog:
    added = DataFile.objects.exclude(pk=without.pk) if without else DataFile.objects.all()
    return _build_catalog(tuple(added.order_by("pk").values_list("text", flat=True)))


@lru_cache(maxsize=2)
def _build_catalog(texts: tuple[str, ...]) -> Catalog:
    return catalog.load_builtin().extended(map(catalog.parse, texts))


def list_choices() -> dict[str, dict[str, str]]:
    return questions.list_choices(load_catalog())


def check(file: DataFile) -> None:
    """Validate a data file and the prose that it would produce, then fill in its kind and slug."""
    try:
        item = catalog.parse(file.text)
    except catalog.DataFileError as error:
        raise Invalid(str(error)) from error
    if file.pk and (file.kind, file.slug) != (item.kind, item.slug):
        raise Invalid(
            f"slug: this is the {file}, and souls know it by that name. Add the other as a new file."
        )
    if DataFile.objects.filter(kind=item.kind, slug=item.slug).exclude(pk=file.pk).exists():
        raise Invalid(f"slug: the {item.kind} {item.slug} has been added already. Edit that one.")
    extended = load_catalog(without=file).extended([item])
    if isinstance(item, Preset) and item.domain not in extended.domains:
        raise Invalid(f"domain: there is no domain {item.domain}. Add it first.")
    if isinstance(item, Domain) and (faults := _find_prose_faults(item, extended)):
        raise Invalid(" ".join(faults))
    file.kind, file.slug = item.kind, item.slug


def _find_prose_faults(domain: Domain, extended: Catalog) -> list[str]:
    for voice in product(*VOICE.values()):
        corrections = {"domain": domain.slug, **dict(zip(VOICE, voice, strict=True))}
        answers = derivation.Answers(
            name="Sample", preset="experimental", self_space=True, corrections=corrections
        )
        files = prose.compose(derivation.derive(answers, extended), extended)
        if faults := [fault for path, text in files.items() for fault in prose.find_problems(path, text)]:
            return faults
    return []


def list_dependent_presets(file: DataFile) -> list[str]:
    """List the presets that would be left without their domain if `file` were removed."""
    rest = load_catalog(without=file)
    return [preset.title for preset in rest.presets.values() if preset.domain not in rest.domains]
