"""A soul's places, and the sections of each. A page belongs to the section that its URL name starts with."""

from typing import NamedTuple


class Section(NamedTuple):
    label: str
    url_name: str
    other_prefixes: tuple[str, ...] = ()


class Place(NamedTuple):
    label: str
    icon: str
    """The id of a symbol in `static/icons.svg`."""
    sections: tuple[Section, ...]

    @property
    def url_name(self) -> str:
        return self.sections[0].url_name


WAITING = Place("Waiting", "waiting", (Section("Waiting", "soul-waiting"),))
PLACES = (
    Place("Home", "home", (Section("Home", "soul"),)),
    Place(
        "Identity",
        "identity",
        (
            Section("Files", "files", ("file",)),
            Section("Core values", "drift-values", ("drift-quotes", "drift-mark")),
            Section("Changes", "drift"),
            Section("Observations", "observations"),
            Section("Startup prompt", "inspector"),
        ),
    ),
    Place(
        "Work",
        "work",
        (
            Section("Goals", "goals", ("goal",)),
            Section("Reminders", "reminders", ("reminder",)),
            Section("Background work", "unprompted"),
            Section("Chat", "chat"),
        ),
    ),
    Place(
        "Memory",
        "memory",
        (
            Section("Memories", "memories", ("memory",)),
            Section("Conversations", "sessions", ("session",)),
            Section("About you", "relationship"),
            Section("People and things", "entities", ("entity",)),
            Section("Tidy up", "curation"),
            Section("Hidden", "hidden"),
            Section("Masked", "masked"),
        ),
    ),
    WAITING,
    Place(
        "Connections",
        "connections",
        (
            Section("Tools", "connect"),
            Section("Access tokens", "tokens", ("token",)),
            Section("Import and export", "transfer", ("import", "history")),
        ),
    ),
)
SETTINGS = Place(
    "Settings",
    "settings",
    (
        Section("General", "soul-settings", ("self-space",)),
        Section("Approval", "soul-policy"),
        Section("Health", "health-findings"),
        Section("Log", "log"),
    ),
)
_SEARCH = Place("Search", "search", (Section("Search", "soul-search"),))

_BY_PREFIX = {
    prefix: (place, section)
    for place in (*PLACES, SETTINGS, _SEARCH)
    for section in place.sections
    for prefix in (section.url_name, *section.other_prefixes)
}


def locate(url_name: str) -> tuple[Place, Section] | None:
    """Return the place and section of a page. The longest prefix wins."""
    matching = [prefix for prefix in _BY_PREFIX if url_name.startswith(prefix)]
    return _BY_PREFIX[max(matching, key=len)] if matching else None
