"""Long recordings that hold the same sound, and the one of them that should count."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from xemo.audio.long_file import LongFile
from xemo.audio.same_sound import copies_among, has_sound
from xemo.corpus.suggest.copy_names import read_copy_names
from xemo.corpus.suggest.formats import format_rank
from xemo.corpus.suggest.long_files import are_about_as_long
from xemo.progress import Progress
from xemo.system.parallel import map_on_cores
from xemo.text.file_names import stem_of

_NAME_OF_A_COPY = re.compile(r"cop(?:y|ie|ia)|kopie|backup|duplicate|\(\d+\)\.\w+$", re.IGNORECASE)
_END_SLACK_SECONDS = 2


def find_copies(files: Mapping[str, LongFile], progress: Progress) -> list[list[str]]:
    """Group the files by their sound. A file without a copy is a group of its own."""
    names = {file: name for name, file in files.items()}
    in_order = list(names)

    def earlier_copy(place: int) -> LongFile | None:
        progress.check()
        file = in_order[place]
        others = [each for each in in_order[:place] if are_about_as_long(file, each)]
        return next(copies_among(file, others), None) if others and has_sound(file) else None

    firsts: dict[LongFile, LongFile] = {}
    groups = defaultdict(list)
    for file, earlier in zip(in_order, map_on_cores(earlier_copy, range(len(in_order))), strict=True):
        firsts[file] = firsts[earlier] if earlier else file
        groups[firsts[file]].append(names[file])
        progress.update(len(firsts) / len(in_order))
    return list(groups.values())


def originals_first(
    groups: Sequence[list[str]], files: Mapping[str, LongFile], others: Iterable[str]
) -> list[list[str]]:
    """Sort each group of copies so that the file to keep comes first.

    That is the one whose path says most clearly who was recorded and when. Among equals it is complete, has a
    transcript or an annotation among the `others`, is not called a copy, and is named as the others are.
    """
    copy_names = read_copy_names(groups)
    annotated = {stem_of(name) for name in others}
    patterns = Counter(pattern for group in groups for pattern in set(map(_pattern_of, group)))

    def in_order(group: list[str]) -> list[str]:
        ends = {name: files[name].end_of_sound for name in group}
        clearest = max(copy_names[name].clarity for name in group)
        return sorted(
            group,
            key=lambda name: (
                copy_names[name].clarity != clearest,
                ends[name] < max(ends.values()) - _END_SLACK_SECONDS,
                stem_of(name) not in annotated,
                bool(_NAME_OF_A_COPY.search(name)),
                -patterns[_pattern_of(name)],
                format_rank(name),
                len(name),
            ),
        )

    return [in_order(group) if group[1:] else group for group in groups]


def find_contradictions(groups: Sequence[list[str]]) -> list[tuple[str, str]]:
    """Return each kept file with each copy of it whose path names another person or another visit."""
    copy_names = read_copy_names(groups)
    return [
        (kept, name)
        for kept, *rest in groups
        for name in rest
        if copy_names[kept].contradicts(copy_names[name])
    ]


def _pattern_of(name: str) -> str:
    """Return a name without its extension, and with every number replaced by 0."""
    return re.sub(r"\d+", "0", stem_of(name))
