"""The Connect, Import and prompt inspector pages."""
