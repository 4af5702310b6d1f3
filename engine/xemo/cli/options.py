"""Options that several commands share."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from xemo.corpus.settings import CorpusSettings
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.features.registry import FEATURE_SETS
from xemo.model.file import load_model
from xemo.model.model import Model
from xemo.model.starter import load_starter
from xemo.recipe import Recipe, read_recipe
from xemo.segments.voices import MOST_VOICES, VoiceSettings

_ANSWER = r"(?s)(?:(?!labels\.|valences\.)([^=]+?):(?=[a-z_]+[.=]))?([^=]+)=(.*)"

TaskOption = Annotated[Task | None, typer.Option("--task", help="What to tell apart.")]
FeaturesOption = Annotated[
    str | None,
    typer.Option("--features", help=f"One of {', '.join(FEATURE_SETS)}; by default the method's own."),
]
RecipeOption = Annotated[
    Path | None, typer.Option("--recipe", metavar="FILE.toml", help="Settings; other options override them.")
]
CsvOption = Annotated[Path | None, typer.Option("--csv", metavar="OUT", help="Write the table to this file.")]
ModelOption = Annotated[
    Path | None, typer.Option("--model", metavar="MODEL.xemo", help="By default, the starter model.")
]
AnswerOption = Annotated[
    list[str] | None,
    typer.Option(
        "--answer",
        metavar="[FOLDER:]SETTING=VALUE",
        help="Answer a question about a folder; repeat for more.",
    ),
]
SheetOption = Annotated[
    Path | None,
    typer.Option("--sheet", metavar="TABLE", help="A table with a row for each participant or visit."),
]
NoAdaptOption = Annotated[bool, typer.Option("--no-adapt", help="Analyse each clip alone.")]
MeasuresOption = Annotated[
    bool, typer.Option("--measures", help="Add pitch, loudness, speaking rate and pauses to the tables.")
]

ChannelOption = Annotated[int | None, typer.Option(min=1, help="Analyse one channel; 1 is the left.")]
TierOption = Annotated[
    str | None,
    typer.Option(help="Analyse only this tier of TextGrid or ELAN files, and skip recordings without it."),
]
SectionsOption = Annotated[
    str | None,
    typer.Option("--sections", metavar="TIER", help="Make this tier's intervals a column with its name."),
]
TranscriptsOption = Annotated[
    bool, typer.Option("--transcripts", help="Take turns and names from transcripts beside the recordings.")
]
SpeakersOption = Annotated[str, typer.Option(metavar="auto|N", help="How many voices each recording has.")]
WithoutOption = Annotated[
    list[Path] | None,
    typer.Option(metavar="SAMPLE", help="A recording of a voice to leave out, such as the interviewer's."),
]


def voices_from(speakers: str, without: list[Path] | None, transcripts: bool = False) -> VoiceSettings:
    """Turn `--speakers`, `--without` and `--transcripts` into the settings for finding voices."""
    if speakers != "auto" and speakers not in map(str, range(1, MOST_VOICES + 1)):
        raise XemoError(f"--speakers takes auto or a number from 1 to {MOST_VOICES}, not “{speakers}”.")
    return VoiceSettings(None if speakers == "auto" else int(speakers), tuple(without or ()), transcripts)


def recipe_from(path: Path | None, answers: Sequence[str] | None, **changes: object) -> Recipe:
    """Read the recipe, or take the default one, and apply other options and each `--answer` to it.

    An answer holds for the folder that it names, or else for all folders, and overrides the recipe.
    """
    recipe = (read_recipe(path) if path else Recipe()).changed(**changes)
    corpora = dict(recipe.corpora)
    for answer in answers or ():
        if not (parts := re.fullmatch(_ANSWER, answer)):
            raise XemoError(f"An answer is SETTING=VALUE, such as encoding=cp1250, and not “{answer}”.")
        folder, setting, value = parts.groups("*")
        for key in {folder, *(key for key in corpora if folder in ("*", Path(key).name))}:
            corpora[key] = corpora.get(key, CorpusSettings()).answered(setting, value)
    return recipe.changed(corpora=corpora) if answers else recipe


def folder_settings(recipe: Recipe, folder: Path, **files: Path | None) -> CorpusSettings:
    """Return the recipe's settings for a folder, with any `table` or `sheet` from the command line.

    A relative path is looked for in the working directory first, and then in the folder.
    """
    settings = recipe.settings_for(folder)
    for setting, path in files.items():
        if path:
            inside = not path.exists() and (folder / path).exists()
            settings = settings.with_file(setting, folder / path if inside else path, folder)
    return settings


def model_from(path: Path | None) -> Model:
    """Load the model that `--model` names, or else the starter."""
    return load_model(path) if path else load_starter()
