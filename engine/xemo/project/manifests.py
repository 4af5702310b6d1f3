"""The entries that hold each corpus's manifest, the table of who is who.

A manifest is stored in blocks of rows, so that an edit in a large corpus rewrites only one small block.
"""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from xemo.corpus.manifest import Manifest
from xemo.corpus.manifest_file import manifest_from_json, manifest_to_json
from xemo.project.entries import Entries, named

BLOCK_ROWS = 1000
Manifests = Mapping[str, Manifest]
"""Manifests by the corpus's folder, spelt as in the corpus's own entry."""


def read_manifests(entries: Entries) -> Manifests:
    """Put the blocks together again. Raises ValueError, TypeError or LookupError where they are damaged."""
    blocks: dict[str, dict[int, Manifest]] = defaultdict(dict)
    for name, written in named(entries, "manifest").items():
        number, _, folder = name.partition(":")
        blocks[json.loads(folder)][int(number)] = manifest_from_json(written)
    return {
        folder: replace(own[0], rows=tuple(row for number in range(len(own)) for row in own[number].rows))
        for folder, own in blocks.items()
    }


def manifest_changes(old: Manifests, new: Manifests) -> tuple[list[str], dict[str, str]]:
    """Return the names of the entries that have gone, and the text of those that must be written."""
    before, after = _blocks(old), _blocks(new)
    changed = {
        name: json.dumps(manifest_to_json(block), separators=(",", ":"))
        for name, block in after.items()
        if block != before.get(name)
    }
    return list(before.keys() - after.keys()), changed


def _blocks(manifests: Manifests) -> dict[str, Manifest]:
    """Split each manifest. Block 0 has everything but the rows, and the later ones have only rows."""
    blocks = {}
    for folder, manifest in manifests.items():
        rows = manifest.rows
        parts = (Manifest(rows[start : start + BLOCK_ROWS]) for start in range(0, len(rows), BLOCK_ROWS))
        for number, block in enumerate([replace(manifest, rows=()), *parts]):
            blocks[f"manifest:{number}:{json.dumps(folder)}"] = block
    return blocks
