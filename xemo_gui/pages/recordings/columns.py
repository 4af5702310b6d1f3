"""The columns of the Recordings page's tables."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from xemo.language import tr
from xemo.project.voice_groups import VoiceGroup
from xemo.results.predictions import Prediction
from xemo.results.summary import Summary
from xemo_gui.theme import look, marked
from xemo_gui.widgets.table_view import Column
from xemo_gui.wording import clock, confidence_in_words


def file_title(path: Path) -> str:
    """Return a file's name behind that of its folder."""
    return "/".join(path.parts[-2:])


def _file_name(prediction: Prediction) -> str:
    return file_title(prediction.recording.path)


def _number_column(title: str, value: Callable[[Any], float | None], form: str, width: int) -> Column:
    """Return a column that shows a number in the format `form`, and sorts by that number."""
    return Column(
        title,
        lambda each: "" if (number := value(each)) is None else format(number, form),
        width,
        key=lambda each: -math.inf if (number := value(each)) is None else number,
    )


def _score_columns(rows: Sequence[Prediction]) -> list[Column]:
    """Return a column for each score that the model gives, and for the voice measures if there are any."""
    valence = _number_column(tr("Valence"), lambda each: each.valence_score, "+z.2f", 80)
    arousal = _number_column(tr("Arousal"), lambda each: each.arousal_score, "+z.2f", 80)
    sadness = _number_column(tr("Sounds sad"), lambda each: each.sadness_score, ".2f", 95)
    measures = [
        _number_column(title, attrgetter(f"measures.{name}"), form, width)
        for title, name, form, width in (
            (tr("Pitch, st"), "pitch_median_st", "z.1f", 80),
            (tr("Range, st"), "pitch_range_st", ".1f", 85),
            (tr("Loudness, dBFS"), "loudness_dbfs", "z.1f", 120),
            (tr("Syllables/s"), "speaking_rate_syll_per_s", ".1f", 95),
            (tr("Pauses"), "pauses", ",d", 75),
            (tr("Pauses/min"), "pauses_per_min", ".1f", 95),
        )
    ]
    has_valence = any(each.among.valence_scores is not None for each in rows)
    has_arousal = any(each.among.arousal_scores is not None for each in rows)
    has_sadness = any(each.among.sadness_scores is not None for each in rows)
    return [
        *([valence] if has_valence else []),
        *([arousal] if has_arousal else []),
        *([sadness] if has_sadness else []),
        *(measures if _are_measured(rows) else []),
    ]


def _are_measured(rows: Sequence[Prediction]) -> bool:
    """Tell whether the rows have voice measures. Their columns leave no spare room, so the table scrolls."""
    return rows[0].among.prosody is not None


def _colour(row: Prediction) -> str:
    return look.colours.muted if row.segment.is_left_out else look.colours.of_class(row.valence)


def _class_or_reason(row: Prediction, briefly: bool) -> str:
    """Return a row's class, or the reason why it has none. `briefly` shortens a reason for leaving it out."""
    if briefly and row.segment.is_left_out:
        return tr("left out")
    return marked(row.label, row.valence) or row.status


def _section_column(name: str) -> Column:
    return Column(name, lambda each: each.segment.columns.get(name, ""), 100)


def _words_colour(row: Prediction) -> str | None:
    return look.colours.muted if row.segment.is_left_out else None


def utterance_columns(rows: Sequence[Prediction], sections: Sequence[str]) -> list[Column]:
    """Return the columns that would not be empty. `sections` names those that hold sections."""
    has_words, wide = any(each.segment.text for each in rows), 260 if _are_measured(rows) else 0
    words = Column(tr("Words"), lambda each: each.segment.text, wide, colour=_words_colour)
    speaker = Column(tr("Speaker"), lambda each: each.recording.speaker, 110)
    notes = [Column(tr("Note"), lambda each: each.audio_note, wide)]
    return [
        Column(tr("File"), _file_name, 130 if has_words or wide else 0),
        Column(tr("Start"), lambda each: clock(each.start), 75, key=lambda each: each.start or 0),
        Column(tr("End"), lambda each: clock(each.end), 75, key=lambda each: each.end or 0),
        *([speaker] if any(each.recording.speaker for each in rows) else []),
        *map(_section_column, sections),
        *([words] if has_words else []),
        Column(
            tr("Sounds"),
            partial(_class_or_reason, briefly=bool(has_words or wide)),
            130 if has_words or wide else 220,
            colour=_colour,
        ),
        Column(
            tr("Confidence"),
            lambda each: confidence_in_words(each.probabilities) if each.probabilities else "",
            110,
            key=lambda each: max(each.probabilities.values(), default=0),
        ),
        *_score_columns(rows),
        *(notes if any(each.audio_note for each in rows) else []),
    ]


def _whereabouts(group: VoiceGroup) -> str:
    """Name the recording that a voice speaks in, or count them if there are several."""
    return (
        tr("{:,} recordings").format(group.recordings) if group.recordings > 1 else _file_name(group.sample)
    )


VOICE_COLUMNS = [
    Column(tr("Voice"), lambda each: each.voice.speaker or tr("(not named)")),
    Column(tr("Speaks in"), _whereabouts),
    Column(tr("Speech"), lambda each: clock(each.seconds), 85, key=lambda each: each.seconds),
    Column(tr("Analysed"), lambda each: tr("left out") if each.voice.left_out else tr("yes"), 110),
]


def summary_columns(
    rows: Sequence[Prediction], summaries: Sequence[Summary], classes: dict[str, str], of_files: bool
) -> list[Column]:
    """Return the columns of the table of files, or of speakers. `classes` maps each class to its heading."""

    def share(name: str, summary: Summary) -> float | None:
        return summary.shares.get(name, 0) if summary.utterances else None

    def who(summary: Summary) -> str:
        first = summary.predictions[0]
        return _file_name(first) if of_files else first.recording.speaker or tr("(not named)")

    def own(name: str) -> Column:
        return Column(name, lambda each: each.columns.get(name, ""), 90)

    # An ID that only repeats the speaker is not worth its room.
    names = dict.fromkeys(
        name for each in summaries for name, cell in each.columns.items() if cell != who(each)
    )
    # A long sheet must not push the results out of sight.
    leading, rest = list(names)[:3], list(names)[3:]
    return [
        Column(
            tr("File") if of_files else tr("Speaker"),
            who,
            150 if _are_measured(rows) else 0 if len(classes) + len(names) < 5 else 220,
        ),
        *map(own, leading),
        Column(tr("Utterances"), lambda each: f"{each.utterances:,}", 100, key=lambda each: each.utterances),
        Column(tr("Speech"), lambda each: clock(each.seconds), 85, key=lambda each: each.seconds),
        *(_number_column(title, partial(share, name), ".0%", 100) for name, title in classes.items()),
        *_score_columns(rows),
        *map(own, rest),
    ]
