"""Which TextGrid and ELAN files belong to which recording.

Links are only compared with the recordings' names, and never followed: one may name another computer.
"""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from xemo.annotations.eaf import Media, linked_media, mime_type
from xemo.annotations.tier_files import AnnotationFile, is_elan, opening
from xemo.audio import decode
from xemo.errors import XemoError
from xemo.progress import Progress
from xemo.text.file_names import is_shown, stem_of, suffix_of

ANNOTATION_FOLDER = re.compile(
    r"text.?grid|annot|praat|trans[ck]ri|align|label|cod(er|ing)|rater|subtit|caption|whisper"
    r"|(?<![a-z])(elan|eaf|grid|rttm|srt|vtt)",
    re.IGNORECASE,
)
_MEDIA_FOLDER = re.compile(r"media|audio|video|sound|wav|recording", re.IGNORECASE)
_LEVELS_UP = 2

_Origins = dict[str, float]
"""Recordings, each with the second at which an annotation's clock reads 0 in it."""


@dataclass(frozen=True)
class Pairing:
    """Recordings are named as `full_name` gives them."""

    files: dict[str, list[AnnotationFile]] = field(default_factory=dict)
    repeats: set[str] = field(default_factory=set)
    """Recordings that only show the same scene as another: the video that is linked beside a WAV."""
    strays: list[Path] = field(default_factory=list)
    """Annotations whose recording was not found."""


def full_name(path: Path) -> str:
    return os.path.abspath(path).replace(os.sep, "/")  # noqa: PTH100


def is_annotation(name: str) -> bool:
    return suffix_of(name) in (".textgrid", ".eaf")


def pair(recordings: Iterable[str], annotations: Iterable[Path], progress: Progress) -> Pairing:
    """By the media that a file links, or else by its own name: in its folder, then further off."""
    index = RecordingIndex(recordings)
    pairing, leading = Pairing(), set()
    for path in annotations:
        progress.check()
        media = _media_of(path)
        origins = index.linked(path, media) or index.beside(path, media) or index.further_off(path, media)
        if not origins:
            pairing.strays.append(path)
            continue
        leading.add(min(origins, key=lambda name: mime_type(suffix_of(name)).startswith("video")))
        for recording, origin in origins.items():
            file = AnnotationFile(path, origin, _coder(path, recording))
            pairing.files.setdefault(recording, []).append(file)
    pairing.repeats.update(pairing.files.keys() - leading)
    return pairing


def annotations_of(recordings: Iterable[Path], progress: Progress) -> dict[Path, list[AnnotationFile]]:
    """For recordings that come without a corpus's listing, from the folders around them."""
    names = {path: full_name(path) for path in recordings}
    found = list(files_around({Path(name).parent for name in names.values()}, progress))
    annotations = [Path(name) for name in found if is_annotation(name)]
    heard = [*names.values(), *(name for name in found if suffix_of(name) in decode.SUFFIXES)]
    files = pair(dict.fromkeys(heard), annotations, progress).files if annotations else {}
    return {path: files.get(name, []) for path, name in names.items()}


class RecordingIndex:
    """A Mac's or Windows' names differ from Linux's in case, and in how accents are stored."""

    def __init__(self, recordings: Iterable[str]) -> None:
        self._by_stem, self._by_bare_stem = defaultdict(list), defaultdict(list)
        for name in sorted(recordings, key=lambda name: suffix_of(name) != ".wav"):
            stem = folded_name(stem_of(name))
            self._by_stem[stem].append(name)
            self._by_bare_stem[posixpath.basename(stem)].append(name)

    def linked(self, annotation: Path, media: list[Media]) -> _Origins:
        """The very file that is linked, and then any in another format, such as a video's sound."""
        folder = full_name(annotation.parent)
        exact, converted = {}, {}
        for each in media:
            places = [(place, self._with_stem(stem_of(place))) for place in _places(each, folder)]
            same = [name for place, names in places for name in names if suffix_of(name) == suffix_of(place)]
            exact.update(dict.fromkeys(same[:1], each.origin))
            kin = self._with_stem(stem_of(same[0])) if same else next((n for _, n in places if n), [])
            converted.update(dict.fromkeys(kin, each.origin))
        return exact | {name: origin for name, origin in converted.items() if name not in exact}

    def beside(self, annotation: Path, media: list[Media]) -> _Origins:
        """`talk.wav` for `talk.TextGrid`, and for `talk.wav.TextGrid`."""
        stem = stem_of(full_name(annotation))
        whole = [name for name in self._with_stem(stem_of(stem)) if suffix_of(name) == suffix_of(stem)]
        return {name: _origin_in(name, media) for name in self._with_stem(stem) or whole}

    def further_off(self, annotation: Path, media: list[Media]) -> _Origins:
        """The one recording of that name, for a file in a folder of annotations or above the recording."""
        own = full_name(annotation)
        for wanted in (*(_plain(each.url) for each in media), own):
            namesakes = self._by_bare_stem.get(folded_name(posixpath.basename(stem_of(wanted))), [])
            if len(namesakes) > 1:
                # Parallel trees: `grids/P1/talk` goes with `wav/P1/talk`.
                tail = folded_name(annotation.parent.name)
                namesakes = [
                    name for name in namesakes if folded_name(Path(name).parent.name) == tail
                ] or namesakes
            if len(set(map(stem_of, namesakes))) == 1 and _may_be_kept_apart(own, namesakes[0]):
                return {name: _origin_in(name, media) for name in namesakes}
        return {}

    def _with_stem(self, stem: str) -> list[str]:
        alike = self._by_stem.get(folded_name(stem), [])
        return [name for name in alike if stem_of(name) == stem] or alike


def _media_of(path: Path) -> list[Media]:
    # A damaged file goes by its name, and its reason is given when it is read.
    with suppress(XemoError), opening(path):
        return linked_media(path) if is_elan(path) else []
    return []


def _places(media: Media, folder: str) -> Iterator[str]:
    """Where ELAN looks, in its order. Other programs percent-encode their links."""
    for spelt in (str, unquote):
        full, relative = _plain(spelt(media.url)), _plain(spelt(media.relative_url))
        name = posixpath.basename(full or relative)
        for place in filter(None, (full, name, relative.lstrip("/"), f"../media/{name}")):
            yield posixpath.normpath(place if re.match("/|[A-Za-z]:", place) else f"{folder}/{place}")


def _plain(url: str) -> str:
    """`/home/a.wav`, `C:/a.wav`, `//server/a.wav` or `./a.wav`."""
    return re.sub(r"^file:(/*(?=[A-Za-z]:)|//(?=/)|)", "", url.replace("\\", "/"))


def _origin_in(recording: str, media: list[Media]) -> float:
    """Where the media have been renamed or moved: that of the link that is most like the recording."""

    def likeness(each: Media) -> tuple[bool, bool]:
        same_stem = folded_name(Path(_plain(each.url)).stem) == folded_name(Path(recording).stem)
        return same_stem, suffix_of(each.url) == suffix_of(recording)

    return max(media, key=likeness).origin if media else 0


def _may_be_kept_apart(annotation: str, recording: str) -> bool:
    """`P1/talk.TextGrid` says nothing of `P2/talk.wav`, but `grids/talk.TextGrid` does of `wav/talk.wav`."""
    above = Path(recording).parents
    apart = [folder.name for folder in Path(annotation).parents if folder not in above]
    unlike = [name for name in apart if name not in Path(recording).parts]
    return not apart or (apart[-1] in unlike and all(map(ANNOTATION_FOLDER.search, unlike)))


def _coder(annotation: Path, recording: str) -> str:
    """`coder1` for `talk_coder1.eaf` or `coder1/talk.eaf`, which is then the same for all recordings."""
    if rest := annotation.stem.replace(Path(recording).stem, "", 1).strip(" _-.()"):
        return rest
    return "" if full_name(annotation.parent) == posixpath.dirname(recording) else annotation.parent.name


def folded_name(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def files_around(folders: set[Path], progress: Progress) -> Iterator[str]:
    """In these folders and just above, in folders of annotations there, and beside a folder of media."""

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
    # Not all of a home folder, where macOS would ask for leave to read Desktop and Documents.
    projects = {level.parent for level in levels if _MEDIA_FOLDER.match(level.name)} - {Path.home()}
    searched = set(levels)
    for level in levels:
        for name in contents(level)[0]:
            if ANNOTATION_FOLDER.search(name):
                searched.update(tree(level / name, _LEVELS_UP))
            elif level in projects:
                searched.add(level / name)
    for folder in sorted(searched):
        prefix = full_name(folder).rstrip("/")
        yield from (f"{prefix}/{name}" for name in contents(folder)[1])
