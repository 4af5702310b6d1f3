"""Whatever changes in the real window, every page and export shows the same numbers."""

import csv
from statistics import fmean

import numpy as np
import pytest
import soundfile
import textgrid

import xemo
from sounds import joined
from study import first_clip, settled_page
from xemo.corpus.load import load_corpus
from xemo.corpus.revise import confirmed
from xemo.recipe import Recipe
from xemo.segments.selection import Selection
from xemo_gui.workspace import predictions as store


@pytest.fixture
def folder(corpora, tmp_path):
    """Four long recordings, in which a guest says every third word, and a table of their moods and visits."""
    (root := tmp_path / "study").mkdir()
    for speaker in ("OAF", "YAF"):
        for emotion in ("angry", "happy"):
            own = sorted((corpora / "tess").rglob(f"{speaker}*{emotion}.wav"))[:4]
            other = sorted((corpora / "turev").rglob("*.wav"))[len(list(root.iterdir())) :: 25]
            clips = [clip for at, mine in enumerate(own) for clip in (*other[2 * at : 2 * at + 2], mine)]
            sound, spans = joined(clips, pause=1.5)
            soundfile.write(root / f"{speaker}{emotion[0]}.wav", sound, 16000)
            grid, tier = textgrid.TextGrid(), textgrid.IntervalTier("guest")
            for start, end in spans[2::3]:
                tier.add(start, end, "words")
            grid.append(tier)
            grid.write(str(root / f"{speaker}{emotion[0]}.TextGrid"))
    rows = [f"{who}{mood[0]}.wav,{who},{mood},{visit}" for who in ("OAF", "YAF") for mood, visit in VISITS]
    (root / "table.csv").write_text("\n".join(["file,speaker,emotion,visit", *rows]))
    return root


VISITS = (("anger", "before"), ("happiness", "after"))


def test_a_tier_a_model_and_a_label_reach_every_page(
    launch, folder, corpora, encoders, played, tmp_path, answer, click, press, until, monkeypatch
):
    worked_out = []

    def counted(*arguments, **options):
        worked_out.append(xemo.predict(*arguments, **options))
        return worked_out[-1]

    monkeypatch.setattr(store, "predict", counted)
    window = launch()
    project = window.project
    project.put_corpus(confirmed(load_corpus(folder)))
    project.set_target(folder)
    click(window.show_page("train").train_button)
    until(lambda: window.current_page == "results")

    def exported(start, job):
        answer(path := tmp_path / f"{len(list(tmp_path.iterdir()))}.csv")
        start()
        until(lambda: path.name in job.notice.text())
        return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))

    def recordings():
        page = window.show_page("recordings")
        page.analyse_target()
        until(lambda: page.findings and not page.job.runner.busy)
        return page

    def everywhere(tier):
        """Holds each page to what a script gets, and gives the scores."""
        expected = xemo.predict(project.model, project.target, selection=Selection(tier=tier))
        scores = expected.valence_scores

        def mean(**where):
            columns = expected.to_dict()
            counted = [at for at, each in enumerate(expected) if each.label]
            fits = [all(columns[name][at] == value for name, value in where.items()) for at in counted]
            return fmean(np.array(scores)[fits])

        page = recordings()
        shown = page.tables.utterances.shown
        assert [each.status for each in shown] == [each.status for each in expected]
        assert [each.valence_score for each in shown if each.label] == scores
        rows = exported(lambda: page.export_button.export_table("utterances"), page.exporting)
        assert [row["status"] for row in rows] == [each.status for each in expected]
        rows = [row for row in rows if row["status"] == "ok"]
        assert [float(row["valence_score"]) for row in rows] == pytest.approx(scores, abs=1e-6)
        assert [row["label"] for row in rows] == expected.labels
        for name, column in (("files", "file"), ("speakers", "speaker")):
            for row in exported(lambda name=name: page.export_button.export_table(name), page.exporting):
                assert float(row["mean_valence"]) == pytest.approx(mean(**{column: row[column]}), abs=1e-4)
        answer(grids := tmp_path / f"grids{len(list(tmp_path.iterdir()))}")
        page.export_button.export_annotations("textgrid")
        until(lambda: grids.name in page.exporting.notice.text())
        tiers = [
            textgrid.TextGrid.fromFile(str(path)).getFirst("XEmo label") for path in sorted(grids.iterdir())
        ]
        assert [each.mark for tier in tiers for each in tier if each.mark] == expected.labels

        study = window.show_page("study")
        until(lambda: study.study)
        points = study.study.by_model.observations
        assert {(each.participant, *each.levels): each.value for each in points} == {
            (speaker, visit): pytest.approx(mean(visit=visit, speaker=speaker))
            for speaker in ("OAF", "YAF")
            for _, visit in VISITS
        }

        labelling = settled_page(window, "check", until).labelling
        assert [each.recording for each in labelling.features.segments] == [
            each.recording for each in expected
        ]

        results = window.show_page("results")
        until(lambda: not results.scores.job.runner.busy)
        assert project.result.score.confusion.tolist() == xemo.score(expected).confusion.tolist()
        assert results.scores.view.uar.text() == f"{xemo.score(expected).uar.value:.1f}%"
        return expected

    # There are 48 clips, by many people, and the search for voices may cut some in two.
    assert len(everywhere(None)) >= 48
    assert len(worked_out) == 1

    page = recordings()
    page.tier.setCurrentIndex(page.tier.findData("guest"))
    page.tier.activated.emit(page.tier.currentIndex())
    guests = everywhere("guest")
    assert (len(guests), len(worked_out)) == (16, 2)

    trust = settled_page(window, "check", until)
    click(trust.check.check_button)
    first_clip(trust, until)
    while trust.candidate:
        press("1" if trust.candidate.recording.path.stem.endswith("a") else "3")
    assert trust.check.text.text().startswith(
        f"The model agrees with you on {xemo.score(guests).accuracy.value:.0f}%"
    )

    # It has not learned from the guests' corpus, or it could not be scored on them.
    recipe = Recipe(method="direct-sc", task="emotion")
    project.set_model(
        xemo.train_model([load_corpus(corpora / "turev")], recipe=recipe), project.unscored(project.target)
    )
    other = everywhere("guest")
    assert other.valence_scores != guests.valence_scores
    assert len(worked_out) == 3

    remapped = project.target.settings.changed(labels={"anger": "sadness"})
    project.put_corpus(load_corpus(folder, remapped, kept=project.target.manifest))
    assert xemo.score(everywhere("guest")).recalls.keys() == {"sadness", "happiness"}

    window.close()
    assert launch().project.selection_of(project.target) == Selection(tier="guest")
