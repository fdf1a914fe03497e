"""Setting a language model in a real browser, for tests that are about something else."""

from urllib.parse import urljoin

from playwright.sync_api import expect


def set_model(page, endpoint, use, timeout=120):
    """Save the scripted model for one use. It is not tested, so none of its script is used up."""
    page.goto(urljoin(page.url, f"/models/?use={use}&provider=other"))
    page.get_by_label("Address").fill(endpoint.url)
    page.get_by_label("Model name").fill("scripted")
    page.get_by_text("Advanced").click()
    page.get_by_label("Seconds to wait").fill(str(timeout))
    page.get_by_role("button", name="Save without testing").click()
    expect(page.get_by_text("scripted is saved")).to_be_visible()
