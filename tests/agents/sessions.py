"""What the server holds of a machine's sessions, and where a test's soul shows."""

EMAIL = "Remember that I am Ines Duarte, and I work as a dentist."


def list_sessions(machine):
    """Oldest first, each with the texts of its `messages`."""
    sessions = machine.api("GET", "sessions")["results"][::-1]
    for session in sessions:
        rows = machine.api("GET", f"sessions/{session['id']}/messages")["results"]
        session["messages"] = [row["text"] for row in rows]
    return sessions


def list_memories(machine):
    return [memory["text"] for memory in machine.api("GET", "memories")["results"]]


def count_soul(machine, request):
    """How often a line of its identity, and one of what it knows of its owner, reached the model."""
    identity = machine.api("GET", "files/self/identity.md")["content"]
    return request.text.count(max(identity.splitlines(), key=len)), request.text.count("Zanzibar")


def add_worktree(machine, folder):
    machine.run("git", "add", ".")
    machine.run("git", "-c", "user.name=Olive", "-c", "user.email=olive@example.org", "commit", "-m", "Start")
    machine.run("git", "worktree", "add", str(folder))
    return folder.resolve()
