"""What a database or a backup holds, read without the code under test."""

import hashlib
import json
import zipfile

import numpy as np
from django.apps import apps


def everything(without=()):
    def plain(value):
        return value.tobytes() if isinstance(value, np.ndarray) else value

    return {
        model._meta.label: [
            {name: plain(value) for name, value in row.items() if name not in without}
            for row in model._base_manager.order_by("pk").values()
        ]
        for model in apps.get_models(include_auto_created=True)
        if model._meta.label != "memory.IndexSegment"
    }


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows(path, table):
    return [json.loads(line) for line in members(path)[f"tables/{table}.jsonl"].splitlines()]


def repack(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def with_manifest(path, change):
    files = members(path)
    manifest = json.loads(files["manifest.json"])
    change(manifest)
    repack(path, files | {"manifest.json": json.dumps(manifest)})


def with_table(path, table, content):
    """With a checksum that agrees."""
    repack(path, members(path) | {f"tables/{table}.jsonl": content})
    entry = {"rows": len(content.splitlines()), "sha256": hashlib.sha256(content).hexdigest()}
    with_manifest(path, lambda manifest: manifest["tables"][table].update(entry))
