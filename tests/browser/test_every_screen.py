"""Follow the site's links to each kind of page, for a new soul and a much used one, and check them all."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

from django.urls import resolve

from soulkeep.web import navigation
from tests.browsers import become_first_admin, inspect

CHECKOUT = Path(__file__).parents[2]
FILL = """
import django
django.setup()
from identity import scope
from identity.actors import Actor
from identity.models import User
from tests.lived_in import live
from tests.memory.stories import raised

owner = Actor(User.objects.get())
with scope.owner(owner.user.pk):
    raised(owner, live(owner))
"""
# Downloads, and pages that are not the site's own.
NOT_FOLLOWED = re.compile(r"/(admin|api)/|/export/|/download/")
JARGON = re.compile(
    r"\b(bootstraps?|slugs?|vaults?|self-files?|self space|baselines?|budgets?|growth|pointers?|UTF-16"
    r"|unprompted|curation|entit(y|ies)|supersede[sd]?|folded|routes?|surface[sd]?|extract(s|ed)?|critic"
    r"|activity days?|verbs?|actors?|the owner)\b",
    re.IGNORECASE,
)
# What people and agents wrote is theirs, and a term in `code` or `dfn` is being explained.
READ_OWN_WORDS = """() => {
    const main = document.body.cloneNode(true);
    const theirs = "pre, code, dfn, textarea, .prose, .diff-text, .typed, .file-text, .summary > [dir]";
    main.querySelectorAll(theirs).forEach(each => each.remove());
    return main.textContent.replace(/\\s+/g, " ");
}"""
LIST_LINKS = """() => [...document.querySelectorAll("a[href]")]
    .map(link => new URL(link.getAttribute("href"), location).href)"""
FIND_CLIPPED_SELECTS = """() => [...document.querySelectorAll("select")].filter(select => {
    select.closest("details")?.setAttribute("open", "");
    const wide = select.cloneNode(true);
    Object.assign(wide.style, {width: "auto", maxWidth: "none", position: "absolute"});
    select.after(wide);
    const needed = wide.offsetWidth;
    wide.remove();
    return needed > select.offsetWidth + 1;
}).map(select => select.name)"""
# A link inside a sentence is as tall as its line.
FIND_SMALL_TARGETS = """() => [...document.querySelectorAll("nav a, button, .button, summary, select")]
    .filter(each => each.checkVisibility() && !each.closest(".diff, .unseen") && each.offsetHeight < 43.5)
    .map(each => each.textContent.trim().slice(0, 30))"""


def visit_every_kind_of_page(page, site, label):
    """Return the URL names that were reached, and each page's faults."""
    waiting, seen, faults = ["/"], {"souls"}, {}
    while waiting:
        address = waiting.pop(0)
        assert page.goto(site + address).status == 200, address
        name = resolve(urlsplit(address).path).url_name
        try:
            inspect(page, f"{label}-{name}")
            found = []
        except AssertionError as fault:
            found = [str(fault)]
        words = page.evaluate(READ_OWN_WORDS)
        found += [words[max(term.start() - 30, 0) : term.end() + 20] for term in JARGON.finditer(words)]
        page.set_viewport_size({"width": 1280, "height": 860})
        found += [f"clipped: {each}" for each in page.evaluate(FIND_CLIPPED_SELECTS)]
        page.set_viewport_size({"width": 390, "height": 860})
        found += [f"clipped on a phone: {each}" for each in page.evaluate(FIND_CLIPPED_SELECTS)]
        found += [f"small: {each}" for each in page.evaluate(FIND_SMALL_TARGETS)]
        if found:
            faults[address] = found

        for link in page.evaluate(LIST_LINKS):
            parts = urlsplit(link)
            if not link.startswith(site) or NOT_FOLLOWED.search(parts.path):
                continue
            kind = resolve(parts.path).url_name
            if kind not in seen:
                seen.add(kind)
                waiting.append(parts._replace(scheme="", netloc="", fragment="").geturl())
    return seen, faults


def check(page, installation, label):
    reached, faults = visit_every_kind_of_page(page, installation.url, label)
    places = (*navigation.PLACES, navigation.SETTINGS)
    assert {section.url_name for place in places for section in place.sections} <= reached
    assert not faults, "\n".join(f"{address}: {each}" for address, found in faults.items() for each in found)
    return reached


def test_every_screen_of_a_new_soul_is_plain_accessible_and_fits_a_phone(installation, page):
    installation.init()
    installation.serve("--no-worker")
    become_first_admin(page, installation)
    check(page, installation, "empty")


def test_every_screen_of_a_much_used_soul_is_plain_accessible_and_fits_a_phone(installation, page):
    installation.serve("--no-worker")
    become_first_admin(page, installation)
    env = installation.env | {"DJANGO_SETTINGS_MODULE": "soulkeep.settings"}
    subprocess.run([sys.executable, "-c", FILL], env=env, cwd=CHECKOUT, check=True)
    assert {"proposal", "memory", "session", "entity", "hidden-erase"} <= check(page, installation, "full")
