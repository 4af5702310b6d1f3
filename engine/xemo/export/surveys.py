"""The tables of summaries and of features."""

from collections.abc import Sequence

from xemo.export.spreadsheet import CsvTable
from xemo.model.model import Model
from xemo.results.summary import Summary
from xemo.segments.selection import Survey


def summary_table(
    summaries: Sequence[Summary], classes: Sequence[str], model: Model, of_files: bool
) -> CsvTable:
    who = ("file", "speaker") if of_files else ("speaker",)
    yield *who, "utterances", "seconds", *(f"share_{name}" for name in classes), "mean_valence", "model"
    for each in summaries:
        recordings = [prediction.recording for prediction in each.predictions]
        speakers = ", ".join(dict.fromkeys(recording.speaker for recording in recordings))
        yield (
            *((recordings[0].path, speakers) if of_files else (speakers,)),
            each.utterances,
            round(each.seconds, 3),
            *(round(each.shares.get(name, 0.0), 4) if each.utterances else None for name in classes),
            None if each.valence is None else round(each.valence, 4),
            model.card.signature,
        )


def feature_table(survey: Survey) -> CsvTable:
    features, card = survey.features, survey.model.card
    names = [f"{card.features}_{number}" for number in range(1, card.width + 1)]
    yield "file", "start", "end", "speaker", *names, "extractor", "model"
    for position, (start, end), row in zip(
        features.positions, features.spans.tolist(), features.rows, strict=True
    ):
        recording = features.recordings[position]
        values = [float(f"{value:.9g}") for value in row.tolist()]
        where = (recording.path, round(start, 3), round(end, 3), recording.speaker)
        yield *where, *values, card.features_version, card.signature
