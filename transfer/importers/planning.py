"""Build an import's plan, in which every file is either imported or skipped with a reason."""

import posixpath
import re
from functools import partial

from identity import encodings, limits
from identity.errors import Invalid
from identity.files import paths
from textlib import frontmatter
from textlib.control_characters import UNSTORABLE
from textlib.syntax import LINE_START
from transfer.importers import damaged_files, find_agent, placeholders, readers
from transfer.importers.archive_reader import Tree, is_vendored
from transfer.importers.choices import LEFT_OUT, Choices
from transfer.importers.find_agent import Root
from transfer.importers.folders import MARKDOWN, Folder, Source
from transfer.importers.plans import Plan, SetAside, make_printable
from transfer.importers.readers import character_card

NOTHING_FOUND = (
    "No agent was found here. Give a folder or a zip with SOUL.md, IDENTITY.md, AGENTS.md, CLAUDE.md, "
    "instructions.md, self/ or ops/ in it, one Markdown file, a Character Card or a Letta .af file."
)
_NAME = re.compile(
    rf"{LINE_START}[-*_ \t]*(?:name|名字|名称|名稱|姓名|名前|이름|nombre|nome?)"
    r"[*_ \t]*[:：][*_ \t]*([^\r\n]*)",
    re.IGNORECASE,
)
_TITLE = re.compile(rf"{LINE_START}# +(?!\w+\.md|soul\b|identity\b|who )([^\r\n]*)", re.IGNORECASE)


def build_plan(
    tree: Tree, *, name: str = "", root: str = "", is_new: bool = True, choices: Choices | None = None
) -> Plan:
    """Build the plan. `name` and `root` choose among several agents. `is_new` is false for a merge."""
    choices = choices or Choices()
    chosen, others = find_agent.choose(tree, name, root)
    if chosen is None:
        lone = len(tree.files) == 1 and re.search(rf"(?:{MARKDOWN}|\.txt)$", next(iter(tree.files)), re.I)
        if is_new and not lone:
            raise Invalid(_find_damage(tree) or NOTHING_FOUND)
        chosen = Root("", 0)
    result = Plan(root=chosen.label, other_roots=[other.label for other in others], skipped=dict(tree.unread))
    result.includes_template_text = choices.include_template_text
    if others:
        result.warnings.append(
            f"There are several agents here. This import takes the one at “{chosen.label}”, "
            f"and leaves out: {', '.join(result.other_roots[:20])}."
        )
    names = [name, posixpath.basename(chosen.label) if chosen.path else tree.name]
    folder = Folder(_list_sources(tree, chosen, others, result), result, names=names, is_new=is_new)
    _apply_to_files(choices, tree, folder)
    for reader in readers.ALL:
        before = len(result.imported)
        reader.read(folder)
        if len(result.imported) > before:
            result.formats.append(reader.TITLE)
    # Refuse an empty import only if no choice in the preview could add something to it.
    if not (result.imported or result.set_aside or result.template_text or folder.left_out):
        if problem := _find_damage(tree):
            raise Invalid(problem)
        require_content(result)
    _apply_to_goals(choices, result)
    agent_name = UNSTORABLE.sub("", result.name or _guess_name(result))
    result.name = " ".join(agent_name.split())[: limits.MAX_NAME_CHARS]
    _report_real_paths(tree, result)
    _report_encodings(tree, result)
    return result


def require_content(plan: Plan) -> None:
    if plan.imported:
        return
    reasons = "".join(f" {path!r}: {why}" for path, why in list(plan.skipped.items())[:3])
    raise Invalid(f"There is nothing to import here.{reasons}")


def _find_damage(tree: Tree) -> str:
    for path, data in tree.files.items():
        if is_vendored(path):
            continue
        if problem := damaged_files.explain(path, data, is_alone=len(tree.files) == 1):
            return f"{make_printable(path)} {problem}"
    return ""


def _apply_to_files(choices: Choices, tree: Tree, folder: Folder) -> None:
    for source in folder.find_matching(".*"):
        wanted = choices.is_wanted(tree.real_paths.get(source.path, source.path))
        source.included = bool(wanted)
        if wanted is False:
            folder.drop(source, LEFT_OUT)
            folder.left_out.add(source.name)


def _apply_to_goals(choices: Choices, result: Plan) -> None:
    for goal in result.goals:
        if goal.title in choices.leave_out_goals:
            result.skipped_goals[goal.title] = LEFT_OUT
        elif goal.title in result.placeholder_goals and goal.title not in choices.include_goals:
            result.skipped_goals[goal.title] = placeholders.GOAL_REASON
    result.goals = [goal for goal in result.goals if goal.title not in result.skipped_goals]


def _report_encodings(tree: Tree, result: Plan) -> None:
    for path in result.imported:
        data = tree.files[path]
        decoded = encodings.read(character_card.find_json(path, data) or data)
        if decoded.is_guessed:
            result.encodings[path] = decoded.encoding
    for encoding in dict.fromkeys(result.encodings.values()):
        first, *others = (path for path, name in result.encodings.items() if name == encoding)
        files = (
            f"{make_printable(first)} and {len(others):,} more are"
            if others
            else f"{make_printable(first)} is"
        )
        result.warnings.append(
            f"{files} not UTF-8, and read as {encoding}. If the text looks wrong, save it as UTF-8."
        )


def _list_sources(tree: Tree, chosen: Root, others: list[Root], result: Plan) -> list[Source]:
    other_agents = {other.path: other for other in others if not other.contains(chosen.path)}
    # Souls in sibling folders have their shared layer in another sibling, `shared/`.
    parent = re.sub(r"[^/]+/$", "", chosen.path)
    sources = {}
    for path in tree.files:
        read = partial(tree.files.__getitem__, path)
        parents = (path[: found.end()] for found in re.finditer("/|$", path))
        if other := next((other_agents[folder] for folder in parents if folder in other_agents), None):
            result.skipped[path] = (
                f"It belongs to another agent, at {other.label}. Import that one by itself."
            )
        elif chosen.contains(path):
            name = posixpath.basename(path) if chosen.is_file else path.removeprefix(chosen.path)
            sources[name] = Source(path, name, read)
        elif _is_shared_layer(parent, path) and chosen.path + path.removeprefix(parent) not in tree.files:
            sources[path.removeprefix(parent)] = Source(path, path.removeprefix(parent), read)
        else:
            result.skipped[path] = f"It is not part of the agent at {chosen.label}."
    return list(sources.values())


def _is_shared_layer(parent: str, path: str) -> bool:
    return path.startswith(parent) and bool(
        re.fullmatch(r"shared/(?:instructions|core/.+)\.md", path.removeprefix(parent), re.IGNORECASE)
    )


def _guess_name(result: Plan) -> str:
    """Guess the agent's name from a filled-in `Name:` line, or else from the identity's title."""
    persona = [result.files[key].text for key in ("core/identity.md", paths.IDENTITY) if key in result.files]
    for pattern, texts in ((_NAME, persona), (_TITLE, persona[-1:])):
        for text in texts:
            found = pattern.search(frontmatter.parse(text).body)
            if not found:
                continue
            name = re.split(r"[(（\[{<]| [-–—] ", found[1])[0].strip("*_ \t")
            if name:
                return name
    return ""


def _report_real_paths(tree: Tree, result: Plan) -> None:
    """Report each file once, under its real path and not a path through a symlinked folder."""
    for alias, real in tree.real_paths.items():
        reason = result.skipped.pop(alias, None)
        if suggestion := result.set_aside.pop(alias, None):
            result.set_aside[real] = SetAside(suggestion.reason)
        if reason and (suggestion or reason == LEFT_OUT):
            result.skipped[real] = reason
        if destinations := result.imported.pop(alias, None):
            result.imported[real] = destinations + result.imported.get(real, [])
    result.skipped = {path: why for path, why in result.skipped.items() if path not in result.imported}
