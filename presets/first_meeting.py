"""The first meeting: the connected agent interviews its owner, and proposes its identity and methodology."""

from identity.actors import Actor
from identity.files import paths, revisions
from identity.models import Soul
from identity.souls import first_meeting
from presets.derivation import Derivation
from presets.llm_prose import checks, prompt
from presets.wizard import seeds

_PROPOSED_PATHS = (paths.IDENTITY, paths.METHODOLOGY)


def write_brief(actor: Actor, soul: Soul, *, over_rest: bool) -> str:
    """Write the interview prompt, or "" if no first meeting is due.

    The prompt repeats no private answer, since the bootstrap already has those.
    """
    actor.require_reader(soul)
    if not soul.first_meeting:
        return ""
    if not (actor.token and actor.token.read_only):
        first_meeting.begin(actor, soul)
    files = [
        revisions.get_or_build_file(soul, path)
        for path in _PROPOSED_PATHS
        if paths.get_served_path(path, soul.self_space)
    ]
    return prompt.write(
        _read_derivation(soul),
        private=False,
        over_rest=over_rest,
        present={file.path: file.live_content for file in files},
        meeting_files=[
            (paths.get_display_path(file.path, soul.self_space), file.live_revision) for file in files
        ],
    )


def check(actor: Actor, soul: Soul, path: str, content: str) -> list[str]:
    """List the format problems of a first-meeting proposal. They do not block it: the owner decides."""
    actor.require_reader(soul)
    file, derived = revisions.get_or_build_file(soul, path), _read_derivation(soul)
    if file.path not in _PROPOSED_PATHS:
        return []
    boundaries = prompt.list_boundaries(derived, {file.path: file.live_content})
    private = (
        revisions.list_all_files(soul)
        .filter(key__startswith="owner/")
        .values_list("head__content", flat=True)
    )
    return checks.find_faults(file.path, content, derived.answers, boundaries, private)


def _read_derivation(soul: Soul) -> Derivation:
    seed = seeds.build_accepted_seed(soul)
    derived = (
        Derivation.model_validate(seed.derivation)
        if seed
        else seeds.derive({"name": soul.name, "preset": "experimental"})
    )
    answers = derived.answers.model_copy(update={"name": soul.name})
    return derived.model_copy(update={"self_space": soul.self_space, "answers": answers})
