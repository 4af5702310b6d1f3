"""`xemo study`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from xemo.cli.corpus import tell_remarks
from xemo.cli.options import (
    AnswerOption,
    ChannelOption,
    MeasuresOption,
    NoAdaptOption,
    SectionsOption,
    SheetOption,
    SpeakersOption,
    TierOption,
    TranscriptsOption,
    WithoutOption,
    folder_settings,
    recipe_from,
    voices_from,
)
from xemo.cli.terminal import as_file, show, tell, terminal_progress, write_table
from xemo.corpus.load import load_corpus
from xemo.errors import XemoError
from xemo.labelling.table_reader import check_label_table, read_label_table
from xemo.language import some_of
from xemo.model.file import load_model
from xemo.progress import Progress
from xemo.project.database import SUFFIX
from xemo.project.study_inputs import StudyInputs, read_study_inputs
from xemo.segments.sections import Sections
from xemo.segments.selection import Selection, check_tier
from xemo.study.analysis import Study
from xemo.study.columns import spelling_key
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign
from xemo.study.measures import VALENCE
from xemo.study.report import files, study_command
from xemo.study.report.command import CommandOption
from xemo.study.run import check_who_is_who, gather_study
from xemo.study.tables import effects_table, participant_table
from xemo.system.outputs import check_outputs


def study(
    folder: Annotated[Path, typer.Argument(help=f"A folder of recordings, or a project ({SUFFIX}).")],
    by: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="What to compare by; give one or two.")
    ] = None,
    against: Annotated[
        str, typer.Option(metavar="COLUMN", help="Give the slope on this numeric column.")
    ] = "",
    adjust: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Hold this column equal; repeat for more.")
    ] = None,
    primary: Annotated[
        str, typer.Option(metavar="CONTRAST", help="The primary question, as --effects-csv names it.")
    ] = "",
    sheet: SheetOption = None,
    measure: Annotated[
        str,
        typer.Option(metavar="NAME", help="A column of --csv, such as sadness_score or share_negative."),
    ] = VALENCE,
    only: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="Keep only this; repeat for more.")
    ] = None,
    baseline: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="Set the other values against this one.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="MODEL.xemo", help="By default, the starter adapted to FOLDER.")
    ] = None,
    no_adapt: NoAdaptOption = False,
    checked: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Exported labels by ear, to correct the estimates.")
    ] = None,
    speakers: SpeakersOption = "auto",
    without: WithoutOption = None,
    channel: ChannelOption = None,
    tier: TierOption = None,
    sections: SectionsOption = None,
    transcripts: TranscriptsOption = False,
    answer: AnswerOption = None,
    corpus: Annotated[
        str, typer.Option(metavar="NAME", help="Which of a project's corpora; by default its target.")
    ] = "",
    measures: MeasuresOption = False,
    csv: Annotated[Path | None, typer.Option(metavar="OUT", help="Write each participant's values.")] = None,
    effects_csv: Annotated[Path | None, typer.Option(metavar="OUT", help="Write the differences.")] = None,
    xlsx: Annotated[Path | None, typer.Option(metavar="OUT.xlsx", help="Write all tables.")] = None,
    report: Annotated[Path | None, typer.Option(metavar="OUT.html|.docx", help="Write a report.")] = None,
    figures: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write figures there, as SVG and PNG.")
    ] = None,
    r_script: Annotated[
        Path | None, typer.Option(metavar="OUT.R", help="Write an R script that recomputes the report.")
    ] = None,
) -> None:
    """Compare groups or visits, or relate speech to a score, with the participant as the unit."""
    if not (by or against):
        raise typer.BadParameter("give --by COLUMN, --against COLUMN, or both.")
    outputs = StudyOutputs(csv, effects_csv, xlsx, report, figures, r_script)
    outputs.check()
    options: list[CommandOption] = [
        *(("--answer", _without_home(each, folder)) for each in answer or ()),
        ("--sheet", folder / sheet if sheet and not sheet.exists() else sheet),
        ("--model", model),
        ("--no-adapt", no_adapt),
        ("--checked", checked),
        ("--speakers", speakers != "auto" and speakers),
        *(("--without", each) for each in without or ()),
        ("--channel", str(channel or "")),
        ("--tier", tier),
        ("--sections", sections),
        ("--transcripts", transcripts),
    ]
    if folder.suffix.lower() == SUFFIX and not folder.is_dir():
        if given := [option for option, value in options if value]:
            raise XemoError(f"A project has its own settings, so {given[0]} cannot be given with it.")
        inputs = read_study_inputs(folder, corpus)
        for note in inputs.notes:
            tell(note)
    elif corpus:
        raise XemoError(f"--corpus is for a project, and {folder} is none.")
    else:
        voices = voices_from(speakers, without, transcripts)
        selection = Selection(
            channel and channel - 1, tier, voices, sections=Sections(sections), adapt=not no_adapt
        )
        found = load_corpus(folder, folder_settings(recipe_from(None, answer), folder, sheet=sheet))
        check_who_is_who(found)
        tell_remarks(found)
        if checked:
            check_label_table(checked, [each.path for each in found.recordings])
        for name in (tier, sections):
            if name is not None:
                check_tier(name, (each.path for each in found.recordings))
        inputs = StudyInputs(found, load_model(model) if model else None, selection)
    design = StudyDesign(
        by=tuple(by or ()),
        against=against,
        adjust=tuple(adjust or ()),
        primary=primary,
        measure=measure,
        filters=_values_by_column("--only", only, inputs),
        baselines=_baselines(baseline, inputs),
    )
    with terminal_progress() as progress:
        data = gather_study(inputs.corpus, design, inputs.model, inputs.selection, progress.part(0, 0.9))
        labelling = progress.part(0.9, 0.92)
        data = (
            _with_checked_labels(data, checked, labelling)
            if checked
            else data.with_labels(inputs.labels, labelling)
        )
        if measures:
            data = data.with_measures(progress.part(0.92, 1))
    command = study_command(folder, design, corpus, [*options, ("--measures", measures)])
    outputs.deliver(Study.of(data, design), command)


@dataclass(frozen=True)
class StudyOutputs:
    """The files that `xemo study` was asked to write."""

    csv: Path | None
    effects_csv: Path | None
    xlsx: Path | None
    report: Path | None
    figures: Path | None
    r_script: Path | None

    def check(self) -> None:
        """Raise `XemoError` if any output cannot be written, before the long work begins."""
        if self._piped > 1:
            raise XemoError("Only one table can go to standard output. Give the other a file's name.")
        documents = {files.WORKBOOK: self.xlsx, files.REPORT: self.report, files.R_SCRIPT: self.r_script}
        check_outputs({"participants": as_file(self.csv), "effects": as_file(self.effects_csv), **documents})
        for kind, path in documents.items():
            if path:
                files.check_file(path, kind)
        if self.figures:
            files.check_figures(self.figures)

    def deliver(self, study: Study, command: str) -> None:
        """Print the findings, and write each output.

        `command` is what the report gives to repeat the study.
        """
        others = [
            text for each, text in zip(study.effects, study.findings, strict=True) if not each.is_primary
        ]
        secondary = ["Secondary questions:", *others] if others else []
        parts = (
            "\n".join(each) for each in (study.cautions, [study.headline], secondary, study.notes) if each
        )
        (tell if self._piped else show)("\n\n".join(parts))
        if self.csv:
            write_table(participant_table(study), self.csv, "participants")
        if self.effects_csv:
            write_table(effects_table(study), self.effects_csv, "effects")
        if self.xlsx:
            files.save_tables(study, self.xlsx)
        if self.report:
            files.save_report(study, self.report, command)
        if self.figures:
            files.save_figures(study, self.figures)
        if self.r_script:
            files.save_r_script(study, self.r_script)

    @property
    def _piped(self) -> int:
        """The number of tables that go to standard output."""
        return sum(each is not None and as_file(each) is None for each in (self.csv, self.effects_csv))


def _with_checked_labels(data: StudyData, table: Path, progress: Progress) -> StudyData:
    """Add the labels by ear from the `--checked` table, and report the rows that fit no utterance."""
    labels, unmatched = read_label_table(table, data.predictions, progress.part(0, 0.5))
    if unmatched:
        # The reasons can hold full paths, so the report gets only their number.
        tell(f"Not used: {some_of(unmatched)}.")
        note = f"Labels by ear that fit no analysed utterance, and were not used: {len(unmatched)}."
        data = replace(data, notes=(*data.notes, note))
    data = data.with_labels(labels, progress.part(0.5, 1))
    # A table can hold a sample that was drawn in another order than the window's.
    return replace(data, by_ear=replace(data.by_ear, passed_over=0))


def _without_home(answer: str, folder: Path) -> str:
    """Shorten the full paths in an answer, which would name the user in the report."""
    folder, home = folder.resolve(), Path.home().resolve()
    way = os.path.relpath(home, folder) if folder.is_relative_to(home) else "~"
    answer = answer.removeprefix(f"{folder}:").replace(f"={folder}{os.sep}", "=")
    answer = answer.replace(f"={home}{os.sep}", f"={way}{os.sep}")
    setting, _, value = answer.partition("=")
    return f"{setting}={Path(value).name}" if Path(value).is_absolute() else answer


def _values_by_column(
    option: str, pairs: Sequence[str] | None, inputs: StudyInputs
) -> dict[str, tuple[str, ...]]:
    """Read COLUMN=VALUE pairs by column. A heading may hold an equals sign itself, as in `age>=65`."""
    values: dict[str, tuple[str, ...]] = {}
    headings = {
        spelling_key(each): each
        for each in ("speaker", *inputs.corpus.columns, *inputs.selection.sections.columns)
    }
    for pair in pairs or ():
        splits = [(pair[:at].strip(), pair[at + 1 :].strip()) for at, sign in enumerate(pair) if sign == "="]
        if not splits:
            raise XemoError(f"{option} takes COLUMN=VALUE, such as visit=before, and not “{pair}”.")
        known = ((headings[key], value) for name, value in splits if (key := spelling_key(name)) in headings)
        name, value = next(known, splits[0])
        values[name] = (*values.get(name, ()), value)
    return values


def _baselines(pairs: Sequence[str] | None, inputs: StudyInputs) -> dict[str, str]:
    """Read the `--baseline` options, and refuse two for one column."""
    values = _values_by_column("--baseline", pairs, inputs)
    for name, own in values.items():
        if own[1:]:
            raise XemoError(f"The column “{name}” can have only one baseline.")
    return {name: own[0] for name, own in values.items()}
