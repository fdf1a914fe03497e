"""The pages of accounts, souls, files, goals and proposals."""
