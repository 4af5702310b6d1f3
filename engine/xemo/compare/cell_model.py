"""Turning a cell of a comparison into a model to use."""

from xemo.compare.plan import Plan, Split
from xemo.model.model import Model
from xemo.progress import SILENT, Progress
from xemo.train import Target, train


def model_of_cell(plan: Plan, split: Split, name: str, progress: Progress = SILENT) -> Model:
    """Train the method with this name on a split's sources, and adapt it to the whole of its target.

    The model is marked as picked by its score on that target. A split within one corpus has a model for each
    fold, and so none to use.
    """
    assert not split.within
    sources, target = [plan.corpora[number] for number in split.sources], plan.corpora[split.target]
    # A comparison never adds the starter's corpora to the sources.
    recipe = plan.recipe_for(name).changed(sources_only=True)
    return train(sources, Target.of(target), recipe, progress).model.marked_as_picked(target.name)
