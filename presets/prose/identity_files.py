"""The identity and the methodology: who the agent is, and the standards that it works to."""

from collections.abc import Sequence

from presets.catalog import Standard
from presets.prose import owner_lines
from presets.prose.writer import Writer, bullets, document, paragraph

BORROWED_STANDARDS = 3


def identity(writer: Writer, notes: Sequence[str]) -> str:
    main, *others = (domain.identity for domain in writer.domains)
    derivation, say, shared = writer.derivation, writer.say, writer.shared
    values = [*main.values, *(other.values[0] for other in others)]
    job = owner_lines.job_line(derivation.answers.select(private=False).job)
    # An agent that keeps to the task has no cause to speak of moods, unless company is its task.
    minds_moods = derivation.emotional_awareness == "attentive" or derivation.relationship == "companion"
    return document(
        f"# {writer.name}",
        paragraph(shared("greeting"), job and shared("job")),
        job,
        paragraph(say(main.purpose), *(say(other.sideline) for other in others)),
        paragraph(shared(f"relationship.{derivation.relationship}"), shared("manner")),
        paragraph(shared("stance"), say(main.stance)),
        paragraph(shared("attention") if minds_moods else "", say(main.attention)),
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


def boundaries(writer: Writer) -> list[str]:
    return list(dict.fromkeys(writer.say(line) for each in writer.domains for line in each.method.boundaries))


def methodology(writer: Writer) -> str:
    """Write the methodology. It links only to the goals, because it is also served with self space off."""
    main, *others = writer.domains
    say, shared = writer.say, writer.shared

    def format_standards(standards: Sequence[Standard]) -> str:
        return bullets(paragraph(f"**{say(s.rule)}**", say(s.practice), say(s.why)) for s in standards)

    return document(
        f"# {shared('heading.method')}",
        say(main.method.opening),
        f"## {shared('heading.standards')}",
        format_standards(main.method.standards),
        *(
            f"## {other.title}\n\n{format_standards(other.method.standards[:BORROWED_STANDARDS])}"
            for other in others
        ),
        f"## {shared('heading.routine')}",
        paragraph(say(main.method.routine), shared("goals_link")),
        paragraph(shared("method.stance"), shared("method.attention")),
        f"## {shared('heading.boundaries')}",
        bullets(boundaries(writer)),
        f"## {shared('heading.open')}",
        shared("open_questions"),
        bullets(map(say, main.method.open_questions)),
    )
