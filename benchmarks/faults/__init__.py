"""What the server does when things go wrong. docs/internals/figures.md has each command and its figures."""
