"""The Recordings page: it analyses files of any length, and shows them as a timeline and as tables."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QSplitter

from xemo.audio.decode import SUFFIXES
from xemo.data.tasks import Task
from xemo.language import tr
from xemo.project.state import RecordingList
from xemo.results.predictions import Prediction, audio_notes
from xemo.results.reading import ReadingTurn
from xemo.results.shown import shown_task
from xemo.results.summary import Summary
from xemo_gui.pages.recordings.exports import ExportButton
from xemo_gui.pages.recordings.file_view import FileView
from xemo_gui.pages.recordings.findings import Findings, FindingsJob
from xemo_gui.pages.recordings.section_dialog import SectionDialog
from xemo_gui.pages.recordings.section_list import SectionListPanel
from xemo_gui.pages.recordings.suggestions import Suggestions
from xemo_gui.pages.recordings.tables import FindingsTables
from xemo_gui.pages.recordings.voice_list import VoiceListPanel
from xemo_gui.pages.study.next_step import StudyButton
from xemo_gui.widgets.basics import button, choice, column, fill, label, panel, row
from xemo_gui.widgets.empty_state import EmptyOr, EmptyState
from xemo_gui.widgets.encoder_help import offer_encoder_help
from xemo_gui.widgets.file_dialogs import ask_files, ask_folder
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.lazy import Refresher
from xemo_gui.widgets.page import Page, is_sheet
from xemo_gui.wording import NEUTRAL_AS_POSITIVE, TASK_TITLES, scales_meaning
from xemo_gui.workspace.history import Edit
from xemo_gui.workspace.project import Project

CHANNELS = [(tr("All channels"), None), (tr("Left channel"), 0), (tr("Right channel"), 1)]
_PRELIMINARY = tr(
    "These results are preliminary, and can change once all the voices are compared. Files to come: {:,}."
)
_TIMELINE_PIXELS = 285
_VARIOUS = -1
"""The value of the entry that stands for a channel or tier where the corpora on show have different ones."""


class RecordingsPage(Page):
    """Keeps a request, which lists files and options, and shows the findings that a worker makes for it."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.findings: Findings | None = None
        self._early: Findings | None = None
        """The preliminary findings that are on show in place of `findings` while the work goes on."""
        self._request = self._last_tried = RecordingList()
        self._files: dict[Path, Summary] = {}
        self.job, self.exporting = JobBar(), JobBar()
        self.view, self.voices = FileView(project, self.job.notice), VoiceListPanel(project, self.exporting)
        self.sections = SectionListPanel(project, self.job.notice)
        self.tables = FindingsTables(self.voices, self.sections)
        self.suggestions = Suggestions(project, self.job.notice)
        self.task, self.channel = choice(tr("What to tell apart"), 22), choice(tr("Channel"), 12)
        self.tier, self._count = choice(tr("What to analyse"), 20), label(kind="muted")
        self._scales = label(kind="muted")
        self.measures = QCheckBox(tr("Measures"))
        self.measures.setToolTip(tr("Pitch, loudness, speaking rate and pauses, in the tables and exports"))
        self.export_button = ExportButton(self.exporting)
        self._target_button = button(tr("Analyse my recordings"), "folder-music-outline", self.analyse_target)
        self.study_button = StudyButton(self)
        self._tools = [
            button(tr("Add files…"), "file-plus-outline", self.choose_files),
            button(tr("Add a folder…"), "folder-plus-outline", self.choose_folder),
            button(tr("Clear"), "playlist-remove", self.clear),
            self.export_button,
        ]
        empty = EmptyState(
            "waveform",
            tr("What is in your recordings?"),
            tr("Drop audio or video files here, or whole folders. Long ones are cut into utterances."),
            button(tr("Choose files…"), "file-plus-outline", self.choose_files, primary=True),
            button(tr("Choose a folder…"), "folder-plus-outline", self.choose_folder),
            self._target_button,
        )
        options = row(self.task, self.channel, self.tier, (self._count, 1), self.measures)
        # Progress and messages come and go at the foot, so that the timeline stays under the pointer.
        parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        lower = column(self.suggestions, (self.tables, 1), self._scales, spacing=4)
        for share, part in enumerate((self.view, panel(lower))):
            parts.addWidget(part)
            parts.setStretchFactor(share, share)
        parts.setSizes([_TIMELINE_PIXELS, 1])
        self._body = EmptyOr(empty, panel(column(options, (parts, 1))))
        self.lay_out(
            tr("Recordings"), [*self._tools, self.study_button], (self._body, 1), self.job, self.exporting
        )

        self.measures.clicked.connect(lambda wanted: self._analyse(measures=wanted))
        self.task.activated.connect(self._choose_task)
        self.export_button.two_classes.triggered.connect(
            lambda merged: self._analyse(task=Task.VALENCE if merged else Task.VALENCE3)
        )
        self.channel.activated.connect(lambda: self._select(channel=self.channel.currentData()))
        self.tier.activated.connect(lambda: self._select(tier=self.tier.currentData()))
        self.sections.tier.activated.connect(lambda: self._select_sections(self.sections.tier.currentData()))
        self.sections.search_wanted.connect(self.search_for_section)
        self.view.section_menu.search_wanted.connect(self.search_for_section)
        self.tables.reading.turn_picked.connect(self._show_turn)
        self.tables.reading.play_wanted.connect(lambda turn: self.view.play_stretch(turn.recording))
        self.view.picked.connect(self.tables.read_at)
        self.tables.chosen.connect(self._show_prediction)
        self.tables.triggered.connect(self.view.play_button.play)
        self.tables.utterances.addActions(self.view.menu.actions())
        self.view.picked.connect(self.tables.utterances.choose)
        self.job.runner.failed.connect(self._restore_findings)
        self.job.runner.failed.connect(self._offer_to_drop_samples)
        offer_encoder_help(self.job, lambda: self._analyse(**vars(self._last_tried)))
        self.job.cancel_button.clicked.connect(self._restore_findings)
        self.job.runner.busy_changed.connect(self._offer_export)
        project.voices_changed.connect(self._offer_export)
        project.sections_changed.connect(self._offer_export)
        project.predictions_changed.connect(self._drop_stale)
        Refresher(self, project.predictions_changed, self.job.runner, self._catch_up)
        kept = project.state.recordings
        self._request = replace(kept, paths=tuple(filter(Path.exists, kept.paths)))
        self._show(None)

    def choose_files(self) -> None:
        patterns = " ".join(f"*{each}" for each in sorted(SUFFIXES))
        kinds = f"{tr('Audio and video')} ({patterns});;{tr('All')} (*)"
        if paths := ask_files(self, tr("Choose recordings"), kinds):
            self.take_drop(paths)

    def choose_folder(self) -> None:
        if folder := ask_folder(self, tr("Choose a folder of recordings")):
            self.take_drop([folder])

    def clear(self) -> None:
        """Empty the list, in a way that Undo takes back."""
        listed = self._request
        empty = replace(listed, paths=(), channel=None, tier=None, sections_tier=None)
        undo, redo = partial(self._put_list, listed), partial(self._put_list, empty)
        self.project.history.add(Edit(tr("the clearing of the list"), undo, redo))
        redo()

    def analyse_target(self) -> None:
        """Add the recordings that the model is for to the list."""
        if target := self.project.target:
            self.take_drop([target.root])

    def search_for_section(self) -> None:
        if found := self._on_show:
            SectionDialog(self, self.project, found, self.tables.search.text()).open()

    def take_drop(self, paths: list[Path]) -> bool:
        if len(paths) == 1 and is_sheet(paths[0]):
            return False
        self._analyse(paths=self._request.adding(path.resolve() for path in paths).paths)
        return True

    def showEvent(self, event: QShowEvent) -> None:
        self._target_button.setVisible(self.project.target is not None)
        if self.project.state.newly_analysed:
            self._catch_up()

    @property
    def _on_show(self) -> Findings | None:
        return self._early or self.findings

    def _put_list(self, listed: RecordingList) -> None:
        self.project.set_state(replace(self.project.state, recordings=listed))
        self._request = listed
        self._analyse()

    def _analyse(self, **changes: Any) -> None:
        """Change these fields of the request, and start working out its findings."""
        self._request = self._last_tried = replace(self._request, **changes)
        if self._request.paths:
            self.job.runner.stream(FindingsJob(self.project, self._request, self.findings), self._receive)
        else:
            self.job.runner.cancel()
            self._show(None)

    def _choose_task(self) -> None:
        """Show the chosen task. Going back to the usual one also puts exports back to the model's own."""
        chosen = Task(self.task.currentData())
        self._analyse(task=None if chosen is shown_task(self.project.model_in_use) else chosen)

    def _select(self, **change: Any) -> None:
        """Change the channel or the tier of every corpus on show, and of the other files."""
        if (found := self._on_show) and _VARIOUS not in change.values():
            self._request, now = replace(self._request, **change), found.selections_now(self.project)
            self.project.select({root: replace(each, **change) for root, each in now.items()})

    def _select_sections(self, tier: Any) -> None:
        """Take the sections of the recordings on show from this tier, or from none."""
        if (found := self._on_show) and tier != _VARIOUS:
            self._request, now = (
                replace(self._request, sections_tier=tier),
                found.selections_now(self.project),
            )
            self.project.select(
                {root: replace(each, sections=each.sections.on_tier(tier)) for root, each in now.items()}
            )

    def _catch_up(self) -> None:
        """Analyse again if the project has changed since the findings were made."""
        if analysed := self.project.state.newly_analysed:
            self.project.set_state(replace(self.project.state, newly_analysed=None))
            self._request = self._request.adding(self.project.corpora.keys() & {analysed})
        found = self.findings
        same = found and found.selections_now(self.project).items() <= found.selections.items()
        if not (found and same and found.request == self._request and found.has_changes_of(self.project)):
            self._analyse()

    def _restore_findings(self) -> None:
        """Put the list and the controls back to the last complete findings, after a failure or Cancel."""
        found = self.findings
        if self._early:
            self._early = None
            self._fill(found)
        self._request = found.request if found else RecordingList(task=self._request.task)
        if found:
            self._show_options(found)
            if found.has_changes_of(self.project):
                self.project.select({root: each for root, each in found.selections.items() if root})
            else:
                stale = tr("Your changes are saved, but these rows are from before them.")
                self.job.notice.say(
                    f"{self.job.notice.text()} {stale}".strip(),
                    button(tr("Update"), "refresh", self._analyse),
                    problem=True,
                )

    def _offer_to_drop_samples(self) -> None:
        """Offer to go on without a missing voice sample, which blocks all rows and so the Voices tab too."""
        voices = self.project.voices
        there = tuple(filter(Path.exists, voices.without))

        def drop() -> None:
            self._request = self._last_tried
            self.project.change_voices(
                tr("the removal of a sample"), self.project.voices.changed(without=there)
            )

        if there != voices.without:
            self.job.notice.say(
                self.job.notice.text(), button(tr("Go on without it"), "minus", drop), problem=True
            )

    def _offer_export(self) -> None:
        found = None if self._early else self.findings
        is_current = found is not None and found.has_changes_of(self.project)
        self.export_button.setEnabled(is_current and not self.job.runner.busy)
        self.suggestions.allow_answers(is_current)

    def _drop_stale(self) -> None:
        # Rows from before a change of model or corpus must not be shown or exported, even after Cancel.
        if (found := self._on_show) and not found.is_about(self.project):
            self._show(None)

    def _receive(self, found: Findings) -> None:
        """Show findings from the worker, as preliminary while files are still to come."""
        if found.files_to_come:
            self._early = found
            self._fill(found)
        else:
            self._show(found)

    def _show(self, found: Findings | None) -> None:
        """Show complete findings, and remember their request in the project. None empties the page."""
        self._early, self.findings = None, found
        self.export_button.set_findings(found)
        if found:
            self.project.set_state(replace(self.project.state, recordings=found.request))
        self._fill(found)
        if found:
            self.job.notice.warn("\n".join([*found.warnings, *audio_notes(found.predictions)]))

    def _fill(self, found: Findings | None) -> None:
        """Fill the page with the results, or show it empty if there are none."""
        self._body.set_filled(found is not None)
        for tool in self._tools:
            tool.setVisible(found is not None)
        on_show = [each for each in found.corpora if each.root in found.selections] if found else []
        self.study_button.offer(min(on_show, key=lambda each: each is not self.project.target, default=None))
        if self._early:
            self.suggestions.say(_PRELIMINARY.format(self._early.files_to_come))
        else:
            self.suggestions.show_for(found)
        self._offer_export()
        if found:
            self._files = {file.predictions[0].recording.path: file for file in found.files}
            self._show_options(found)
            self._show_rows(found)

    def _show_rows(self, found: Findings) -> None:
        """Fill the timeline and the tables, keeping the user at the same utterance."""
        was, current = self.view.chosen, found.predictions[0]
        self.view.sections.set_found(found.keys, found.on_tiers)
        if was and (file := self._files.get(was.recording.path)):
            current = self.view.follow_rows(file, found.voices)
        self.tables.show_findings(found, current)
        self.voices.show_groups(found.groups)
        self.sections.show_sections(found.section_summaries, list(self._files))
        self._show_prediction(current)

    def _show_options(self, found: Findings) -> None:
        """Set the choices of task, channel and tier to match the results, and show the counts of rows."""
        among = found.predictions[0].among
        tasks = dict.fromkeys(shown_task(among.model, task) for task in among.model.pipeline.heads)
        fill(self.task, [(TASK_TITLES[task], task.value) for task in tasks], among.task.value)
        self.task.setVisible(len(tasks) > 1)
        two_classes = NEUTRAL_AS_POSITIVE if among.task is Task.VALENCE else ""
        self._scales.setText(f"{scales_meaning(among.model)} {two_classes}".strip())
        self.measures.setChecked(found.request.measures)
        selections = found.selections.values()
        names = sorted({*found.tiers, *(each.tier for each in selections if each.tier)})
        _fill_choices(self.channel, CHANNELS, {each.channel for each in selections})
        tiers = [(tr("Tier: {}").format(name), name) for name in names]
        _fill_choices(self.tier, [(tr("All speech"), None), *tiers], {each.tier for each in selections})
        self.tier.setVisible(bool(tiers))
        self._show_section_tiers(found)
        analysed = sum(file.utterances for file in found.files)
        left_out = sum(each.segment.is_left_out for each in found.predictions)
        skipped = len(found.predictions) - analysed - left_out
        counts = [
            tr("Files: {:,} · utterances: {:,}").format(len(found.files), analysed),
            *([tr("left out: {:,}").format(left_out)] if left_out else []),
            *([tr("skipped: {:,}").format(skipped)] if skipped else []),
        ]
        self._count.setText(" · ".join(counts))

    def _show_section_tiers(self, found: Findings) -> None:
        chosen = {each.sections.tier for each in found.selections.values()}
        names = sorted({*found.tiers, *filter(None, chosen)})
        tiers = [(tr("Sections from the tier: {}").format(name), name) for name in names]
        _fill_choices(self.sections.tier, [(tr("No sections from a tier"), None), *tiers], {*chosen})
        self.sections.tier.setVisible(bool(tiers))

    def _show_turn(self, turn: ReadingTurn) -> None:
        if first := turn.lines[0].row:
            self.tables.utterances.choose(first)
            self._show_prediction(first)

    def _show_prediction(self, prediction: Prediction) -> None:
        if (found := self._on_show) and (file := self._files.get(prediction.recording.path)):
            self.view.show_prediction(prediction, file, found.voices)
            self.voices.show_recording(self.view.editor.key, prediction.recording.path)
            self.tables.read_at(prediction)


def _fill_choices(box: QComboBox, choices: Sequence[tuple[str, object]], chosen: set[object]) -> None:
    """Fill a drop-down list and show the chosen value, or an entry that says that several are chosen."""
    if len(chosen) > 1:
        choices, chosen = [(tr("As chosen for each"), _VARIOUS), *choices], {_VARIOUS}
    fill(box, choices, chosen.pop())
