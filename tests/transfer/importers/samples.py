"""Agents as their owners keep them, and a way to import one."""

import base64
import io
import json
import struct
import zipfile
import zlib

from serving.bootstrap import bootstrap
from transfer.importers import applying, planning
from transfer.importers.archive_reader import Tree

OPENCLAW = {
    "SOUL.md": "# SOUL.md\n\n## Core truths\n\nBe useful before you are pleasant.\n",
    "IDENTITY.md": "- **Name:**Wren\n  _(choose one)_\n- **Creature:** a café sparrow\n- **Avatar:**\n",
    "AGENTS.md": "---\n\nRead the day's note first.\n\n---\n\nAsk before you send mail.\n",
    "USER.md": "# About Sam\n\nSam keeps bees, and answers after six.\n",
    "TOOLS.md": "The printer is called Gutenberg.\n",
    "HEARTBEAT.md": "Look at the hive's scale each morning.\n",
    "BOOTSTRAP.md": "You have just been started. Pick a name.\n",
    "MEMORY.md": "# Memory\n\n## Family\n\n- Sam's sister Inês lives in Porto.\n"
    "- 2023-05-24: Sam sold the van.\n",
    "memory/2024-03-09.md": "# 2024-03-09\n\n## Hives\n\nThe east hive swarmed at noon.\n\nWe caught it.\n",
    "memory/README.md": "Daily notes go here.\n",
    "skills/weigh-hive/SKILL.md": "---\ndescription: Read the scale\n---\n\nTare it first.\n",
    "skills/weigh-hive/scale.py": "print(1)\n",
    ".env": "MAIL_KEY=hunter2hunter2\n",
}
GOALS = """---
description: What is on my desk
---
# goals

I keep this short on purpose.

## On the bench right now
- **Map the salt routes** — next: read the Lübeck ledgers
- Learn old weights
  - a long story, this one
  - Next: find a table
- [x] Index the letters

## Parked for winter
1. Visit the archive

## Completed
- (none yet)

---

Topics:
- [[identity]]
- [[methodology]]
"""
ARSCONTEXTA = {
    "CLAUDE.md": "# How this vault works\n\nOrient, work, persist.\n",
    "self/identity.md": "---\ntype: moc\n---\n# Marl\n\nI follow trade routes.\n",
    "self/methodology.md": "One claim to a note.\n",
    "self/values.md": "I distrust round numbers.\n",
    "self/goals.md": GOALS,
    "self/memory/I skim tables too fast.md": "It has cost us twice.\n",
    "ops/derivation.md": "---\nevolution: stable\n---\nChosen for research.\n",
    "claims/salt paid for the city walls.md": "---\ndescription: Tolls funded them\n"
    "created: 2022-11-03\n---\n"
    "# Salt paid for the city walls\n\nThe toll doubled in 1370.\n\n---\n\nTopics:\n- [[salt]]\n",
    "templates/claim.md": "# {{title}}\n",
}
NAMED = {
    "Tansy.md": "I am Tansy, and I speak plainly.\n",
    "instructions.md": "Start with Tansy.md.\n",
    "core/history.md": "I began as a shopping list.\n",
    "core/habits/mornings.md": "I greet no one before eight.\n",
    "index/people.md": "---\nload: on-demand\n---\nWho is who.\n",
    "playbook/review.md": "# Review\n\nRead it aloud.\n",
}
CARD = {
    "name": "Odile",
    "description": "{{char}} keeps a lighthouse.",
    "personality": "Dry and exact.",
    "scenario": "A storm is coming.",
    "first_mes": "Mind the third step.",
    "mes_example": "<START>\n{{user}}: Cold?\n{{char}}: Always.",
    "system_prompt": "Never leave the rock.",
    "post_history_instructions": "Answer in two lines.",
    "creator_notes": "Works best with a warm model.",
    "extensions": {"mood": "grey"},
    "character_book": {
        "entries": [
            {"keys": ["lamp"], "content": "The lamp burns whale oil.", "enabled": True, "constant": True},
            {"keys": ["ferry"], "content": "The ferry comes on Mondays.", "enabled": True},
            {"keys": ["ghost"], "content": "There is a ghost.", "enabled": False},
        ]
    },
}
LETTA = {
    "agents": [
        {
            "name": "Basil",
            "system": "Keep your blocks current.",
            "block_ids": ["b0", "b1", "b2", "b3"],
            "secrets": {"KEY": "marzipan-quartz"},
            "tool_exec_environment_variables": {"OTHER": "nougat-basalt"},
        },
        {"name": "Sage", "system": "Tidy up at night.", "block_ids": ["b4"]},
    ],
    "blocks": [
        {"id": "b0", "label": "/persona", "value": "I am a patient cook."},
        {"id": "b1", "label": "system/human/family", "value": "Kim has twins."},
        {"id": "b2", "label": "../../pantry", "value": "No more saffron."},
        {"id": "b3", "label": "../../pantry", "value": "The shop's code is marzipan-quartz"},
        {"id": "b4", "label": "persona", "value": "I only sweep."},
    ],
}
# Each with Python's codec, and the name that the owner is told.
LEGACY_TEXTS = [
    ("gbk", "GBK", "我是小满，一个安静的助手。我说话简短，不确定的时候会先问你。"),
    ("big5", "Big5", "我是小滿，一個安靜的助手。我說話簡短，不確定的時候會先問你。"),
    ("shift_jis", "Shift-JIS", "私はハルです。静かに話し、分からないときは先に質問します。"),
    ("euc_kr", "EUC-KR", "저는 하루입니다. 짧게 말하고, 모르는 것이 있으면 먼저 물어봅니다."),
    ("cp1251", "Windows-1251", "Меня зовут Вера. Я говорю коротко и спрашиваю, если не уверена."),
    ("cp1252", "Windows-1252", "Je m’appelle Élodie. Je parle peu, et je préfère demander d’abord."),
]


def tree(files):
    return Tree({path: data.encode() if isinstance(data, str) else data for path, data in files.items()})


def under(folder, files):
    return {f"{folder}/{path}": data for path, data in files.items()}


def on_disk(folder, files):
    for path, data in tree(files).files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return buffer.getvalue()


def card(version, **changes):
    return json.dumps({"spec": f"chara_card_v{version}", "data": CARD | changes})


def png(**cards):
    encoded = {key.encode(): base64.b64encode(data) for key, data in tree(cards).files.items()}
    texts = [(b"tEXt", b"%s\0%s" % pair) for pair in encoded.items()]
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0)), *texts, (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4) for kind, data in chunks
    )


def imported(actor, files, name="Guest"):
    soul, outcome = applying.create(actor, planning.build_plan(tree(files), name=name), name)
    assert sorted([*outcome.imported, *outcome.skipped]) == sorted(files)
    return soul, outcome


def prompt(actor, soul):
    soul.refresh_from_db()
    return bootstrap.build(actor, soul).prompt
