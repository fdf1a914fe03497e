"""What the server does when things go wrong. docs/faults.md has each command, its method and its figures."""
