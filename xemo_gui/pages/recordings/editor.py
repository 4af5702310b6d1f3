"""Editing the turns of the recording on show. An edit shows at once, and the rows are worked out later."""

import math
from collections.abc import Callable, Hashable, Sequence

from PySide6.QtCore import QObject, Signal

from xemo.errors import XemoError
from xemo.language import tr
from xemo.results.predictions import Prediction
from xemo.segments import edits
from xemo.segments.voices import OK, Diarisation, Turn, Voice, VoiceSettings
from xemo_gui.pages.recordings.lanes import Lane
from xemo_gui.workspace.project import Project


class TurnEditor(QObject):
    """Holds the chosen turn, and saves each edit of it in the project as one step of Undo."""

    changed = Signal()
    refused = Signal(Exception)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._voices: dict[int, Voice] = {}
        self._found: dict[Hashable, Diarisation] = {}
        """Each recording's turns as they were found, so that Undo can show them without waiting for rows."""
        self.key = ""
        self.turn: Turn | None = None
        self.cursor: float | None = None
        """The time at which a split would fall, or None for the middle of the turn."""
        self.seconds = math.inf
        project.voices_changed.connect(lambda: self.choose(self.turn, self.cursor))

    @property
    def diarisation(self) -> Diarisation | None:
        """The recording's current turns, or None if it has no voices or they are being found again."""
        settings = self._project.voices
        return settings.kept.get(self.key) or self._found.get(self._finding_key(settings))

    @property
    def lanes(self) -> dict[int, Lane]:
        """The timeline's lane for each voice of the recording, by the voice's number."""
        numbers = self.diarisation.seconds if self.diarisation else {}
        return {
            number: Lane(voice.speaker or tr("the speaker"), voice.left_out)
            if (voice := self._voices.get(number))
            else Lane(tr("new voice"), False)
            for number in numbers
        }

    def set_rows(self, rows: Sequence[Prediction], settings: VoiceSettings) -> None:
        """Take one recording's rows, and the voice settings that gave them."""
        self._voices = {voice.number: voice for each in rows if (voice := each.segment.voice)}
        first = next(iter(self._voices.values()), None)
        self.key = first.key if first else ""
        if first and first.key not in settings.kept:
            self._found[self._finding_key(settings)] = first.diarisation

    def choose(self, turn: Turn | None, cursor: float | None = None) -> None:
        """Choose this turn or, if it has been edited since, the one that is most like it."""
        turns = self.diarisation.turns if self.diarisation else ()
        self.turn = turn and min(turns, key=lambda each: _distance(each, turn), default=None)
        is_inside = self.turn and cursor is not None and self.turn.start < cursor < self.turn.end
        self.cursor = cursor if is_inside else None
        self.changed.emit()

    def step(self, places: int) -> None:
        """Choose the turn that is this many places later, or earlier if the number is negative."""
        if self.turn and self.diarisation:
            turns = self.diarisation.turns
            self.choose(turns[min(max(turns.index(self.turn) + places, 0), len(turns) - 1)])

    def move_cursor(self, seconds: float) -> None:
        if turn := self.turn:
            time = self._split_time(turn) + seconds
            self.choose(turn, time if turn.start < time < turn.end else self.cursor)

    def give_to(self, voice: int) -> None:
        self._edit(tr("the change of voice"), lambda found, turn: edits.reassign(found, turn, voice))

    def give_to_new_voice(self) -> None:
        self._edit(tr("the new voice"), edits.to_new_voice)

    def leave_out_or_take_back(self) -> None:
        if self.turn and self.turn.status == OK:
            self._edit(tr("leaving out an utterance"), edits.leave_out)
        else:
            self._edit(tr("taking back an utterance"), edits.take_back)

    def split(self) -> None:
        self._edit(tr("the split"), lambda found, turn: edits.split(found, turn, self._split_time(turn)))

    def merge(self) -> None:
        self._edit(tr("the merge"), edits.merge)

    def move_edge(self, edge: str, time: float) -> None:
        move = edits.move_start if edge == "start" else edits.move_end
        self._edit(tr("the moved edge"), lambda found, turn: move(found, turn, min(time, self.seconds)))

    def nudge_edge(self, edge: str, seconds: float) -> None:
        if self.turn:
            self.move_edge(edge, getattr(self.turn, edge) + seconds)

    def _edit(self, title: str, edit: Callable[[Diarisation, Turn], edits.Edited]) -> None:
        """Apply an edit to the chosen turn as a step that Undo can take back, or signal why it is refused."""
        if not ((found := self.diarisation) and self.turn):
            return
        try:
            edited, self.turn = edit(found, self.turn)
        except XemoError as error:
            self.refused.emit(error)
            return
        if edited != found:
            self._project.change_voices(title, self._project.voices.keeping(self.key, edited))

    def _split_time(self, turn: Turn) -> float:
        return (turn.start + turn.end) / 2 if self.cursor is None else self.cursor

    def _finding_key(self, settings: VoiceSettings) -> Hashable:
        """Return a key made of the settings that decide how the turns of this recording are found."""
        count = settings.counts.get(self.key, settings.count)
        return self.key, count, settings.transcripts, settings.earlier_search


def _distance(one: Turn, other: Turn) -> tuple[float, bool]:
    return abs(one.start - other.start) + abs(one.end - other.end), one.voice != other.voice
