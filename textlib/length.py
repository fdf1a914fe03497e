"""The length of a text as the platforms measure it."""


def utf16_units(text: str) -> int:
    """A length as the platforms written in JavaScript count it: an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
