"""Checking the audio of every corpus in the background, the one in view first."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from xemo.corpus.clips import Corpus
from xemo.language import tr
from xemo.progress import Progress
from xemo.segments.durations import stated_durations
from xemo.segments.health import Condition, Examiner, Finding, diagnose


@dataclass(frozen=True)
class Durations:
    seconds: list[float]
    """The length of each clip, or 0 where it is not known."""


@dataclass(frozen=True)
class AudioCheck(Durations):
    statuses: list[str]
    findings: list[Finding]


class AudioChecker:
    def __init__(self) -> None:
        self._examiner = Examiner()
        self._examined: dict[Path, tuple[Corpus, list[Condition]]] = {}

    def check(self, shown: Corpus, corpora: list[Corpus], progress: Progress) -> Iterator[Durations]:
        """Yield ever fuller results for the shown corpus.

        First come its clips' lengths, then its check, and then a new check as each other corpus has been
        read.
        """
        order = [shown, *(corpus for corpus in corpora if corpus is not shown)]
        examined = []
        for number, corpus in enumerate(order):
            known, conditions = self._examined.get(corpus.root, (None, []))
            if known is not corpus:
                checking = progress.item(number, len(order), tr("Checking {}").format(corpus.name))
                if corpus is shown:
                    yield Durations(stated_durations(corpus.recordings, checking.part(0, 0.05)))
                conditions = self._examiner.examine(corpus.recordings, checking.part(0.05, 1))
                self._examined[corpus.root] = corpus, conditions
            examined.append((corpus, conditions))
            findings = diagnose(*examined[0], examined[1:], progress)
            own = examined[0][1]
            yield AudioCheck([each.seconds for each in own], [each.status for each in own], findings)
