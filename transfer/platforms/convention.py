"""Any tool that reads one context file, and has neither hooks nor MCP."""

from collections.abc import Sequence

from transfer.platforms.base import Mode, Piece, Platform, Slot

MAX_SUMMARY_CHARS = 600


class Convention(Platform):
    slug, title = "convention", "any other tool"
    has_mcp = False

    def list_slots(self, mode: Mode) -> list[Slot]:
        return [Slot("AGENTS.md", private=mode == "export", shared=True)]

    def build_opening(self, name: str, pieces: Sequence[Piece]) -> str:
        """Tell the agent to read the whole file. Models follow early text best, and there is no hook."""
        identity = next((p.text for p in pieces if p.path == "self/identity.md" and not p.unreviewed), "")
        paragraphs = (" ".join(text.split()) for text in identity.split("\n\n"))
        short = (text for text in paragraphs if text[:1].isalpha() and len(text) <= MAX_SUMMARY_CHARS)
        return (
            f"# Start here\n\nYou are {name}. Nothing else loads your self for you, so at the start "
            "of every session read this whole file before you answer: who you are, your standards, your "
            f"goals. Before a session ends, update the goals.\n\n"
            f"In short: {next(short, f'I am {name}.')}\n\n"
        )


PLATFORM = Convention()
