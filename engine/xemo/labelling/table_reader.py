"""Reading labels by ear back from a table, such as the one that they were exported to."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from xemo.corpus.listing import Listing
from xemo.corpus.sources.label_tables.file_index import NO_MATCH, FileIndex
from xemo.corpus.sources.label_tables.times import span_of
from xemo.data.tasks import SADNESS
from xemo.errors import XemoError
from xemo.labelling.candidates import Candidate
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.labelling.round import LabellingRound
from xemo.language import some_of, tr
from xemo.progress import SILENT, Progress
from xemo.results.predictions import Predictions
from xemo.tables.cells import read_cells
from xemo.tables.encodings import Decoder
from xemo.tables.grid import Grid
from xemo.tables.header import find_grid
from xemo.tables.headings import TIMES, is_blank, rank_as, unit_in
from xemo.text.emotions import meaning_of
from xemo.text.numbers import parse_number
from xemo.text.spelling import folded

_CANNOT_TELL = ("cannot tell", "can't tell", "can’t tell", "unclear", "unsure", "not sure")
_YES = ("yes", "y", "true", "1", "ja", "oui", "si", "wahr", "vrai", "verdadero")
_NO = ("no", "n", "false", "0", "nein", "non", "falsch", "faux", "falso")
_BLIND, _SAD_OFFERED = tr("the listener was blind"), tr("“sad” was among the answers")


class ReadLabels(NamedTuple):
    """The labels that a table gave, and the rows that gave none."""

    labels: list[HumanLabel]
    unmatched: list[str]
    """The rows that fit no analysed utterance, each with its place in the table and the reason."""


def read_label_table(path: Path, predictions: Predictions, progress: Progress = SILENT) -> ReadLabels:
    """Read a table of labels by ear, and give each row to the utterance that it overlaps most.

    A row with no purpose belongs to the check.
    """
    by_file = defaultdict(list)
    for each in LabellingRound(predictions, progress).candidates:
        by_file[each.recording.path].append(each)
    files = list(dict.fromkeys(each.recording.path for each in predictions))
    index, tables = _tables_in(path, files, progress)
    given: dict[tuple[Purpose, Candidate], tuple[str, HumanLabel]] = {}
    unmatched, unstated = [], set[tuple[Purpose, Candidate]]()
    for grid, roles in tables:
        units = {role: unit_in(grid.given[roles[role]]) or "s" for role in TIMES if role in roles}
        last = max(at for at, heading in enumerate(grid.given) if heading)
        for number, cells in grid.rows:
            progress.check()
            where = tr("{}, row {}").format(grid.sheet.name, number)
            cell = {role: "" if is_blank(cells[at]) else cells[at] for role, at in roles.items()}
            found = [files[at] for at in _files_named(cell["file"], index)]
            try:
                if found[1:]:
                    problem = tr("“{}” could be any of {}. Put its folder before its name.")
                    raise XemoError(problem.format(cell["file"], some_of(list(map(str, found)))))
                if found and grid.sheet.splits_at_commas and any(cells[last + 1 :]):
                    raise XemoError(
                        tr("it has more cells than there are headings. Put 3,5 in quotation marks.")
                    )
                if not found:
                    if cell["file"] and (cell.get("emotion") or cell.get("valence")):
                        unmatched.append(tr("{}: there is no recording “{}”").format(where, cell["file"]))
                    continue
                purpose, meaning = _read_purpose(cell.get("purpose", "")), _read_meaning(cell, predictions)
                chance, is_blind = (
                    _read_chance(cell.get("chance", "")),
                    _read_yes_or_no(cell.get("blind", ""), _BLIND),
                )
                is_sad_offered = _read_yes_or_no(cell.get("sad_offered", ""), _SAD_OFFERED)
                candidate = _utterance_of_row(by_file[found[0]], cell, units, found[0])
            except XemoError as error:
                raise XemoError(f"{where}: {error}") from error
            if isinstance(candidate, str):
                unmatched.append(f"{where}: {candidate}")
                continue
            label = replace(
                candidate.labelled(purpose, *meaning),
                chance=chance,
                is_blind=is_blind,
                is_sad_offered=bool(is_sad_offered),
            )
            if is_sad_offered is None:
                unstated.add((purpose, candidate))
            earlier, other = given.setdefault((purpose, candidate), (where, label))
            if other != label:
                problem = tr("{} and {} give one utterance different labels. Keep one of them.")
                raise XemoError(problem.format(earlier, where))
    if not given:
        raise XemoError(
            " ".join([tr("{} has no label for these recordings.").format(path.name), *unmatched[:1]])
        )
    # Where the table does not say, a listener who ever answered "sad" is taken to have had that choice.
    said_sad = {key[0] for key in unstated if given[key][1].emotion == SADNESS}
    labels = [
        replace(label, is_sad_offered=True) if key in unstated and label.purpose in said_sad else label
        for key, (_, label) in given.items()
    ]
    return ReadLabels(labels, unmatched)


def _files_named(name: str, index: FileIndex) -> list[int]:
    """Return the positions of the files that a name can mean. `P03/pre.wav` never means `P01/pre.wav`."""
    places, closeness = index.find(name) if name else NO_MATCH
    is_elsewhere = closeness < 2 and len(PureWindowsPath(name).parts) > 1
    return [at for at in places if not (is_elsewhere and "/" in index.listing.audio[at])]


def check_label_table(path: Path, files: Sequence[Path]) -> None:
    """Refuse a table that names none of these files, before the long work of analysing them."""
    index, tables = _tables_in(path, list(dict.fromkeys(files)), SILENT)
    names = (cells[roles["file"]] for grid, roles in tables for _, cells in grid.rows)
    if not any(name and index.find(name).files for name in names):
        raise XemoError(tr("{} has no label for these recordings.").format(path.name))


def _tables_in(
    path: Path, files: Sequence[Path], progress: Progress
) -> tuple[FileIndex, list[tuple[Grid, dict[str, int]]]]:
    """Return an index of the files, and each table of labels with the positions of its columns by role."""
    root = Path(os.path.commonpath([each.absolute().parent for each in files]))
    index = FileIndex(Listing(root, [each.absolute().relative_to(root).as_posix() for each in files]))
    sheets = read_cells(path, Decoder(None), progress)
    grids = [find_grid(sheet, index.is_named_in) for sheet in sheets if sheet.rows]
    tables = [
        (grid, roles)
        for grid in grids
        if "file" in (roles := _columns_by_role(grid)) and roles.keys() & {"emotion", "valence"}
    ]
    if not tables:
        problem = tr(
            "{} is no table of labels by ear. It needs the columns “file”, and “valence” or “emotion”."
        )
        raise XemoError(problem.format(path.name))
    return index, tables


def _columns_by_role(grid: Grid) -> dict[str, int]:
    """Return the position of the column whose heading best fits each role, such as "file" or "emotion"."""
    roles = {}
    for role in ("file", *TIMES, "emotion", "valence", "purpose", "chance", "blind", "sad_offered"):
        ranks = {at: rank for at, name in enumerate(grid.given) if (rank := rank_as(role, name)) is not None}
        if ranks:
            roles[role] = min(ranks, key=ranks.__getitem__)
    return roles


def _read_purpose(cell: str) -> Purpose:
    """Read a label's purpose. An empty cell means the check."""
    try:
        return Purpose(folded(cell.replace("_", " ")).strip(".") or Purpose.CHECK)
    except ValueError:
        problem = tr("“{}” is no purpose. The purposes are {}.")
        raise XemoError(problem.format(cell, ", ".join(Purpose))) from None


def _read_chance(cell: str) -> float | None:
    """Read a chance, which a spreadsheet may show as a percentage."""
    if not cell:
        return None
    number = parse_number(cell.removesuffix("%").strip())
    chance = (number or 0) / (100 if cell.endswith("%") else 1)
    if not 0 < chance <= 1:
        problem = tr(
            "“{}” is no chance. Write a number above 0 and at most 1, "
            "or leave it empty for a simple random sample."
        )
        raise XemoError(problem.format(cell))
    return chance


def _read_yes_or_no(cell: str, question: str) -> bool | None:
    """Read yes or no in several languages, or None from an empty cell. `question` is for the error."""
    word = folded(cell).strip(".")
    if word and word not in (*_YES, *_NO):
        problem = tr("“{}” does not say whether {}. Write yes or no, or leave it empty.")
        raise XemoError(problem.format(cell, question))
    return word in _YES if word else None


def _read_meaning(cell: Mapping[str, str], predictions: Predictions) -> tuple[str, str]:
    """Return a row's emotion and valence. An emotion alone has the valence that the model gives it."""
    model, emotion, valence = predictions.model, "", ""
    classes = {folded(name): name for task in model.pipeline.heads for name in model.classes(task)}
    for word in filter(None, (cell.get("emotion"), cell.get("valence"))):
        if folded(word) in _CANNOT_TELL:
            continue
        if not (meant := meaning_of(word)) and folded(word) not in classes:
            problem = tr("“{}” is no emotion or valence. Write negative, neutral or positive.")
            raise XemoError(problem.format(word))
        named, usual = meant or (classes[folded(word)], "")
        if word == cell.get("emotion") or named not in ("", "neutral"):
            emotion = emotion or named
        valence = (
            (model.valence_of(named) if named and word != cell.get("valence") else "") or usual or valence
        )
    return emotion, valence


def _utterance_of_row(
    candidates: Sequence[Candidate], cell: Mapping[str, str], units: Mapping[str, str], audio: Path
) -> Candidate | str:
    """Return the utterance that a row is about, or the reason why there is none."""
    is_timed = "start" in cell and ("end" in cell or "duration" in cell)
    if is_timed and cell.get("end") and not cell["start"]:
        raise XemoError(tr("it has an end but no start. Give both times, or neither."))
    span = span_of(cell, units, audio) if is_timed else None
    if span is None and candidates[1:]:
        return tr("{} has several utterances, and the row has no times").format(audio.name)

    def overlap(each: Candidate) -> float:
        """Return the seconds shared with the row, or 0 unless that is over half the shorter of the two."""
        assert each.recording.span
        start, end = each.recording.span
        first, last = span or (start, end)
        shared = min(end, last) - max(start, first)
        # The label of a turn that is left out must not pass to a neighbour that it only touches.
        return shared if shared > min(end - start, last - first) / 2 else 0

    best = max(candidates, key=overlap, default=None)
    return best if best and overlap(best) > 0 else tr("nothing was analysed there in {}").format(audio.name)
