"""One recording as a waveform with its valence, voices and sections, to click, listen along and correct."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from xemo.audio.decode import Span, stream_audio
from xemo.audio.envelope import STEP_SECONDS, envelope_of
from xemo.audio.mixing import mixed
from xemo.audio.signal import NO_SAMPLES
from xemo.corpus.clips import Recording
from xemo.data.arrays import Samples
from xemo.language import tr
from xemo.results.predictions import Prediction
from xemo.results.shown import drawn_valence
from xemo.results.summary import Summary
from xemo.segments.voices import Turn, VoiceSettings
from xemo_gui.pages.recordings.corrections import CorrectionMenu, key_action
from xemo_gui.pages.recordings.editor import TurnEditor
from xemo_gui.pages.recordings.section_editor import SectionEditor
from xemo_gui.pages.recordings.section_lanes import SectionTimeline
from xemo_gui.pages.recordings.section_menu import SectionMenu
from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import button, card, column, label, row, with_menu
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.player import PlayButton
from xemo_gui.widgets.timeline import Mark
from xemo_gui.workspace.project import Project

_ZOOM = 2


class FileView(QWidget):
    """The timeline of one recording, with the buttons and keys that play and correct it."""

    picked = Signal(Prediction)

    def __init__(self, project: Project, notice: Notice) -> None:
        super().__init__()
        self._file: Summary | None = None
        self._sound: Recording | None = None
        self.chosen: Prediction | None = None
        self._stretch: Recording | None = None
        """The turn of the transcript that plays in place of the chosen utterance."""
        self.loader, self.editor = Runner(self), TurnEditor(project)
        self.editor.setParent(self)
        self.timeline, self._name = SectionTimeline(), label(kind="heading", wrap=False)
        self._name.setMinimumWidth(1)
        self.play_button = PlayButton(self._chosen_recording, notice)
        self.menu = CorrectionMenu(self.editor, self)
        self.correct_button = with_menu(button(tr("Correct"), "pencil-outline"), self.menu)
        self.sections = SectionEditor(project, self)
        self.section_menu = SectionMenu(self.sections, lambda: self._row_span, self)
        self.section_button = with_menu(button(tr("Section"), "ray-start-end"), self.section_menu)
        self._advice = label(kind="muted", wrap=False)
        top = row(self.play_button, (self._name, 1), self._advice, self.section_button, self.correct_button)
        self.setLayout(column(card(top, (self.timeline, 1))))

        self._add_keys()
        self._connect_sections(notice)
        self.timeline.clicked.connect(self._listen_at)
        self.timeline.turn_picked.connect(self._pick_turn)
        self.timeline.turn_clicked.connect(self.play_button.play)
        self.timeline.edge_dragged.connect(self.editor.move_edge)
        self.timeline.voice_dragged.connect(self.editor.give_to)
        self.timeline.menu_wanted.connect(self.menu.popup)
        self.editor.changed.connect(self._draw)
        self.editor.refused.connect(notice.fail)
        self.play_button.position_changed.connect(self._move_playhead)
        self.play_button.runner.busy_changed.connect(lambda: self.timeline.set_playhead(None))

    def show_prediction(self, chosen: Prediction, file: Summary, settings: VoiceSettings) -> None:
        """Show a file with one of its rows chosen. `settings` are the voice settings that gave the rows."""
        if chosen is not self.chosen:
            self.play_button.runner.cancel()
            self.chosen, self._stretch = chosen, None
            self._show_file(file, settings)
            self.editor.choose(chosen.segment.turn)
            self.sections.choose_at(sum(self._row_span) / 2)

    def play_stretch(self, stretch: Recording) -> None:
        """Play a stretch of the recording on show, such as a turn of several utterances."""
        self._stretch = stretch
        self._draw()
        self.play_button.play()

    def follow_rows(self, file: Summary, settings: VoiceSettings) -> Prediction:
        """Take new rows for the recording on show, and return the one at the place where the user was."""
        span, turn = self._row_span, self.editor.turn
        self._show_file(file, settings)
        self.chosen = self._row_of(turn, span)
        self.editor.choose(self.chosen.segment.turn, self.editor.cursor)
        return self.chosen

    def _connect_sections(self, notice: Notice) -> None:
        """Connect the timeline's lane of sections to the editor of sections."""
        timeline, sections = self.timeline, self.sections
        timeline.addActions(self.section_menu.actions())
        timeline.section_picked.connect(sections.choose)
        timeline.section_drawn.connect(sections.mark)
        timeline.section_moved.connect(sections.move)
        timeline.section_opened.connect(sections.rename)
        timeline.section_menu_wanted.connect(self.section_menu.popup)
        sections.changed.connect(
            lambda: timeline.set_sections(sections.marks, sections.on_tier, sections.chosen)
        )
        sections.refused.connect(notice.fail)

    def _add_keys(self) -> None:
        """Give the timeline its keys for editing, stepping, playing and zooming."""
        self.timeline.addActions(self.menu.actions())
        keys: dict[tuple[str, ...], Callable[[], object]] = {
            ("Left",): partial(self._step, -1),
            ("Right",): partial(self._step, 1),
            ("Space", "Return"): self.play_button.click,
            ("+", "="): lambda: self.timeline.zoom(_ZOOM, sum(self._span) / 2),
            ("-",): lambda: self.timeline.zoom(1 / _ZOOM, sum(self._span) / 2),
        }
        self.timeline.addActions([key_action(self, "", action, *each) for each, action in keys.items()])

    def _show_file(self, file: Summary, settings: VoiceSettings) -> None:
        """Show a file's rows, and start to load its waveform unless that is already on show."""
        if file is self._file:
            return
        self._file, first = file, file.predictions[0]
        self.editor.set_rows(file.predictions, settings)
        on_channels = any(
            each.segment.voice and each.segment.voice.diarisation.channels for each in file.predictions
        )
        channel = None if on_channels else first.recording.channel
        sound = Recording(first.recording.path, channel=channel, tracks=first.recording.tracks)
        if sound != self._sound:
            self._sound, self.editor.seconds = sound, math.inf
            self._name.setText(sound.path.name)
            self.sections.seconds = max(each.end or 1 for each in file.predictions)
            self.sections.show_recording(sound.path)
            self.timeline.set_sound(NO_SAMPLES, 0, (0, self.sections.seconds))
            blocks = mixed([stream_audio(path, channel) for path in sound.sound_files])
            self.loader.start(partial(envelope_of, blocks), self._show_sound)

    def _show_sound(self, peaks: Samples) -> None:
        self.editor.seconds = self.sections.seconds = max(len(peaks), 1) * STEP_SECONDS
        self.timeline.set_sound(peaks, 0, (0, self.editor.seconds))

    def _draw(self) -> None:
        """Draw the scores, the turns and the cursor on the timeline."""
        editor, rows = self.editor, self._file.predictions if self._file else ()
        turns = editor.diarisation.turns if editor.diarisation else ()
        # The score of a turn that has been edited is out of date.
        current = {None, *turns}
        self.timeline.set_marks(
            [_mark(each) for each in rows if each.label and (each.segment.turn in current or not turns)]
        )
        self.timeline.set_turns(editor.lanes, turns, editor.turn)
        self.timeline.set_cursor(editor.cursor)
        self.timeline.set_chosen(self._heard_span if len(rows) > 1 else None)
        self.correct_button.setVisible(bool(turns))
        self._advice.setText(
            tr("Click to listen. Drag an utterance to another lane, or drag its edges.")
            if turns
            else tr("Click to listen. Scroll to zoom, and drag to move.")
        )

    @property
    def _span(self) -> Span:
        """The chosen turn's times, or the chosen row's where the recording has no turns."""
        turn = self.editor.turn
        return (turn.start, turn.end) if turn else _span(self.chosen) if self.chosen else (0, 0)

    @property
    def _row_span(self) -> Span:
        """The chosen row's times. They are only a part of its turn where a section's edge has split that."""
        chosen = self.chosen
        return _span(chosen) if chosen and chosen.segment.turn == self.editor.turn else self._span

    @property
    def _heard_span(self) -> Span:
        """The times of what the Play button plays."""
        return (self._stretch and self._stretch.span) or self._row_span

    def _row_of(self, turn: Turn | None, span: Span) -> Prediction:
        """Return the row nearest to these times, preferring one that belongs to this turn."""
        assert self._file
        return min(
            self._file.predictions, key=lambda each: (each.segment.turn != turn, math.dist(_span(each), span))
        )

    def _chosen_recording(self) -> Recording | None:
        turn, found, chosen = self.editor.turn, self.editor.diarisation, self.chosen
        if self._stretch:
            return self._stretch
        if turn and found and (sound := self._sound):
            return replace(found.sound_of(turn.voice, sound), span=self._row_span)
        return chosen.recording if chosen else None

    def _pick_turn(self, turn: Turn | None, cursor: float | None = None) -> None:
        """Choose a turn and its row. If a section's edge splits the turn, the row at the cursor is chosen."""
        self.editor.choose(turn, cursor)
        row = self._row_of(self.editor.turn, self._span)
        parts = (
            (each for each in self._file.predictions if each.segment.turn == row.segment.turn)
            if self._file
            else ()
        )
        self._pick(
            next((each for each in parts if cursor and _span(each)[0] <= cursor < _span(each)[1]), row)
        )

    def _pick(self, chosen: Prediction) -> None:
        """Make this row the chosen one, stop any playing, and signal the choice."""
        self.play_button.runner.cancel()
        self.chosen, self._stretch = chosen, None
        self._draw()
        self.sections.choose_at(sum(self._row_span) / 2)
        self.picked.emit(chosen)

    def _step(self, places: int) -> None:
        """Choose the utterance that is this many places later, or earlier if the number is negative."""
        if self.editor.turn:
            self.editor.step(places)
            self._pick_turn(self.editor.turn)
        elif self._file and self.chosen:
            rows = self._file.predictions
            self._pick(rows[min(max(rows.index(self.chosen) + places, 0), len(rows) - 1)])

    def _listen_at(self, time: float) -> None:
        """Choose the utterance nearest to this time, and play it."""

        def distance(span: Span) -> float:
            return max(span[0] - time, time - span[1])

        if found := self.editor.diarisation:
            self._pick_turn(min(found.turns, key=lambda each: distance((each.start, each.end))), time)
        elif analysed := [each for each in (self._file.predictions if self._file else ()) if each.label]:
            self._pick(min(analysed, key=lambda each: distance(_span(each))))
        else:
            return
        self.play_button.play()

    def _move_playhead(self, share: float) -> None:
        start, end = self._heard_span
        if end:
            self.timeline.set_playhead(start + share * (end - start))


def _mark(prediction: Prediction) -> Mark:
    """Return an utterance's bar for the timeline."""
    score = prediction.valence_score or 0
    return Mark(*_span(prediction), score, drawn_valence(prediction.valence, score))


def _span(prediction: Prediction) -> Span:
    return prediction.start or 0, prediction.end or 0
