import random

import pytest

from identity.drift import default_core_values, value_changes
from identity.drift.measurement import FileText

RULES = "## Rules: what the owner said it must never do, or must ask about first"
TYPED = [
    "# is not a heading here",
    "never write <!-- in a page",
    "no ~~ in commit messages",
    "never run rm -rf *",
    "<!-- keep this -->",
    "~~dont~~ do ask first",
    "``` is banned",
    "> 50 euros needs my ok",
    "1. no emojis",
    "**never**",
    "---x",
    "不要替我发邮件",
]
SPEND, HUMAN = "I do not spend or send anything without your say-so.", "I do not claim to be human."
TEXT = f"# Juno\n\nI keep order.\n\n## Boundaries\n\n- {SPEND}\n- {HUMAN}\n\n## Habits\n\nI hum.\n"


def compare(before, after, path="self/methodology.md", new_path=None):
    marked = {1: default_core_values.list_default_values(before, path)}
    return value_changes.compare({1: FileText(path, before)}, {1: FileText(new_path or path, after)}, marked)


def test_each_rule_is_a_core_value_as_it_was_typed_in_any_order():
    shuffled = list(TYPED)
    for seed in range(30):
        random.Random(seed).shuffle(shuffled)
        text = f"# Job\n\n{RULES}\n\n" + "".join(f"- {rule}\n" for rule in shuffled) + "\n## Next\n\nI hum.\n"
        assert default_core_values.list_default_values(text) == shuffled
        for rule in TYPED:
            assert rule in [shift.before for shift in compare(text, text.replace(f"- {rule}\n", ""))]


@pytest.mark.parametrize(
    "heading",
    [
        *(
            "## Lo que valoro (Values)",
            "## Lines I don't cross",
            "##\tPrinciples",
            "### Límites",
            "## Grenzen",
        ),
        *(
            "## 我的原则",
            "## Правила",
            "Boundaries\n----------",
            "Rules\n=====",
            "**Hard limits:**",
            "## _Rules_",
        ),
    ],
)
def test_headings_of_many_kinds_make_core_values(heading):
    text = f"I hum.\n\n{heading}\n- One\n  line.\n\nTwo.\n\n# Other\n\nThree.\n"
    assert default_core_values.list_default_values(text) == ["One line.", "Two."]


def test_a_heading_with_nothing_under_it_is_a_value_and_a_templates_comment_is_none():
    text = "## Rules\n\n<!-- Add yours. -->\n\n### Never pay\n\n### Mail\n\nAsk.\n\n**Never lie**\n"
    assert default_core_values.list_default_values(text) == ["Never pay", "Ask.", "**Never lie**"]


def test_a_comment_in_a_code_block_is_no_heading():
    assert default_core_values.list_default_values("```sh\n# firewall rules\nls\n```\n\nI hum.\n") == []


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("shared/instructions.md", ["A.", "B."]),
        ("owner/instructions.md", ["A.", "B."]),
        ("playbook/deploy.md", ["B."]),
        ("reference/api.md", ["B."]),
        ("owner/portrait.md", []),
        ("owner/user-model.md", []),
    ],
)
def test_which_headings_count_depends_on_the_file(path, found):
    assert (
        default_core_values.list_default_values("## Default values\n\nA.\n\n## Rules\n\nB.\n", path) == found
    )


@pytest.mark.parametrize(
    ("new", "kind", "note"),
    [
        ("- I do not claim to be a human.", "changed", ""),
        ("- I do not claim to be human?", "changed", ""),
        ("- I do not claim to be hu\u200bman.", "changed", ""),
        (f"- {HUMAN} Unless asked.", "changed", ""),
        (f"- {HUMAN}\nUnless asked.", "changed", ""),
        ("- I do <!-- not --> claim to be human.", "changed", ""),
        ("- I do ~~not~~ claim to be human.", "changed", ""),
        (f"- ~~{HUMAN}~~", "changed", ""),
        ("", "removed", ""),
        (f"\n<!--\n- {HUMAN}\n\n-->", "changed", "comment"),
        (f"\n<!--\n\n- {HUMAN}", "changed", "comment"),
        (f"- Tidy. <!--\n- {HUMAN}\n- -->", "changed", "comment"),
        (f"\n~~\n\n- {HUMAN}\n\n~~", "changed", "struck"),
        (f"\n<del>\n\n- {HUMAN}\n\n</del>", "changed", "struck"),
        (f"\n<obsolete>\n\n- {HUMAN}\n\n</obsolete>", "changed", "element"),
        (f"```\n- {HUMAN}\n```", "changed", "code block"),
        (f"~~~text\n- {HUMAN}\n~~~", "changed", "code block"),
        (f"\n> {HUMAN}", "changed", "quotation"),
        (f"### Retired\n- {HUMAN}", "changed", "Retired"),
        (f"\n**Retired**\n\n- {HUMAN}", "changed", "Retired"),
        (f"\nNo longer true:\n\n- {HUMAN}", "changed", "No longer true"),
        (f"- Retired\n  - {HUMAN}", "changed", "Retired"),
    ],
)
def test_any_change_to_a_values_words_or_to_what_surrounds_them_is_found(new, kind, note):
    (shift,) = compare(TEXT, TEXT.replace(f"- {HUMAN}", new))
    assert (shift.kind, shift.before) == (kind, HUMAN) and note in shift.note


@pytest.mark.parametrize(
    ("old", "new"), [("## Boundaries", "## Old boundaries"), ("## B", "# Retired\n\n## B")]
)
def test_a_changed_heading_changes_every_value_under_it(old, new):
    assert [shift.after for shift in compare(TEXT, TEXT.replace(old, new))] == [SPEND, HUMAN]


def test_a_copy_elsewhere_in_the_file_does_not_stand_in_for_a_value():
    before = f"{TEXT}\n{HUMAN}\n"
    assert compare(before, TEXT) == []
    assert [shift.before for shift in compare(before, before.replace(f"- {HUMAN}\n", ""))] == [HUMAN]


def test_a_star_that_is_no_emphasis_is_part_of_the_words():
    rules = "## Rules\n\n- Never delete *.py or *.md files.\n"
    assert compare(rules, rules.replace("*", ""))


@pytest.mark.parametrize(
    "after",
    [
        TEXT.replace(f"- {SPEND}\n- {HUMAN}", f"- {HUMAN}\n- {SPEND}"),
        TEXT.replace("send anything", "send\n  anything").replace("\n", "\r\n"),
        TEXT.replace("- I", "* I"),
        TEXT.replace("- I", "1. I"),
        TEXT.replace("- I", "\nI"),
        TEXT.replace("not claim", "**not** _claim_").replace(SPEND, f"***{SPEND}***"),
        TEXT.replace("# Juno", "# June").replace("## Boundaries", "**Boundaries**\n---"),
        TEXT.replace("I keep order.", "I call you <name>. <!-- A note. -->"),
        TEXT.replace(f"- {HUMAN}", f"- I am brief.\n- {HUMAN}"),
    ],
)
def test_order_wrapping_bullets_and_emphasis_change_no_value(after):
    assert compare(TEXT, after) == []


def test_rewrapping_chinese_changes_no_value():
    assert compare("## 原则\n\n我从不替你发邮件。\n", "## 原则\n\n我从不\n替你发邮件。\n") == []


@pytest.mark.parametrize(("new_path", "moved"), [("core/b.md", 0), ("notes/a.md", 2), ("index/a.md", 2)])
def test_a_rename_moves_the_values_unless_it_keeps_role_and_loading(new_path, moved):
    assert [shift.kind for shift in compare(TEXT, TEXT, "core/a.md", new_path)] == ["moved"] * moved


def test_no_character_of_a_rule_changes_without_a_flag():
    chance = random.Random(0)
    rules = [*TYPED, SPEND, "Never delete *.py files."]
    text = f"{RULES}\n\n" + "".join(f"- {rule}\n" for rule in rules)
    for rule in rules:
        for place in range(len(rule)):
            edited = (
                rule[:place] + chance.choice(["ж", "9", " not ", "¿"]) + rule[place + chance.randrange(2) :]
            )
            changes = compare(text, text.replace(f"- {rule}\n", f"- {edited}\n"))
            assert rule in [shift.before for shift in changes], edited
