"""Erasing words from the wizard's copies of an owner's answers."""

from typing import Any

from memory.forgetting.removal import Removal
from presets.derivation import Derivation
from presets.models import Draft, Tailoring

_TYPED = ("job", "goals", "rules", "private_rules", "description", "about")


def clear_answers(removed: Removal) -> None:
    """Cut erased words from seeds and drafts. No LLM or token reads these, so hidden words can stay."""
    if not removed.erases:
        return

    def cut(value: Any) -> Any:
        return removed.statements.cut(value) if isinstance(value, str) else [cut(each) for each in value]

    def cut_answers(answers: dict[str, Any]) -> dict[str, Any]:
        return {name: cut(value) if name in _TYPED else value for name, value in answers.items()}

    for seed in removed.soul.seeds.all():
        # Validating the derivation drops the quotations that release 0.2.0 kept beside the answers.
        derivation = Derivation.model_validate(seed.derivation).model_dump(mode="json")
        seed.derivation = derivation | {"answers": cut_answers(derivation["answers"])}
        seed.files = {path: cut(text) for path, text in seed.files.items()}
        seed.save(update_fields=["derivation", "files"])
    for draft in Draft.objects.filter(soul=removed.soul):
        draft.answers, draft.derivation = cut_answers(draft.answers), None
        draft.edits = {path: {part: cut(edit[part]) for part in edit} for path, edit in draft.edits.items()}
        draft.save(update_fields=["answers", "derivation", "edits"])
        for written in Tailoring.objects.filter(draft=draft):
            written.files = {path: cut(text) for path, text in written.files.items()}
            written.save(update_fields=["files"])
