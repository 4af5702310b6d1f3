"""`xemo corpus`."""

from pathlib import Path
from typing import Annotated

import typer

from xemo.cli.options import CsvOption
from xemo.cli.terminal import tell, terminal_progress, write_table
from xemo.corpus.load import load_corpus
from xemo.corpus.status import OK, check_recordings
from xemo.export.tables import corpus_table


def corpus(
    folder: Annotated[Path, typer.Argument(help="A folder of recordings.")], csv: CsvOption = None
) -> None:
    """List a folder's clips with their speakers and labels, and say which are skipped."""
    with terminal_progress() as progress:
        found = load_corpus(folder)
        statuses = check_recordings(found.recordings, progress)
    write_table(corpus_table(found, statuses), csv)
    skipped = len(statuses) - statuses.count(OK)
    tell(f"{found.layout}: {len(found.clips)} clips, {len(found.speakers)} speakers, {skipped} skipped.")
    for note in found.notes:
        tell(note)
