"""Uploading a history to a real server, without a browser."""

import re
import time

import requests

from tests.servers import eventually

PASSWORD = "a long enough password"


def create_soul_and_sign_in(installation):
    made = installation.run("init", "Juno", "--owner", "olive", "--preset", "personal-assistant")
    link = installation.url + re.search(r"/welcome/\S+", made.stderr)[0]
    browser = requests.Session()
    browser.get(link)
    submit(browser, link, password1=PASSWORD, password2=PASSWORD)
    return browser


def submit(browser, address, files=None, **fields):
    fields["csrfmiddlewaretoken"] = browser.cookies["soulkeep_csrf"]
    answer = browser.post(address, fields, files=files)
    answer.raise_for_status()
    return answer


def wait_for(browser, address, words, seconds=180):
    eventually(lambda: words in browser.get(address).text or time.sleep(1), seconds)


def preview_upload(browser, installation, export):
    """Return the address of the import, once its preview is ready."""
    address = submit(browser, f"{installation.url}/import/juno/history/", {"upload": ("a.zip", export)}).url
    wait_for(browser, address, "Nothing is imported yet")
    return address
