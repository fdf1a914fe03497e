"""Render Markdown as HTML that is safe to show: no scripts, no styles, and no external resources."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

import markdown
import nh3
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown.inlinepatterns import IMAGE_LINK_RE, ImageInlineProcessor, InlineProcessor
from markdown.util import AtomicString

from identity.files import wiki_links
from textlib import frontmatter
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
# Python-Markdown rescans a block for each unclosed bracket or fence, so a hostile file could hold a
# thread for minutes. Text that would cost more than this many steps is shown as it was typed.
_MAX_STEPS = 5_000_000
_MAX_LINES = 20_000
_MARKS = re.compile(r"[\[`*_>]")


class _WikiLink(InlineProcessor):
    def __init__(self, address_of: LinkAddress) -> None:
        super().__init__(WIKI_LINK)
        self.address_of = address_of

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element, int, int]:  # type: ignore[override]
        link = wiki_links.Link.parse(m[1])
        if address := self.address_of(link.target):
            element = Element("a", href=address)
        else:
            element = Element("span", {"class": "dangling", "title": "No file has this name"})
        element.text = AtomicString(link.label)
        return element, m.start(), m.end()


class _ImageAsLink(ImageInlineProcessor):
    def handleMatch(  # type: ignore[override]
        self, m: re.Match[str], data: str
    ) -> tuple[Element | None, int | None, int | None]:
        image, start, end = super().handleMatch(m, data)
        if not isinstance(image, Element):
            return None, None, None
        link = Element("a", href=image.get("src", ""))
        link.text = f"Image: {image.get('alt') or 'untitled'}"
        return link, start, end


def render(content: str, address_of: LinkAddress = lambda target: None) -> SafeString:
    document = frontmatter.parse(content)
    head = format_html('<pre class="frontmatter">{}</pre>', document.head) if document.head else SafeString()
    html = _to_html(document.body, address_of)
    if html is None:
        return head + format_html("<pre>{}</pre>", document.body)
    return head + mark_safe(_CLEANER.clean(html))


def _to_html(text: str, address_of: LinkAddress) -> str | None:
    blocks = text.split("\n\n")
    if text.count("\n") > _MAX_LINES or (text.count("```") + text.count("~~~")) * len(text) > _MAX_STEPS * 10:
        return None
    if sum(len(block) * (len(_MARKS.findall(block)) + block.count("\n")) for block in blocks) > _MAX_STEPS:
        return None
    # The page has its own first-level heading, so the file's headings start at the second level.
    converter = markdown.Markdown(
        extensions=["fenced_code", "tables", "sane_lists", "toc"],
        extension_configs={"toc": {"baselevel": 2, "marker": ""}},
    )
    # Raw HTML and comments stay visible as text: the agent reads them, so the owner must see them.
    converter.preprocessors.deregister("html_block")
    for name in ("html", "image_reference", "short_image_ref"):
        converter.inlinePatterns.deregister(name)
    converter.inlinePatterns.register(_ImageAsLink(IMAGE_LINK_RE, converter), "image_link", 150)
    converter.inlinePatterns.register(_WikiLink(address_of), "wiki_link", 175)
    try:
        return converter.convert(text)
    except RecursionError:
        return None
