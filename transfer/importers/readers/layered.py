"""Read vaults whose folders are roles: arscontexta's `self/` and `ops/`, or `<Name>.md` with `core/`."""

import re
import unicodedata

from identity import encodings
from identity.files import paths, roles
from identity.models import Soul
from transfer.importers import goal_lists
from transfer.importers.folders import MARKDOWN, Folder, Source
from transfer.importers.readers import workspace

TITLE = "Markdown folder"
_EVOLUTION = re.compile(
    rf"^[-*| \t]*evolution(?:[ _]model)?[*: \t|\"']+({'|'.join(Soul.Evolution.values)})\b",
    re.IGNORECASE | re.MULTILINE,
)
_NOT_A_NAME = re.compile(
    r"readme|licen[cs]e|changelog|contributing|instructions|goals|memory|index|todo|notes?|.*\d{4}-\d\d.*",
    re.IGNORECASE,
)
# These folders' roles do not apply to subfolders, so files in subfolders are moved up.
_FLAT = r"(?:shared/core|core|index|self/memory|self/journal|self/sessions)/"


def read(folder: Folder) -> None:
    plan = folder.plan
    has_self = bool(folder.find_matching(rf"self/(?!readme\.).+{MARKDOWN}"))
    has_ops = bool(
        folder.find_matching(r"ops/(?:(?:derivation.*|goals|methodology)\.md|methodology/.+)|\.arscontexta")
    )
    has_layers = bool(folder.find_named(paths.INSTRUCTIONS))

    for source in folder.find_matching(r"ops/(?:derivation\.md|config\.ya?ml)"):
        text = source.text() if encodings.is_text(source.data) else ""
        if stated := _EVOLUTION.search(unicodedata.normalize("NFKC", text).replace("\r", "\n")):
            plan.evolution = stated[1].lower()
    for source, text in folder.take_texts(folder.find_matching(rf"(?:self/|ops/)?goals{MARKDOWN}")):
        goal_lists.add(plan, source.path, text)

    own_persona = folder.find_matching(rf"(?:self/)?(?:soul|identity){MARKDOWN}") or plan.has(paths.IDENTITY)
    for source, text in folder.take_texts(
        _find_entry_points(folder, has_layers and not own_persona), required=True
    ):
        plan.name = plan.name or source.stem
        folder.keep(source, text, *([] if own_persona else [paths.IDENTITY]), f"core/{source.stem}.md")
    if has_ops and not (has_self or own_persona or plan.has(paths.IDENTITY)):
        plan.self_space = False

    always = rf"(?:instructions|shared/instructions|owner/[^/]+|self/[^/]+|core/.+){MARKDOWN}|core/.+\.txt"
    ops = "|ops(?!/(?:sessions|queue|health)/)" if has_ops else ""
    on_demand = rf"(?:index|playbook|shared/core|owner|self{ops})/.+{MARKDOWN}"
    if not (has_self or has_ops or has_layers or plan.has(paths.IDENTITY) or own_persona):
        return
    for pattern in (always, on_demand):
        # Files that keep their paths come first, so that a moved file cannot take one of those paths.
        sources = sorted(
            folder.find_matching(pattern), key=lambda source: _get_destination(source) != source.name
        )
        for source, text in folder.take_texts(sources, required=pattern is always):
            folder.keep(source, text, _get_destination(source))


def _find_entry_points(folder: Folder, guess: bool) -> list[Source]:
    """Find the file named after the agent. With no such file and `guess`, return every candidate."""
    candidates = [
        source
        for source in folder.find_matching(rf"[^/.][^/]*{MARKDOWN}")
        if not _NOT_A_NAME.fullmatch(source.stem) and not workspace.is_known_file(source.name)
    ]
    for name in folder.names if guess else folder.names[:1]:
        if named := [source for source in candidates if paths.make_key(source.stem) == name]:
            return named
    if not guess:
        return []
    catalog = "".join(source.text() for source in folder.find_named(paths.INSTRUCTIONS))[:10_000]
    candidates.sort(key=lambda source: (source.stem not in catalog, not source.stem.istitle()))
    if len(candidates) > 1:
        folder.plan.warnings.append(
            "No file at the top has the agent's name, so one is its identity and the rest go to core/."
        )
    return candidates


def _get_destination(source: Source) -> str:
    path = re.sub(rf"(?i){MARKDOWN}$", ".md", source.name)
    if flat := re.match(_FLAT, path, re.IGNORECASE):
        return flat[0].lower() + path[flat.end() :].replace("/", " - ")
    if path.lower() == "ops/methodology.md":
        return paths.METHODOLOGY
    if re.fullmatch(r"(?i)self/[^/]+", path) and roles.get_role(path) is roles.OTHER:
        return f"core/{source.stem}.md"
    return path
