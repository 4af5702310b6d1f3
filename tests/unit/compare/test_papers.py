import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from made_up import labelled
from small_corpora import small_corpora, small_folder
from xemo.compare.comparison import MEAN, Comparison
from xemo.compare.folds import folds_of
from xemo.compare.papers import papers, plan_reproduction
from xemo.compare.plan import Split
from xemo.compare.publish.reproduction import published, reproduction_sheets
from xemo.compare.runner import run_plan
from xemo.corpus.clips import Clip, Corpus, Recording
from xemo.corpus.load import load_corpus
from xemo.errors import XemoError

FORTH = Split((0,), 1)


def posing_as(origin, corpus):
    clips = tuple(replace(clip, recording=replace(clip.recording, origin=origin)) for clip in corpus.clips)
    return replace(corpus, clips=clips)


def quickly(plan, *methods):
    """The plan's own protocol, with cheaper features and classifier."""
    trials = tuple(trial for trial in plan.trials if trial.method in methods)
    recipe = plan.recipe.changed(features="is09", classifier="simple-logistic")
    return run_plan(replace(plan, trials=trials, recipe=recipe))


def test_table_2_is_typed_right(corpora):
    paper = papers()["sagha2016"]
    with (corpora.parent / "papers" / "sagha2016-table2.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 12
    for row in rows:
        for name in paper.methods:
            assert paper.published(row["source"], row["target"], name).uar == float(row[name])


def test_the_second_paper_runs_20_times_on_a_fifth_that_it_has_not_adapted_to(corpora):
    plan = plan_reproduction("song2015", [load_corpus(corpora / name) for name in ("emodb", "ravdess")])
    five = ["anger", "disgust", "fear", "happiness", "sadness"]
    assert [corpus.classes(plan.recipe.task) for corpus in plan.corpora] == [five, five]
    assert [trial.method for trial in plan.trials if trial.split.within] == ["direct", "direct"]
    folds = list(folds_of(plan.trials[3], labelled(50).speaker_ids, labelled(100, seed=1).speaker_ids, 0))
    assert len({fold.tested.tobytes() for fold in folds}) == len(folds) == 20
    assert all(fold.tested.sum() == 20 and (fold.tested ^ fold.adapted).all() for fold in folds)
    assert (np.sum([fold.tested for fold in folds], axis=0) == 4).all()
    comparison = Comparison(plan)
    assert published(comparison, Split((0,), 0), "direct").accuracy == 82.13
    assert published(comparison, FORTH, "direct") is None


def test_shla_takes_ten_seeds(speech, tmp_path):
    plan = plan_reproduction("sagha2016", small_corpora(tmp_path, speech), seed=5)
    speaker_ids = labelled().speaker_ids
    seeds = {
        trial.method: [fold.seed for fold in folds_of(trial, speaker_ids, speaker_ids, 5)]
        for trial in plan.trials
    }
    assert seeds.pop("shla") == list(range(5, 15))
    assert list(seeds.values()) == [[5]] * 6


def test_published_figures_stand_only_beside_the_papers_corpora(speech, tmp_path):
    first, second, third = small_corpora(tmp_path, speech, ["x", "y", "savee"])
    plan = plan_reproduction("sagha2016", [posing_as("EmoDB", first), posing_as("SAVEE", second), third])
    comparison = quickly(plan, "direct-c", "direct-sc")
    assert published(comparison, FORTH, "direct-c").uar == 55.8
    assert (
        published(comparison, Split((0,), 2), "direct-c") is published(comparison, MEAN, "direct-c") is None
    )
    assert "The paper's EmoDB has 535 clips" in plan.notes[1]
    beside, claims = reproduction_sheets(comparison)
    assert beside.rows[0][:2] == ["x → y", f"{comparison.entries[FORTH, 'direct-c'].uar.value:.1f}"]
    assert beside.rows[1][:3] == ["  in the paper", "55.8", "59.2"]
    assert [row[0] for row in beside.rows[-3:]] == ["Mean of the paper's pairs", "  in the paper", "Mean"]
    gain = comparison.entries[MEAN, "direct-sc"].uar.value - comparison.entries[MEAN, "direct-c"].uar.value
    assert claims.rows[0][:3] == ["Direct SC beats Direct C", "+2.0", f"{gain:+z.1f}"]


def test_a_claims_published_gain_is_over_the_pairs_that_were_run(speech, tmp_path):
    first, second = small_corpora(tmp_path, speech, ["x", "y"])
    plan = plan_reproduction("sagha2016", [posing_as("EmoDB", first), posing_as("SAVEE", second)])
    claims = reproduction_sheets(Comparison(plan))[-1]
    # In Table 2, 65.2 and 71.9 against 59.2 and 63.1.
    assert claims.rows[2][:2] == ["KCCA, RBF beats Direct SC", "+7.4"]


def second_paper(speech, root, emotions):
    first, second = (load_corpus(small_folder(root / str(at), speech, at, emotions)) for at in (1, 2))
    return plan_reproduction("song2015", [posing_as("eNTERFACE", first), posing_as("EmoDB", second)])


def test_figures_for_five_emotions_never_stand_beside_ours_for_fewer(speech, tmp_path):
    comparison = Comparison(second_paper(speech, tmp_path, "WFTN"))
    assert comparison.plan.notes[-1].endswith("anger, happiness, sadness.")
    assert [published(comparison, row, "direct") for row in comparison.rows] == [None] * 5
    assert "fewer emotions" in reproduction_sheets(comparison)[0].caption


def test_the_second_papers_table_has_recalls_and_a_baseline(speech, tmp_path):
    plan = second_paper(speech, tmp_path, "WEAFT")
    comparison = quickly(plan, "direct")
    baseline, papers_baseline, direct, papers_direct = reproduction_sheets(comparison)[0].rows[:4]
    assert baseline[-2] == f"{comparison.entries[Split((1,), 1), 'direct'].uar.value:.1f}"
    assert direct[1] == f"{comparison.cells[FORTH, 'direct'].score.recalls['anger']:.1f}"
    assert papers_baseline[-1] == "82.13"
    assert papers_direct[1:] == ["34.05", "55.87", "18.05", "23.64", "49.15", "36.15", "36.74"]
    assert comparison.cells[FORTH, "direct"].score.count == len(plan.corpora[1].clips)


def test_the_polish_corpus_is_known_by_its_size_and_emotions(corpora):
    paper = papers()["sagha2016"]
    emotions = ["anger", "boredom", "fear", "happiness", "neutral", "sadness"] * 40
    polish = Corpus("mine", Path(), "", tuple(Clip(Recording(Path()), emotion) for emotion in emotions))
    assert paper.name_for(polish) == "Polish"
    assert paper.name_for(load_corpus(corpora / "nemo")) == ""


def test_one_corpus_is_refused(corpora):
    with pytest.raises(XemoError, match="at least two corpora"):
        plan_reproduction("sagha2016", [load_corpus(corpora / "emodb")] * 2)
