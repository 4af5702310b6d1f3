"""Getting a corpus ready for labels by ear."""

from collections.abc import Callable

from xemo.corpus.clips import Corpus
from xemo.labelling.round import LabellingRound
from xemo.language import tr
from xemo.progress import Progress
from xemo_gui.workspace.project import Project


def preparing(project: Project, corpus: Corpus) -> Callable[[Progress], LabellingRound]:
    """Return work for a runner that readies a corpus for labelling.

    Where there is a study, the check is drawn evenly from its speech.
    """
    predicting = project.predicting(corpus)

    def work(progress: Progress) -> LabellingRound:
        from xemo.study.strata import strata_of  # This import would stall the window's thread.

        predictions = predicting(progress.part(0, 0.9))
        picking = progress.part(0.9, 1, tr("Picking clips"))
        return LabellingRound(predictions, picking, strata_of(corpus, predictions))

    return work
