"""Reading ELAN's annotation files, and the way in which they link their media."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter
from pathlib import Path, PurePath
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from xemo.annotations.intervals import Interval, Tier

_MIME_TYPES = {
    ".wav": "audio/x-wav",
    ".mp4": "video/mp4",
    ".mov": "video/quicktime",
    **dict.fromkeys([".mpg", ".mpeg"], "video/mpeg"),
    **dict.fromkeys(
        [
            ".m4v",
            ".avi",
            ".mkv",
            ".webm",
            ".wmv",
            ".asf",
            ".mts",
            ".m2ts",
            ".ts",
            ".flv",
            ".ogv",
            ".vob",
            ".mxf",
        ],
        "video/*",
    ),
}

_Span = tuple[float, float]


class Media(NamedTuple):
    """A recording that an ELAN file links."""

    url: str
    relative_url: str
    origin: float
    """The second of this file at which the annotations' clock reads 0."""


def mime_type(suffix: str) -> str:
    """Return ELAN's name for this type of media, by which it chooses a player."""
    return _MIME_TYPES.get(suffix.lower(), "audio/*")


def media_url(path: PurePath) -> str:
    """Return a link to a file. ELAN reads what follows `file:` as a path, so nothing is percent-encoded."""
    plain = path.as_posix()
    return f"file:{plain}" if plain.startswith("//") else f"file:///{plain.lstrip('/')}"


def relative_url(path: PurePath, folder: PurePath) -> str | None:
    """Return a link to the file from the folder, or None if they are on different drives."""
    if path.anchor.lower() != folder.anchor.lower():
        return None
    shared = next(each for each in (folder, *folder.parents) if path.is_relative_to(each))
    return ("../" * (len(folder.parts) - len(shared.parts)) or "./") + path.relative_to(shared).as_posix()


def linked_media(path: Path) -> list[Media]:
    """Return the linked media files, parsing only the header."""
    media = []
    with path.open("rb") as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag == "MEDIA_DESCRIPTOR":
                origin = float(element.get("TIME_ORIGIN") or 0) / 1000
                media.append(
                    Media(element.get("MEDIA_URL", ""), element.get("RELATIVE_MEDIA_URL", ""), origin)
                )
            elif element.tag in ("HEADER", "TIME_SLOT"):
                break
    return media


def read_eaf(data: bytes, origin: float) -> list[Tier]:
    """Return the file's tiers, with `origin` seconds added to their times.

    A file that ELAN would refuse raises SyntaxError, ValueError or LookupError.
    """
    document = ElementTree.fromstring(data)
    if document.tag != "ANNOTATION_DOCUMENT":
        raise ValueError(document.tag)
    slots, vocabularies = _Slots(document), _vocabularies(document)
    elements = document.findall("TIER")
    places = {element.get("TIER_ID"): place for place, element in enumerate(elements)}
    parents = [places.get(element.get("PARENT_REF", "\0")) for element in elements]
    tiers: dict[int, Tier] = {}
    spans: dict[str, _Span] = {}
    # A dependent tier takes its times from its parent, wherever that stands in the file.
    order = TopologicalSorter({place: [] if up is None else [up] for place, up in enumerate(parents)})
    for place in order.static_order():
        element, parent = elements[place], parents[place]
        entries = vocabularies.get(element.get("LINGUISTIC_TYPE_REF", ""), {})
        timed = [
            *slots.spans_of(element.findall("ANNOTATION/ALIGNABLE_ANNOTATION")),
            *_within_parents(element.findall("ANNOTATION/REF_ANNOTATION"), spans),
        ]
        spans.update((each.get("ANNOTATION_ID", ""), span) for each, span in timed)
        intervals = [
            Interval(round(start / 1000 + origin, 6), round(end / 1000 + origin, 6), _value(each, entries))
            for each, (start, end) in timed
            if end > start
        ]
        marked = sum(bool(_value(each, entries)) for each in element.iterfind("ANNOTATION/*"))
        inherited = "" if parent is None else tiers[parent].participant
        tiers[place] = Tier(
            element.attrib["TIER_ID"],
            intervals,
            element.get("PARTICIPANT", "").strip() or inherited,
            glosses={word: words for words in entries.values() for word in words},
            untimed=marked - sum(bool(each.text) for each in intervals),
        )
    return [tiers[place] for place in sorted(tiers)]


class _Slots:
    """Holds the times of ELAN's slots, in milliseconds. An unaligned slot gets one when its tier is read."""

    def __init__(self, document: Element) -> None:
        listed = [
            (slot.attrib["TIME_SLOT_ID"], slot.get("TIME_VALUE"))
            for slot in document.iterfind("TIME_ORDER/TIME_SLOT")
        ]
        self._times = {name: float(time) for name, time in listed if time and float(time) >= 0}
        names = [name for name, _ in listed]
        self._before = self._last_aligned(names, 0)
        self._after = self._last_aligned(reversed(names), max(self._times.values(), default=0))

    def _last_aligned(self, names: Iterable[str], time: float) -> dict[str, float]:
        """Map each slot to the time of the latest aligned slot so far, going through them in this order."""
        return {name: (time := self._times.get(name, time)) for name in names}

    def spans_of(self, annotations: list[Element]) -> Iterator[tuple[Element, _Span]]:
        """Yield each annotation with its times. Those with no aligned slot between them share time evenly."""
        runs: list[list[Element]] = []
        for each in _chained(annotations, "TIME_SLOT_REF1", "TIME_SLOT_REF2"):
            if runs and self._no_time_between(runs[-1][-1], each):
                runs[-1].append(each)
            else:
                runs.append([each])
        for run in runs:
            first, last = run[0].attrib["TIME_SLOT_REF1"], run[-1].attrib["TIME_SLOT_REF2"]
            whole = self._times.get(first, self._before[first]), self._times.get(last, self._after[last])
            for each, (start, end) in _shared_out(run, whole):
                self._times[each.attrib["TIME_SLOT_REF1"]] = start
                self._times[each.attrib["TIME_SLOT_REF2"]] = end
                yield each, (start, end)

    def _no_time_between(self, one: Element, following: Element) -> bool:
        """Tell whether one annotation ends and the next starts at unaligned slots with no time between."""
        end, start = one.attrib["TIME_SLOT_REF2"], following.attrib["TIME_SLOT_REF1"]
        unaligned = end not in self._times and start not in self._times
        return unaligned and self._before[end] == self._before[start]


def _within_parents(annotations: list[Element], spans: dict[str, _Span]) -> list[tuple[Element, _Span]]:
    """Give times to annotations that only refer to a parent, by dividing its span evenly among them."""
    children = defaultdict(list)
    for each in _chained(annotations, "PREVIOUS_ANNOTATION", "ANNOTATION_ID"):
        children[each.attrib["ANNOTATION_REF"]].append(each)
    return [
        pair
        for parent, run in children.items()
        if parent in spans
        for pair in _shared_out(run, spans[parent])
    ]


def _chained(annotations: list[Element], back: str, forth: str) -> Iterator[Element]:
    """Yield annotations in the file's order, but follow their links where they have any.

    An annotation whose attribute `back` equals another one's attribute `forth` comes straight after it.
    """
    following = {each.get(back): each for each in annotations if each.get(back)}
    followed = {each.get(forth) for each in annotations}
    seen = set()
    for head in sorted(annotations, key=lambda each: each.get(back) in followed):
        link: Element | None = head
        while link is not None and link not in seen:
            seen.add(link)
            yield link
            link = following.get(link.get(forth))


def _shared_out(run: list[Element], whole: _Span) -> Iterator[tuple[Element, _Span]]:
    """Divide a span equally among a run of annotations."""
    start, end = whole
    cuts = [start + (end - start) * place / len(run) for place in range(len(run))]
    return zip(run, zip(cuts, [*cuts[1:], end], strict=True), strict=True)


def _vocabularies(document: Element) -> dict[str, dict[str, list[str]]]:
    """For each type of tier and each entry of its vocabulary, list the entry's values and descriptions."""
    by_name: dict[str | None, dict[str, list[str]]] = {}
    for vocabulary in document.iterfind("CONTROLLED_VOCABULARY"):
        entries = by_name[vocabulary.get("CV_ID", "")] = {}
        for entry in vocabulary.iterfind("*"):
            # Before format 2.8, an entry was its own one value.
            values = [each for each in entry.iter() if each.tag in ("CV_ENTRY", "CVE_VALUE")]
            words = [*(each.text for each in values), *(each.get("DESCRIPTION") for each in values)]
            if plain := [word.strip() for word in words if word]:
                entries[entry.get("CVE_ID", plain[0])] = plain
    return {
        kind.get("LINGUISTIC_TYPE_ID", ""): by_name.get(kind.get("CONTROLLED_VOCABULARY_REF"), {})
        for kind in document.iterfind("LINGUISTIC_TYPE")
    }


def _value(annotation: Element, entries: dict[str, list[str]]) -> str:
    """Return an annotation's text, or else the value of the vocabulary entry that it refers to."""
    written = (annotation.findtext("ANNOTATION_VALUE") or "").strip()
    return written or entries.get(annotation.get("CVE_REF", ""), [""])[0]
