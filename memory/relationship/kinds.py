"""The three kinds of draft (portrait, user model, persona): each one's file, interval and evidence."""

from dataclasses import dataclass

from identity.errors import Forbidden, NotFound
from identity.files import paths, revisions, roles
from identity.models import Soul
from memory.models import Facet


@dataclass(frozen=True)
class DraftKind:
    name: Facet.Kind
    path: str
    days: int
    """Activity days from one draft to the next."""
    sources: tuple[str, ...]

    def __str__(self) -> str:
        return str(self.name.label)

    def in_use(self, soul: Soul) -> bool:
        return paths.get_served_path(self.path, soul.self_space) is not None

    def text(self, soul: Soul) -> str:
        return revisions.get_or_build_file(soul, self.path).live_content


PORTRAIT = DraftKind(Facet.Kind.PORTRAIT, roles.PORTRAIT.pattern, 3, ("memory", "session", "message"))
USER_MODEL = DraftKind(
    Facet.Kind.USER_MODEL, roles.USER_MODEL.pattern, 5, ("memory", "session", "message", "observation")
)
PERSONA = DraftKind(Facet.Kind.PERSONA, roles.PERSONA.pattern, 7, ("session", "message", "observation"))

ALL = {kind.name.value: kind for kind in (PORTRAIT, USER_MODEL, PERSONA)}


def get(soul: Soul, name: str) -> DraftKind:
    if name not in ALL:
        raise NotFound(f"There is no such thing to draft. There are: {', '.join(ALL)}.")
    if not ALL[name].in_use(soul):
        raise Forbidden(
            "Self space is off, so there is no persona. Only the owner can switch it on.",
            code="self_space_off",
        )
    return ALL[name]


def find_by_path(path: str) -> DraftKind | None:
    return next((kind for kind in ALL.values() if kind.path == paths.make_key(path)), None)
