"""The Hand over dialog: what the file will hold, and what else the sender ticks."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from xemo.corpus.clips import Corpus
from xemo.language import some_of, tr, trn
from xemo.progress import Progress
from xemo.project.hand_over import SUFFIX
from xemo.project.hand_over.inventory import Inventory, take_inventory
from xemo.project.hand_over.pack import KIND, pack
from xemo.project.hand_over.results import CorpusResults, corpus_results
from xemo.project.hand_over.withholding import Extras, needed_columns
from xemo.system.outputs import check_output
from xemo_gui.widgets.basics import STRETCH, button, card, column, label, row
from xemo_gui.widgets.dialog import Dialog
from xemo_gui.widgets.file_dialogs import ask_save_path
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.wording import data_size
from xemo_gui.workspace.project import Project


class HandOverDialog(Dialog):
    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent, tr("Hand over"))
        self.setMinimumWidth(640)
        self._project = project
        self._inventory: Inventory | None = None
        self.job, self.personal, self._remarks = JobBar(), label(), label(kind="muted")
        self.recordings: dict[Path, QCheckBox] = {}
        self.samples = QCheckBox(tr("The samples of the voices that are left out"))
        self.tables, self._about_tables = QCheckBox(tr("All other columns")), label(kind="muted")
        self.transcripts = QCheckBox()
        self.measurements = QCheckBox(tr("Put them in: about 5 MB for each hour of speech"))
        self.measurements.setChecked(True)
        self._boxes = column(spacing=4)
        self.save_button = button(tr("Save…"), "package-variant-closed", self._save, primary=True)
        about = tr("One file that opens in XEmo on another computer, with the same numbers.")
        without = tr(
            "Without its audio, the receiver can read the results as tables. To go on in XEmo, they must "
            "have the same files, and show once where they are."
        )
        measured = tr(
            "Without them, another computer's probabilities can differ by up to 0.08. They cover the speech "
            "that counts, and none that is left out. They cannot be played."
        )
        self._cards = (
            card(label(tr("It holds personal data, and is not encrypted"), "heading"), self.personal),
            card(label(tr("Audio to put in"), "heading"), self._boxes, self.samples, label(without, "muted")),
            card(
                label(tr("Measurements of the speech, for exactly your numbers"), "heading"),
                self.measurements,
                label(measured, "muted"),
            ),
            card(
                label(tr("More to put in, which the numbers do not need"), "heading"),
                self.tables,
                self._about_tables,
                self.transcripts,
            ),
        )
        buttons = row(STRETCH, button(tr("Close"), "close", self.reject), self.save_button)
        parts = label(about), *self._cards, self._remarks, self.job, STRETCH, buttons
        self.lay_out(*parts, spacing=12, titled=False)
        for part in (*self._cards, self._remarks):
            part.hide()
        self.job.runner.busy_changed.connect(self._show_busy)
        self.job.runner.start(partial(take_inventory, project.contents), self._show)

    def _show_busy(self, busy: bool) -> None:
        self.save_button.setEnabled(not busy and self._inventory is not None)
        for part in self._cards[1:]:
            part.setEnabled(not busy)

    def _show(self, inventory: Inventory) -> None:
        """List the personal data that would be handed over, and offer the optional parts to tick."""
        self._inventory = inventory
        self.personal.setText(
            "\n".join(f"•  {line}" for line in _personal_data(inventory, len(self._project.labels)))
        )
        for each in inventory.corpora:
            text = trn("{}: {:,} recording, {}", "{}: {:,} recordings, {}", len(each.recordings))
            title = self._project.title_of(each.corpus).replace("&", "&&")
            box = self.recordings[each.corpus.root] = QCheckBox(
                text.format(title, len(each.recordings), data_size(each.size))
            )
            box.toggled.connect(self._follow_recordings)
            self._boxes.addWidget(box)
        tables = sorted({path.name for each in inventory.corpora for path in each.tables})
        as_they_are = tr("With them go {}, whole: every row, and any hidden worksheet.")
        self._about_tables.setText(as_they_are.format(some_of(tables, 6)))
        self._about_tables.setVisible(bool(tables))
        count = len({path for each in inventory.corpora for path in each.annotations})
        said = trn(
            "What was said: {:,} transcript or annotation",
            "What was said: {:,} transcripts or annotations",
            count,
        )
        self.transcripts.setText(said.format(count))
        self.transcripts.setVisible(count > 0)
        self.samples.setVisible(bool(inventory.samples))
        self._remarks.setText(" ".join(_remarks(inventory)))
        self._remarks.setVisible(bool(self._remarks.text()))
        for part in self._cards:
            part.show()
        self._show_busy(False)
        self.save_button.setFocus()
        self.adjustSize()

    def _follow_recordings(self) -> None:
        """Tick the samples and transcripts along with any recordings.

        Recordings need the samples to give the same numbers, and they give away their words anyway.
        """
        needed = any(box.isChecked() for box in self.recordings.values())
        self.transcripts.setChecked(needed)
        self.samples.setChecked(needed)
        self.samples.setEnabled(not needed)

    def _save(self) -> None:
        """Ask for a file name, and pack the project there with the parts that are ticked."""
        inventory, project = self._inventory, self._project
        assert inventory
        name = (project.target or inventory.corpora[0].corpus).name + SUFFIX
        if not (path := ask_save_path(self, tr("Hand over"), name, tr("XEmo hand-overs") + f" (*{SUFFIX})")):
            return
        with_audio = [root for root, box in self.recordings.items() if box.isChecked()]
        with_audio += inventory.samples if self.samples.isChecked() else ()
        extras = Extras(with_audio, self.tables.isChecked(), self.transcripts.isChecked())
        labels = project.labels
        tabulating = {each.root: self._tabulating(each, extras) for each in _analysed(project)}
        to_measure = _analysed(project) if self.measurements.isChecked() else []
        predicting = {each.root: project.predicting_for_study(each) for each in to_measure}

        def work(progress: Progress) -> None:
            check_output(path, KIND)
            analysing = progress.part(0, 0.5)
            results = {
                root: tables(analysing.item(at, len(tabulating)))
                for at, (root, tables) in enumerate(tabulating.items())
            }
            measured = {root: predict(progress.part(0.5, 0.5)) for root, predict in predicting.items()}
            pack(path, inventory, labels, results, replace(extras, measured=measured), progress.part(0.5, 1))

        self.job.save(path, work)

    def _tabulating(self, corpus: Corpus, extras: Extras) -> Callable[[Progress], CorpusResults]:
        """Return work for a runner that makes a corpus's tables of results."""
        project = self._project
        predicting, selection, labels = (
            project.predicting_for_study(corpus),
            project.contents.study_selection_of(corpus),
            project.labels,
        )
        design = project.state.design_for(corpus.root)
        return lambda progress: corpus_results(
            corpus,
            selection,
            predicting(progress.part(0, 0.9)),
            design,
            labels,
            extras,
            progress.part(0.9, 1),
        )


def _analysed(project: Project) -> list[Corpus]:
    """List the corpora that get tables of results. What a model says of its own sources is no result."""
    return [
        each
        for each in project.corpora.values()
        if each.root not in project.source_roots or project.state.design_for(each.root)
    ]


def _personal_data(inventory: Inventory, labels: int) -> list[str]:
    """List the kinds of personal data that the hand-over will hold, in words for the sender."""
    lines = [tr("The names of files and speakers, their labels, how each utterance sounded, and the model")]
    contents = inventory.contents
    if names := dict.fromkeys(name for each in contents.corpora for name in needed_columns(contents, each)):
        named = ", ".join(f"“{name}”" for name in names)
        lines.append(tr("These columns, and no other unless you tick them below: {}").format(named))
    elif any(each.columns for each in contents.corpora):
        lines.append(tr("None of your columns, unless you tick them below or first open the Findings page"))
    if labels:
        lines.append(tr("Your labels by ear on the recordings that count"))
    lines.append(tr("Measurements by which a voice can be recognised, unless you untick them below"))
    if contents.sections.marks:
        lines.append(tr("The names and times of the sections that you marked"))
    choices = [each for kept in inventory.contents.voices.kept.values() for each in kept.choices.values()]
    if any(each.voiceprint for each in choices):
        lines.append(tr("Voiceprints, by which a voice can be recognised in other recordings"))
    return lines


def _remarks(inventory: Inventory) -> list[str]:
    """List what the sender should know about missing corpora and names that Windows forbids."""
    remarks = []
    if missing := [each.root.name for each in inventory.contents.missing]:
        remarks.append(tr("Left out, since it cannot be read: {}.").format(some_of(missing)))
    if names := inventory.not_for_windows:
        changed = tr(
            "Windows does not allow names such as {}. "
            "There they are changed, and may no longer match your tables."
        )
        remarks.append(changed.format(names[0]))
    return remarks
