"""The Check by ear page, where the user labels clips to score the model, correct a study or teach."""

from dataclasses import replace

from PySide6.QtGui import QHideEvent, QShowEvent

from xemo.corpus.clips import Corpus
from xemo.data.tasks import NEGATIVE
from xemo.errors import XemoError
from xemo.labelling.batch import FOR_A_STUDY, Batch
from xemo.labelling.candidates import Candidate
from xemo.labelling.labels import Purpose
from xemo.labelling.round import LabellingRound
from xemo.language import tr
from xemo.model.model import Model
from xemo.progress import Progress
from xemo.project.result import TrainingResult
from xemo.segments.edits import leave_out
from xemo.segments.voices import VoiceSettings
from xemo_gui.pages.check.blind_question import BlindQuestion
from xemo_gui.pages.check.cards import CheckCard, ImproveCard
from xemo_gui.pages.check.expectation import Expectation
from xemo_gui.pages.check.label_list import LabelList
from xemo_gui.pages.check.labelling_panel import LabellingPanel
from xemo_gui.pages.check.rounds import preparing
from xemo_gui.widgets.basics import button, column, label, panel, row, stacked
from xemo_gui.widgets.empty_state import EmptyOr, EmptyState
from xemo_gui.widgets.encoder_help import offer_encoder_help
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.page import Page
from xemo_gui.wording import PURPOSE_TITLES, selected
from xemo_gui.workspace.predictions import PredictionInputs
from xemo_gui.workspace.project import Project
from xemo_gui.workspace.steps import note_check

ADVICE = {
    Purpose.CHECK: tr("How does the speaker sound? The model's answer is hidden."),
    Purpose.SECOND: tr("How does the speaker sound? The model's and the first rater's answers are hidden."),
    Purpose.TEACH: tr("How does the speaker sound? These are the clips that the model can learn most from."),
}
SAD_ADVICE = tr("To test sadness too, choose it in place of negative whenever a clip sounds sad.")


class CheckPage(Page):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.labelling: LabellingRound | None = None
        self.batch: Batch | None = None
        self.candidate: Candidate | None = None
        self._inputs: PredictionInputs | None = None
        self._edits_before = 0
        self._voices_of_batch: list[VoiceSettings] = []
        self._check_when_ready = self._back_to_study = False
        self.job, self._heading = JobBar(), label(kind="muted")
        self.expectation, self.check = Expectation(project), CheckCard(self.begin)
        self.improve = ImproveCard(self.begin, self.retrain)
        self.panel, self.label_list = LabellingPanel(), LabelList(project, self.job)
        self.question = BlindQuestion()
        self._lower = stacked(self.label_list, self.question, self.panel)
        empty = EmptyState(
            "ear-hearing",
            tr("No recordings to check yet"),
            tr(
                "Here you listen to some of your clips and say how they sound. That shows how often the "
                "model is right, and corrects your findings for its errors."
            ),
            button(tr("Analyse my recordings"), "arrow-left", lambda: self.go_to.emit("start"), primary=True),
            button(tr("Choose a corpus on Train"), "school-outline", lambda: self.go_to.emit("train")),
        )
        cards = row((self.check, 12), (self.improve, 9), (self.expectation, 10), spacing=10)
        self._body = EmptyOr(
            empty, panel(column(self._heading, cards, self.job, (self._lower, 1), spacing=6))
        )
        self.lay_out(tr("Check by ear"), [], (self._body, 1))

        offer_encoder_help(self.job, self._prepare)
        self.job.runner.busy_changed.connect(self._refresh)
        self.job.cancel_button.clicked.connect(self._offer_resume)
        self.question.answered.connect(self._take_answer)
        self.question.stopped.connect(self._end_batch)
        self.panel.labelled.connect(self._add_label)
        self.panel.wrong_speaker.connect(self._leave_out)
        self.panel.went_back.connect(self._go_back)
        self.panel.stopped.connect(self._end_batch)
        self.label_list.correction_wanted.connect(self._correct)
        project.labels_changed.connect(self._refresh)
        project.history.changed.connect(self._offer_undo)
        project.predictions_changed.connect(self._follow_inputs)
        project.plan_changed.connect(self._follow_inputs)

    def check_for_study(self, corpus: Corpus) -> None:
        """Ask for as many labels as a study of this corpus needs. The corpus becomes the project's target."""
        if self.project.target_root != corpus.root:
            self.project.set_target(corpus.root)
        self._begin_for_study()

    def _begin_for_study(self) -> None:
        """Begin the check as soon as the model has heard the recordings. Its end leads to the findings."""
        self._check_when_ready = self.labelling is None
        self.begin(Purpose.CHECK, FOR_A_STUDY)
        self._back_to_study = self.batch is not None
        if not (self.labelling or self.job.runner.busy):
            self._prepare()

    def begin(self, purpose: Purpose, least: int = 0) -> None:
        """Start a batch of labels for this purpose, which goes on until there are at least `least`."""
        if labelling := self.labelling:
            labels = self.project.labels
            chosen = Batch.next(labelling, purpose, labels, least)
            if purpose is Purpose.TEACH:
                self.job.runner.start(lambda _: chosen.candidate(labels), lambda _: self._start_batch(chosen))
            else:
                self._start_batch(chosen)

    def retrain(self) -> None:
        """Let the model learn from the labels that were given for teaching."""
        project, labelling = self.project, self.labelling
        if labelling and (target := project.target):
            labels, scoring = project.labels, project.scoring(target)

            def work(progress: Progress) -> tuple[Model, TrainingResult]:
                progress.update(0, tr("Learning from your labels"))
                model = labelling.improved(labels)
                return model, scoring(progress, model)

            self.job.runner.start(work, lambda improved: project.set_model(*improved))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_inputs()
        if not (self.labelling or self.job.runner.busy):
            self._prepare()

    def hideEvent(self, event: QHideEvent) -> None:
        self._check_when_ready = self._back_to_study = False
        self._end_batch()

    def _follow_inputs(self) -> None:
        """Start afresh if the model or the recordings have changed since the clips were prepared."""
        target = self.project.target
        inputs = self.project.inputs_of(target) if target else None
        if self.batch and inputs and self._is_the_batchs_own_change(inputs):
            # The listener is not kept waiting: the new rows are worked out when the batch is over.
            self.batch.labelling.follow(inputs.selection.voices)
        elif not inputs or self._inputs != inputs:
            self.job.runner.cancel()
            self.job.notice.clear()
            self.labelling, self.batch, self._inputs = None, None, None
            if self.isVisible():
                self._prepare()
        self._refresh()

    def _is_the_batchs_own_change(self, new: PredictionInputs) -> bool:
        """Tell whether nothing but Wrong speaker has changed the inputs. Any other change ends the batch."""
        old, voices = self._inputs, new.selection.voices
        is_own = any(voices is each for each in self._voices_of_batch)
        return bool(is_own and old and replace(old, selection=replace(old.selection, voices=voices)) == new)

    def _prepare(self) -> None:
        """Predict the target's clips and plan their check, in the background."""
        project = self.project
        if target := project.target:
            self._inputs = project.inputs_of(target)
            self.job.runner.start(preparing(project, target), self._prepared)

    def _prepared(self, labelling: LabellingRound) -> None:
        """Take the clips that are ready for labelling, and begin a study's check if one is waiting."""
        self.labelling = labelling
        self._refresh()
        if self._check_when_ready:
            self._begin_for_study()

    def _offer_resume(self) -> None:
        if self.labelling is None:
            advice = tr("The model has to hear your recordings before you can check it.")
            self.job.notice.say(advice, button(tr("Go on"), "play", self._prepare))

    def _correct(self, purpose: Purpose, candidate: Candidate) -> None:
        """Ask about one labelled clip again."""
        if self.labelling:
            self._start_batch(Batch(self.labelling, purpose, 1, candidate))

    def _start_batch(self, chosen: Batch) -> None:
        """Begin to ask for a batch of labels, unless the user has left the page meanwhile."""
        if self.isVisible():
            self.batch, self._edits_before = chosen, len(self.project.history.done)
            self._voices_of_batch = [self.project.voices]
            choices, advice = chosen.labelling.choices, ADVICE[chosen.purpose]
            if chosen.labelling.offers_sad and ("", NEGATIVE) in choices:
                advice = f"{advice} {SAD_ADVICE}"
            self.panel.begin(advice, choices)
            self._offer_undo()
            self._refresh()
            (self.question if chosen.awaits_blindness else self.panel).setFocus()

    def _take_answer(self, is_blind: bool) -> None:
        """Record whether the listener is blind to the groups and visits, and go on to the first clip."""
        if self.batch:
            self.batch = replace(self.batch, is_blind=is_blind)
            self._refresh()
            if self.candidate:
                self.panel.setFocus()

    def _end_batch(self) -> None:
        self.batch = None
        self._follow_inputs()
        if self._back_to_study:
            self.go_to.emit("study")

    def _leave_out(self) -> None:
        """Leave the current utterance out everywhere, since it is the wrong speaker's."""
        if not (self.batch and self.candidate):
            return
        current, voices = self.batch, self.project.voices
        segment = current.labelling.segment_of(self.candidate)
        if (voice := segment.voice) and segment.turn:
            found = voices.kept.get(voice.key, voice.diarisation)
            if segment.turn in found.turns:
                edited, _ = leave_out(found, segment.turn)
                self._voices_of_batch.append(changed := voices.keeping(voice.key, edited))
                self.project.change_voices(tr("leaving out an utterance"), changed)
            if current.correcting or segment.turn not in found.turns:
                self._end_batch()

    def _add_label(self, emotion: str, valence: str) -> None:
        """Save the user's answer for the current clip, or say why it could not be saved."""
        if not (self.batch and self.candidate):
            return
        current = self.batch
        try:
            self.project.add_label(current.label(self.candidate, self.project.labels, emotion, valence))
        except XemoError as error:
            advice = tr("Earlier labels are safe. Press the key again once that is put right.")
            self.panel.notice.say(f"{error} {advice}", problem=True)
        else:
            if current.correcting:
                self._end_batch()

    def _go_back(self) -> None:
        try:
            self.project.history.undo()
        except XemoError as error:
            self.panel.notice.fail(error)

    def _offer_undo(self) -> None:
        """Let the panel undo this batch's labels only. The Edit menu goes further back."""
        self.panel.back_button.setEnabled(len(self.project.history.done) > self._edits_before)

    def _refresh(self) -> None:
        """Show the next clip or the list of labels, and bring the cards up to date."""
        project, labelling = self.project, self.labelling
        labels, target = project.labels, project.target
        was_asking = self._lower.currentWidget() is not self.label_list
        self._body.set_filled(target is not None)
        title = selected(f"“{project.title_of(target)}”", project.selection_of(target)) if target else ""
        self._heading.setText(tr("Recordings: {}").format(title))
        self.candidate = self.batch.candidate(labels) if self.batch else None
        if self.batch and self.candidate and self.batch.awaits_blindness:
            self.candidate = None
            self._lower.setCurrentWidget(self.question)
        elif self.batch and self.candidate:
            self._lower.setCurrentWidget(self.panel)
            self._ask(self.batch, self.candidate)
        elif self.batch:
            self._end_batch()
            labelling = self.labelling
        else:
            self._lower.setCurrentWidget(self.label_list)
            self.label_list.show_labels(labelling, labels)
        if labelling and target:
            can_go_on, is_uneven = any(labelling.checkable(labels)), any(labelling.passed_over(labels))
            note_check(project, target, len(labelling.usable(labels)), can_go_on, is_uneven)
        free = self.batch is None and not self.job.runner.busy
        self.check.show_labels(labelling, labels, free)
        self.improve.show_labels(labelling, labels, free)
        self.expectation.give_way(not self.check.figure.isHidden())
        self.expectation.setVisible(bool(project.sources))
        if was_asking and free and self.isVisible():
            retrain = self.improve.improve_button
            (retrain if retrain.isEnabled() else self.label_list.table).setFocus()

    def _ask(self, current: Batch, candidate: Candidate) -> None:
        """Present one clip for labelling, with its number in the batch."""
        labels = self.project.labels
        done, goal = (0, 1) if current.correcting else (current.done(labels), current.reachable(labels))
        heading = tr("{}: clip {} of {}").format(PURPOSE_TITLES[current.purpose], done + 1, goal)
        self.panel.offer_wrong_speaker(current.labelling.segment_of(candidate).voice is not None)
        self.panel.ask(
            candidate.recording, tr("Label it again") if current.correcting else heading, done, goal
        )
