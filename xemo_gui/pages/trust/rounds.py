"""Getting a corpus ready for labels by ear."""

from collections.abc import Callable

from xemo.corpus.clips import Corpus
from xemo.labelling.round import LabellingRound
from xemo.language import tr
from xemo.progress import Progress
from xemo_gui.workspace.project import Project


def preparing(project: Project, corpus: Corpus) -> Callable[[Progress], LabellingRound]:
    """Work for a runner. With something to compare, the check is of the speech that a study counts."""
    predicting = project.predicting(corpus)

    def work(progress: Progress) -> LabellingRound:
        from xemo.study.participants import of_participants  # Slow to import for the window's thread.
        from xemo.study.suggestion import has_factors

        predictions = predicting(progress.part(0, 0.9))
        # Whatever the filters: a sample drawn under one question would be lopsided for the next.
        sampled = None
        if has_factors(corpus):
            sampled = {each.row for each in of_participants(predictions) if each.row is not None}
        return LabellingRound(predictions, progress.part(0.9, 1, tr("Picking clips")), sampled)

    return work
