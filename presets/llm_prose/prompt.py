"""Build the prompt from which an LLM writes a soul's identity and methodology."""

from collections.abc import Mapping, Sequence

from django.template.loader import render_to_string

from identity.drift import default_core_values
from identity.files import paths
from presets import library, prose
from presets.catalog import GoalTemplate
from presets.derivation import Derivation
from presets.derivation.normalization import mentions
from presets.prose import instructions
from presets.prose.writer import Writer


def list_boundaries(derived: Derivation, present: Mapping[str, str]) -> list[str]:
    """List what must be kept word for word: the current methodology's core values, or else the domain's."""
    in_use = default_core_values.list_default_values(present.get(paths.METHODOLOGY, ""))
    return in_use or prose.list_boundaries(derived, library.load_catalog())


def write(
    derived: Derivation,
    *,
    private: bool,
    present: Mapping[str, str] | None = None,
    meeting_files: Sequence[tuple[str, int | None]] = (),
    over_rest: bool = False,
) -> str:
    """Render the prompt. `present` holds an existing soul's files, and `meeting_files` those to propose."""
    answers, writer, present = derived.answers, Writer(derived, library.load_catalog()), present or {}
    # The context has no private answer unless it is meant to be sent, so no template can give one away.
    unshared = {
        "orders": answers.select(private=True),
        "goals": answers.goals,
        "description": answers.description.strip(),
    }
    domains = writer.domains
    context = {
        "name": writer.name,
        "self_space": derived.self_space,
        "orders": answers.select(private=False),
        "private": unshared if private else None,
        "voice": instructions.describe_voice(writer),
        "standards": [standard.rule for domain in domains for standard in domain.method.standards],
        "usual_goals": [
            goal.title for domain in domains for goal in domain.goals if _is_goal_relevant(goal, answers.job)
        ],
        "boundaries": list_boundaries(derived, present),
        "identity": "" if meeting_files or not derived.self_space else present.get(paths.IDENTITY, ""),
        "methodology": "" if meeting_files else present.get(paths.METHODOLOGY, ""),
        "meeting_files": meeting_files,
        "over_rest": over_rest,
    }
    return render_to_string("prompts/write_soul.md", context).strip() + "\n"


def _is_goal_relevant(goal: GoalTemplate, job: str) -> bool:
    return not goal.when or mentions(job, goal.when)
