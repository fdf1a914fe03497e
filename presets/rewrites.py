"""What a language model may write in a draft, and the checks on what it gives.

It writes two passages and no more: standards for this owner's work, and the identity's opening. Core values,
boundaries and the owner's quoted words stay as they were composed, so no model can soften them.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from django.template.loader import render_to_string

from identity import paths
from inference import routes
from inference.models import Route
from presets import prose
from presets.derivation import Derivation

TRIES = 2
_FENCE = re.compile(r"\A```\w*\n(.*)\n```\Z", re.DOTALL)
_MARKUP = re.compile(r"^\s*(?:[#>|]|---|```)|\[\[|\]\(|<[/!\w]|https?://", re.MULTILINE)
_REFUSAL = re.compile(
    r"\bas an ai\b|\blanguage model\b"
    r"|\b(?:(?:can(?:not|['’]t)|unable to) (?:assist|help|comply) with (?:that|this))\b"
    r"|\A(?:I['’]m sorry|I am sorry|Sorry)\b",
    re.IGNORECASE,
)
_ITEM = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+(.+)$", re.MULTILINE)


class BadOutput(Exception):
    pass


@dataclass(frozen=True)
class Rewrite:
    path: str
    template: str
    progress: str
    apply: Callable[[str, str, Derivation], str]
    """From the built-in file and the model's answer to the tailored file."""


def _add_standards(file: str, answer: str, derived: Derivation) -> str:
    items = _ITEM.findall(answer)
    if not 2 <= len(items) <= 4 or not all(30 <= len(item) <= 400 for item in items):
        raise BadOutput("It should be a list of two to four standards, of a sentence or two each.")
    section = "## For this work in particular\n\n" + "".join(f"- {item.strip()}\n" for item in items)
    parts = re.split(r"^(?=## )", file, flags=re.MULTILINE)
    return "".join([*parts[:2], f"{section}\n", *parts[2:]])


def _replace_opening(file: str, answer: str, derived: Derivation) -> str:
    if not 200 <= len(answer) <= 1500 or _ITEM.search(answer):
        raise BadOutput("It should be two or three short paragraphs of prose.")
    if derived.answers.name not in answer or not re.search(r"\bI\b", answer):
        raise BadOutput(f"It should be in the first person, and give the name {derived.answers.name}.")
    opening, _, rest = file.partition("\n\n## ")
    title, *paragraphs = opening.split("\n\n")
    first_quote = next((n for n, text in enumerate(paragraphs) if text.startswith(">")), None)
    quoted = paragraphs[first_quote - 1 :] if first_quote else []
    return "\n\n".join([title, answer, *quoted, f"## {rest}"])


# The identity comes last, since it sums up the rest.
ALL = (
    Rewrite(
        paths.METHODOLOGY, "prompts/tailor_standards.md", "Writing standards for your work.", _add_standards
    ),
    Rewrite(paths.IDENTITY, "prompts/tailor_identity.md", "Writing who it is.", _replace_opening),
)


def ask(route: Route, rewrite: Rewrite, derived: Derivation, files: Mapping[str, str]) -> str:
    """The tailored file. A model whose answer fails the checks is told why, and gets one more try."""
    context = {
        "name": derived.answers.name,
        # What the owner said of their life goes to the portrait alone, and an overruled wish must not return.
        "wishes": [
            statement.text for statement in derived.statements if statement.kind not in ("life", "overruled")
        ],
        "file": files[rewrite.path],
        "fault": "",
    }
    system = render_to_string("prompts/tailor_system.md")
    for _ in range(TRIES):
        answer = routes.complete(route, system, render_to_string(rewrite.template, context))
        try:
            return _checked(rewrite, files[rewrite.path], _FENCE.sub(r"\1", answer).strip(), derived)
        except BadOutput as error:
            context["fault"] = str(error)
    raise routes.RouteError(f"What the model wrote did not pass the checks. {context['fault']}")


def _checked(rewrite: Rewrite, file: str, answer: str, derived: Derivation) -> str:
    if _REFUSAL.search(answer):
        raise BadOutput("It declined, or spoke of itself and not as the agent.")
    if _MARKUP.search(answer):
        raise BadOutput("It should have no headings, quotations, links or HTML.")
    tailored = rewrite.apply(file, answer, derived)
    if faults := prose.problems(rewrite.path, tailored):
        raise BadOutput(faults[0])
    return tailored
