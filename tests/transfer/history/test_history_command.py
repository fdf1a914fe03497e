import json
import subprocess

from tests.transfer.history.exports import BEES, BREAD, conversation, zip_export


def test_the_command_previews_imports_lists_and_removes(installation):
    installation.init()
    broken = {"conversation_id": "broken", "title": "Torn page", "mapping": 7}
    export = zip_export(conversation("bees", *BEES), broken, conversation("bread", *BREAD))
    (installation.folder / "export.zip").write_bytes(export)

    def run(*arguments):
        return installation.set_up("import", "--into", "juno", *arguments)

    dry = run("export.zip", "--dry-run").stdout
    assert "new       2023-03-14  chatgpt:bees  Bees (messages: 2)" in dry and "skipped   Torn page: " in dry
    assert "No new conversation has" in run("export.zip", "--leave-out", "Cake").stderr
    assert "give --into" in installation.set_up("import", "export.zip", "--owner=olive", "--name=Wren").stderr
    assert "no imports" in run("--list").stdout

    done = run("export.zip", "--leave-out", "Bread", "--json")
    first = json.loads(done.stdout)
    assert first["counts"] == {
        "conversations": 1,
        "messages": 2,
        "facts": 0,
        "known": 0,
        "left_out": 1,
        "skipped": 1,
    }
    assert "Importing: 100%" in done.stderr
    assert "Nothing here is new." in run("export.zip").stdout
    assert "conversations: 1, messages: 2" in run("export.zip", "--include", "bread").stdout
    assert len(json.loads(run("--remove", first["import"], "--json").stdout)["imports"]) == 1


def test_a_claude_code_log_gets_the_project_name_that_its_hooks_would_give(installation):
    installation.init()
    project = installation.folder / "shop"
    subprocess.run(["git", "init", "-q", project], check=True)
    subprocess.run(
        ["git", "-C", project, "remote", "add", "origin", "git@example.org:acme/shop.git"], check=True
    )
    line = {
        "type": "user",
        "uuid": "u1",
        "parentUuid": None,
        "sessionId": "s1",
        "timestamp": "2025-02-03T04:05:06Z",
        "cwd": str(project),
        "message": {"role": "user", "content": "Why is the cart empty?"},
    }
    (installation.folder / "s1.jsonl").write_text(json.dumps(line) + "\n")
    result = installation.set_up("import", "s1.jsonl", "--into", "juno", "--json")
    [entry] = json.loads(result.stdout)["imported"]
    assert (entry["id"], entry["project"]) == ("claude-code:s1", "example.org/acme/shop")
