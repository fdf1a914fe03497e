"""Read OpenClaw and Hermes workspaces, and coding agents' context files, such as a lone CLAUDE.md."""

import posixpath
import re

from identity.files import paths
from serving import self_knowledge
from textlib import frontmatter
from textlib.syntax import LINE_START
from transfer.importers import archive_reader, dates
from transfer.importers.folders import MARKDOWN, Folder, Source
from transfer.platforms import openclaw_notes

TITLE = "workspace"
MAX_IMPORT_DEPTH = 4
_PERSONA = ("soul", "identity", "persona|personality|character")
_CONTEXT = (r"agents?", r"(?:\.claude/)?claude", r"\.?hermes|gemini", r"claude\.local|agents\.override")
_CORE = "tools|style|voice|values|principles|rules|boundaries"
_PROCEDURES = "heartbeat|boot"
_USER = "(?:memories/)?user"
_KNOWN = re.compile(
    rf"(?:{'|'.join((*_PERSONA, *_CONTEXT, _CORE, _PROCEDURES, _USER))}|bootstrap){MARKDOWN}", re.IGNORECASE
)
_IMPORT = re.compile(r"(?<!\S)@([^\s`]+\.(?:md|markdown|txt)\b|[\w/-]+(?!\S))", re.IGNORECASE)
_SKILLS = r"(?:\.(?:claude|agents|cursor|codex)/)?skills/"


def is_known_file(name: str) -> bool:
    return bool(_KNOWN.fullmatch(name))


def read(folder: Folder) -> None:
    plan = folder.plan
    loaded: list[tuple[Source, str]] = []

    def load(pattern: str, *choices: str) -> None:
        for source, text in folder.take_texts(folder.find_matching(pattern), required=True):
            name = source.stem.lstrip(".")
            # Context files are often symlinks to each other, so reuse a file with the same text.
            copied = (file.path for file in plan.files.values() if file.text == text and file.path in main)
            folder.keep(source, text, *copied, *choices, f"core/{name.lower()}.md")
            loaded.append((source, text))

    main = (paths.IDENTITY, paths.INSTRUCTIONS)
    for name in _PERSONA:
        load(f"(?:{name}){MARKDOWN}", paths.IDENTITY)
    # With no identity the bootstrap would say that there is no persona, so a lone context file becomes one.
    needs_identity = folder.is_new and plan.self_space and not plan.files
    context_paths = main if needs_identity else (paths.INSTRUCTIONS,)
    for pattern in (*(f"(?:{name}){MARKDOWN}" for name in _CONTEXT), r"\.cursorrules"):
        load(pattern, *context_paths)
    load(f"(?:{_CORE}){MARKDOWN}")
    load(f"{_USER}{MARKDOWN}", "owner/portrait.md", "owner/user-model.md")
    _read_imports(folder, loaded)

    for source, text in folder.take_texts(folder.find_matching(r"\.(?:claude|cursor)/rules/.+\.mdc?")):
        document = frontmatter.parse(text)
        scoped = (
            re.search(rf"{LINE_START}paths:", document.head) or document.fields.get("alwaysapply") == "false"
        )
        folder.keep(source, text, f"{'playbook' if scoped else 'core'}/{source.stem}.md")
    for source, text in folder.take_texts(folder.find_matching(f"(?:{_PROCEDURES}){MARKDOWN}")):
        folder.keep(source, text, f"playbook/{source.stem.lower()}.md")
    for source, text in folder.take_texts(folder.find_matching(f"users/[^/]+/user{MARKDOWN}")):
        folder.keep(source, text, f"owner/users/{source.name.split('/')[1]}.md")
    folder.set_aside_all(
        f"bootstrap{MARKDOWN}", "It is the script for a first run, and this agent has had its own."
    )
    _read_skills(folder)
    _prepare_session_notes(folder)

    if folder.is_new and len(folder) == 1 and not (plan.imported or plan.set_aside or folder.left_out):
        lone = folder.find_matching(rf"(?!memory\.)[^/]+(?:{MARKDOWN}|\.txt)")
        wanted = [
            source
            for source in lone
            if not archive_reader.is_secret(source.name) and not dates.find_date(source.stem)
        ]
        for source, text in folder.take_texts(wanted, required=True):
            folder.keep(source, text, paths.IDENTITY)


def _read_imports(folder: Folder, loaded: list[tuple[Source, str]]) -> None:
    """Load the files that a context file includes with `@path`, since they were in the prompt too."""
    for _ in range(MAX_IMPORT_DEPTH):
        names = dict.fromkeys(
            posixpath.normpath(posixpath.join(posixpath.dirname(source.name), target))
            for source, text in loaded
            for target in _IMPORT.findall(text)
        )
        loaded = [
            found
            for name in names
            if not archive_reader.is_secret(name)
            for found in folder.take_texts(folder.find_named(name), required=True)
        ]
        for source, text in loaded:
            folder.keep(source, text, f"core/{source.stem}.md")


def _prepare_session_notes(folder: Folder) -> None:
    """Strip the headers from OpenClaw's saved conversations, which the notes reader then imports."""
    for source in folder.find_matching(r"memory/[^/]+\.md"):
        text = source.data.decode(errors="surrogateescape")
        header = openclaw_notes.SESSION_HEADER.match(text)
        if not header:
            continue
        source.skip_bytes(len(header[0].encode(errors="surrogateescape")))
        if openclaw_notes.NON_OWNER_SESSION_KEY.search(header["key"]):
            folder.set_aside(source, "It is a group chat or a scheduled run, and not your own conversation.")


def _read_skills(folder: Folder) -> None:
    folder.skip(f"{_SKILLS}{self_knowledge.SKILL_NAME}/.*", "Soulkeep writes this skill itself.")
    skills = folder.find_matching(f"{_SKILLS}.+{MARKDOWN}")
    wanted = [
        source
        for source in skills
        if not archive_reader.is_vendored(source.name) and not archive_reader.is_secret(source.name)
    ]
    for source, text in folder.take_texts(wanted):
        inside = re.sub(f"(?i)^{_SKILLS}|(?:/skill)?{MARKDOWN}$", "", source.name)
        name = posixpath.basename(inside) if source.stem.lower() == "skill" else inside
        folder.keep(source, text, f"playbook/{name}.md", f"playbook/{inside}.md")
