"""The identity and the methodology: who the agent is, and the standards that it works to."""

from collections.abc import Sequence

from presets.catalog import Standard
from presets.derivation.cautions import matters
from presets.derivation.intentions import intentions
from presets.derivation.records import RELATIONSHIPS
from presets.prose.checks import is_clean
from presets.prose.writer import Writer, bullets, document, paragraph, quoted

BORROWED_STANDARDS = 3


def identity(writer: Writer, notes: Sequence[str]) -> str:
    main, *others = (domain.identity for domain in writer.domains)
    derivation, say, shared = writer.derivation, writer.say, writer.shared
    values = [*main.values, *(other.values[0] for other in others)]
    return document(
        f"# {writer.name}",
        paragraph(shared("greeting"), say(main.purpose), *(say(other.sideline) for other in others)),
        paragraph(_origin(writer), shared(f"relationship.{derivation.relationship}"), shared("manner")),
        paragraph(shared("stance"), say(main.stance)),
        paragraph(shared("attention"), say(main.attention)),
        quoted(shared("asked.manner"), writer.said("manner")),
        f"## {shared('heading.values')}",
        bullets([*map(say, values), shared("honesty")]),
        f"## {shared('heading.growth')}",
        paragraph(
            shared(f"evolution.{derivation.evolution}"),
            say(main.unknown),
            shared("first_note", link=f"[[{notes[0]}]]") if notes else "",
        ),
        shared("pointers"),
    )


def _origin(writer: Writer) -> str:
    """What the soul was made for. Where that touches the owner's own life, even that is their business."""
    tasks = [found.title for text in writer.said("goal") for found in intentions(text)]
    personal = any(domain.sensitive or domain.relationship == "companion" for domain in writer.domains)
    if not tasks or personal or any(map(matters, writer.said("life"))) or not is_clean(tasks[0]):
        return ""
    return writer.shared("origin", task=tasks[0][0].lower() + tasks[0][1:])


def methodology(writer: Writer) -> str:
    """Links only to the goals, because this file is also served when the rest of the self space is off."""
    main, *others = writer.domains
    say, shared = writer.say, writer.shared
    asked = writer.said("method")
    if writer.derivation.file_for("people") != RELATIONSHIPS:
        asked = writer.said("method", "people")

    def listed(standards: Sequence[Standard]) -> str:
        return bullets(paragraph(f"**{say(s.rule)}**", say(s.practice), say(s.why)) for s in standards)

    return document(
        f"# {shared('heading.method')}",
        say(main.method.opening),
        f"## {shared('heading.standards')}",
        listed(main.method.standards),
        *(f"## {other.title}\n\n{listed(other.method.standards[:BORROWED_STANDARDS])}" for other in others),
        f"## {shared('heading.routine')}",
        paragraph(say(main.method.routine), shared("goals_link")),
        paragraph(shared("method.stance"), shared("method.attention")),
        quoted(f"## {shared('heading.asked')}\n\n{shared('asked.method')}", asked),
        f"## {shared('heading.boundaries')}",
        bullets(dict.fromkeys(say(line) for domain in writer.domains for line in domain.method.boundaries)),
        f"## {shared('heading.open')}",
        shared("open_questions"),
        bullets(map(say, main.method.open_questions)),
    )
