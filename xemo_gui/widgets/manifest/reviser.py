"""Making the user's changes to a corpus's table, one after another, in a worker thread."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from xemo.corpus import revise
from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.corpus.manifest import Heading, Row, RowKey, SheetEntry
from xemo.corpus.settings import Columns, CorpusSettings, SheetColumns
from xemo.language import tr
from xemo.progress import Progress
from xemo.questions import Answer
from xemo_gui.runner import Runner
from xemo_gui.workspace.project import Project

_MEANINGS_OF_LABELS = {"labels", "valences", "thresholds"}


@dataclass(frozen=True)
class _Change:
    root: Path
    title: str
    """The change's name, as it follows the word "Undo" in the menu."""
    work: Callable[[Corpus, Progress], Corpus]
    then: Callable[[Corpus], object] | None


class Reviser:
    """Changes the project's corpus whose folder is `root`. Each change becomes one step of Undo."""

    def __init__(self, project: Project, runner: Runner) -> None:
        self.root: Path | None = None
        self.refused: CorpusSettings | None = None
        """The settings that were asked for and have not been taken, such as an ambiguous label table."""
        self._project, self._runner = project, runner
        self._waiting: deque[_Change] = deque()

    @property
    def corpus(self) -> Corpus | None:
        return self._project.corpora.get(self.root) if self.root else None

    def edit(self, rows: Sequence[Row], heading: Heading, text: str) -> None:
        self._add(tr("the edit"), lambda corpus, _: revise.edited(corpus, _keys(rows), {heading: text}))

    def match(self, rows: Sequence[Row], entry: SheetEntry) -> None:
        title = tr("the match with {}").format(entry.title)
        self._add(title, lambda corpus, _: revise.matched(corpus, _keys(rows), entry))

    def leave_out(self, rows: Sequence[Row]) -> None:
        self._add(tr("leaving out"), lambda corpus, _: revise.left_out(corpus, _keys(rows)))

    def take_back(self, rows: Sequence[Row]) -> None:
        self._add(tr("taking back"), lambda corpus, _: revise.taken_back(corpus, _keys(rows)))

    def confirm(self, then: Callable[[Corpus], object] | None = None) -> None:
        """Confirm the table, or accept its list of changes."""

        def work(corpus: Corpus, _: Progress) -> Corpus:
            return corpus if corpus.manifest.confirmed and not corpus.update else revise.confirmed(corpus)

        self._add(tr("the confirmation"), work, then)

    def answer(self, answer: Answer) -> None:
        """Answer a question. If changes on disk raised it, the confirmed table stands meanwhile."""
        if corpus := self.corpus:
            asked = corpus.update.questions if corpus.update else ()
            settings = corpus.settings.answered(answer.setting, answer.value)
            self.read_with(settings, stays_confirmed=any(answer in each.answers for each in asked))

    def use_sheet(self, path: Path) -> None:
        self._use_file("sheet", path, sheet_columns=SheetColumns())

    def use_table(self, path: Path) -> None:
        self._use_file("table", path, columns=Columns())

    def read_with(self, settings: CorpusSettings, stays_confirmed: bool = False, title: str = "") -> None:
        """Read the folder again. If the settings change who is who, the table has to be confirmed again."""

        def work(corpus: Corpus, progress: Progress) -> Corpus:
            changed = {name for name, value in settings if value != getattr(corpus.settings, name)}
            if stays_confirmed or changed <= _MEANINGS_OF_LABELS:
                return load_corpus(corpus.root, settings, progress, kept=corpus.manifest)
            return revise.proposed_again(corpus, settings, progress)

        self._add(title or tr("the change to the columns"), work)
        self.refused = settings

    def _use_file(self, setting: str, path: Path, **no_columns: object) -> None:
        """Choose a sheet or table. The columns that were chosen for another file are forgotten."""
        if corpus := self.corpus:
            settings = corpus.settings.with_file(setting, path, corpus.root)
            settings = settings if settings == corpus.settings else settings.changed(**no_columns)
            self.read_with(settings, title=tr("the choice of {}").format(path.name))

    def _add(
        self,
        title: str,
        work: Callable[[Corpus, Progress], Corpus],
        then: Callable[[Corpus], object] | None = None,
    ) -> None:
        """Queue a change, and call `then` with the corpus once it is made."""
        assert self.root
        change = _Change(self.root, title, work, then)
        if self._runner.busy:
            self._waiting.append(change)
        else:
            # Whatever waited behind a change that failed or was cancelled is dropped with it.
            self._waiting = deque([change])
            self._start_next()

    def _start_next(self) -> None:
        if self._waiting and (corpus := self._project.corpora.get(self._waiting[0].root)):
            self._runner.start(partial(self._waiting[0].work, corpus), partial(self._land, corpus))

    def _land(self, before: Corpus, after: Corpus) -> None:
        """Put a finished change into the project, and start on the next."""
        # If the corpus was replaced meanwhile, the change is made again on the new one.
        if self._project.corpora.get(before.root) is before:
            change, self.refused = self._waiting.popleft(), None
            if after is not before:
                self._project.put_corpus(after, title=change.title)
            if change.then:
                change.then(after)
        self._start_next()


def _keys(rows: Sequence[Row]) -> list[RowKey]:
    return [row.key for row in rows]
