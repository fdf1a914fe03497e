"""The length of a text as the platforms measure it."""


def count_utf16_units(text: str) -> int:
    """Count UTF-16 units, as the platforms written in JavaScript do: an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
