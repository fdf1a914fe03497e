"""The chat page, and the preview of a proposal."""
