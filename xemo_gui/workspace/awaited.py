"""Asking for the recordings of a corpus that was handed over without them."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from xemo.corpus.clips import Corpus
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.progress import Progress
from xemo.project.contents import SavedCorpus
from xemo.project.hand_over.awaited import Wanted, unpacked_folder
from xemo.project.hand_over.packing_list import RESULTS
from xemo.project.hand_over.receive import differences
from xemo.project.old_keys import load_found
from xemo_gui.widgets.basics import button
from xemo_gui.widgets.file_dialogs import ask_folder
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.workspace.project import Project


@dataclass(frozen=True)
class AwaitedRecordings:
    bar: JobBar
    project: Project
    missing: SavedCorpus
    wanted: Wanted | None = None
    """The files that are needed, and which of them were found in the folders shown so far."""

    def ask(self, problem: str) -> None:
        """Ask for the recordings that a hand-over came without, and state any problem with the last try."""
        about = tr(
            "“{}” was handed over without its recordings. If you have them, show where: XEmo copies them "
            "beside the project, and gives the sender's numbers."
        )
        self.bar.notice.say(
            f"{problem} {about.format(self.missing.root.name)}".strip(),
            button(tr("Find the recordings…"), "folder-search-outline", self._choose, primary=True),
            button(tr("Show the results"), "table", self._show_results),
            button(tr("Remove"), "minus", partial(self.project.forget_missing, self.missing.root)),
            problem=bool(problem),
        )

    def _show_results(self) -> None:
        try:
            QDesktopServices.openUrl(QUrl.fromLocalFile(unpacked_folder(self.missing.root) / RESULTS))
        except XemoError as error:
            self.ask(str(error))

    def _choose(self) -> None:
        """Ask for a folder, and start to look for the recordings in it."""
        root = self.missing.root
        if folder := ask_folder(self.bar, tr("Where are the recordings of “{}”?").format(root.name)):
            self.bar.runner.start(
                lambda progress: (self.wanted or Wanted.of(root)).looked_for(folder, progress), self._looked
            )

    def _looked(self, wanted: Wanted) -> None:
        """Copy the recordings in if all were found, and otherwise ask how to go on."""
        lacking = [path.name for path in wanted.lacking]
        if not lacking:
            self._copy(wanted)
        elif not wanted.found:
            self.ask(
                tr("That folder has none of them. They must be the very files, not converted or edited.")
            )
        else:
            about = tr("Found {:,} of {:,} files, but not {}. Without those, the numbers will differ.")
            self.bar.notice.say(
                about.format(len(wanted.found), len(wanted.files), some_of(lacking)),
                button(
                    tr("Look in another folder…"),
                    "folder-search-outline",
                    replace(self, wanted=wanted)._choose,
                    primary=True,
                ),
                button(tr("Go on without them"), "check", partial(self._copy, wanted)),
                problem=True,
            )

    def _copy(self, wanted: Wanted) -> None:
        """Copy the recordings that were found beside the project, and read them as its corpus."""
        contents = self.project.contents

        def work(progress: Progress) -> tuple[Corpus, dict[str, str], list[str]]:
            wanted.copy_in(progress.part(0, 0.95))
            corpus, new_keys = load_found(self.missing, contents, progress.part(0.95, 1))
            return corpus, new_keys, differences(unpacked_folder(wanted.root), [corpus])

        self.bar.runner.start(work, lambda read: self._take(*read))

    def _take(self, corpus: Corpus, new_keys: dict[str, str], notes: list[str]) -> None:
        """Put the corpus in the place of the missing one, and show any notes on it."""
        self.project.find_corpus(corpus.root, corpus, new_keys)
        if notes:
            self.bar.notice.say(
                " ".join(notes), button(tr("Close"), "close", self.project.corpora_changed.emit), problem=True
            )
