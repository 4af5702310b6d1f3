"""Actors as participants. Adapting leaves their corpus out of the starter, so it has never heard them."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from scipy import signal

from xemo import load_corpus, run_study
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.model.predict import predict
from xemo.model.starter_sources import StarterSources
from xemo.progress import SILENT
from xemo.recipe import Recipe
from xemo.segments.selection import Selection
from xemo.segments.voices import VoiceSettings
from xemo.train import fit


@pytest.fixture(scope="module")
def actors(corpora, encoders):
    """The corpus, and for each of six actors twelve negative clips and twelve others."""
    corpus, random, found = load_corpus(corpora / "ravdess"), np.random.default_rng(0), []
    for speaker in corpus.speakers[:6]:
        own = [each for each in corpus.clips if each.recording.speaker == speaker and each.valence]
        own = [own[at] for at in random.permutation(len(own))]
        found.append(
            [[each for each in own if (each.valence == "negative") is kind][:12] for kind in (True, False)]
        )
    return corpus, found


def studied(corpus, visits):
    clips = [replace(each, columns={"visit": visit}) for visit, own in visits for each in own]
    return run_study(replace(corpus, clips=tuple(clips)), "visit", measure="share_negative")


def test_a_change_of_mood_is_found_with_no_word_of_microphones(actors):
    corpus, people = actors
    visits = [("before", sad[:9] + glad[:3]) for sad, glad in people]
    study = studied(corpus, visits + [("after", sad[9:] + glad[3:]) for sad, glad in people])
    assert study.effects[0].best.is_found
    assert study.effects[0].best.estimate < -0.15
    assert [each.partition(".")[0] for each in study.cautions] == ["Not checked by ear"]


def test_a_visit_by_telephone_is_pointed_out(actors, tmp_path):
    def by_telephone(clip):
        band = signal.butter(4, [300, 3400], "band", fs=RATE, output="sos")
        path = tmp_path / f"{clip.recording.path.stem}.wav"
        soundfile.write(path, signal.sosfilt(band, read_audio(clip.recording.path)), RATE)
        return replace(clip, recording=replace(clip.recording, path=path))

    corpus, people = actors
    visits = [("before", sad[:4] + glad[:4]) for sad, glad in people]
    visits += [("after", map(by_telephone, sad[4:8] + glad[4:8])) for sad, glad in people]
    study = studied(corpus, visits)
    assert study.headline.endswith("the recordings of “after” have much less treble than those of “before”.")
    effects = [each for analysis in study.analyses for each in analysis.effects]
    assert {(each.setups_differ, each.best.p) for each in effects} == {(True, None)}


def test_adapting_leaves_a_difference_between_groups(corpora, encoders):
    corpus, random, clips = load_corpus(corpora / "cremad"), np.random.default_rng(0), []
    for at, speaker in enumerate(corpus.speakers[:12]):
        own = [each for each in corpus.clips if each.recording.speaker == speaker]
        own = [own[place] for place in random.permutation(len(own))]
        usual, rare = (
            [each for each in own if (each.valence == "negative") == kind] for kind in (at % 2, 1 - at % 2)
        )
        clips += [replace(each, columns={"group": "ab"[at % 2]}) for each in usual[:16] + rare[:3]]
    corpus = replace(corpus, clips=tuple(clips))
    # Adapting leaves CREMA-D out of the starter, so the plain model must not have met it either.
    starter = StarterSources()
    others = starter.numbers - {starter.model.card.sources.index("cremad")}
    plain, adapted = (
        run_study(corpus, "group", model, "share_negative").effects[0].best.estimate
        for model in (fit(starter.alone(others, SILENT), None, Recipe()), None)
    )
    assert adapted > 0.9 * plain > 0.3


def test_what_each_visits_transcript_calls_a_participant_changes_no_score(interviews, tmp_path):
    """Adapting to each name apart would take the change between the visits for two manners of speaking."""
    visits = dict(zip(("before", "after"), [list(interviews.items())[at] for at in (2, 5)], strict=True))

    def scores(*names):
        for (visit, (path, interview)), name in zip(visits.items(), names, strict=True):
            cues = [
                f"00:00:{start:06.3f} --> 00:00:{end:06.3f}\n<v {('Interviewer', name)[party]}>words"
                for start, end, party in interview.turns
            ]
            shutil.copy(path, tmp_path / f"P01_{visit}.wav")
            (tmp_path / f"P01_{visit}.vtt").write_text("\n\n".join(["WEBVTT", *cues]))
        selection = Selection(voices=VoiceSettings(transcripts=True))
        rows = predict(None, load_corpus(tmp_path), selection=selection)
        assert {each.recording.speaker for each in rows} >= set(names)
        return rows.valence_scores

    np.testing.assert_allclose(
        scores("Participant", "Phone"), scores("Participant", "Participant"), atol=1e-6
    )
