"""Validate the wizard's answers, create a soul from them, and store the derivation as a seed."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from django.db import transaction

from identity import limits
from identity.actors import Actor
from identity.errors import Invalid
from identity.files import paths
from identity.models import Goal, Proposal, Soul
from identity.souls import souls
from inference.embeddings import embedder
from presets import derivation, library, prose
from presets.derivation import Answers, Derivation
from presets.models import Seed

MAX_LINE_CHARS = 2_000
MAX_ITEMS = 100
_UNSTORED_PATHS = (paths.DESCRIPTION, paths.PORTRAIT)


def check_answers(given: Mapping[str, Any]) -> Answers:
    """Validate the answers. Only white space within a one-line answer is changed."""
    answers = Answers(**{**given, "name": souls.validate_name(given.get("name", ""))})
    return answers.model_copy(update={name: check(getattr(answers, name)) for name, check in CHECKS.items()})


def _make_line_check(what: str, max_chars: int = MAX_LINE_CHARS) -> Callable[[str], str]:
    return lambda text: limits.validate_line(text, what, max_chars, required=False)


def _make_list_check(
    what: str, max_chars: int = MAX_LINE_CHARS
) -> Callable[[Sequence[str]], tuple[str, ...]]:
    def check(texts: Sequence[str]) -> tuple[str, ...]:
        if len(texts) > MAX_ITEMS:
            raise Invalid(f"Give at most {MAX_ITEMS} {what}s, and put the rest under “Anything else”.")
        return tuple(dict.fromkeys(filter(None, map(_make_line_check(f"A {what}", max_chars), texts))))

    return check


def _make_text_check(what: str, max_bytes: int) -> Callable[[str], str]:
    return lambda text: limits.validate_text(text, what, max_bytes, required=False)


CHECKS: dict[str, Callable[[Any], Any]] = {
    "job": _make_line_check("The job"),
    "goals": _make_list_check("goal", Goal.TITLE_CHARS),
    "rules": _make_list_check("rule"),
    "private_rules": _make_list_check("rule"),
    "description": _make_text_check("The description", limits.MAX_FILE_BYTES),
    "about": _make_text_check("What you say about yourself", limits.MAX_FILE_BYTES - limits.KIB),
    "language": _make_line_check("The language", 200),
}


def derive(given: Mapping[str, Any], *, wait_for_embedder: bool = False) -> Derivation:
    """Suggest the settings, with the embedder if it is ready and by rules alone if not."""
    answers, model = check_answers(given), embedder.get_embedder()
    has_subject = answers.job or answers.goals or answers.description.strip()
    try:
        if has_subject and "domain" not in answers.corrections and model.ready(wait=wait_for_embedder):
            with suppress(embedder.Unavailable):
                return derivation.derive(answers, library.load_catalog(), model.embed)
        return derivation.derive(answers, library.load_catalog())
    except ValueError as error:
        raise Invalid(str(error)) from error


def compose(derived: Derivation) -> dict[str, str]:
    """Compose a soul's first files, by path. The goals are included as the goals file."""
    try:
        return prose.compose(derived, library.load_catalog())
    except ValueError as error:
        raise Invalid(str(error)) from error


@transaction.atomic
def create_soul(
    actor: Actor, derived: Derivation, contents: Mapping[str, str] | None = None, *, invite: bool = True
) -> Soul:
    """Create a soul. `contents` holds its files if the owner or an LLM changed them."""
    files = compose(derived) if contents is None else contents
    soul = souls.create(actor, derived.answers.name, files, self_space=derived.self_space)
    if invite:
        soul.first_meeting = True
        soul.save(update_fields=["first_meeting"])
    store(soul, derived)
    return soul


def store(soul: Soul, derived: Derivation, proposals: Mapping[str, int] | None = None) -> None:
    """Store a seed without the description and portrait, so that their erasable files are the only copy."""
    answers = derived.answers.model_copy(update={"description": "", "about": ""})
    files = {path: text for path, text in compose(derived).items() if path not in _UNSTORED_PATHS}
    soul.seeds.create(
        owner_id=soul.owner_id,
        derivation=derived.model_copy(update={"answers": answers}).model_dump(mode="json"),
        files=files,
        proposals=proposals or {},
    )


def get_accepted_seed(actor: Actor, soul: Soul) -> Seed | None:
    actor.require_owner(soul)
    return build_accepted_seed(soul)


def build_accepted_seed(soul: Soul) -> Seed | None:
    """Build an unsaved seed from the last accepted derivation and each file's last accepted composed text.

    A reseed counts for a file only once its proposal for that file is approved.
    """
    approved = set(soul.proposals.filter(status=Proposal.Status.APPROVED).values_list("pk", flat=True))
    seed = Seed(owner_id=soul.owner_id, soul=soul, files={})
    for older in soul.seeds.order_by("pk"):
        accepted = {
            path for path in older.files if path not in older.proposals or older.proposals[path] in approved
        }
        seed.files |= {path: older.files[path] for path in accepted}
        if paths.DERIVATION in accepted:
            seed.derivation = older.derivation
    return seed if seed.derivation else None


@transaction.atomic
def copy_soul(actor: Actor, soul: Soul, name: str) -> Soul:
    twin = souls.copy(actor, soul, name)
    if seed := get_accepted_seed(actor, soul):
        seed.soul = twin
        seed.save()
    return twin
