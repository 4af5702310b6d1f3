"""`xemo train`."""

from pathlib import Path
from typing import Annotated

import typer

from xemo import train as training
from xemo.adapt.table import METHODS
from xemo.cli.corpus import load_corpora
from xemo.cli.options import (
    AnswerOption,
    FeaturesOption,
    RecipeOption,
    SpeakersOption,
    TaskOption,
    WithoutOption,
    recipe_from,
    voices_from,
)
from xemo.cli.terminal import show, tell, terminal_progress
from xemo.corpus.ratings import read_ratings
from xemo.evaluate.concordance import score_ratings
from xemo.evaluate.scoring import score as score_of
from xemo.model.file import check_model_path, save_model
from xemo.model.predict import predict
from xemo.segments.selection import Selection


def train(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL.xemo", help="The file to write.")],
    source: Annotated[
        list[Path] | None,
        typer.Option(metavar="FOLDER", help="A labelled corpus to add to the starter's; repeat for more."),
    ] = None,
    sources_only: Annotated[
        bool, typer.Option("--sources-only", help="Learn from the sources alone, without the starter.")
    ] = False,
    target: Annotated[Path | None, typer.Option(metavar="FOLDER", help="The speech to adapt to.")] = None,
    task: TaskOption = None,
    method: Annotated[str | None, typer.Option(help=f"One of {', '.join(METHODS)}.")] = None,
    features: FeaturesOption = None,
    recipe: RecipeOption = None,
    speakers: SpeakersOption = "auto",
    without: WithoutOption = None,
    answer: AnswerOption = None,
) -> None:
    """Adapt the starter model to your own speech, adding what any labelled corpora teach."""
    settings = recipe_from(
        recipe, answer, task=task, method=method, features=features, sources_only=sources_only or None
    )
    selection = Selection(voices=voices_from(speakers, without))
    check_model_path(output)
    sources = load_corpora(source or [], settings)
    corpus = load_corpora([target], settings)[0] if target else None
    with terminal_progress() as progress:
        adapted_to = training.Target.of(corpus, selection) if corpus else None
        trained = training.train(sources, adapted_to, settings, progress)
    save_model(trained.model, output)
    for recording, reason in trained.skipped:
        tell(f"Skipped {recording.path}: {reason}")
    for note in trained.model.pipeline.notes:
        tell(note)
    tell(trained.model.card.licence)
    tell(f"Saved {output}")
    if corpus and (corpus.classes(settings.task) or read_ratings(corpus).notes):
        with terminal_progress() as progress:
            predictions = predict(trained.model, corpus, progress=progress, selection=selection)
        score, rated = score_of(predictions), score_ratings(predictions, corpus)
        if score:
            show(f"UAR {score.uar}, where chance is {score.chance:.1f}; {score.count} clips")
            show(f"Accuracy {score.accuracy}")
            for name, recall in score.recalls.items():
                show(f"Recall of {name} {recall:.1f}")
        elif corpus.classes(settings.task):
            tell(
                "There is no score: the model has other classes, or learned from these clips or their corpus."
            )
        for each in rated.concordances:
            show(f"CCC of {each.dimension} {each}, where chance is 0; {each.count} clips")
        for note in dict.fromkeys([*(score.notes if score else ()), *rated.notes]):
            show(note)
