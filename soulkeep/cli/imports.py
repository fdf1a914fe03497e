"""The `import` command."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from soulkeep.cli import database, history

if TYPE_CHECKING:
    from transfer.importers.applying import Outcome
    from transfer.importers.plans import Plan


@dataclass
class _Selection:
    """The options that say what is imported."""

    path: Path
    root: str
    leave_out: tuple[str, ...]
    include: tuple[str, ...]
    leave_out_goal: tuple[str, ...]
    include_goal: tuple[str, ...]
    include_template_text: bool
    use_model: bool


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path, readable=False), required=False)
@click.option("--owner", metavar="USER", help="The owner's username. Created if unknown.")
@click.option("--name", default="", metavar="NAME", help="The new soul's name.")
@click.option("--into", metavar="SOUL", help="Add to this soul: notes as memories, all else as proposals.")
@click.option("--root", default="", metavar="FOLDER", help="Which agent to take, where PATH holds several.")
@click.option(
    "--leave-out", multiple=True, metavar="PATH", help="A file, folder or conversation not to import."
)
@click.option("--include", multiple=True, metavar="PATH", help="One to import though set aside or left out.")
@click.option("--leave-out-goal", multiple=True, metavar="TITLE", help="A goal not to import.")
@click.option("--include-goal", multiple=True, metavar="TITLE", help="A goal to import though set aside.")
@click.option("--include-template-text", is_flag=True, help="Import notes' comments and placeholders too.")
@click.option("--use-model", is_flag=True, help="Have the background model find facts in conversations.")
@click.option("--list", "lists", is_flag=True, help="List the soul's imports of past conversations.")
@click.option("--remove", type=click.IntRange(1, 2**63 - 1), metavar="ID", help="Remove all that one added.")
@click.option("--dry-run", is_flag=True, help="Say where each file would go, and change nothing.")
@database.json_option
def import_soul(
    owner: str | None,
    name: str,
    into: str | None,
    lists: bool,
    remove: int | None,
    dry_run: bool,
    as_json: bool,
    **selected: Any,
) -> None:
    """Create a soul from an agent's folder, zip or file, and print its token. Or add past conversations.

    \b
    soulkeep import ~/.openclaw/workspace --owner sam --name Juno --dry-run
    soulkeep import notes.zip --into juno --leave-out diary --include archive/2023
    soulkeep import chatgpt-export.zip --into juno
    soulkeep import ~/.claude/projects --into juno --dry-run
    soulkeep import --into juno --remove 3

    The options that leave out or include can be repeated, and take names as a dry run lists them.
    """
    selection = _Selection(**selected)
    if lists or remove:
        if into is None or selected["path"] or dry_run:
            raise click.UsageError("--list and --remove take --into, and no PATH or --dry-run.")
        history.list_imports(into, remove, as_json)
    elif selected["path"] is None:
        raise click.UsageError("Missing argument 'PATH'.")
    elif into is not None:
        _merge(selection, into, owner, name, dry_run, as_json)
    elif owner is not None and name:
        _create(selection, owner, name, dry_run, as_json)
    else:
        raise click.UsageError("Give --owner and --name for a new soul, or --into for one that exists.")


def _is_history(selection: _Selection) -> bool:
    """Tell whether the path is a history. An option that only an agent's files have says that it is not."""
    from transfer.history import history_imports

    for_files = (
        selection.root,
        selection.leave_out_goal,
        selection.include_goal,
        selection.include_template_text,
    )
    return not any(for_files) and history_imports.is_history(selection.path)


def _build_plan(selection: _Selection, name: str, *, is_new: bool, dry_run: bool) -> "Plan":
    from identity.errors import Invalid
    from transfer.importers import archive_reader, planning
    from transfer.importers.choices import Choices, clean_paths

    if selection.use_model:
        raise Invalid(f"--use-model is for past conversations, and {selection.path} holds an agent's files.")
    choices = Choices(
        clean_paths(selection.leave_out),
        clean_paths(selection.include),
        frozenset(selection.leave_out_goal),
        frozenset(selection.include_goal),
        selection.include_template_text,
    )
    tree = archive_reader.read(selection.path)
    plan = planning.build_plan(tree, name=name, root=selection.root, is_new=is_new, choices=choices)
    choices.check(plan)
    if not dry_run:
        planning.require_content(plan)
    return plan


def _create(selection: _Selection, owner: str, name: str, dry_run: bool, as_json: bool) -> None:
    with database.opened(as_json):
        from identity import scope
        from identity.accounts import tokens
        from identity.errors import Invalid
        from identity.souls import souls
        from transfer.importers import applying

        if _is_history(selection):
            raise Invalid(
                "These are past conversations. Create a soul with `soulkeep init`, and give --into."
            )
        plan = _build_plan(selection, souls.validate_name(name), is_new=True, dry_run=dry_run)
        # Create only the account in this transaction: a long import would block every other writer.
        with database.as_user(owner, dry_run=dry_run) as actor:
            owner_id = actor.user.pk
        with scope.owner(owner_id):
            if dry_run:
                return _print_outcome(applying.preview(actor, plan), None, None, "", as_json)
            soul, outcome = applying.create(actor, plan, name)
            token = tokens.issue(actor, soul, tokens.FIRST_TOKEN_NAME)
    address = database.get_site_url() + soul.get_absolute_url()
    return _print_outcome(
        outcome,
        soul.slug,
        token,
        f"Created {soul.name}: {address}\nIts token is shown only now: {token}",
        as_json,
    )


def _merge(
    selection: _Selection, slug: str, owner: str | None, name: str, dry_run: bool, as_json: bool
) -> None:
    with database.as_owner_of(slug, as_json) as (actor, soul):
        from django.urls import reverse

        from identity.accounts import accounts
        from identity.errors import Invalid
        from transfer.importers import applying

        if owner is not None and accounts.find(owner) != actor.user:
            raise Invalid(f"{soul.slug} does not belong to {owner}. Check --into and --owner.")
        if _is_history(selection):
            history.import_history(
                actor,
                soul,
                selection.path,
                leave_out=selection.leave_out,
                include=selection.include,
                use_model=selection.use_model,
                dry_run=dry_run,
                as_json=as_json,
            )
            return
        plan = _build_plan(selection, name or soul.name, is_new=False, dry_run=dry_run)
        outcome = (applying.preview if dry_run else applying.merge)(actor, plan, soul)
    ending = "Done."
    if outcome.proposed:
        ending += f" Decide on the proposals at {database.get_site_url()}{reverse('proposals')}"
    _print_outcome(outcome, soul.slug, None, "" if dry_run else ending, as_json)


def _print_outcome(
    outcome: "Outcome", slug: str | None, token: str | None, ending: str, as_json: bool
) -> None:
    from transfer.importers import excerpts

    plan = outcome.plan
    shown = {
        source: text for source, text in excerpts.collect(plan).items() if text and source in outcome.imported
    }
    for warning in outcome.warnings:
        click.echo(f"Warning: {warning}", err=True)
    counts = {
        "files": len(outcome.written),
        "goals": len(plan.goals),
        "memories": len(outcome.notes),
        "proposals": len(outcome.proposed),
    }
    summary: dict[str, Any] = {
        "soul": slug,
        "token": token,
        "imported": [
            {"from": source, "to": first, **({"also": rest} if rest else {})}
            for source, (first, *rest) in outcome.imported.items()
        ],
        "skipped": [{"from": source, "reason": reason} for source, reason in outcome.skipped.items()],
        "set_aside": [source for source in outcome.skipped if source in plan.set_aside],
        "goals": [vars(goal) for goal in plan.goals],
        "skipped_goals": [{"title": title, "reason": why} for title, why in plan.skipped_goals.items()],
        "skipped_text": [{"from": source, "text": text} for source, text in _list_skipped_text(plan)],
        "excerpts": [
            {"from": source, "text": text, "guessed_encoding": plan.encodings.get(source)}
            for source, text in shown.items()
        ],
        "counts": counts,
        **({"masked": outcome.masked} if outcome.masked else {}),
        "warnings": outcome.warnings,
    }
    masked = f"Masked as keys or passwords: {outcome.masked:,}. Restore a wrong guess under Memory > Masked."
    lines = [
        *_format_rows(outcome, shown, is_dry_run=not ending),
        "",
        ", ".join(f"{what}: {number:,}" for what, number in counts.items()),
        *([masked] if outcome.masked else []),
        ending or "This was a dry run, and nothing was changed.",
    ]
    database.print_result(as_json, summary, "\n".join(lines))


def _list_skipped_text(plan: "Plan") -> list[tuple[str, str]]:
    from transfer.importers import excerpts

    if plan.includes_template_text:
        return []
    return [
        (source, excerpts.shorten(text)) for source, texts in plan.template_text.items() for text in texts
    ]


def _format_rows(outcome: "Outcome", shown: dict[str, str], *, is_dry_run: bool) -> Iterator[str]:
    from transfer.importers.plans import make_printable

    plan = outcome.plan
    for source, destinations in outcome.imported.items():
        yield f"imported  {make_printable(source)} -> {', '.join(destinations)}"
        if source in shown and (is_dry_run or source in plan.encodings):
            yield f"          | {shown[source]}"
    for goal in plan.goals:
        yield f"goal      {make_printable(goal.title)} ({goal.status})"
    for source, reason in outcome.skipped.items():
        yield f"skipped   {make_printable(source)}: {reason}"
    for title, reason in plan.skipped_goals.items():
        yield f"skipped   the goal “{make_printable(title)}”: {reason}"
    skipped_text = _list_skipped_text(plan)
    for source, text in skipped_text:
        yield f"skipped   template text in {make_printable(source)}: {text}"
    options = {
        "--include PATH": plan.set_aside.keys() & outcome.skipped.keys(),
        "--include-goal TITLE": plan.placeholder_goals & plan.skipped_goals.keys(),
        "--include-template-text": skipped_text,
    }
    if offered := [option for option, skipped in options.items() if skipped]:
        yield f"\nTo import what was set aside: {', '.join(offered)}"
