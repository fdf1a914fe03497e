from pathlib import Path

from serving.platforms.base import Mode, Platform, Setting, Slot, Wiring

FRONTMATTER = "---\ndescription: Who this agent is, from Soulkeep\nalwaysApply: true\n---\n\n"


class Cursor(Platform):
    slug, title = "cursor", "Cursor"

    def slots(self, mode: Mode) -> list[Slot]:
        # It ignores a rule that ends in .md.
        return [Slot(".cursor/rules/soulkeep.mdc", opening=FRONTMATTER, private=True)]

    def skills(self, mode: Mode) -> str:
        return ".cursor/skills"

    def settings(self, wiring: Wiring) -> list[Setting]:
        settings = [Setting(".cursor/mcp.json", ["mcpServers", "soulkeep"], wiring.mcp_server())]
        # Only its terminal agent has deny rules. A project's would replace the user's, so these join theirs.
        if (terminal := Path.home() / ".cursor/cli-config.json").exists():
            denied = [f"{tool}({folder}/**)" for folder in wiring.off_limits for tool in ("Read", "Write")]
            settings += [
                Setting(str(terminal), ["permissions", "deny"], rule, in_list=True)
                for rule in (*denied, "Shell(soulkeep)")
            ]
        return settings

    def advice(self, wiring: Wiring) -> list[str]:
        return ["Switch on the soulkeep server in Cursor's MCP settings."]


PLATFORM = Cursor()
