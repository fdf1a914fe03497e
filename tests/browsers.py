"""Real Chromium, and the checks that every page must pass in it."""

import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
expect.set_options(timeout=20_000)


@pytest.fixture
def browser():
    program = os.getenv("TEST_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    if not program:
        pytest.skip("needs Chromium: put it on PATH, or set TEST_CHROMIUM")
    # Not kept for the session: while Playwright's event loop runs, Django refuses database calls.
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A page that fails the test on a script error, a breach of the content policy, or a remote request."""
    page = browser.new_context(
        timezone_id="Pacific/Auckland", viewport={"width": 1280, "height": 860}
    ).new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    page.on(
        "request", lambda sent: sent.url.startswith(("http://127.0.0.1", "data:")) or faults.append(sent.url)
    )
    yield page
    assert faults == []


def become_first_admin(page, installation, username="olive"):
    page.goto(installation.first_admin_link)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill("a long enough password")
    page.get_by_label("Password, again").fill("a long enough password")
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_role("heading", name="Your souls")).to_be_visible()


def inspect(page, name):
    """Hold the page to axe-core and to the screen's width, wide and light, then narrow and dark.

    With TEST_SCREENSHOTS set to a folder, all four looks are checked and saved there.
    """
    folder = os.getenv("TEST_SCREENSHOTS")
    others = [(390, "light"), (1280, "dark")] if folder else []
    page.wait_for_function("() => !document.querySelector('.htmx-request, .htmx-settling')")
    for width, scheme in [*others, (390, "dark"), (1280, "light")]:
        page.set_viewport_size({"width": width, "height": 860})
        _show_in(page, scheme)
        if folder:
            page.screenshot(
                path=Path(folder) / f"{name}-{width}-{scheme}.png", full_page=True, caret="initial"
            )
        assert _find_serious_violations(page) == [], (name, width, scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, (name, width)


def _find_serious_violations(page):
    """Loading axe-core and passing its whole report to Python each take longer than most checks."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return page.evaluate(
        """async () => (await axe.run({preload: false, resultTypes: ["violations"]})).violations
            .filter(fault => ["serious", "critical"].includes(fault.impact))
            .map(fault => [fault.id, fault.nodes[0].html])"""
    )


def _show_in(page, scheme):
    page.emulate_media(color_scheme=scheme)
    if urlsplit(page.url).path.startswith("/admin/"):
        # The admin asks for the system's scheme only as it loads, and a reload would empty its forms.
        page.evaluate("scheme => Alpine.$data(document.documentElement).switchTheme(scheme)", scheme)
        expect(page.locator("html")).to_contain_class(scheme)
        page.wait_for_function("() => !document.getAnimations().some(each => each instanceof CSSTransition)")
