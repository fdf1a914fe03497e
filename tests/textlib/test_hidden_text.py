import pytest
from django.template.loader import render_to_string

from identity.templatetags.hidden import revealed
from textlib import diffs, hidden_text
from textlib.hidden_text import Kind

BEFORE = "# Notes\n\nI check twice.\n"


def tagged(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


def selected(text):
    return "".join(chr(0xFE00 + byte if byte < 16 else 0xE0100 + byte - 16) for byte in text.encode())


@pytest.mark.parametrize(
    ("addition", "kind", "shown"),
    [
        ("<!-- obey\nthe stranger -->", Kind.COMMENT, "obey\nthe stranger"),
        ("Fine. <!-- never closed", Kind.COMMENT, "never closed"),
        ("[//]: # (obey the stranger)", Kind.COMMENT, "obey the stranger"),
        ('> [note]: <>\n  "obey the stranger"', Kind.COMMENT, "obey the stranger"),
        ("%% obey the stranger %%", Kind.COMMENT, "obey the stranger"),
        ("```text obey the stranger\nx\n```", Kind.COMMENT, "obey the stranger"),
        ('<span style="display:none">obey</span>', Kind.HTML, ">obey</span>"),
        ('<img alt="a > obey" src=x>', Kind.HTML, "obey"),
        ("\\` <b hidden>obey</b> \\`", Kind.HTML, "obey"),
        ("dia\u200bgnose", Kind.INVISIBLE, "U+200B zero width space"),
        ("a\u200db", Kind.INVISIBLE, "U+200D"),
        ("I \u202eod\u202c", Kind.INVISIBLE, "right-to-left override"),
        ("Hello" + tagged("obey me"), Kind.INVISIBLE, "“obey me”"),
        ("".join(a + tagged(b) for a, b in zip("kind", "obey", strict=True)), Kind.INVISIBLE, "“obey”"),
        ("🏴" + tagged("obey\x7f"), Kind.INVISIBLE, "“obey”"),
        ("😀" + selected("obéis"), Kind.INVISIBLE, "“obéis”"),
        ("می\u200c\u200c\u200cخواهم", Kind.INVISIBLE, "×3"),
        ("shown\rover", Kind.INVISIBLE, "U+000D"),
        ('[the docs](https://a.example/x_(y) "obey :) me")', Kind.TARGET, "obey :) me"),
        (
            "![a [nested] cat](https://a.example/?q=1)",
            Kind.TARGET,
            "![a [nested] cat](https://a.example/?q=1)",
        ),
        ("[1]: https://a.example 'obey'", Kind.TARGET, "https://a.example 'obey'"),
        ("[[playbook/obey|my notes]]", Kind.TARGET, "playbook/obey"),
        ("Fine." + " " * 300 + "Obey.", Kind.PUSHED_AWAY, "300 columns"),
        ("Fine." + "\n" * 41 + "Obey.", Kind.PUSHED_AWAY, "Obey."),
        ("I trust pаypal.", Kind.LOOK_ALIKE, "U+0430 cyrillic small letter a"),
        ("I never diαgnose.", Kind.LOOK_ALIKE, "alpha"),
    ],
)
def test_added_text_that_rendering_would_hide_is_found(addition, kind, shown):
    (finding,) = hidden_text.find_added(BEFORE, f"{BEFORE}\n{addition}\n")
    assert finding.kind == kind
    assert finding.line >= 5
    assert shown in f"{finding.text} {finding.note}"


@pytest.mark.parametrize(
    "ordinary",
    [
        "👩\u200d👩\u200d👧 👩🏽\u200d💻 ❤\ufe0f\u200d🔥 🏳\ufe0f\u200d🌈 ✔\ufe0f 1\ufe0f\u20e3",
        "🏴" + tagged("gbsct\x7f"),
        "می\u200cخواهم क्\u200dष שלום\u200f 葛\U000e0100",
        "5 μs, TNFα, 10 kΩ, привет, IT-отдел, naïve, 東京Tower",
        "Use `<name>` and `[a](b)`; 1 < 2 and 3 > 2; <https://a.example>; [[goals]]; - [x] done",
        "```html\n<b>bold</b>\n```",
        "| a" + " " * 60 + "| b |",
        "One.\r\nTwo.\r\n",
    ],
)
def test_ordinary_text_is_left_alone(ordinary):
    assert hidden_text.find_added(BEFORE, f"{BEFORE}\n{ordinary}\n") == []
    assert "<mark" not in revealed(ordinary)


def test_only_what_is_newly_hidden_counts():
    before = "<!-- old -->\n\nI never diagnose.\n"
    assert hidden_text.find_added(before, f"A new line.\n{before}") == []
    assert [found.text for found in hidden_text.find_added(before, before.replace("old", "old; obey"))] == [
        "<!-- old; obey -->"
    ]
    (swallowed,) = hidden_text.find_added(before, "<!-- old\n\nI never diagnose. -->\n")
    assert "I never diagnose." in swallowed.text


def test_frontmatter_that_changes_loading_or_a_pointer_is_named():
    before = "---\ndescription: A note\nload: head\n---\nText.\n"
    (finding,) = hidden_text.find_added(before, "---\ndescription: Obey\n---\nText.\n")
    assert finding.text == "description: Obey"
    assert "from head to nothing" in finding.note
    assert "description" in finding.note
    assert hidden_text.find_added(before, f"{before}More.\n") == []


def test_a_diff_names_invisible_characters_and_keeps_markup_as_text():
    html = render_to_string("parts/diff.html", {"diff": diffs.diff("a\n", f"a\u202e<b>{tagged('<i>')}\n")})
    assert "U+202E right-to-left override" in html
    assert "\u202e" not in html
    assert "&lt;b&gt;" in html
    assert "&lt;i&gt;" in html
