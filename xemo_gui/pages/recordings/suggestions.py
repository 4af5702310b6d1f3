"""Questions about transcripts and the interviewer, asked one at a time and answered with a click."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QPushButton

from xemo.language import some_of, tr
from xemo.project.voice_groups import VoiceGroup, left_out_everywhere, likely_interviewer
from xemo_gui.pages.recordings.findings import Findings
from xemo_gui.widgets.basics import button
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.player import PlayButton
from xemo_gui.workspace.project import Project


class Suggestions(Notice):
    def __init__(self, project: Project, problems: Notice) -> None:
        super().__init__()
        self._project, self._problems = project, problems
        self._found: Findings | None = None

    def show_for(self, found: Findings | None) -> None:
        """Offer to use the transcripts' turns, or else ask whether a recurring voice is the interviewer."""
        self._found = found
        # A choice of voice fixes that recording's turns, so the transcripts come first.
        if found and found.transcripts and not self._project.state.transcripts_declined:
            self._suggest_transcripts(found.transcripts)
        else:
            groups = found.groups if found else ()
            text, buttons = interviewer_question(self._project, groups, self._problems, self.clear)
            self.say(text, *buttons)

    def _suggest_transcripts(self, paths: list[Path]) -> None:
        def accept() -> None:
            self.clear()
            self._project.change_voices(
                tr("the use of transcripts"), self._project.voices.changed(transcripts=True)
            )

        self.say(
            tr("A transcript says who speaks when: {}.").format(some_of([each.name for each in paths])),
            button(tr("Use its turns and names"), "text-account", accept),
            button(tr("No"), "close", self._decline_transcripts),
        )

    def _decline_transcripts(self) -> None:
        self._project.set_state(replace(self._project.state, transcripts_declined=True))
        self.show_for(self._found)


def interviewer_question(
    project: Project, groups: Sequence[VoiceGroup], problems: Notice, answered: Callable[[], object]
) -> tuple[str, list[QPushButton]]:
    """Return the question about the interviewer, and its buttons. Both are empty if there is none to ask."""
    group = likely_interviewer(groups)
    if not group or any(map(project.state.is_not_interviewer, group.samples)):
        return "", []

    def accept() -> None:
        answered()
        project.change_voices(tr("leaving out a voice"), left_out_everywhere(project.voices, group))

    def decline() -> None:
        answered()
        declined = (*project.state.not_interviewers, (group.voice.key, group.voice.number))
        project.set_state(replace(project.state, not_interviewers=declined))

    return tr("One voice is in {:,} recordings. Is it the interviewer?").format(group.recordings), [
        PlayButton(lambda: group.sample.recording, problems),
        button(tr("Yes: leave out everywhere"), "account-off-outline", accept),
        button(tr("No"), "close", decline),
    ]
