"""Render Markdown as HTML that is safe to show: no scripts, no styles, and no external resources."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from html import unescape

import nh3
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from identity.files import wiki_links
from textlib import frontmatter, markdown
from textlib.syntax import WIKI_LINK

LinkAddress = Callable[[str], str | None]

_CLEANER = nh3.Cleaner(
    tags={
        *("h2", "h3", "h4", "h5", "h6", "p", "br", "hr", "blockquote", "pre", "code", "ul", "ol", "li"),
        *("a", "em", "strong", "span", "table", "thead", "tbody", "tr", "th", "td"),
    },
    attributes={"a": {"href", "title"}, "span": {"title"}, "ol": {"start"}},
    allowed_classes={"span": {"dangling"}},
    url_schemes={"http", "https", "mailto"},
)
# Raw HTML and comments have no rule, so they stay visible: the agent reads them, so the owner must see them.
_RULES = [
    *("blockquote", "lheading", "reference", "table"),
    *("autolink", "backticks", "emphasis", "entity", "escape", "image", "link", "newline"),
]
# The parser rescans a paragraph for some unclosed brackets and quotations, so a hostile file could hold a
# thread for minutes. Text that could cost more than this many steps is shown as it was typed.
_MAX_STEPS = 5_000_000
_MAX_LINES = 20_000
_MARKS = re.compile(r"[\[`*_>]")
_NO_FILE = "No file has this name"
_WIKI_LINK = re.compile(WIKI_LINK)
_BOLD = re.compile(r"\*\*(?!\s)([^*\n]{1,500}+)(?<![\s\\])\*\*")
_CJK = re.compile("[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]")


def render(content: str, address_of: LinkAddress = lambda target: None) -> SafeString:
    document = frontmatter.parse(content)
    head = format_html('<pre class="frontmatter">{}</pre>', document.head) if document.head else SafeString()
    html = _to_html(document.body, address_of)
    if html is None:
        return head + format_html("<pre>{}</pre>", document.body)
    return head + mark_safe(_CLEANER.clean(html))


def to_plain_text(content: str) -> str:
    """Return the words of a Markdown text on one line, without its marks or frontmatter."""
    html = render(frontmatter.parse(content).body)
    return " ".join(unescape(nh3.clean(html, tags=set())).split())


def _to_html(text: str, address_of: LinkAddress) -> str | None:
    """Return unsanitised HTML, or None if the text is too costly to render."""
    blocks = text.split("\n\n")
    steps = sum(len(block) * (len(_MARKS.findall(block)) + block.count("\n")) for block in blocks)
    if text.count("\n") > _MAX_LINES or steps > _MAX_STEPS:
        return None
    parser = markdown.build_parser(_RULES)
    parser.inline.ruler.before("link", "wiki_link", partial(_read_wiki_link, address_of))
    parser.inline.ruler.before("emphasis", "cjk_bold", _read_cjk_bold)
    # The cleaner decides which addresses are allowed.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    tokens = parser.parse(text.removeprefix("\ufeff"))
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            # The page has its own first-level heading, so the file's headings start at the second level.
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
        if token.type == "fence" and len(token.info.split()) > 1:
            # This is more than the name of a language, and the agent reads it.
            token.content = f"{token.info.strip()}\n{token.content}"
        if token.children:
            token.children = list(_replace_images_with_links(token.children))
    html: str = parser.renderer.render(tokens, parser.options, {})
    return html.rstrip("\n")


def _read_wiki_link(address_of: LinkAddress, state: StateInline, silent: bool) -> bool:
    match = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        link = wiki_links.Link.parse(match[1])
        address = address_of(link.target)
        tag = "a" if address else "span"
        opening = state.push("wiki_link_open", tag, 1)
        opening.attrs = {"href": address} if address else {"class": "dangling", "title": _NO_FILE}
        state.push("text", "", 0).content = link.label
        state.push("wiki_link_close", tag, -1)
    state.pos = match.end()
    return True


def _read_cjk_bold(state: StateInline, silent: bool) -> bool:
    """Read `**注意：**请` as bold. CommonMark wants a space after the colon, which Chinese lacks."""
    match = _BOLD.match(state.src, state.pos, state.posMax)
    if silent or not match or not _CJK.search(match[1]):
        return False
    end = state.posMax
    state.push("strong_open", "strong", 1)
    state.pos, state.posMax = match.span(1)
    state.md.inline.tokenize(state)
    state.push("strong_close", "strong", -1)
    state.pos, state.posMax = match.end(), end
    return True


def _replace_images_with_links(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.type == "image":
            yield Token("link_open", "a", 1, attrs={"href": token.attrs["src"]})
            yield Token("text", "", 0, content=f"Image: {token.content or 'untitled'}")
            yield Token("link_close", "a", -1)
        else:
            yield token
