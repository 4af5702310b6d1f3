"""The `xemo study` command that repeats a study."""

from collections.abc import Iterable
from pathlib import Path

from xemo.report.provenance import quoted
from xemo.study.design import StudyDesign
from xemo.system.paths import data_dir

CommandOption = tuple[str, str | Path | bool | None]
"""An option and its value. True is a flag, and an empty value leaves the option out."""


def study_command(
    source: Path, design: StudyDesign, corpus: str = "", options: Iterable[CommandOption] = ()
) -> str:
    """Return the command, to be run in the folder that holds `source`, so that no path names the user.

    Args:
        source: A folder of recordings, or a project's file.
        design: What was compared.
        corpus: In a project, the corpus's name, after its parent's and a slash where two share one.
        options: Any others on which the numbers depend.
    """
    source = source.resolve()
    # Nobody would find the folder of a project that has not been given a name.
    start = None if source.is_relative_to(data_dir().resolve()) else source.parent
    words = ["xemo", "study", _path_argument(source, start)]
    for option, value in [("--corpus", corpus), *_options_of(design), *options]:
        if value is True:
            words.append(option)
        elif value:
            words += [option, _path_argument(value, start) if isinstance(value, Path) else quoted(value)]
    return " ".join(words)


def _options_of(design: StudyDesign) -> list[CommandOption]:
    """List the command-line options that give this design."""
    options = [
        *(("--by", name) for name in design.by),
        ("--against", design.against),
        *(("--adjust", name) for name in design.adjust),
        ("--primary", design.primary),
        ("--measure", design.measure),
        *(("--only", f"{name}={value}") for name, kept in design.filters.items() for value in kept),
        *(("--baseline", f"{name}={value}") for name, value in design.baselines.items()),
    ]
    # A spreadsheet's cell may hold a line break, for which a space will do.
    return [(option, " ".join(value.split())) for option, value in options]


def _path_argument(path: Path, start: Path | None) -> str:
    """Write a path for the command, from `start` or the home folder, so that it names nobody."""
    path, home = path.parent.resolve() / path.name, Path.home().resolve()
    if start and path.is_relative_to(start) and not (path.is_relative_to(home) and start in home.parents):
        way = path.relative_to(start).as_posix()
        return quoted(f"./{way}" if way.startswith("-") else way)
    if path.is_relative_to(home):
        # The shell expands this, and on Windows the command itself does.
        return f"~/{quoted(path.relative_to(home).as_posix())}"
    # The folders above a file elsewhere, as on a network drive, may name a person or a clinic.
    return quoted(path.name)
