"""The user's work, apart from any widget. Pages change it through its methods and follow its signals."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from xemo.corpus.clips import Corpus
from xemo.corpus.ratings import read_ratings
from xemo.data.tasks import Task
from xemo.evaluate.concordance import score_ratings
from xemo.evaluate.scoring import score
from xemo.labelling.labels import HumanLabel
from xemo.language import tr
from xemo.model.model import Model
from xemo.model.predict import early_predictions, predict
from xemo.model.starter import load_starter
from xemo.progress import Progress
from xemo.project.contents import Contents, CorpusRole, title_among
from xemo.project.database import Database
from xemo.project.label_log import add_label, read_labels, set_undone
from xemo.project.paths import Move
from xemo.project.result import TrainingResult
from xemo.project.state import PageState
from xemo.project.voices import without_voices
from xemo.recipe import Recipe
from xemo.results.predictions import Predictions
from xemo.segments.sections import Sections
from xemo.segments.selection import Selection
from xemo.segments.voices import VoiceSettings
from xemo_gui.wording import model_in_words
from xemo_gui.workspace.history import Edit, History
from xemo_gui.workspace.predictions import PredictionInputs, PredictionStore


class Project(QObject):
    corpora_changed = Signal()
    plan_changed = Signal()
    """It is sent when the sources, the target or the recipe change."""
    model_changed = Signal()
    predictions_changed = Signal()
    """It is sent when the model, a corpus, its selected part, the voices or the sections change."""
    voices_changed = Signal()
    sections_changed = Signal()
    result_changed = Signal()
    labels_changed = Signal()
    state_changed = Signal()
    save_wanted = Signal()
    """Asks for a save at once, since a report is about to name the project's file as its source."""

    def __init__(self, database: Database | None = None, contents: Contents | None = None) -> None:
        """Hold a project's contents. Without a database, nothing is saved."""
        super().__init__()
        contents = contents or Contents()
        self.database = database or Database.create()
        self.corpora = {corpus.root: corpus for corpus in contents.corpora}
        self.missing = {each.root: each for each in contents.missing}
        self.source_roots = set(contents.sources)
        self.target_root = contents.target
        self.recipe = contents.recipe
        self.model = contents.model
        self.adapted_to = self.target
        """The target as it was when the model was set, or when the project was opened."""
        self.result = contents.result
        self.voices = contents.voices
        self.sections = contents.sections
        self.history = History()
        self.state = contents.state
        self._moves = contents.moves
        self._labels = read_labels(self.database)
        self._predictions = PredictionStore()
        self.corpora_changed.connect(self.predictions_changed)
        self.predictions_changed.connect(self._outdate_report)
        self.labels_changed.connect(self._outdate_report)

    @property
    def contents(self) -> Contents:
        """A snapshot of the project's state, in the form in which it is saved."""
        return Contents(
            tuple(self.corpora.values()),
            tuple(self.missing.values()),
            frozenset(self.source_roots),
            self.target_root,
            self.recipe,
            self.model,
            self.result,
            self.state,
            self.voices,
            self._moves,
            self.sections,
        )

    @property
    def model_title(self) -> str:
        return model_in_words(self.model.card) if self.model else tr("The starter model")

    @property
    def labels(self) -> list[HumanLabel]:
        """The labels given by ear, oldest first."""
        return list(self._labels.values())

    @property
    def sources(self) -> list[Corpus]:
        return [corpus for root, corpus in self.corpora.items() if root in self.source_roots]

    @property
    def target(self) -> Corpus | None:
        return self.corpora[self.target_root] if self.target_root else None

    @property
    def studied(self) -> Corpus | None:
        """The corpus that the study is about: the one chosen on Findings, the target, or else the first."""
        chosen = self.corpora.get(self.state.study.corpus) if self.state.study else None
        return chosen or self.target or next(iter(self.corpora.values()), None)

    @property
    def labelled_corpora(self) -> list[Corpus]:
        return list(filter(is_labelled, self.corpora.values()))

    @property
    def scored_corpus(self) -> Corpus | None:
        """The corpus that the result is about, if the project still has it."""
        return self.corpora.get(self.result.root) if self.result and self.result.root else None

    @property
    def model_in_use(self) -> Model:
        """The project's own model, or else the starter."""
        return self.model or load_starter()

    def predicting(self, corpus: Corpus) -> Callable[..., Predictions]:
        """Return work for a runner that predicts a corpus.

        The work takes a `Progress`, and optionally a `model` to use in place of the project's.
        """
        return partial(self._predictions.get, self.inputs_of(corpus))

    def predicting_for_study(self, corpus: Corpus) -> Callable[..., Predictions]:
        """Return work like that of `predicting`, under the selection that a study uses."""
        selection = self.contents.study_selection_of(corpus)
        return partial(self._predictions.get, replace(self.inputs_of(corpus), selection=selection))

    def adapting(self, corpus: Corpus) -> Callable[[Progress], Model]:
        """Return work for a runner that adapts the starter to a corpus, whatever Train is set to."""
        return partial(self._predictions.adapt, corpus, self.selection_of(corpus))

    def predicting_loose(self) -> Callable[..., Predictions]:
        """Return `predict` with the model in use, for files that belong to no corpus."""
        return partial(predict, self.model_in_use)

    def predicting_early(self) -> Callable[..., Iterator[Predictions]]:
        """Return `early_predictions` with the model in use."""
        return partial(early_predictions, self.model_in_use)

    def has_predictions(self, corpus: Corpus) -> bool:
        """Tell whether the work of `predicting` is done already."""
        return self._predictions.has(self.inputs_of(corpus))

    def scoring(self, corpus: Corpus) -> Callable[..., TrainingResult]:
        """Return work like that of `predicting`, which scores the model on the corpus's labels or ratings."""
        unscored, predicting, in_use = self.unscored(corpus), self.predicting(corpus), self.model_in_use

        def work(progress: Progress, model: Model = in_use) -> TrainingResult:
            if not (is_labelled(corpus) or read_ratings(corpus).notes):
                return unscored
            predictions = predicting(progress, model=model)
            return replace(unscored, score=score(predictions), rated=score_ratings(predictions, corpus))

        return work

    def unscored(self, corpus: Corpus) -> TrainingResult:
        """Return a result that is about this corpus and has no score yet."""
        return TrainingResult(self.title_of(corpus), None, root=corpus.root)

    def inputs_of(self, corpus: Corpus) -> PredictionInputs:
        """Return what the corpus's predictions depend on, by which a page can tell when they are stale."""
        return PredictionInputs(self.model_in_use, corpus, self.selection_of(corpus))

    def selection_of(self, corpus: Corpus) -> Selection:
        return self.contents.selection_of(corpus)

    def select(self, selections: dict[Path, Selection]) -> None:
        """Set the channel, the tier and the tier of sections of corpora, for every page."""
        for root, each in selections.items():
            options = replace(
                self.state.options_for(root),
                channel=each.channel,
                tier=each.tier,
                sections_tier=each.sections.tier,
            )
            self.set_state(self.state.with_options(root, options))
        self.predictions_changed.emit()

    def allow_for_usual_voice(self, root: Path, allowed: bool) -> None:
        options = replace(self.state.options_for(root), usual_voice=allowed)
        self.set_state(self.state.with_options(root, options))
        self.predictions_changed.emit()

    def _outdate_report(self) -> None:
        """Record that a report which was saved no longer has the study's numbers."""
        if (study := self.state.study) and study.is_reported:
            self.set_state(replace(self.state, study=replace(study, is_reported=False)))

    def change_voices(self, title: str, voices: VoiceSettings) -> None:
        """Replace the voice settings, as one step of Undo. `title` follows the word "Undo"."""
        if voices != self.voices:
            undo, redo = (partial(self.set_voices, each) for each in (self.voices, voices))
            self.history.add(Edit(title, undo, redo, of_voices=True))
            redo()

    def forget_voices(self) -> None:
        """Delete the voices beyond Undo. They are not looked for again until the user asks."""
        self.history.forget_voices()
        self.set_voices(without_voices(self.voices))

    def set_voices(self, voices: VoiceSettings) -> None:
        self.voices = voices
        self.voices_changed.emit()
        self.predictions_changed.emit()

    def change_sections(self, title: str, sections: Sections) -> None:
        """Replace the sections marked by hand, as one step of Undo. `title` follows the word "Undo"."""
        if sections != self.sections:
            undo, redo = (partial(self._set_sections, each) for each in (self.sections, sections))
            self.history.add(Edit(title, undo, redo))
            redo()

    def _set_sections(self, sections: Sections) -> None:
        self.sections = sections
        self.sections_changed.emit()
        self.predictions_changed.emit()

    def title_of(self, corpus: Corpus) -> str:
        """Return a name for the corpus that tells it from the project's others."""
        return title_among(corpus.root, [*self.corpora, *self.missing])

    def put_corpus(self, corpus: Corpus, role: CorpusRole | None = None, title: str = "") -> None:
        """Add a corpus, by default in its likeliest role, or replace the one from the same folder."""
        before = self.corpora.get(corpus.root)
        if before and (before.settings, before.manifest) != (corpus.settings, corpus.manifest):
            title = title or tr("the change to “{}”").format(corpus.name)
            undo, redo = partial(self._put, before), partial(self._put, corpus)
            self.history.add(Edit(title, undo, redo, table_of=corpus.root))
        self._put(corpus, role)

    def follow_disk(self, changes: list[tuple[Corpus, Corpus]]) -> None:
        """Replace each corpus that `changed_on_disk` found to have changed. Each keeps its role."""
        for old, new in changes:
            if self.corpora.get(old.root) is old:
                if not is_labelled(new):
                    self.source_roots.discard(new.root)
                self._put(new, "")

    def remove_corpus(self, root: Path) -> None:
        corpus = self.corpora[root]
        role = self.contents.role_of(root)
        title = tr("the removal of “{}”").format(corpus.name)
        self.history.add(Edit(title, partial(self._put, corpus, role), partial(self._remove, root)))
        self._remove(root)

    def find_corpus(self, old: Path, corpus: Corpus, new_keys: Mapping[str, str]) -> None:
        """Let a corpus take the place of the missing one. `new_keys` comes from `completed_keys`."""
        move = Move(old, corpus.root)
        moved = self.contents.with_references(move.path).with_keys(new_keys)
        self.result, self.state, self.voices = moved.result, moved.state, moved.voices
        self._moves += (move,)
        self._put(corpus, self.missing.pop(old).role)

    def forget_missing(self, root: Path) -> None:
        """Remove a corpus that cannot be read. Undo brings it back with its table."""
        saved = self.missing[root]

        def put(is_kept: bool) -> None:
            self.missing.pop(root, None)
            if is_kept and root not in self.corpora:
                self.missing[root] = saved
            self.corpora_changed.emit()

        title = tr("the removal of “{}”").format(root.name)
        self.history.add(Edit(title, partial(put, True), partial(put, False)))
        put(False)

    def set_source(self, root: Path, chosen: bool) -> None:
        """Add a corpus to those that a model learns from, or take it away from them."""
        self.source_roots = self.source_roots | {root} if chosen else self.source_roots - {root}
        if chosen and self.target_root == root:
            self.target_root = None
        self.plan_changed.emit()

    def set_target(self, root: Path | None) -> None:
        self.target_root = root
        self.source_roots -= {root}
        self._let_target_stand()
        self.plan_changed.emit()

    def set_recipe(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.plan_changed.emit()

    def set_model(self, model: Model | None, result: TrainingResult | None = None) -> None:
        self.model, self.result, self.adapted_to = model, result, self.target
        self.model_changed.emit()
        self.predictions_changed.emit()
        self.result_changed.emit()

    def take_analysis(self, corpus: Corpus, model: Model) -> None:
        """Use a model that was adapted to this corpus, and make the corpus the target.

        Undo brings back the earlier model and roles.
        """

        def put(
            model: Model | None, result: TrainingResult | None, sources: set[Path], target: Path | None
        ) -> None:
            self.source_roots = sources & self.corpora.keys()
            self.set_target(target if target in self.corpora else None)
            self.set_model(model, result)

        undo = partial(put, self.model, self.result, set(self.source_roots), self.target_root)
        self.put_corpus(corpus, "target")
        redo = partial(put, model, self.unscored(corpus), set(self.source_roots), corpus.root)
        self.history.add(Edit(tr("the analysis of “{}”").format(corpus.name), undo, redo))
        redo()

    def set_result(self, result: TrainingResult) -> None:
        self.result = result
        self.result_changed.emit()

    def set_state(self, state: PageState) -> None:
        """Save what a page is to remember, as in `set_state(replace(project.state, study=choice))`."""
        self.state = state
        self.state_changed.emit()

    def add_label(self, label: HumanLabel) -> None:
        """Save a label by ear at once, as one step of Undo. If this raises XemoError, nothing has changed."""
        mark = partial(self._set_undone, add_label(self.database, label))
        self.history.add(Edit(tr("the label"), partial(mark, True), partial(mark, False)))
        self._read_labels()

    def _set_undone(self, number: int, undone: bool) -> None:
        set_undone(self.database, number, undone)
        self._read_labels()

    def _read_labels(self) -> None:
        """Read the labels from the project's file, which may hold some from another copy of the app."""
        self._labels = read_labels(self.database, self._labels)
        self.labels_changed.emit()

    def _put(self, corpus: Corpus, role: CorpusRole | None = None) -> None:
        """Store a corpus, with no step of Undo.

        A `role` of None leaves the choice of role to `_give_role`.
        """
        before = self.corpora.get(corpus.root)
        self.corpora[corpus.root] = corpus
        self.missing.pop(corpus.root, None)
        if role == "source" and is_labelled(corpus):
            self.source_roots.add(corpus.root)
            self.target_root = None if self.target_root == corpus.root else self.target_root
        elif role == "target":
            self.source_roots.discard(corpus.root)
            self.target_root = corpus.root
        elif role is None and (before is None or is_labelled(before) != is_labelled(corpus)):
            self._give_role(corpus)
        if self.target_root:
            self._let_target_stand()
        self.corpora_changed.emit()
        self.plan_changed.emit()

    def _let_target_stand(self) -> None:
        """Take the role of target from any missing corpus, so that its return cannot undo a newer choice."""
        for root, each in self.missing.items():
            if each.role == "target":
                self.missing[root] = replace(each, role="")

    def _remove(self, root: Path) -> None:
        """Take a corpus out of the project, with its predictions and its role as source or target."""
        self.corpora.pop(root, None)
        self._predictions.keep_only(self.corpora)
        self.source_roots.discard(root)
        if self.target_root == root:
            self.target_root = None
        self.corpora_changed.emit()
        self.plan_changed.emit()

    def _give_role(self, corpus: Corpus) -> None:
        """Make a corpus a source or the target, whichever its labels and the other corpora suggest."""
        target = self.target
        if not is_labelled(corpus):
            self.source_roots.discard(corpus.root)
            if target is None or is_labelled(target):
                self.source_roots |= {target.root} if target else set()
                self.target_root = corpus.root
        elif self.source_roots and (target is None or target is corpus):
            self.target_root = corpus.root
        else:
            self.source_roots.add(corpus.root)
            self.target_root = None if target is corpus else self.target_root


def is_labelled(corpus: Corpus) -> bool:
    """Tell whether any of the corpus's clips has an emotion or a valence."""
    return any(clip.label(Task.VALENCE) or clip.emotion for clip in corpus.clips)
