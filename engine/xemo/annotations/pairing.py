"""The one way in which an annotation or a transcript is paired with its recording.

A file goes with the recording that it links, or else with the one whose name it has. Links are only compared
with the recordings' names and never followed, since a link may name another computer.
"""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import unquote

from xemo.annotations.eaf import Media, linked_media, mime_type
from xemo.annotations.tier_files import AnnotationFile, is_elan, opening
from xemo.audio import decode
from xemo.errors import XemoError
from xemo.progress import Progress
from xemo.text.file_names import is_shown, stem_of, suffix_of

_ANNOTATION_FOLDER = re.compile(
    r"text.?grid|annot|praat|trans[ck]ri|align|label|cod(er|ing)|rater|subtit|caption|whisper"
    r"|(?<![a-z])(elan|eaf|grid|rttm|srt|vtt)",
    re.IGNORECASE,
)
_MEDIA_FOLDER = re.compile(r"media|audio|video|sound|wav|recording", re.IGNORECASE)
_LEVELS_UP = 2
_TIER_SUFFIXES = (".textgrid", ".eaf")

_KIND = (
    r"(?:^|[ ._-]+)(?:(?:audio|meeting)[ _])?(?:trans[ck]ript(?:ion)?|cc|(?:closed_)?captions?"
    r"|subtitles?|subs|whisperx?|diari[sz](?:ed|ation)|aligned|words|turns|otter[._]ai)(?: ?\(\d+\))?"
)
_LANGUAGE = r"\.[a-z]{2,3}(?:[-_][a-z]{2,8})?|[ _-](?-i:[a-z]{2}-[A-Z]{2})|[_-]en"
_ENDING = re.compile(rf"(?:{_KIND}|{_LANGUAGE})$", re.IGNORECASE)
"""Programs add such endings to the name of a transcript, as in `talk.en.vtt` or `talk_transcript.csv`."""
_MEDIA_ENDING = re.compile(r"[ ._-]+(?:audio|video|(?:meeting )?recording)$")
_ZOOM_VIEW = re.compile(r"(?:_(?:gallery|avo|gvo|as))?_\d{3,4}x\d{3,4}$")
_TEAMS_DATE = re.compile(r"-\d{8}_\d{6}(?:utc)?-.+$")

_Origins = dict[str, float]
"""This maps each recording to the second of it at which an annotation's clock reads 0."""


@dataclass(frozen=True)
class Pairing:
    """The files that belong to each recording. Recordings are named as `full_name` gives them."""

    files: dict[str, list[AnnotationFile]] = field(default_factory=dict)
    repeats: set[str] = field(default_factory=set)
    """These recordings only repeat another one, as a video does that is linked beside its WAV file."""
    strays: list[Path] = field(default_factory=list)
    """No recording was found for these files."""


def full_name(path: Path) -> str:
    """Return the absolute path with forward slashes, without following symbolic links."""
    return os.path.abspath(path).replace(os.sep, "/")  # noqa: PTH100


def is_annotation(name: str) -> bool:
    """Say whether the name is that of a TextGrid or an ELAN file."""
    return suffix_of(name) in _TIER_SUFFIXES


def pair(recordings: Iterable[str], annotations: Iterable[Path], progress: Progress) -> Pairing:
    """Find the recording of each annotation or transcript, among recordings given by their full names."""
    index = _RecordingIndex(recordings)
    pairing, leading = Pairing(), set()
    for path in annotations:
        progress.check()
        if not (origins := index.recordings_for(path)):
            pairing.strays.append(path)
            continue
        leading.add(min(origins, key=lambda name: mime_type(suffix_of(name)).startswith("video")))
        for recording, origin in origins.items():
            file = AnnotationFile(path, origin, _coder(path, recording))
            pairing.files.setdefault(recording, []).append(file)
    pairing.repeats.update(pairing.files.keys() - leading)
    return pairing


def pair_nearby(recordings: Collection[str], suffixes: Collection[str], progress: Progress) -> Pairing:
    """Search the folders around the recordings for files with these suffixes, and pair them.

    Other recordings in those folders take part too, so that none loses its file to a similar name.
    """
    around = list(_files_around({Path(name).parent for name in recordings}, progress))
    if not (annotations := [Path(name) for name in around if suffix_of(name) in suffixes]):
        return Pairing()
    neighbours = (name for name in around if suffix_of(name) in decode.SUFFIXES)
    return pair(dict.fromkeys([*recordings, *neighbours]), annotations, progress)


def annotations_of(recordings: Iterable[Path], progress: Progress) -> dict[Path, list[AnnotationFile]]:
    """Return the TextGrid and ELAN files of each recording, from the folders around it."""
    names = {path: full_name(path) for path in recordings}
    files = pair_nearby(names.values(), _TIER_SUFFIXES, progress).files
    return {path: files.get(name, []) for path, name in names.items()}


class _RecordingIndex:
    """Looks recordings up by name. It ignores case and the way accents are stored, which vary by system."""

    def __init__(self, recordings: Iterable[str]) -> None:
        self._names = sorted(recordings, key=lambda name: suffix_of(name) != ".wav")
        self._by_stem, self._by_bare_stem = defaultdict(list), defaultdict(list)
        for name in self._names:
            stem = _folded(stem_of(name))
            self._by_stem[stem].append(name)
            self._by_bare_stem[posixpath.basename(stem)].append(name)

    def recordings_for(self, annotation: Path) -> _Origins:
        """Try the file's links, and then its name, taking off one ending after another until it fits."""
        media = _media_of(annotation)
        if linked := self._linked(annotation, media):
            return linked
        folder, title = posixpath.split(stem_of(full_name(annotation)))
        while True:
            found = self._beside(folder, title)
            if not found and title and _ANNOTATION_FOLDER.search(posixpath.basename(folder)):
                found = self._beside(posixpath.dirname(folder), title)
            found = found or self._further_off(annotation, title, media)
            if found or title == (title := _ENDING.sub("", title)):
                return {name: _origin_in(name, media) for name in found}

    def _linked(self, annotation: Path, media: list[Media]) -> _Origins:
        """Return each linked recording, followed by its copies in other formats, such as a video's sound."""
        folder = full_name(annotation.parent)
        exact, converted = {}, {}
        for each in media:
            places = [(place, self._with_stem(stem_of(place))) for place in _places(each, folder)]
            same = [name for place, names in places for name in names if suffix_of(name) == suffix_of(place)]
            exact.update(dict.fromkeys(same[:1], each.origin))
            kin = self._with_stem(stem_of(same[0])) if same else next((n for _, n in places if n), [])
            converted.update(dict.fromkeys(kin, each.origin))
        return exact | {name: origin for name, origin in converted.items() if name not in exact}

    def _beside(self, folder: str, title: str) -> list[str]:
        """Return the recordings in a folder that a title such as `talk` or `talk.wav` means."""
        stem = posixpath.join(folder, title)
        whole = [name for name in self._with_stem(stem_of(stem)) if suffix_of(name) == suffix_of(stem)]
        exact = self._with_stem(stem) or whole
        meetings = self._meetings.get((folder, _folded(title)), {})
        views = meetings.get(_folded(title)) or (next(iter(meetings.values())) if len(meetings) == 1 else [])
        # Two names that differ only in case are two recordings, and the exact one has been found.
        return exact + [
            name for name in views if _folded(stem_of(name)) != _folded(stem) and name not in exact
        ]

    def _further_off(self, annotation: Path, title: str, media: list[Media]) -> list[str]:
        """Return the one recording of that name, for a file in a folder of annotations or higher up."""
        linked = (posixpath.basename(stem_of(_plain(each.url))) for each in media)
        for wanted in map(_folded, (*linked, title)):
            namesakes = self._by_bare_stem.get(wanted) or self._by_short_title.get(wanted, [])
            if len(namesakes) > 1:
                # In parallel trees, `grids/P1/talk` goes with `wav/P1/talk`.
                tail = _folded(annotation.parent.name)
                namesakes = [
                    name for name in namesakes if _folded(Path(name).parent.name) == tail
                ] or namesakes
            if len(set(map(stem_of, namesakes))) == 1 and _may_be_kept_apart(annotation, namesakes[0]):
                return namesakes
        return []

    def _with_stem(self, stem: str) -> list[str]:
        """Return the recordings with this stem: those spelt exactly so, or else those in any case."""
        alike = self._by_stem.get(_folded(stem), [])
        return [name for name in alike if stem_of(name) == stem] or alike

    @cached_property
    def _meetings(self) -> dict[tuple[str, str], dict[str, list[str]]]:
        """The meetings that each folder and title could mean, each with the files that belong to it."""
        meetings: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(dict)
        for name in self._names:
            folder, stem = posixpath.split(stem_of(name))
            meeting = _ZOOM_VIEW.sub("", _folded(stem))
            # The empty title is all that is left of a name such as `transcript.vtt`.
            for title in {meeting, _MEDIA_ENDING.sub("", meeting), _TEAMS_DATE.sub("", meeting), ""}:
                meetings[folder, title].setdefault(meeting, []).append(name)
        return meetings

    @cached_property
    def _by_short_title(self) -> dict[str, list[str]]:
        """The recordings with a name such as `301_audio`, under the title `301`."""
        names: dict[str, list[str]] = defaultdict(list)
        for stem, namesakes in self._by_bare_stem.items():
            if (title := _MEDIA_ENDING.sub("", stem)) and title != stem:
                names[title] += namesakes
        return names


def _media_of(path: Path) -> list[Media]:
    """Return an ELAN file's links. A damaged file has none, and is reported when its tiers are read."""
    if is_elan(path):
        with suppress(XemoError), opening(path):
            return linked_media(path)
    return []


def _places(media: Media, folder: str) -> Iterator[str]:
    """Yield the paths at which ELAN looks for a linked file, as written and then percent-decoded."""
    for spelt in (str, unquote):
        full, relative = _plain(spelt(media.url)), _plain(spelt(media.relative_url))
        name = posixpath.basename(full or relative)
        for place in filter(None, (full, name, relative.lstrip("/"), f"../media/{name}")):
            yield posixpath.normpath(place if re.match("/|[A-Za-z]:", place) else f"{folder}/{place}")


def _plain(url: str) -> str:
    """Turn a link into a path such as `/home/a.wav`, `C:/a.wav`, `//server/a.wav` or `./a.wav`."""
    return re.sub(r"^file:(/*(?=[A-Za-z]:)|//(?=/)|)", "", url.replace("\\", "/"))


def _origin_in(recording: str, media: list[Media]) -> float:
    """Return the time origin of the link that is most like a recording which was renamed or moved."""

    def likeness(each: Media) -> tuple[bool, bool]:
        same_stem = _folded(Path(_plain(each.url)).stem) == _folded(Path(recording).stem)
        return same_stem, suffix_of(each.url) == suffix_of(recording)

    return max(media, key=likeness).origin if media else 0


def _may_be_kept_apart(annotation: Path, recording: str) -> bool:
    """Tell whether an annotation's folder allows it to belong to this recording.

    `grids/talk.TextGrid` can belong to `wav/talk.wav`, but `P1/talk.TextGrid` cannot belong to `P2/talk.wav`.
    """
    above = Path(recording).parents
    apart = [folder.name for folder in Path(full_name(annotation)).parents if folder not in above]
    unlike = [name for name in apart if name not in Path(recording).parts]
    return not apart or (apart[-1] in unlike and all(map(_ANNOTATION_FOLDER.search, unlike)))


def _coder(annotation: Path, recording: str) -> str:
    """Return what sets this file apart, such as `coder1` for `talk_coder1.eaf` or `coder1/talk.eaf`."""
    if rest := annotation.stem.replace(Path(recording).stem, "", 1).strip(" _-.()"):
        return rest
    return "" if full_name(annotation.parent) == posixpath.dirname(recording) else annotation.parent.name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _files_around(folders: set[Path], progress: Progress) -> Iterator[str]:
    """Yield the full names of the files that lie where annotations are usually kept.

    That is in these folders and up to two levels above, in any folders of annotations there, and in the
    folders beside a folder of media.
    """

    @cache
    def contents(folder: Path) -> tuple[list[str], list[str]]:
        progress.check()
        _, subfolders, names = next(os.walk(folder), ("", [], []))
        return sorted(filter(is_shown, subfolders)), sorted(filter(is_shown, names))

    def tree(folder: Path, depth: int) -> Iterator[Path]:
        yield folder
        for name in contents(folder)[0] if depth else ():
            yield from tree(folder / name, depth - 1)

    levels = {level for folder in folders for level in (folder, *folder.parents[:_LEVELS_UP])}
    # The home folder is left out, since macOS would ask for permission to read Desktop and Documents.
    projects = {level.parent for level in levels if _MEDIA_FOLDER.match(level.name)} - {Path.home()}
    searched = set(levels)
    for level in levels:
        for name in contents(level)[0]:
            if _ANNOTATION_FOLDER.search(name):
                searched.update(tree(level / name, _LEVELS_UP))
            elif level in projects:
                searched.add(level / name)
    for folder in sorted(searched):
        prefix = full_name(folder).rstrip("/")
        yield from (f"{prefix}/{name}" for name in contents(folder)[1])
