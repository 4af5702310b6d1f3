"""The tables of clips, summaries and features."""

from collections import defaultdict
from collections.abc import Sequence

from xemo.corpus.assemble import interpret_labels
from xemo.corpus.clips import Corpus, column_names
from xemo.corpus.manifest import Origin, Role, Row
from xemo.corpus.sources.corrections import LEFT_OUT, ORIGINS, RESERVED_HEADINGS, list_headings
from xemo.corpus.user_columns import UserColumns
from xemo.data.tasks import Task
from xemo.export.spreadsheet import CsvTable
from xemo.measures.prosody import HEADINGS
from xemo.results.predictions import Prediction, rounded
from xemo.results.summary import by_file, by_speaker


def corpus_table(corpus: Corpus, statuses: Sequence[str], with_origins: bool = False) -> CsvTable:
    """Yield the headings, and then the manifest's rows. `statuses` has an item for each clip.

    A row that the user left out is listed, so that the list can be read back. A meeting's copy is not.
    """
    manifest = corpus.manifest
    own = list_headings(manifest)
    columns = UserColumns(manifest.headings)
    yield *own, *columns.headings(RESERVED_HEADINGS), *([ORIGINS] if with_origins else [])
    meanings = interpret_labels(list(manifest.rows), corpus.settings).meanings
    clips = zip(corpus.clips, statuses, strict=True)
    for row in manifest.rows:
        if row.counts:
            clip, status = next(clips)
            emotion, valence = clip.emotion, clip.valence
        elif row.cells[Role.LEFT_OUT].origin is Origin.SOUND:
            continue
        else:
            emotion, valence = meanings[row.value(Role.LABEL), row.value(Role.VALENCE)]
            status = f"{LEFT_OUT}: {row.value(Role.LEFT_OUT)}"
        span, channel = row.stretch
        yield (
            corpus.root / row.file,
            row.value(Role.SPEAKER),
            emotion,
            Task.VALENCE.label(emotion, valence),
            status,
            *((span or (None, None)) if "start" in own else ()),
            *([None if channel is None else channel + 1] if "channel" in own else []),
            *columns.cells(row.columns),
            *([_origins_of(row)] if with_origins else []),
        )


def _origins_of(row: Row) -> str:
    """Say where each of a row's values came from, grouping the columns that share an origin."""
    headings = defaultdict(list)
    for heading, cell in row.cells.items():
        if cell.value and heading is not Role.SHEET_ROW:
            headings[cell.origin_in_words].append(heading.value if isinstance(heading, Role) else heading)
    return "; ".join(f"{', '.join(names)}: {origin}" for origin, names in headings.items())


def summary_table(rows: Sequence[Prediction], of_files: bool) -> CsvTable:
    """Yield the headings, and then a summary of each file or, if `of_files` is false, of each speaker."""
    classes, signature = rows[0].among.classes, rows[0].among.model.card.signature
    who = ("file", "speaker") if of_files else ("speaker",)
    shares = [f"share_{name}" for name in classes]
    measures = HEADINGS if any(each.among.prosody is not None for each in rows) else ()
    own = *who, "utterances", "seconds", *shares, "mean_valence", "mean_arousal", *measures
    columns = UserColumns(column_names(each.segment for each in rows))
    knows_sadness = rows[0].among.sadness_scores is not None
    last = ["model", "mean_sadness"] if knows_sadness else ["model"]
    yield *own, *columns.headings([*own, *last]), *last
    for each in (by_file if of_files else by_speaker)(rows):
        speakers = ", ".join(each.speakers)
        yield (
            *((each.predictions[0].recording.path, speakers) if of_files else (speakers,)),
            each.utterances,
            round(each.seconds, 3),
            *(round(each.shares.get(name, 0.0), 4) if each.utterances else None for name in classes),
            rounded(each.valence_score, 4),
            rounded(each.arousal_score, 4),
            *(each.measures.cells if measures else []),
            *columns.cells(each.columns),
            signature,
            *([rounded(each.sadness_score, 4)] if knows_sadness else []),
        )


def feature_table(rows: Sequence[Prediction]) -> CsvTable:
    """Yield the headings, and then the feature vector of each usable segment."""
    card = rows[0].among.model.card
    names = [f"{card.features}_{number}" for number in range(1, card.width + 1)]
    yield "file", "start", "end", "speaker", *names, "extractor", "model"
    for each in rows:
        if each.row is not None:
            values = [float(f"{value:.9g}") for value in each.among.features.rows[each.row].tolist()]
            where = each.recording.path, rounded(each.start, 3), rounded(each.end, 3), each.recording.speaker
            yield *where, *values, card.features_version, card.signature
