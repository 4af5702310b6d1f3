import numpy as np
import soundfile

from xemo.corpus.load import gather_clips, load_corpus
from xemo.corpus.settings import CorpusSettings

CLIPS = ("1001_DFA_ANG_XX", "1002_DFA_SAD_XX")


def test_crema_ds_whole_repository_counts_each_clip_once(folder, seen):
    forms = "AudioMP3/{}.mp3", "AudioWAV/{}.wav", "VideoFlash/{}.flv"
    root = folder(*(form.format(clip) for form in forms for clip in CLIPS))
    (root / "VideoDemographics.csv").write_text("ActorID,Sex\n1001,Male\n1002,Female\n")
    votes = [f"{clip},{vote}" for clip in CLIPS for vote in "ANS"]
    (root / "tabulatedVotes.csv").write_text("\n".join(["fileName,emoVote", *votes]))
    corpus = load_corpus(root)
    assert seen(corpus) == {
        "AudioWAV/1001_DFA_ANG_XX.wav": ("1001", "anger", "negative"),
        "AudioWAV/1002_DFA_SAD_XX.wav": ("1002", "sadness", "negative"),
    }
    assert (corpus.columns, corpus.questions) == (["Sex"], ())
    assert "Each counts once" in corpus.notes[0]
    assert len(gather_clips([root])) == 2
    assert len(load_corpus(root, CorpusSettings(formats="all")).clips) == 6


def test_formats_side_by_side_count_once_unless_they_are_named_one_by_one(folder, seen):
    root = folder("a.mp3", "a.wav", "b.mp4", "b.flac", "anna/c.wav", "bob/c.mp3")
    assert set(seen(load_corpus(root))) == {"a.wav", "b.flac", "anna/c.wav", "bob/c.mp3"}
    assert len(gather_clips([root])) == 4
    assert len(gather_clips([root / "a.mp3", root / "a.wav", root / "b.mp4", root / "b.flac"])) == 4


def test_one_shared_name_is_asked_about(folder, answering, seen):
    corpus = load_corpus(folder("a.mp3", "a.wav"))
    assert len(corpus.clips) == 2
    assert list(seen(answering(corpus, "once"))) == ["a.wav"]


def test_namesakes_of_different_lengths_are_different_recordings(tmp_path):
    for name, seconds in {"1.wav": 1, "1.flac": 2, "2.wav": 3, "2.flac": 1}.items():
        soundfile.write(tmp_path / name, np.full(8000 * seconds, 0.1), 8000)
    corpus = load_corpus(tmp_path)
    assert (len(corpus.clips), corpus.questions) == (4, ())
