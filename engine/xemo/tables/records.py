"""Reading JSON and JSON Lines as records, including Label Studio's exports."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from xemo.audio.decode import SUFFIXES
from xemo.errors import XemoError
from xemo.language import tr
from xemo.tables.headings import count_headings, is_heading_for
from xemo.text.emotions import meaning_of
from xemo.text.file_names import suffix_of

Record = dict[str, Any]

_SPACE = re.compile(r"\s*")
_TRANSCRIPTS = {"segments", "transcription", "chunks"}


def read_records(path: Path, text: str) -> list[Record]:
    """Return the records without nesting, except that a list stays as JSON text. A transcript gives none."""
    try:
        return [_flat(record) for value in _values(text) for record in _records(value)]
    except json.JSONDecodeError as error:
        problem = tr("{}, line {}: this is not valid JSON. Mend the line, or export the file again.")
        raise XemoError(problem.format(path.name, error.lineno)) from error
    except (ValueError, RecursionError, AttributeError, TypeError) as error:
        raise XemoError(tr("{} is JSON of a kind that is no table.").format(path.name)) from error


def _values(text: str) -> Iterator[Any]:
    """Yield each JSON value in the text. JSON Lines has one on every line."""
    decoder, place = json.JSONDecoder(strict=False), 0
    while (gap := _SPACE.match(text, place)) and gap.end() < len(text):
        value, place = decoder.raw_decode(text, gap.end())
        yield value


def _records(value: Any) -> Iterator[Record]:
    """Yield the records in a value, in any of the shapes that pandas and speech toolkits write."""
    if isinstance(value, list) and _are_rows(value):
        is_headed = count_headings(map(str, value[0])) > 1
        headings = value[0] if is_headed else [f"Column {place + 1}" for place in range(len(value[0]))]
        yield from (dict(zip(map(str, headings), row, strict=False)) for row in value[is_headed:])
    elif isinstance(value, list):
        yield from (record for each in value if isinstance(each, dict) for record in _of_task(each))
    elif isinstance(value, dict):
        names_a_file = any(is_heading_for(key, "file") for key in value)
        lists = [
            each for each in value.values() if isinstance(each, list) and each and isinstance(each[0], dict)
        ]
        nested = all(isinstance(each, dict) for each in value.values())
        if nested and not names_a_file:
            yield from ({"id": key} | each for key, each in value.items())
        elif nested and len({tuple(each) for each in value.values()}) == 1:
            yield from _of_columns(value)
        elif isinstance(value.get("columns"), list) and _are_rows(value.get("data")):
            yield from (dict(zip(map(str, value["columns"]), row, strict=True)) for row in value["data"])
        elif names_a_file and _are_rows(list(value.values())):
            yield from _of_columns({heading: dict(enumerate(cells)) for heading, cells in value.items()})
        elif names_a_file:
            yield from _of_task(value)
        elif all(suffix_of(key) in SUFFIXES for key in value) or _are_labels_by_name(value):
            yield from ({"file": key, "label": each} for key, each in value.items())
        elif not any(isinstance(value.get(key), list) for key in _TRANSCRIPTS):
            yield from _records(lists[0]) if len(lists) == 1 else [value]


def _are_rows(value: Any) -> bool:
    """Tell whether a value is a list of lists that all have the same length."""
    is_nested = isinstance(value, list) and all(isinstance(each, list) for each in value)
    return is_nested and len(set(map(len, value))) == 1


def _are_labels_by_name(value: Record) -> bool:
    """Tell whether an object gives an emotion for each recording's name."""
    emotions = sum(isinstance(each, str) and meaning_of(each) is not None for each in value.values())
    return 2 * emotions > len(value) and not count_headings(value)


def _of_columns(columns: dict[str, dict[Any, Any]]) -> Iterator[Record]:
    """Turn a table that is stored column by column, as pandas writes it, into records."""
    rows: dict[str, Record] = defaultdict(dict)
    for heading, cells in columns.items():
        for row, cell in cells.items():
            rows[row][heading] = cell
    return iter(rows.values())


def _of_task(task: Record) -> Iterator[Record]:
    """Yield a record for each annotation of a Label Studio task, and none for its models' predictions."""
    if not (isinstance(task.get("data"), dict) and isinstance(task.get("annotations"), list)):
        yield task
        return
    annotations = [each for each in task["annotations"] if not each.get("was_cancelled")]
    for number, annotation in enumerate(annotations or [{}], 1):
        results = defaultdict(list)
        for result in annotation.get("result") or ():
            if "from_name" in result:
                results[result["from_name"]].append(result.get("value"))
        who = annotation.get("completed_by", number)
        rater = {"annotator": who.get("id") if isinstance(who, dict) else who} if annotations[1:] else {}
        yield task["data"] | results | rater


def _flat(record: Record) -> Record:
    """Lift the values of nested objects to the top of the record."""
    flat = {key: value for key, value in record.items() if not isinstance(value, dict)}
    for key, value in record.items():
        if isinstance(value, dict):
            for inner, cell in _flat(value).items():
                flat[key if inner == "choices" else f"{key}.{inner}" if inner in flat else inner] = cell
    return {
        unicodedata.normalize("NFC", key): json.dumps(cell, ensure_ascii=False)
        if isinstance(cell, list)
        else cell
        for key, cell in flat.items()
    }
