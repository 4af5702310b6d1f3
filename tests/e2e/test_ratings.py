"""Ratings in a table, from training to their score on the command line and on Results."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import xemo
from made_up import xemo as run
from xemo.data.tasks import Dimension
from xemo.errors import XemoError
from xemo.evaluate.concordance import concordance, score_ratings
from xemo.model.file import to_bytes
from xemo.project.result import TrainingResult
from xemo.recipe import Recipe

RECIPE = Recipe(features="is09")
RATED = {"W": ("anger", 2, 7), "F": ("happiness", 7, 6), "T": ("sadness", 1, 1), "N": ("neutral", 4, 3)}


def rated_folder(root, clips, columns=("emotion", "valence", "arousal")):
    root.mkdir()
    lines = [",".join(["file", "speaker", *columns])]
    for number, clip in enumerate(clips):
        shutil.copyfile(clip, root / f"take{number}.flac")
        cells = dict(zip(("emotion", "valence", "arousal"), RATED[clip.stem[5]], strict=True))
        lines.append(
            ",".join([f"take{number}.flac", f"p{clip.stem[:2]}", *(str(cells[each]) for each in columns)])
        )
    (root / "labels.csv").write_text("\n".join(lines))
    return xemo.load_corpus(root)


@pytest.fixture(scope="module")
def clips(speech):
    """Of two sets of speakers."""
    known = [each for each in speech if each.stem[5] in RATED]
    return known[:150:4], known[-150::6]


@pytest.fixture(scope="module")
def source(clips, tmp_path_factory):
    return rated_folder(tmp_path_factory.mktemp("rated") / "source", clips[0])


@pytest.fixture(scope="module")
def model(source):
    return xemo.train_model([source], recipe=RECIPE)


def test_the_command_line_scores_by_concordance_without_the_clips_that_were_learned(source, clips, tmp_path):
    target = rated_folder(tmp_path / "target", [*clips[1], *clips[0][:3]], ["arousal"])
    done = run(
        "train",
        "--source",
        source.root,
        "--target",
        target.root,
        "--features",
        "is09",
        "-o",
        tmp_path / "m.xemo",
    )
    assert done.returncode == 0, done.stderr
    rows = list(xemo.predict(xemo.load_model(tmp_path / "m.xemo"), target))
    rows = [each for each in rows if int(each.recording.path.stem[4:]) < len(clips[1])]
    x, y = np.transpose(
        [((int(each.segment.columns["arousal"]) - 4) / 3, each.arousal_score) for each in rows]
    )
    expected = 2 * np.cov(x, y, bias=True)[0, 1] / (x.var() + y.var() + (x.mean() - y.mean()) ** 2)
    assert expected > 0.7
    assert f"CCC of arousal {expected:.2f} (" in done.stdout
    assert f"chance is 0; {len(clips[1])} clips" in done.stdout
    assert "3 clips are left out" in done.stdout
    assert "on a scale from 1 to 7" in done.stderr


def test_the_sources_own_clips_give_no_score(model, source):
    found = score_ratings(xemo.predict(model, source), source)
    assert found.concordances == ()
    assert f"{len(source.clips)} clips are left out" in " ".join(found.notes)


def test_the_targets_ratings_never_reach_training(source, clips, tmp_path):
    target = rated_folder(tmp_path / "target", clips[1])
    bare = replace(
        target, clips=tuple(replace(each, emotion="", valence="", columns={}) for each in target.clips)
    )
    one, other = (to_bytes(xemo.train_model([source], each, RECIPE)) for each in (target, bare))
    assert one == other


def test_a_source_with_only_arousal_needs_another_with_classes(clips, tmp_path):
    only_rated = rated_folder(tmp_path / "rated", clips[0], ["arousal"])
    with pytest.raises(XemoError, match="has ratings but no valence labels"):
        xemo.train_model([only_rated], recipe=RECIPE)
    classes = rated_folder(tmp_path / "classes", clips[1], ["emotion"])
    both, alone = (xemo.train_model(each, recipe=RECIPE) for each in ([classes, only_rated], [classes]))
    assert both.card.rated == ("arousal",)
    assert np.array_equal(*(xemo.predict(each, only_rated).outputs["emotion"] for each in (both, alone)))


@pytest.mark.parametrize("columns", [("arousal",), ("emotion", "valence", "arousal")])
def test_results_shows_the_concordance_and_keeps_it(window, model, clips, tmp_path, until, columns):
    target = rated_folder(tmp_path / "target", clips[1], columns)
    window.project.put_corpus(target)
    window.project.set_model(model)
    tab = window.show_page("results").scores
    tab.score()
    until(lambda: window.project.result and not tab.job.runner.busy)
    expected = score_ratings(xemo.predict(model, target), target)
    assert tab.concordances.isVisible()
    assert tab.view.isVisible() == ("emotion" in columns)
    assert f"Arousal: {expected.concordances[-1].value:.2f}" in tab.concordances.figures.text()
    assert TrainingResult.from_json(json.loads(json.dumps(window.project.result.to_json()))).rated == expected


def test_concordance_counts_a_wrong_level_and_resamples_speakers():
    truths = np.tile([-0.5, 0.5], 30)
    speakers = np.repeat(list("abcdef"), 10).tolist()
    assert concordance(Dimension.AROUSAL, np.c_[truths, truths + 0.5], speakers).value == pytest.approx(2 / 3)
    one_wrong = np.c_[truths, np.where(np.arange(60) < 10, -truths, truths)]
    by_speaker, by_clip = (concordance(Dimension.AROUSAL, one_wrong, each) for each in (speakers, [""] * 60))
    assert by_speaker.low < by_clip.low < by_clip.value == pytest.approx(2 / 3)
    assert by_clip.value < by_clip.high < by_speaker.high
