"""The page of example souls is generated. To rewrite it, run this test with REWRITE_EXAMPLES=1."""

import os
from pathlib import Path

import yaml

from presets.wizard import drafts, tailoring

PAGE = Path(__file__).parents[3] / "docs/reference/example-souls.md"
OWNERS = Path(__file__).parents[1] / "owners"
OPENING = """# Two example souls

Both come from the same answers to [the wizard](domains.md), with no edits.

| Question | Answer |
|---|---|
| job | {job} |
| what to start on | {goals} |
| rules | {rules} |
| anything else (private) | {description} |

In both, the goals are those two, the rules are in `instructions.md` word for word, and the last answer is in
`owner/description.md` alone.
"""


def section(title, about, files):
    shown = (
        f"### `{path}`\n\n```markdown\n{files[path]}```\n"
        for path in ("self/identity.md", "self/methodology.md")
    )
    return "\n".join([f"## {title}\n\n{about}\n", *shown])


def test_the_example_souls_are_what_the_wizard_writes(owner):
    answers = yaml.safe_load((OWNERS / "owners.yaml").read_text(encoding="utf-8"))["taxes"]["answers"]
    draft = drafts.resume(owner)
    drafts.save_answers(owner, draft, **answers)
    built_in = section(
        "Built in", "From the general domain, with no language model.", drafts.build_contents(owner, draft)
    )
    tailoring.paste(owner, draft, (OWNERS / "taxes-pasted.txt").read_text(encoding="utf-8"))
    about = "A capable model's reply to the wizard's prompt, which had the private answers too."
    written = section("Written by a model", about, drafts.build_contents(owner, draft))

    listed = {name: "; ".join(answers[name]) for name in ("goals", "rules")}
    page = "\n".join([OPENING.format(**answers | listed), built_in, written])
    if os.getenv("REWRITE_EXAMPLES"):
        PAGE.write_text(page, encoding="utf-8")
    assert PAGE.read_text(encoding="utf-8") == page
