"""The owner's choices for an import: what to leave out, and what to include although a rule set it aside."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass

from identity.errors import Invalid
from transfer.importers.plans import Plan, make_printable

LEFT_OUT = "You left it out."


@dataclass(frozen=True)
class Choices:
    """Files and folders are named by their path in the report, and goals by their title."""

    leave_out: frozenset[str] = frozenset()
    include: frozenset[str] = frozenset()
    leave_out_goals: frozenset[str] = frozenset()
    include_goals: frozenset[str] = frozenset()
    include_template_text: bool = False

    def is_wanted(self, path: str) -> bool | None:
        """Return None if the owner made no choice. A choice for a file overrides one for its folder."""
        for name in _list_with_parents(path):
            if name in self.leave_out or name in self.include:
                return name not in self.leave_out
        return None

    def check(self, plan: Plan) -> None:
        """Refuse a choice that has no effect. A mistyped name would import what was meant to stay out."""
        listed = {name for path in (*plan.imported, *plan.skipped) for name in _list_with_parents(path)}
        if unknown := sorted((self.leave_out | self.include) - listed):
            raise Invalid(f"There is no file or folder {unknown[0]!r} here. Give it as a dry run lists it.")
        titles = {goal.title for goal in plan.goals} | plan.skipped_goals.keys()
        if unknown := sorted((self.leave_out_goals | self.include_goals) - titles):
            raise Invalid(f"There is no goal {unknown[0]!r} here. Give its title as a dry run lists it.")
        for path, reason in plan.skipped.items():
            if make_printable(path) in self.include and self.is_wanted(path):
                raise Invalid(f"{make_printable(path)} cannot be included. {reason}")


def clean_paths(typed: Iterable[str]) -> frozenset[str]:
    return frozenset(make_printable(posixpath.normpath(path)) for path in typed)


def _list_with_parents(path: str) -> list[str]:
    """List the path, and then each folder above it."""
    path = make_printable(path)
    return [path[: found.start()] for found in re.finditer("/|$", path)][::-1]
