"""`xemo predict`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import xemo
from xemo.annotations.transcripts.files import transcripts_with_speakers
from xemo.cli.corpus import with_options
from xemo.cli.options import (
    AnswerOption,
    ChannelOption,
    CsvOption,
    MeasuresOption,
    ModelOption,
    NoAdaptOption,
    SectionsOption,
    SheetOption,
    SpeakersOption,
    TaskOption,
    TierOption,
    TranscriptsOption,
    WithoutOption,
    folder_settings,
    model_from,
    recipe_from,
    voices_from,
)
from xemo.cli.terminal import as_file, tell, terminal_progress, write_table
from xemo.corpus.load import gather_clips
from xemo.errors import XemoError
from xemo.export.intervals import save_annotations
from xemo.export.spreadsheet import save_csv
from xemo.export.tables import feature_table, summary_table
from xemo.language import some_of
from xemo.results.predictions import audio_notes, prediction_table
from xemo.results.sections import without_sections
from xemo.segments.sections import Sections
from xemo.segments.selection import Selection, check_tier
from xemo.system.outputs import check_outputs


def _folder_option(what: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="FOLDER", help=f"Also write {what} for each recording.")  # type: ignore[no-any-return]


def _table_option(what: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="OUT", help=f"Also write {what}, as CSV.")  # type: ignore[no-any-return]


def predict(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Audio files, or folders of them.")],
    model: ModelOption = None,
    task: TaskOption = None,
    no_adapt: NoAdaptOption = False,
    channel: ChannelOption = None,
    tier: TierOption = None,
    sections: SectionsOption = None,
    speakers: SpeakersOption = "auto",
    without: WithoutOption = None,
    transcripts: TranscriptsOption = False,
    measures: MeasuresOption = False,
    sheet: SheetOption = None,
    answer: AnswerOption = None,
    csv: CsvOption = None,
    textgrid: Annotated[Path | None, _folder_option("a Praat TextGrid")] = None,
    elan: Annotated[Path | None, _folder_option("an ELAN file")] = None,
    audacity: Annotated[Path | None, _folder_option("Audacity labels")] = None,
    rttm: Annotated[Path | None, _folder_option("who speaks when, as RTTM,")] = None,
    files_csv: Annotated[Path | None, _table_option("a summary of each file")] = None,
    speakers_csv: Annotated[Path | None, _table_option("a summary of each speaker")] = None,
    features_csv: Annotated[Path | None, _table_option("the features")] = None,
) -> None:
    """Give the class of each short file, and of each utterance in a long one."""
    loaded = model_from(model)
    task = loaded.task_for(task)
    voices = voices_from(speakers, without, transcripts)
    folders = {"textgrid": textgrid, "elan": elan, "audacity": audacity, "rttm": rttm}
    check_outputs(
        {"utterances": as_file(csv), "files": files_csv, "speakers": speakers_csv, "features": features_csv}
    )
    for folder in folders.values():
        if folder and folder.is_file():
            raise XemoError(f"Cannot write into {folder}: it is a file. Give the name of a folder.")
    with terminal_progress() as progress:
        settings_for = partial(folder_settings, recipe_from(None, answer), sheet=sheet)
        clips = gather_clips(paths, progress, tell, settings_for, with_options)
        for name in (tier, sections):
            if name is not None:
                check_tier(name, (clip.recording.path for clip in clips), progress)
        selection = Selection(channel and channel - 1, tier, voices, sections=Sections(sections))
        predictions = xemo.predict(loaded, clips, task, not no_adapt, progress, selection)
        if measures:
            predictions = predictions.with_measures(progress)
        with_voices = {
            each.recording.path: each.recording.tracks for each in predictions if each.segment.turn
        }
        unused = {} if transcripts else transcripts_with_speakers(with_voices, progress)
    write_table(prediction_table(predictions), csv, "utterances")
    for note in audio_notes(predictions):
        tell(note)
    if sections is not None and (lacking := without_sections(predictions, sections)):
        tell(f"No speech lies in a section of “{sections}” in {some_of([path.name for path in lacking])}.")
    if unused:
        names = some_of([path.name for path in dict.fromkeys(unused.values())])
        tell(f"Found a transcript with speakers: {names}. Add --transcripts to use its turns and names.")
    for kind, folder in folders.items():
        if folder:
            tell(f"Files written to {folder}: {len(save_annotations(predictions, kind, folder))}")
    if files_csv:
        save_csv(summary_table(predictions, of_files=True), files_csv, "files")
    if speakers_csv:
        save_csv(summary_table(predictions, of_files=False), speakers_csv, "speakers")
    if features_csv:
        save_csv(feature_table(predictions), features_csv, "features")
