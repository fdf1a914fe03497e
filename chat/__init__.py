"""The browser chat with a soul, and the preview of a proposal's effect on its answers."""
