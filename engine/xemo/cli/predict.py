"""`xemo predict`."""

from pathlib import Path
from typing import Annotated

import typer

from xemo.cli.options import CsvOption, ModelOption, NoAdaptOption, TaskOption, model_from
from xemo.cli.terminal import is_standard_output, tell, terminal_progress, write_table
from xemo.corpus.load import gather_clips
from xemo.errors import XemoError
from xemo.export.intervals import save_annotations
from xemo.export.spreadsheet import save_csv
from xemo.export.surveys import feature_table, summary_table
from xemo.export.tables import prediction_table
from xemo.model.predict import judge
from xemo.results.summary import by_file, by_speaker
from xemo.segments.selection import survey
from xemo.system.files import check_writable


def _folder(what: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="FOLDER", help=f"Also write {what} for each recording.")  # type: ignore[no-any-return]


def _table(what: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="OUT", help=f"Also write {what}, as CSV.")  # type: ignore[no-any-return]


def predict(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Audio files, or folders of them.")],
    model: ModelOption = None,
    task: TaskOption = None,
    no_adapt: NoAdaptOption = False,
    channel: Annotated[int | None, typer.Option(min=1, help="Judge one channel; 1 is the left.")] = None,
    tier: Annotated[
        str | None, typer.Option(help="Judge this tier of TextGrid or ELAN files beside.")
    ] = None,
    csv: CsvOption = None,
    textgrid: Annotated[Path | None, _folder("a Praat TextGrid")] = None,
    elan: Annotated[Path | None, _folder("an ELAN file")] = None,
    audacity: Annotated[Path | None, _folder("Audacity labels")] = None,
    files_csv: Annotated[Path | None, _table("a summary of each file")] = None,
    speakers_csv: Annotated[Path | None, _table("a summary of each speaker")] = None,
    features_csv: Annotated[Path | None, _table("the features")] = None,
) -> None:
    """Give the class of each short file, and of each utterance in a long one."""
    loaded = model_from(model)
    classes = loaded.classes(task)
    folders = {"textgrid": textgrid, "elan": elan, "audacity": audacity}
    if csv and not is_standard_output(csv):
        check_writable(csv)
    for table in filter(None, (files_csv, speakers_csv, features_csv)):
        check_writable(table)
    for folder in folders.values():
        if folder and folder.is_file():
            raise XemoError(f"Cannot write into {folder}: it is a file. Give the name of a folder.")
    with terminal_progress() as progress:
        measured = survey(
            loaded, gather_clips(paths, progress, tell), channel and channel - 1, tier, progress
        )
    predictions = judge(loaded, measured.features, task, not no_adapt)
    write_table(prediction_table(predictions, classes, measured.clips, loaded), csv)
    for kind, folder in folders.items():
        if folder:
            tell(f"Files written to {folder}: {len(save_annotations(predictions, loaded, kind, folder))}")
    if files_csv:
        save_csv(summary_table(by_file(predictions), classes, loaded, of_files=True), files_csv)
    if speakers_csv:
        save_csv(summary_table(by_speaker(predictions), classes, loaded, of_files=False), speakers_csv)
    if features_csv:
        save_csv(feature_table(measured), features_csv)
