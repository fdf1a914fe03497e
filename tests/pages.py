"""Filling in a page's form as a browser would, with every field that the page put in it."""

from html.parser import HTMLParser


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.textarea = {}, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "textarea" and "name" in given:
            self.textarea = given["name"]
            self.values[self.textarea] = ""
        elif tag == "input" and "name" in given:
            self.values.setdefault(given["name"], given.get("value") or "")

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea] += data

    def handle_endtag(self, tag):
        if tag == "textarea" and self.textarea:
            self.values[self.textarea] = self.values[self.textarea].removeprefix("\n")
            self.textarea = None


def read_fields(response):
    """The page's fields by name, with every box ticked."""
    parser = _Fields()
    parser.feed(response.text)
    return parser.values


def submit(client, address, fields, **changes):
    typed = {
        name: str(value).replace("\r\n", "\n").replace("\n", "\r\n")
        for name, value in (fields | changes).items()
    }
    return client.post(address, typed)
