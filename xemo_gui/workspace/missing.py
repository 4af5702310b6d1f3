"""Asking where a corpus has gone."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from xemo.corpus.clips import Corpus
from xemo.errors import explain
from xemo.language import tr
from xemo.project.contents import SavedCorpus, awaits_recordings
from xemo.project.migration import note_on_copies
from xemo.project.old_keys import load_found
from xemo_gui.widgets.basics import button
from xemo_gui.widgets.file_dialogs import ask_file, ask_folder
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.workspace.project import Project


class MissingCorpora(JobBar):
    """A bar that asks where each missing corpus is, one at a time. It takes no room otherwise."""

    def __init__(self) -> None:
        super().__init__()
        self._project: Project | None = None
        self.runner.failed.connect(lambda error: self._ask(explain(error)))
        self.cancel_button.clicked.connect(lambda: self._ask())

    def follow(self, project: Project) -> None:
        """Ask about this project's missing corpora from now on."""
        self.runner.cancel()
        self._project = project
        project.corpora_changed.connect(lambda: self._ask())
        self._ask()

    def _ask(self, problem: str = "") -> None:
        """Ask about the first missing corpus. `problem` says why the last attempt to find it failed."""
        assert self._project
        if (missing := next(iter(self._project.missing.values()), None)) is None:
            self.notice.clear()
            return
        if awaits_recordings(missing.root):
            from xemo_gui.workspace.awaited import AwaitedRecordings  # Few projects ever need it.

            AwaitedRecordings(self, self._project, missing).ask(problem)
            return
        about = tr(
            "“{}” cannot be read. {} If it has moved, show where: its settings and your labels are kept."
        )
        ways = [button(tr("Find it…"), "folder-search-outline", partial(self._choose, missing), primary=True)]
        if lost := missing.lost_table:
            unset: dict[str, object] = {lost: None, "columns" if lost == "table" else "sheet_columns": {}}
            without = partial(
                self._load, missing, replace(missing, settings=missing.settings.changed(**unset))
            )
            ways = [
                button(
                    tr("Find the table…"),
                    "table-search",
                    partial(self._choose_table, missing, lost),
                    primary=True,
                ),
                button(tr("Go on without it"), "table-off", without),
            ]
        self.notice.say(
            about.format(missing.root.name, problem or missing.problem),
            *ways,
            button(tr("Remove"), "minus", partial(self._project.forget_missing, missing.root)),
            problem=True,
        )

    def _choose(self, missing: SavedCorpus) -> None:
        if folder := ask_folder(self, tr("Where is “{}” now?").format(missing.root.name)):
            self._load(missing, missing.moved_to(folder.resolve()))

    def _choose_table(self, missing: SavedCorpus, setting: str) -> None:
        name = Path(missing.settings.files[setting]).name
        if table := ask_file(self, tr("Where is “{}” now?").format(name), f"{tr('All')} (*)"):
            settings = missing.settings.with_file(setting, table, missing.root)
            self._load(missing, replace(missing, settings=settings))

    def _load(self, missing: SavedCorpus, corrected: SavedCorpus) -> None:
        """Start to read a missing corpus as the user has corrected it."""
        assert self._project
        work = partial(load_found, corrected, self._project.contents)
        self.runner.start(work, lambda found: self._found(missing, *found))

    def _found(self, missing: SavedCorpus, corpus: Corpus, new_keys: dict[str, str]) -> None:
        """Use a corpus that was read in a new place, after asking if it has another number of clips."""
        assert self._project
        if corpus.root in self._project.corpora or missing.root not in self._project.missing:
            self._ask(tr("“{}” is in this project already.").format(corpus.name))
            return
        accept = partial(self._take, missing, corpus, new_keys)
        if len(corpus.clips) == missing.clip_count:
            accept()
            return
        doubt = tr("“{}” had {:,} clips, and “{}” has {:,}. Is it the same corpus?")
        self.notice.say(
            doubt.format(missing.root.name, missing.clip_count, corpus.name, len(corpus.clips)),
            button(tr("Yes, use it"), "check", accept),
            button(tr("No"), "close", self._ask),
            problem=True,
        )

    def _take(self, missing: SavedCorpus, corpus: Corpus, new_keys: dict[str, str]) -> None:
        """Put the corpus in the place of the missing one, and show any note on its copies."""
        assert self._project
        self._project.find_corpus(missing.root, corpus, new_keys)
        if note := note_on_copies(missing, corpus):
            self.notice.say(note, button(tr("Close"), "close", self._ask))
