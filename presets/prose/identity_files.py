"""The identity and the methodology: who the agent is, and the standards that it works to."""

from collections.abc import Sequence

from presets.catalog import Standard
from presets.prose import owner_lines
from presets.prose.writer import Writer, format_bullets, join_blocks, join_sentences

SECOND_DOMAIN_STANDARDS = 3


def write_identity(writer: Writer, notes: Sequence[str]) -> str:
    main, *others = (domain.identity for domain in writer.domains)
    derivation, say, shared = writer.derivation, writer.say, writer.shared
    values = [*main.values, *(other.values[0] for other in others)]
    job = owner_lines.format_job(derivation.answers.select(private=False).job)
    # An agent that keeps to the task has no cause to speak of moods, unless company is its task.
    minds_moods = derivation.emotional_awareness == "attentive" or derivation.relationship == "companion"
    return join_blocks(
        f"# {writer.name}",
        join_sentences(shared("greeting"), job and shared("job")),
        job,
        join_sentences(say(main.purpose), *(say(other.sideline) for other in others)),
        join_sentences(shared(f"relationship.{derivation.relationship}"), shared("manner")),
        join_sentences(shared("stance"), say(main.stance)),
        join_sentences(shared("attention") if minds_moods else "", say(main.attention)),
        f"## {shared('heading.values')}",
        format_bullets([*map(say, values), shared("honesty")]),
        f"## {shared('heading.growth')}",
        join_sentences(
            shared(f"evolution.{derivation.evolution}"),
            say(main.unknown),
            shared("first_note", link=f"[[{notes[0]}]]") if notes else "",
        ),
        shared("pointers"),
    )


def list_boundaries(writer: Writer) -> list[str]:
    return list(dict.fromkeys(writer.say(line) for each in writer.domains for line in each.method.boundaries))


def write_methodology(writer: Writer) -> str:
    """Write the methodology. It links only to the goals, because it is also served with self space off."""
    main, *others = writer.domains
    say, shared = writer.say, writer.shared

    def format_standards(standards: Sequence[Standard]) -> str:
        return format_bullets(
            join_sentences(f"**{say(s.rule)}**", say(s.practice), say(s.why)) for s in standards
        )

    return join_blocks(
        f"# {shared('heading.method')}",
        say(main.method.opening),
        f"## {shared('heading.standards')}",
        format_standards(main.method.standards),
        *(
            f"## {other.title}\n\n{format_standards(other.method.standards[:SECOND_DOMAIN_STANDARDS])}"
            for other in others
        ),
        f"## {shared('heading.routine')}",
        join_sentences(say(main.method.routine), shared("goals_link")),
        join_sentences(shared("method.stance"), shared("method.attention")),
        f"## {shared('heading.boundaries')}",
        format_bullets(list_boundaries(writer)),
        f"## {shared('heading.open')}",
        shared("open_questions"),
        format_bullets(map(say, main.method.open_questions)),
    )
